"""The site of a review: its report, and for each package the changelog's pages of the locked versions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from wheelog.cache.package import StoredRelease
from wheelog.changelog import Changelog, with_changelog
from wheelog.config.settings import Settings
from wheelog.formats import urls
from wheelog.formats.markdown.assets import Templates
from wheelog.model.files import Place
from wheelog.model.releases import Release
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
        links: dict[Impact, str] = {}
        marked = {}
        for old, new in swaps:
            key = package, old.version if old else None, new.version if new else None
            if old and new and (caused := [one for one in impacts if (one.package, one.old, one.new) == key]):
                linked, lines = linked_causes(changelog, old.release, new.release, caused, pages[key])
                links |= linked
                marked[old.release.version, new.release.version] = lines
        releases = changelog.sync([archive.release for archive in archives])
        generate_package(root, changelog, ReleaseTree.straight(releases), marked)
        return links

    own = replace(archives[0].settings, jobs=settings.jobs, ignore=settings.ignore, pairs=tuple(pinned))
    return pages, with_changelog(package, own, generate)


def linked_causes(
    changelog: Changelog, old: Release, new: Release, impacts: Sequence[Impact], page: str
) -> tuple[dict[Impact, str], tuple[tuple[str, Place], ...]]:
    """Return the link to each impact's cause, and each symbol with its line for the pair's `page` to mark."""
    if not impacts:
        return {}, ()
    before, after = map(changelog.cache.stored, changelog.sync([old, new]))
    found = changelog.cache.derive(_causes, before, after, tuple(impacts), page, changelog.cache.cache_key)
    lines = dict.fromkeys((impact.symbol, place) for impact, place, _ in found)
    return {impact: url for impact, _, url in found}, tuple(lines)


def _causes(
    old: StoredRelease, new: StoredRelease, impacts: Sequence[Impact], page: str, settings_key: str
) -> list[tuple[Impact, Place, str]]:
    cache = new.contents
    comparison = cache.compare((old.release, new.release))
    places = urls.Places(comparison)
    causes = find_causes(impacts, comparison, cache).items()
    return [(one, place, places.url(place, page, f"{cache.package}/") or page) for one, place in causes]
