"""A history as a tree: each release hangs on the one that it followed. Its twin is `lib/tree.js`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise, takewhile
from os.path import commonprefix
from typing import NamedTuple, TypeVar

from wheelog.model.releases import Pair, Release

S = TypeVar("S")


class ReleaseLine(NamedTuple):
    """A run of releases, each following the one before. At a fork, the highest version keeps the line."""

    name: str  # such as "4.2.x"; empty for the main line, which ends in the highest version of all
    versions: tuple[str, ...]  # oldest first; the release that it forks from is not among them

    @property
    def end(self) -> str:
        return self.versions[-1]


class ReleaseTree:
    """Releases in version order, and which followed which. Methods take and return versions.

    A release follows a lower version, or none: where settings cut the history, there may be several roots.
    """

    def __init__(
        self, releases: Iterable[Release], parents: Mapping[str, str | None], bases: Collection[str] = ()
    ) -> None:
        self.releases = list(releases)  # with gaps and bases
        self.bases = frozenset(bases)  # not selected, and only here because another is compared with them
        self.position = {release.version: at for at, release in enumerate(self.releases)}
        self._parents = {version: parents[version] for version in self.position}
        self._children: dict[str, list[str]] = {version: [] for version in self.position}
        for version, parent in self._parents.items():
            if parent:
                self._children[parent].append(version)

    @classmethod
    def straight(cls, releases: Sequence[Release]) -> "ReleaseTree":
        """Return the tree in which each release follows the one listed before it."""
        versions = [release.version for release in releases]
        return cls(releases, dict(zip(versions, [None, *versions], strict=False)))

    @classmethod
    def of_pairs(cls, pairs: Iterable[Pair]) -> "ReleaseTree":
        """Return the tree of a whole history's pairs, which has no gaps."""
        parents = {new: old.version if old else None for old, new in pairs}
        return cls(parents, {new.version: parent for new, parent in parents.items()})

    def __repr__(self) -> str:
        return f"ReleaseTree{self.releases, self._parents, sorted(self.bases)}"

    def __getitem__(self, version: str) -> Release:
        return self.releases[self.position[version]]

    @property
    def shown(self) -> list[Release]:
        """Return the releases that the settings select."""
        return [release for release in self.releases if release.version not in self.bases]

    @property
    def is_dated(self) -> bool:
        """Tell whether upload dates gave the tree its shape. Without them, the order is the versions'."""
        return any(release.first_uploaded for release in self.releases)

    @cached_property
    def pairs(self) -> list[Pair]:
        """List each readable release with its previous one."""
        previous = ((self.previous(one.version), one) for one in self.releases if not one.gap)
        return [(self[old] if old else None, new) for old, new in previous]

    def parent(self, version: str) -> str | None:
        """Return the release that this one followed, which may be a gap."""
        return self._parents[version]

    def previous(self, version: str) -> str | None:
        """Return the release that this one is compared with: its nearest readable ancestor, if any."""
        readable = (one for one in self.ancestors(version) if not self[one].gap)
        return None if self[version].gap else next(readable, None)

    def skipped(self, version: str) -> list[Release]:
        """List the gaps between this release and its nearest readable ancestor, oldest first."""
        return list(takewhile(lambda one: one.gap, (self[one] for one in self.ancestors(version))))[::-1]

    def children(self, version: str) -> Sequence[str]:
        """List the releases that followed this one. The last carries on its line."""
        return self._children[version]

    def ancestors(self, version: str) -> Iterator[str]:
        """Yield the releases that led to this one, nearest first."""
        while parent := self._parents[version]:
            yield (version := parent)

    def leads_to(self, ancestor: str, version: str) -> bool:
        """Tell whether `ancestor` is this release, or one that led to it."""
        return bool(self._lineages[version] >> self.position[ancestor] & 1)

    def common_ancestor(self, one: str, other: str) -> str | None:
        """Return the nearest release that leads to both, which may be one of them."""
        shared = self._lineages[one] & self._lineages[other]
        return self.releases[shared.bit_length() - 1].version if shared else None

    @cached_property
    def lines(self) -> list[ReleaseLine]:
        """List the lines by their ends, highest first. So the first is the main line."""
        lines: list[ReleaseLine] = []
        placed: set[str] = set()
        names: set[str] = set()
        for end in reversed(self.position):
            if end in placed:
                continue
            versions = [end]
            while (parent := self._parents[versions[-1]]) and parent not in placed:
                versions.append(parent)
            placed.update(versions)
            name = _line_name(versions, self._children[parent][-1] if parent else "") if lines else ""
            lines.append(ReleaseLine(end if name in names else name, tuple(reversed(versions))))
            names.add(name)
        return lines

    @property
    def main(self) -> ReleaseLine:
        return self.lines[0]

    def line_of(self, version: str) -> ReleaseLine:
        return self._lines_by_version[version]

    @cached_property
    def jumps(self) -> list[str]:
        """List the releases that do not follow the next lower version. A straight history has none."""
        return [version for lower, version in pairwise(self.position) if self._parents[version] != lower]

    def inherit(self, fresh: Callable[[], S], copy: Callable[[S], S]) -> Iterator[S]:
        """Yield for each release the state that its parent left, for the caller to change in place.

        A root gets a `fresh` one. A state is copied only at a fork.
        """
        left: dict[str, S] = {}
        for version, parent in self._parents.items():
            if not parent:
                state = fresh()
            else:
                state = left.pop(parent) if self._children[parent][-1] == version else copy(left[parent])
            if self._children[version]:
                left[version] = state
            yield state

    @cached_property
    def _lineages(self) -> dict[str, int]:
        """Return for each release a bit per position: its own, and those of its ancestors."""
        bits: dict[str, int] = {}
        for version, parent in self._parents.items():
            bits[version] = 1 << self.position[version] | (bits[parent] if parent else 0)
        return bits

    @cached_property
    def _lines_by_version(self) -> dict[str, ReleaseLine]:
        return {version: line for line in self.lines for version in line.versions}


def _line_name(newest_first: Sequence[str], rival: str) -> str:
    """Name a side line by the numbers that it shares, as "4.2.x", unless its rival at the fork has them."""
    shared = commonprefix([version.split(".")[:-1][:2] for version in newest_first])
    is_telling = shared and rival.split(".")[: len(shared)] != shared
    return ".".join([*shared, "x"]) if is_telling else newest_first[0]
