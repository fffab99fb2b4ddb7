"""A cache that notes what each result was made from, so that the next release keeps those that still hold.

Neighbouring releases share most of their API, and reading each one afresh takes three times as long.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

T = TypeVar("T")
# Stands for an input that differs in every release.
THIS_RELEASE = "this release"
_CIRCLE = "a circle"
_UNFINISHED = 0


class Results:
    """Results by key. The work behind one may depend only on its key, on `Inputs` and on other results."""

    def __init__(self) -> None:
        # Each result, with the length of the longest chain of results that ends in it.
        self._entries: dict[Hashable, tuple[Any, int]] = {}
        # For each input and result, the results that were made from it.
        self._readers: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
        self._in_hand: Hashable = None
        self.longest_chain = 0  # of the results that the work in hand has asked for
        self.met_circle = False

    def copy(self) -> "Results":
        kept = Results()
        # The sets of readers are shared. A reader too many only has its work done again.
        kept._entries, kept._readers = self._entries.copy(), self._readers.copy()
        return kept

    def forget(self, changed: Iterable[Hashable]) -> list[Hashable]:
        """Drop the results that were made from these inputs, directly or not, and return their keys."""
        self.met_circle = False
        stale = [THIS_RELEASE, _CIRCLE, *changed]
        for key in stale:
            stale += self._readers.pop(key, ())
        return [key for key in stale if self._entries.pop(key, None)]

    def from_circles(self) -> set[Hashable]:
        """Return the keys of the results that are in a circle, or were made from one."""
        reached: list[Hashable] = [_CIRCLE]
        found = set(reached)
        for key in reached:
            readers = self._readers.get(key, set()) - found
            reached += readers
            found |= readers
        return found

    def note_read(self, key: Hashable) -> None:
        """Record that the work in hand depends on this input or result."""
        self._readers[key].add(self._in_hand)

    def meanwhile(self, result: T) -> T:
        """Set and return what the work in hand gets if a circle of imports or bases leads back to it."""
        self._entries[self._in_hand] = result, _UNFINISHED
        return result

    def recall(self, key: Hashable, work: Callable[[], T]) -> T:
        """Return the result under this key, which `work` makes the first time."""
        entry = self._entries.get(key)
        if entry is None:
            outer = self._in_hand, self.longest_chain
            self._in_hand, self.longest_chain = key, 0
            entry = self._entries[key] = work(), self.longest_chain + 1
            self._in_hand, self.longest_chain = outer
        result: T = entry[0]
        if entry[1] == _UNFINISHED and key != self._in_hand:
            self.note_read(_CIRCLE)  # the results in a circle depend on where it was entered
            self.met_circle = True
        self.note_read(key)
        if entry[1] > self.longest_chain:
            self.longest_chain = entry[1]
        return result
