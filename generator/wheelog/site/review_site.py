"""The site of a review: its report, and for each package the changelog's pages of the locked versions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from wheelog.changelog import Changelog, with_changelog
from wheelog.formats import urls
from wheelog.formats.markdown.assets import Templates
from wheelog.model.tree import ReleaseTree
from wheelog.reviews.examine import Examined
from wheelog.reviews.installations import Swap
from wheelog.reviews.report.machine import review_json
from wheelog.reviews.report.markdown import TITLE, Pages, review_page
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
        for package, swaps in by_package.items():
            pages |= _write_package(root, package, swaps, settings.jobs, settings.ignore)
        home = review_page(review, Templates(settings.templates_dir), pages)
        root.write_home(home | {"review.json": review_json(review).encode()})


def _write_package(
    root: Root, package: str, swaps: Sequence[Swap], jobs: int | None, ignore: tuple[str, ...]
) -> Pages:
    """Generate the package's folder, and return the address of each swap's page."""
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

    def generate(changelog: Changelog) -> None:
        releases = changelog.sync([archive.release for archive in archives])
        generate_package(root, changelog, ReleaseTree.straight(releases))

    with_changelog(
        package, replace(archives[0].settings, jobs=jobs, ignore=ignore, pairs=tuple(pinned)), generate
    )
    return pages
