"""Which sdists to read for notes: as few as will do.

The choice depends on the listing and on what the chosen sdists hold, never on what the cache has.
So an update finds the same notes as a first run.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple

from wheelog.model.notes import AuthorNote
from wheelog.model.releases import Release
from wheelog.notes.titles import version_key
from wheelog.sources.versions import comparable

LARGEST_SDIST = 64 * 10**6
MOST_SDISTS = 20
MOST_STEPS_BACK = 3
# How many sdists may be read in vain: before any has had notes, for final releases, and for the others.
MOST_WITHOUT_NOTES, MOST_FOR_FINALS, MOST_FOR_PRERELEASES = 2, 5, 2


class SdistNotes(NamedTuple):
    sections: dict[str, AuthorNote]  # by `version_key`
    problem: str = ""  # why the sdist could not be fetched or read
    skipped: bool = False  # finding that out cost nothing, as when it is not in the cache of an offline run


class SdistSearch:
    """Reads sdists until the wanted releases have their notes, or more reading is unlikely to help."""

    def __init__(self, sdists: Sequence[Release], read: Callable[[Release], SdistNotes]) -> None:
        self.found: dict[str, AuthorNote] = {}  # by version
        self.sections: dict[str, AuthorNote] = {}  # all that were seen, by `version_key`
        self._sdists = sdists  # oldest first
        self._read = read
        self._consulted: dict[str, SdistNotes] = {}

    @property
    def problems(self) -> dict[str, str]:
        return {version: notes.problem for version, notes in self._consulted.items() if notes.problem}

    def search(self, wanted: Sequence[Release], ends: Sequence[Release], first: Sequence[Release]) -> None:
        """Find the sections of the wanted releases, which are given oldest first, reading `first` first.

        A pre-release is worth a download only if it is among the `ends` of the upgrades.
        """
        for sdist in first if wanted else ():
            self._consult(sdist, wanted)
        finals = [release for release in reversed(wanted) if not release.prerelease]
        others = [release for release in reversed(ends) if release.prerelease]
        for releases, patience in ((finals, MOST_FOR_FINALS), (others, MOST_FOR_PRERELEASES)):
            for sdist in self._candidates(releases):
                if not patience or self._is_exhausted():
                    break
                patience -= not self._consult(sdist, wanted)

    def unfetched(self, release: Release) -> list[str]:
        """Name the nearest sdist that might have had the release's notes and could not be had, with why."""
        problems = self.problems
        failed = (one for one in self._sdists if one.version in problems and _covers(one, release))
        return [f"{one.artifact.filename} {problems[one.version]}" for one in islice(failed, 1)]

    def _consult(self, sdist: Release, wanted: Sequence[Release]) -> bool:
        """Read the sdist, and return whether that was of use or cost nothing."""
        notes = self._consulted[sdist.version] = self._read(sdist)
        before = len(self.found)
        self.found = sections_for(wanted, sdist, notes.sections) | self.found
        self.sections = notes.sections | self.sections
        return len(self.found) > before or notes.skipped

    def _candidates(self, releases: Sequence[Release]) -> Iterator[Release]:
        """Yield sdists for what is still missing: the newest final one, each line's newest, then its own."""
        finals = [(at, one) for at, one in enumerate(self._sdists) if not one.prerelease]
        by_version = {version_key(one.version): at for at, one in enumerate(self._sdists)}
        by_line = {_line(one): at for at, one in finals}
        tries = [
            *((release, at) for at, _ in finals[-1:] for release in releases),
            *((release, by_line.get(_line(release))) for release in releases if not release.prerelease),
            *((release, by_version.get(version_key(release.version))) for release in releases),
        ]
        for release, at in tries:
            # Where one cannot be had, one just before it may do.
            for sdist in self._sdists[max(at - MOST_STEPS_BACK, 0) : at + 1][::-1] if at is not None else ():
                if release.version in self.found or not _covers(sdist, release):
                    break
                if sdist.version not in self._consulted:
                    yield sdist
                if not self._consulted[sdist.version].problem:
                    break

    def _is_exhausted(self) -> bool:
        tried = [notes for notes in self._consulted.values() if not notes.skipped]
        return len(tried) >= (MOST_SDISTS if any(notes.sections for notes in tried) else MOST_WITHOUT_NOTES)


def sections_for(
    releases: Iterable[Release], archive: Release, sections: Mapping[str, AuthorNote]
) -> dict[str, AuthorNote]:
    """Return the sections that an archive has for these releases, by version."""
    return {
        release.version: replace(section, version=release.version, line=0)
        for release in releases
        if (section := sections.get(version_key(release.version))) and _covers(archive, release)
    }


def _covers(archive: Release, release: Release) -> bool:
    """Tell whether the release came no later than the archive. A later one's section is only a draft."""
    if comparable(archive.version) <= comparable(release.version):
        return comparable(archive.version) == comparable(release.version)
    made, released = archive.artifact.uploaded, release.artifact.uploaded
    if not (made and released):
        return True
    return datetime.fromisoformat(released) - datetime.fromisoformat(made) < timedelta(days=1)


def _line(release: Release) -> tuple[int, int]:
    version = comparable(release.version)
    return version.major, version.minor
