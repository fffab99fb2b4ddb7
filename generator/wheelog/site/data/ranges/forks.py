"""Tracks run in version order, which gives each release its state. This tells which release made a change."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from wheelog.model.tree import ReleaseTree


class Forks:
    """A history's tree, with each release as its number in version order. No release is -1."""

    def __init__(self, tree: ReleaseTree) -> None:
        self._tree = tree
        self.versions = list(tree.position)
        self._parents = [tree.position.get(tree.parent(version) or "", -1) for version in self.versions]
        self.jumps = [tree.position[version] for version in tree.jumps]
        self._jumps_over = defaultdict(list)
        for jump in self.jumps:
            for passed in range(self._parents[jump] + 1, jump):
                self._jumps_over[passed].append(jump)

    def has_parent(self, release: int) -> bool:
        return self._parents[release] >= 0

    def leads_to(self, ancestor: int, release: int) -> bool:
        return release >= 0 and self._tree.leads_to(self.versions[ancestor], self.versions[release])

    def turns(self, steps: Sequence[int]) -> Iterator[tuple[int, int, int]]:
        """Yield each release that is at another step of a track than its previous release, with both steps.

        `steps` has the release of each step. A step is its index in that, or -1 before the first.
        """
        jumps = (jump for release in steps for jump in self._jumps_over.get(release, ()))
        for release in sorted({*steps, *jumps} - {-1}):
            yield release, bisect_right(steps, self._parents[release]) - 1, bisect_right(steps, release) - 1
