"""Find the authors' notes of a package's upgrades: in the archives at hand, else in sdists."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from wheelog.cache.notes import Sdist, own_notes, parsed, sdist_sections, shipped_notes
from wheelog.cache.package import PackageCache
from wheelog.changelog import Changelog
from wheelog.model.comparison import Comparison
from wheelog.model.errors import DamagedStore, UnreadableArchive, WheelogError
from wheelog.model.keys import key_of
from wheelog.model.notes import AuthorNote, Notes
from wheelog.model.releases import Artifact, Pair, Release
from wheelog.model.text import byte_size
from wheelog.notes.advisories import advisories_in
from wheelog.notes.files import ArchiveNotes
from wheelog.notes.naming import needs_notes
from wheelog.notes.sdists import LARGEST_SDIST, SdistNotes, SdistSearch, sections_for
from wheelog.notes.sections import added_notes
from wheelog.notes.titles import version_key
from wheelog.runtime.progress import warn
from wheelog.sources.folder import list_folder
from wheelog.sources.selection import choose_releases
from wheelog.sources.succession import followed
from wheelog.sources.versions import comparable, order_versions, parse_version, same_version

# Of the reasons why an sdist is not read, the one that may be gone in the next run.
NOT_FETCHED = "could not be fetched"


class ReleaseNotes:
    """The notes of all releases that some upgrades pass. Making one may download sdists.

    Both sides of each pair must be stored. Without `listed`, they are local files of no index or folder.
    """

    def __init__(self, changelog: Changelog, pairs: Sequence[Pair], listed: bool = True) -> None:
        self._changelog = changelog
        self._cache = changelog.cache
        self._pairs = pairs
        self._by_pair: dict[Pair, Notes] = {}
        self._own_notes: dict[Release, ArchiveNotes] = {}
        self._published = changelog.published if listed else []
        upgrades = [(old, new) for old, new in pairs if not (old and _is_below(new, old))]
        ends = {new.version: new for _, new in upgrades}
        sides = {side.version: side for pair in pairs for side in pair if side}
        self._known = _in_order([*self._published, *sides.values()])
        self._follows = followed({version: one.first_uploaded for version, one in self._known.items()})
        self._sections: dict[str, AuthorNote] = {}  # of every archive that was read, by `version_key`
        self._found: dict[str, AuthorNote] = {}  # by version
        self._sdists = SdistSearch((), self._read_sdist)
        if ends:
            passed = {version for pair in upgrades for version in self._passed(pair)}
            self._find([one for version, one in self._known.items() if version in passed], ends)

    @property
    def cache_key(self) -> str:
        return key_of([self.of(pair) for pair in self._pairs])

    def of(self, pair: Pair) -> Notes:
        """Return the notes of the releases that one of the upgrades passes, not yet parsed."""
        if pair not in self._by_pair:
            self._by_pair[pair] = self._collect(pair)
        return self._by_pair[pair]

    def added_to(self, comparison: Comparison) -> Comparison:
        """Return the comparison with its notes, parsed."""
        return with_notes(self._cache, comparison, self.of(comparison.pair))

    def advisories(self, pair: Pair) -> dict[str, tuple[str, ...]]:
        """Return by version, oldest first, the advisories in each passed release's notes that name any."""
        named = {note.version: advisories_in([note]) for note in reversed(self.of(pair).sections)}
        return {version: ids for version, ids in named.items() if ids}

    def _collect(self, pair: Pair) -> Notes:
        old, new = pair
        if old and _is_below(new, old):
            return Notes()
        passed = self._passed(pair)
        sections = [self._found[version] for version in passed if version in self._found]
        sections = [one if one.version == new.version else replace(one, line=0) for one in sections]
        if old and not sections:
            sections += added_notes(self._own(old).unversioned, self._own(new).unversioned, new.version)
        have = {section.version for section in sections}
        lacking = [
            one for one in passed if one not in have and (one == new.version or needs_notes(self._known[one]))
        ]
        between = [one for one in self._unlisted if old and _lies_between(one.version, old, new)]
        if not self._published:  # only the notes tell which releases there were
            sections, between = [*sections, *between], []
        unfetched = (said for version in lacking for said in self._sdists.unfetched(self._known[version]))
        return Notes(
            tuple(sections),
            tuple(between),
            tuple(lacking),
            tuple(dict.fromkeys(unfetched)),
            self._own(new).changelog_url if lacking else "",
        )

    def _find(self, wanted: Sequence[Release], ends: dict[str, Release]) -> None:
        """Look in each end's own archive, in the newest of them, beside local files, and in the source."""
        for release in ends.values():
            for section in self._own(release).sections.values():
                self._found[release.version] = replace(section, version=release.version)
        newest = next(ends[one.version] for one in reversed(wanted) if one.version in ends)
        self._sections = self._cache.derive(shipped_notes, self._cache.stored(newest)).sections
        self._found = sections_for(wanted, newest, self._sections) | self._found
        if self._changelog.settings.no_sdist_notes:
            return
        listed = self._changelog.artifacts if self._published else []
        located = {artifact.location for artifact in listed}
        sdists = self._sdists_among(listed)
        local = [one for one in ends.values() if _is_a_file(one) and one.artifact.location not in located]
        beside = [sdist for release in local for sdist in self._sdists_beside(release)]
        self._sdists = SdistSearch(list(_in_order([*sdists, *beside]).values()), self._read_sdist)
        missing = [one for one in wanted if one.version not in self._found]
        self._sdists.search(missing, [one for one in missing if one.version in ends], beside)
        self._found |= self._sdists.found
        self._sections = self._sdists.sections | self._sections

    def _sdists_beside(self, release: Release) -> Iterator[Release]:
        files = list_folder([Path(release.artifact.location).parent], self._changelog.package)
        return (one for one in self._sdists_among(files) if same_version(one.version, release.version))

    def _sdists_among(self, artifacts: Iterable[Artifact]) -> list[Release]:
        settings = replace(self._changelog.settings, artifact="sdist")
        return choose_releases((one for one in artifacts if one.kind == "sdist"), settings)

    def _read_sdist(self, sdist: Release) -> SdistNotes:
        settings = self._changelog.settings
        limit = min(LARGEST_SDIST, settings.max_archive_size)
        if (sdist.artifact.size or 0) > limit:
            return SdistNotes({}, f"is not read, as the archive is larger than {byte_size(limit)}")
        artifact = self._changelog.identified(sdist).artifact
        key = key_of(self._changelog.package, artifact.identity, settings.values("limit"))
        stored = Sdist(key, partial(self._changelog.fetch_optional, artifact, limit), self._cache)
        try:
            return SdistNotes(self._cache.derive(sdist_sections, stored))
        except DamagedStore:
            raise
        except UnreadableArchive as refusal:
            return SdistNotes({}, f"is not read, as {str(refusal).partition(' (raise')[0]}")
        except WheelogError as error:
            if settings.offline:
                return SdistNotes({}, "is not in the cache", skipped=True)
            warn(f"no notes are read from {artifact.filename} in this run: {error}")
            return SdistNotes({}, NOT_FETCHED)

    def _own(self, release: Release) -> ArchiveNotes:
        if release not in self._own_notes:
            self._own_notes[release] = self._cache.derive(own_notes, self._cache.stored(release))
        return self._own_notes[release]

    def _passed(self, pair: Pair) -> list[str]:
        """List the versions that led from the old side to the new one, newest first."""
        old, new = pair
        passed = [new.version]
        while old and (parent := self._follows[passed[-1]]) and _is_below(old, self._known[parent]):
            passed.append(parent)
        return passed

    @cached_property
    def _unlisted(self) -> list[AuthorNote]:
        """List the sections of versions that the source lacks, newest first."""
        known = set(map(version_key, self._known))
        found = (one for key, one in self._sections.items() if key not in known and parse_version(key))
        return sorted((replace(one, line=0) for one in found), key=lambda one: comparable(one.version))[::-1]


def with_notes(cache: PackageCache, comparison: Comparison, notes: Notes) -> Comparison:
    """Return the comparison with these notes, parsed."""
    notes = replace(notes, sections=tuple(parsed(cache, section) for section in notes.sections))
    return replace(comparison, summary=replace(comparison.summary, notes=notes))


def _in_order(releases: Iterable[Release]) -> dict[str, Release]:
    """Return the releases by version, oldest first. Of two with one version, the later given counts."""
    by_version = {release.version: release for release in releases}
    return {name: by_version[name] for one in order_versions(by_version) for name in sorted(one.spellings)}


def _is_a_file(release: Release) -> bool:
    return "://" not in release.artifact.location


def _is_below(one: Release, other: Release) -> bool:
    return comparable(one.version) < comparable(other.version)


def _lies_between(version: str, old: Release, new: Release) -> bool:
    return comparable(old.version) < comparable(version) < comparable(new.version)
