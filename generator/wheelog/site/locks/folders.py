"""The folder of a locked package: its releases from the pin on, and the comparison behind each row."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from wheelog.changelog import Changelog, with_changelog
from wheelog.formats import urls
from wheelog.model.errors import WheelogError
from wheelog.model.releases import Release
from wheelog.model.tree import ReleaseTree
from wheelog.reviews.locks.pins import Pin
from wheelog.reviews.outdated.offers import newer_releases
from wheelog.reviews.outdated.results import OutdatedPackage
from wheelog.reviews.outdated.rows import settings_on_own_system
from wheelog.reviews.outdated.survey import Survey
from wheelog.reviews.results import Impact
from wheelog.site.build.root import Root
from wheelog.site.pages.timeline import PinMark
from wheelog.site.pages.write_pages import OVERVIEW
from wheelog.site.pipeline import generate_package
from wheelog.site.review_site import linked_causes
from wheelog.sources.succession import grow_tree
from wheelog.sources.versions import comparable, same_version

# The releases after a pin that get pages, unless `last` says otherwise.
MOST_SHOWN = 100


class RowLinks(NamedTuple):
    """Where a row leads, from the site's root."""

    comparison: str  # of the pin with the latest release
    versions: frozenset[str]  # those that have a page
    causes: dict[Impact, str]


def write_folder(root: Root, survey: Survey, rows: Sequence[OutdatedPackage]) -> list[RowLinks]:
    """Bring one package's folder up to date for its rows, one for each version that is locked."""
    package = rows[0].package
    pins = [
        next(pin for pin in survey.archives if (pin.name, pin.version) == (package, row.pinned))
        for row in rows
    ]
    chosen = survey.project.packages[package]
    settings = settings_on_own_system(pins[0], survey.archives[pins[0]].settings)

    def generate(changelog: Changelog) -> list[RowLinks]:
        changelog.listing = survey.listings[pins[0]]
        spans = [_span(changelog, survey, pin, row.latest) for pin, row in zip(pins, rows, strict=True)]
        tree = _tree(changelog, [[span[0], *span[1:][-(chosen.last or MOST_SHOWN) :]] for span in spans])
        versions = frozenset(one.version for one in tree.shown)
        links, marks, causes, pairs = [], [], {}, []
        for row, span in zip(rows, spans, strict=True):
            old, new = (tree[one.version] for one in (span[0], span[-1]))
            if gap := old.gap or new.gap:
                raise WheelogError(f"{old.version} cannot be compared with {new.version}: {gap}.")
            page = urls.release_url(new.version)
            if tree.previous(new.version) != old.version:
                pairs.append((old.version, new.version))
                page = urls.pinned_url(*pairs[-1])
            linked, lines = linked_causes(changelog, old, new, row.impacts, f"{package}/{page}")
            causes[old.version, new.version] = lines
            links.append(RowLinks(f"{package}/{page}", versions, linked))
            marks.append(
                PinMark(old.version, new.version, page, sum(one.version not in versions for one in span))
            )
        changelog.settings = replace(changelog.settings, pairs=(*chosen.pairs, *pairs))
        generate_package(root, changelog, tree, causes, tuple(marks))
        return links

    return with_changelog(package, replace(settings, jobs=chosen.jobs, ignore=chosen.ignore), generate)


def remove_folders_but(root: Root, kept: Sequence[str]) -> None:
    """Remove what a lock's site wrote for packages that it no longer shows. Other files stay."""
    for package in set(root.packages()) - set(kept):
        if root.overview(package).get("pins"):
            root.folder(package).remove(last=OVERVIEW)


def _span(changelog: Changelog, survey: Survey, pin: Pin, latest: str) -> list[Release]:
    """List the pinned release, with the file that the lock allows, and those after it up to `latest`."""
    listed = next(one for one in changelog.published if same_version(one.version, pin.version))
    locked = survey.archives[pin].release
    newer = newer_releases(pin, changelog.listing, changelog.settings)
    return [
        replace(listed, artifact=locked.artifact, flavor=locked.flavor, gap=None),
        *(one for one in newer if comparable(one.version) <= comparable(latest)),
    ]


def _tree(changelog: Changelog, spans: Sequence[Sequence[Release]]) -> ReleaseTree:
    """Store the releases and return their tree. Pre-releases that are not shown are passed over."""
    shown = {one.version: one for span in spans for one in span} | {
        span[0].version: span[0] for span in spans
    }
    candidates = [one for one in changelog.published if one.version in shown or not one.prerelease]
    stored = changelog.sync([shown[one.version] for one in candidates if one.version in shown])
    return grow_tree(candidates, stored, lambda base: changelog.sync([base])[0])
