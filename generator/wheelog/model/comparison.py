"""Two releases, and all that differs between them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from wheelog.model.definitions import DefinitionChange, Move
from wheelog.model.files import FileChange
from wheelog.model.releases import Pair, Release
from wheelog.model.summary import DeprecationDate, Summary
from wheelog.model.tree import ReleaseTree


@dataclass(frozen=True, slots=True)
class Side:
    release: Release
    file_count: int
    folders: Mapping[str, str]
    built: str


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two releases. The first release of a history has no old side: all its files are added."""

    package: str
    old: Side | None
    new: Side
    files: tuple[FileChange, ...]
    unchanged: int
    summary: Summary
    definitions: tuple[DefinitionChange, ...] = ()
    moves: tuple[Move, ...] = ()
    # What a definition's history needs and no summary lists: a class whose method changed, a first release.
    implied_definitions: tuple[DefinitionChange, ...] = ()
    unread_modules: tuple[str, ...] = ()  # changed Python files whose definitions could not be told apart

    @property
    def version(self) -> str:
        return self.new.release.version

    @property
    def pair(self) -> Pair:
        return self.old.release if self.old else None, self.new.release

    @property
    def deprecation_dates(self) -> tuple[DeprecationDate, ...]:
        return self.summary.deprecation_dates

    @property
    def title(self) -> str:
        labels = [side.release.label for side in (self.old, self.new) if side]
        return f"{self.package} {' → '.join(labels)}"

    @property
    def counted(self) -> list[FileChange]:
        """Return the changes that make up the totals."""
        return [change for change in self.files if change.is_counted]

    @property
    def added(self) -> int:
        return sum(change.added for change in self.counted)

    @property
    def removed(self) -> int:
        return sum(change.removed for change in self.counted)


class Brief(NamedTuple):
    """The little of a comparison that a whole history needs."""

    pair: Pair
    files: tuple[FileChange, ...]
    built: str  # the newest time stamp in the new side's archive
    bump_only: bool
    deprecation_dates: tuple[DeprecationDate, ...]

    @property
    def release(self) -> Release:
        return self.pair[1]

    @property
    def version(self) -> str:
        return self.pair[1].version


Compared = Comparison | Brief


class FinalRange(NamedTuple):
    """A final release that follows pre-releases, and the final before them, from which it speaks."""

    since: Release
    final: Release
    is_in_history: bool  # False if the settings leave `since` out, so that no page knows its files
    renamed: tuple[str, ...]  # both paths of the files that a release within the range renamed
    dates: tuple[DeprecationDate, ...]

    @property
    def pair(self) -> Pair:
        return self.since, self.final


class Event(Struct, frozen=True, gc=False):
    """A change to one file, placed in the history."""

    version: str
    previous: str | None
    date: str
    change: FileChange
    line: str = ""  # the name of the release's line, unless that is the main one


def deciding_events(path: str, events: Iterable[Event]) -> list[Event]:
    """List the events that tell what became of a path: the main line's, if that ever had it."""
    own = [
        one for one in events if any(side and side.path == path for side in (one.change.old, one.change.new))
    ]
    return [event for event in own if not event.line] or own


def tree_of(comparisons: Iterable[Compared]) -> ReleaseTree:
    """Return the tree of a whole history. Its releases are in the order of the comparisons."""
    return ReleaseTree.of_pairs(comparison.pair for comparison in comparisons)
