"""The orchestrator: list a package's releases, bring them into the store, and compare them."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from wheelog.cache.opening import with_store
from wheelog.cache.package import PackageCache
from wheelog.cache.segments import Segment, segments_of
from wheelog.compare.finals import final_ranges
from wheelog.config.settings import Settings
from wheelog.history.words import Hit, find_hits
from wheelog.model.comparison import Brief, Compared, Comparison, FinalRange
from wheelog.model.errors import UnreadableArchive, WheelogError
from wheelog.model.files import Member
from wheelog.model.releases import Artifact, Listing, Pair, ProjectStatus, Release
from wheelog.model.tree import ReleaseTree
from wheelog.python.reader import is_python, reading_of
from wheelog.runtime.progress import warn
from wheelog.runtime.workers import Workers, available_cores
from wheelog.sources.filenames import parse_filename
from wheelog.sources.folder import file_checksum, list_folder, local_artifact
from wheelog.sources.selection import choose_releases, filter_releases, flavor_of
from wheelog.sources.succession import finals_before, grow_tree
from wheelog.sources.versions import find_version, order_versions

if TYPE_CHECKING:
    from wheelog.sources.index import Index

T = TypeVar("T")
ReadFile = Callable[[PackageCache, Member], None]
# From this size of an archive on, even two tasks are worth a process each.
LARGE_ARCHIVE = 100_000
LONG_HISTORY = 50
# From this much Python in a first release on, the workers share out the reading of it.
MUCH_PYTHON = 1_000_000


class Changelog:
    """One package's releases: where they come from, their cache, and the workers that compare them."""

    def __init__(self, package: str, settings: Settings, store: Path, temporary: bool = False) -> None:
        self.package = package
        self.settings = settings
        reopen = partial(PackageCache, package, settings, store, temporary)
        self.cache = reopen()
        jobs = settings.jobs or available_cores()
        self.workers = Workers(jobs, self.cache, reopen, PackageCache.commit, self.cache.hand_over)

    def close(self) -> None:
        self.workers.stop()
        self.cache.close()

    @property
    def artifacts(self) -> list[Artifact]:
        """Every file that the source lists."""
        return self.listing.artifacts

    @property
    def status(self) -> ProjectStatus | None:
        """The index's mark, if it says that the project is archived or deprecated."""
        return self.listing.status

    @cached_property
    def published(self) -> list[Release]:
        """Every release, oldest first."""
        return choose_releases(self.artifacts, self.settings)

    def selected(self) -> list[Release]:
        return filter_releases(self.package, self.published, self.settings)

    def listed(self) -> ReleaseTree:
        """Return the tree of the selected releases as far as the listing tells, with nothing fetched."""
        return grow_tree(self._candidates, self.selected(), lambda base: base)

    def find(self, version: str) -> Release:
        """Return the published release with this version. `latest` is the newest selected one."""
        if version.strip().lower() == "latest":
            return self.selected()[-1]
        by_version = {release.version: release for release in self.published}
        return by_version[find_version(self.package, version, list(by_version))]

    def local(self, path: Path) -> Release:
        """Return the release in an archive on this machine, published or not."""
        package, artifact = _local_artifact(path)
        if package != self.package:
            raise WheelogError(f"{path.name} is an archive of {package}, not of {self.package}.")
        return _lone_release(artifact, self.settings)

    def fetch(self, artifacts: Sequence[Artifact]) -> list[Path | UnreadableArchive]:
        """Download what is remote. Return each archive's path, or its refusal for being too large."""
        remote = [artifact for artifact in artifacts if "://" in artifact.location]
        downloaded = dict(zip(remote, self._index.download(remote), strict=True)) if remote else {}
        return [downloaded.get(artifact) or Path(artifact.location) for artifact in artifacts]

    def fetch_optional(self, artifact: Artifact, largest: int) -> Path:
        """Return the path of a file that the run can do without, so its download is repeated only once."""
        if "://" not in artifact.location:
            return Path(artifact.location)
        from wheelog.sources.index import Index

        settings = replace(self.settings, max_archive_size=largest, retries=min(self.settings.retries, 1))
        [outcome] = Index(self.package, settings).download([artifact])
        if isinstance(outcome, UnreadableArchive):
            raise outcome
        return outcome

    def identified(self, release: Release) -> Release:
        """Return the release with the hash of its local file, which no index lists."""
        artifact = release.artifact
        if release.gap or "://" in artifact.location or (artifact.size or 0) > self.settings.max_archive_size:
            return release
        stat = Path(artifact.location).stat()
        checksum = self.cache.derive(
            _checksum, artifact.location, (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        )
        return replace(release, artifact=replace(artifact, checksum=checksum))

    def sync(self, releases: Sequence[Release]) -> list[Release]:
        """Fetch and store what is missing. A release that can never be read comes back as a gap."""
        releases = [self.identified(release) for release in releases]
        missing = [release for release in releases if not release.gap and not self.cache.holds(release)]
        outcomes = dict(zip(missing, self.fetch([release.artifact for release in missing]), strict=True))
        gaps = {release: str(file) for release, file in outcomes.items() if not isinstance(file, Path)}
        downloads = [(release, file) for release, file in outcomes.items() if isinstance(file, Path)]
        # An index that lists no sizes is no sign of small files.
        sizes = [release.artifact.size or LARGE_ARCHIVE for release, _ in downloads]
        if len(sizes) > 1 and max(sizes) >= LARGE_ARCHIVE:
            self.workers.engage(only_if_quick=True)
        refusals = self.workers.map(PackageCache.ingest, downloads, f"{self.package}: reading", in_runs=True)
        gaps |= {release: why for why, (release, _) in zip(refusals, downloads, strict=True) if why}
        return [replace(release, gap=gaps.get(release, release.gap)) for release in releases]

    def history(self) -> ReleaseTree:
        """Store the selected releases and return their tree, and warn of each that cannot be read."""
        releases = self.sync(self.selected())
        if all(release.gap for release in releases):
            newest = releases[-1]
            raise WheelogError(f"no release of {self.package} can be read. {newest.version}: {newest.gap}.")
        for release in releases:
            if release.gap:
                warn(f"{self.package} {release.version} is skipped: {release.gap}")
        return grow_tree(self._candidates, releases, lambda base: self.sync([base])[0])

    def finals_before(self, tree: ReleaseTree) -> dict[str, Release]:
        """Return the final that each final after pre-releases speaks from, stored even if not shown."""
        return finals_before(self._candidates, tree, lambda final: self.sync([final])[0])

    def pinned_pairs(self, history: Sequence[Release]) -> list[tuple[Release, Release]]:
        readable = {release.version: release for release in history if not release.gap}
        pairs = []
        for typed in self.settings.pairs:
            try:
                old, new = (self.find(version).version for version in typed)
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
                warn(f"{self.package}: the pinned pair {old}...{new} is left out: {why}")
        return list(dict.fromkeys(pairs))

    def compare_all(self, tree: ReleaseTree) -> list[Comparison]:
        """Compare each readable release with its previous one, and a first release with nothing."""
        self._store_comparisons(tree.pairs, _store_reading)
        return self.cache.comparisons(tree.pairs)

    def segments(self, tree: ReleaseTree, read: ReadFile | None = None) -> list[Segment]:
        """Store the same comparisons, and return the history in segments without loading any.

        Each new Python file goes to `read` first, for an analysis that shares its parse with the reading.
        """
        self._store_comparisons(tree.pairs, read or _store_reading)
        return segments_of(self.cache, tree.pairs)

    def compare_finals(
        self, starts: Mapping[str, Release], comparisons: Sequence[Compared]
    ) -> dict[str, FinalRange]:
        """Compare each final with the one that `finals_before` gave it, and return their ranges."""
        ranges = final_ranges(starts, comparisons)
        self._store_missing([one.pair for one in ranges.values()], _store_range)
        return ranges

    def compare(self, old: Release | None, new: Release) -> Comparison:
        """Compare any two releases. Without an old one, all of the new one is added."""
        stored = self.sync([old, new] if old else [new])
        for release in stored:
            if release.gap:
                raise WheelogError(f"cannot compare {release.artifact.filename}: {release.gap}.")
        return self.cache.compare((stored[0] if old else None, stored[-1]))

    def search(self, briefs: Sequence[Brief], terms: Sequence[str]) -> list[Hit]:
        found = self.workers.map(partial(_search, terms), briefs, f"{self.package}: searching")
        return [hit for hits in found for hit in hits]

    @property
    def _candidates(self) -> list[Release]:
        """List the releases that another can have followed."""
        return [one for one in self.published if not (self.settings.no_pre and one.prerelease)]

    def _store_comparisons(self, pairs: Sequence[Pair], read: ReadFile) -> None:
        self._read_python(
            [new for old, new in pairs if not (old or self.cache.has_compared((old, new)))], read
        )
        self._store_missing(pairs, partial(_store_comparison, read))
        if len(pairs) >= LONG_HISTORY:
            # What comparing keeps in memory is of no use later, and a fork of the parent is still small.
            self.workers.stop()
            self.workers.engage(only_if_quick=True)

    def _read_python(self, firsts: Sequence[Release], read: ReadFile) -> None:
        """Read the Python files of first releases. Most never change, so every worker would read them all."""
        shipped = (member for first in firsts for member in self.cache.snapshot(first).members.values())
        members = list({member.digest: member for member in filter(is_python, shipped)}.values())
        if sum(member.size for member in members) >= MUCH_PYTHON:
            list(self.workers.map(read, members, f"{self.package}: parsing", in_runs=True))

    def _store_missing(self, pairs: Sequence[Pair], store: Callable[[PackageCache, Pair], None]) -> None:
        missing = [pair for pair in pairs if not self.cache.has_compared(pair)]
        self.workers.spread(store, missing, f"{self.package}: comparing")

    @cached_property
    def listing(self) -> Listing:
        """What the source lists. Set it if that is known already, and the source is not asked again."""
        folders = self.settings.find_links
        return Listing(list_folder(folders, self.package)) if folders else self._index.read_listing()

    @cached_property
    def _index(self) -> "Index":
        from wheelog.sources.index import Index  # slow to import, and not needed for local files

        return Index(self.package, self.settings)


def with_changelog(package: str, settings: Settings, work: Callable[[Changelog], T]) -> T:
    """Run `work` as the only user of the package's cache. It runs again if the store was damaged."""

    def run(store: Path) -> T:
        with _opened(package, settings, store) as changelog:
            return work(changelog)

    return with_store(settings.cache, package, run)


@contextmanager
def compare_archives(old: Path, new: Path, settings: Settings) -> Iterator[tuple[Comparison, Changelog]]:
    """Compare two local files, and leave nothing in the cache."""
    (_, before), (package, after) = _local_artifact(old), _local_artifact(new)
    with (
        tempfile.TemporaryDirectory() as folder,
        _opened(package, settings, Path(folder, "store"), temporary=True) as changelog,
    ):
        yield (
            changelog.compare(_lone_release(before, settings), _lone_release(after, settings)),
            changelog,
        )


@contextmanager
def _opened(package: str, settings: Settings, store: Path, temporary: bool = False) -> Iterator[Changelog]:
    with closing(Changelog(package, settings, store, temporary)) as changelog:
        changelog.cache.store.prepare()
        yield changelog
        changelog.cache.commit()


def _local_artifact(path: Path) -> tuple[str, Artifact]:
    if not path.is_file():
        raise WheelogError(f"{path} is not a file. Give two archives, or a package and two versions.")
    name = parse_filename(path.name)
    if not name or name.kind == "other":
        raise WheelogError(
            f"{path.name} is not named like a wheel or an sdist. "
            "Give it its published name, such as demo-1.0-py3-none-any.whl or demo-1.0.tar.gz."
        )
    return name.project, local_artifact(path, name)


def _lone_release(artifact: Artifact, settings: Settings) -> Release:
    [version] = order_versions([artifact.version])
    return Release(version.name, artifact, version.prerelease, flavor_of(artifact, settings.platform))


def _checksum(path: str, stamp: tuple[int, ...]) -> str:
    """Hash the file. `stamp` changes whenever the file does, which renews the stored result."""
    return file_checksum(Path(path))


def _store_reading(cache: PackageCache, member: Member) -> None:
    reading_of(member, cache)


def _store_comparison(read: ReadFile, cache: PackageCache, pair: Pair) -> None:
    old, new = pair
    earlier = cache.snapshot(old).members if old else {}
    for path, member in cache.snapshot(new).members.items():
        if member != earlier.get(path) and is_python(member):
            read(cache, member)
    cache.compare(pair)
    cache.delta(pair)  # while the facts of both sides are in memory


def _store_range(cache: PackageCache, pair: Pair) -> None:
    cache.compare(pair)


def _search(terms: Sequence[str], cache: PackageCache, brief: Brief) -> list[Hit]:
    return find_hits(brief.version, brief.files, terms, cache.diff)
