"""One package's generated folder. It stands alone: pages, data and assets are all inside."""

from collections.abc import Sequence
from functools import partial

from wheelog.changelog import Changelog
from wheelog.console import warn
from wheelog.errors import WheelogError
from wheelog.fingerprint import TEMPLATES, code_fingerprint, key_of
from wheelog.history.events import trace_files
from wheelog.model import Release
from wheelog.render import feed, pages, urls
from wheelog.render.data import Catalogue, compact
from wheelog.render.pages import Position
from wheelog.render.templating import Files
from wheelog.site import units
from wheelog.site.units import FamilyUnit, ReleaseUnit
from wheelog.site.writer import Folder

OVERVIEW = "data/overview.json"


def generate_package(folder: Folder, base_url: str, changelog: Changelog) -> None:
    releases = changelog.history()
    pinned = _pinned_pairs(changelog, releases)
    left_out = len(changelog.published) - len(releases)
    style = changelog.settings.values("page", "limit")
    del style["pairs"]
    common = (code_fingerprint(), changelog.package, style)
    versions = [(old.version, new.version) for old, new in pinned]
    key = key_of(common, list(map(units.describe, releases)), versions, left_out, base_url)
    if folder.is_current(key):
        return

    library, workers = changelog.library, changelog.workers
    comparisons = changelog.compare_all(releases)
    families = trace_files(comparisons)
    catalogue = Catalogue(releases, comparisons, families)

    def write(wanted: Sequence[FamilyUnit | ReleaseUnit], title: str) -> None:
        keyed = {key_of(common, unit.inputs()): unit for unit in wanted}
        stale = {unit_key: unit for unit_key, unit in keyed.items() if not folder.reuse(unit_key)}
        task = partial(units.write_unit, folder.target, folder.stage)
        written = workers.map(task, list(stale.values()), f"{changelog.package}: {title}")
        for digests, unit_key in zip(written, stale, strict=True):
            folder.record(unit_key, digests)

    with folder.replacing(key):
        # Files come before releases: a file's versions share most lines, so they are coloured together.
        families = sorted(families, key=lambda family: -sum(map(len, family.tracks)))
        write(list(map(FamilyUnit, families)), "file histories")
        pinned_units = [
            ReleaseUnit(pair, Position(urls.pinned_folder(pair[0].version, pair[1].version)))
            for pair in pinned
        ]
        write(_release_units(releases) + pinned_units, "release pages")

        numbered = list(map(catalogue.numbered, comparisons))
        unindexed = [
            changes for changes in numbered if not library.store.has_derived(units.postings_key(changes))
        ]
        list(workers.map(units.store_postings, unindexed, f"{changelog.package}: indexing", in_runs=True))
        workers.stop()
        words = (units.postings(library, changes) for changes in numbered)
        ledgers = (library.ledger(comparison.pair) for comparison in comparisons)
        shared = (
            catalogue.files(words, ledgers, changelog.settings)
            | pages.overview_pages(releases, comparisons, catalogue.histories, versions, left_out)
            | {"feed.xml": feed.render_feed(comparisons, base_url)}
            | {OVERVIEW: compact(feed.overview(releases, comparisons)).encode()}
            | _assets()
        )
        folder.record("shared", folder.write(shared))


def _release_units(releases: Sequence[Release]) -> list[ReleaseUnit]:
    """A gap gets a page too, and its neighbours are paired across it."""
    versions = [None, *(release.version for release in releases), None]
    found = []
    old = None
    skipped: tuple[Release, ...] = ()
    for index, release in enumerate(releases):
        position = Position(
            urls.release_folder(release.version), versions[index], versions[index + 2], skipped
        )
        found.append(ReleaseUnit((old, release), position))
        old, skipped = (old, (*skipped, release)) if release.gap else (release, ())
    return found


def _pinned_pairs(changelog: Changelog, releases: Sequence[Release]) -> list[tuple[Release, Release]]:
    readable = {release.version: release for release in releases if not release.gap}
    pairs = []
    for typed in changelog.settings.pairs:
        try:
            old, new = (changelog.find(version).version for version in typed)
        except WheelogError as error:
            raise WheelogError(f"correct or drop {'...'.join(typed)} in `pairs`: {error}") from None
        if old == new:
            raise WheelogError(
                f"the pinned pair {'...'.join(typed)} names one release twice. Correct `pairs`."
            )
        if old in readable and new in readable:
            pairs.append((readable[old], readable[new]))
        else:
            why = "one of its releases is skipped, or is outside `versions`, `last` or `no_pre`"
            warn(f"{changelog.package}: the pinned pair {old}...{new} is left out: {why}")
    return list(dict.fromkeys(pairs))


def _assets() -> Files:
    scripts = {f"assets/{path.name}": path.read_bytes() for path in (TEMPLATES / "assets").glob("*.js")}
    styles = b"\n".join(path.read_bytes() for path in sorted((TEMPLATES / "styles").glob("*.css")))
    return scripts | {"assets/wheelog.css": styles}
