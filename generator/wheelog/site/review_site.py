"""The site of a review: its report, and for each package the changelog's pages of the locked versions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from wheelog.changelog import Changelog, with_changelog
from wheelog.config.settings import Settings
from wheelog.formats import urls
from wheelog.formats.markdown.assets import Templates
from wheelog.model.tree import ReleaseTree
from wheelog.reviews.causes import find_causes
from wheelog.reviews.examine import Examined
from wheelog.reviews.installations import Swap
from wheelog.reviews.report.machine import review_json
from wheelog.reviews.report.markdown import TITLE, Pages, review_page
from wheelog.reviews.results import Impact
from wheelog.site.build.root import Root
from wheelog.site.pipeline import generate_package, standalone_site
from wheelog.sources.versions import comparable


def build_review_site(examined: Examined, out: Path) -> None:
    review, settings, compared = examined
    by_package: dict[str, list[Swap]] = {}
    for swap in compared:
        by_package.setdefault(swap.archives[0].package, []).append(swap)
    with standalone_site(out, settings, TITLE) as root:
        pages: Pages = {}
        causes: dict[Impact, str] = {}
        for package, swaps in by_package.items():
            written, links = _write_package(root, package, swaps, review.impacts, settings)
            pages |= written
            causes |= links
        home = review_page(review, Templates(settings.templates_dir), pages, causes)
        root.write_home(home | {"review.json": review_json(review).encode()})


def _write_package(
    root: Root, package: str, swaps: Sequence[Swap], impacts: Sequence[Impact], settings: Settings
) -> tuple[Pages, dict[Impact, str]]:
    """Generate the package's folder. Return each swap's page, and the link to each impact's cause."""
    archives = sorted(
        {one for swap in swaps for one in swap.archives}, key=lambda one: comparable(one.version)
    )
    # A release's page compares it with the one before it. Any other swap, such as a downgrade, is pinned.
    neighbours = set(pairwise(archives))
    pages: Pages = {}
    pinned = []
    for old, new in swaps:
        assert new
        url = urls.release_url(new.release.version)
        if old and (old, new) not in neighbours:
            pinned.append((old.release.version, new.release.version))
            url = urls.pinned_url(*pinned[-1])
        pages[package, old.version if old else None, new.version] = f"{package}/{url}"

    def generate(changelog: Changelog) -> dict[Impact, str]:
        links, marked = {}, {}
        for old, new in swaps:
            key = package, old.version if old else None, new.version if new else None
            if old and new and (caused := [one for one in impacts if (one.package, one.old, one.new) == key]):
                comparison, page = changelog.compare(old.release, new.release), pages[key]
                causes, places = find_causes(caused, comparison, changelog.cache), urls.Places(comparison)
                for impact, place in causes.items():
                    links[impact] = places.url(place, page, f"{package}/") or page
                lines = dict.fromkeys((impact.symbol, place) for impact, place in causes.items())
                marked[old.release.version, new.release.version] = tuple(lines)
        releases = changelog.sync([archive.release for archive in archives])
        generate_package(root, changelog, ReleaseTree.straight(releases), marked)
        return links

    own = replace(archives[0].settings, jobs=settings.jobs, ignore=settings.ignore, pairs=tuple(pinned))
    return pages, with_changelog(package, own, generate)
