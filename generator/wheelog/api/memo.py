"""Results that know which inputs they consulted, so that the next release can take over the unaffected."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, TypeVar
from zlib import crc32

T = TypeVar("T")
# A result, the inputs that it consulted (as bits), and the longest chain of results that it rests on.
_Entry = tuple[Any, int, int]
_THIS_RELEASE = 1


@lru_cache(maxsize=2**13)
def _bit(name: str) -> int:
    """Inputs that share a bit only cause needless work."""
    return 2 << crc32(name.encode(errors="replace")) % 2048


class Memo:
    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._open: Hashable = None
        self._consulted = 0
        self._chain = 0

    @property
    def longest_chain(self) -> int:
        """Between pieces of work: of all the results that have been asked for."""
        return self._chain

    def take_over(self, earlier: "Memo", changed: Iterable[str]) -> None:
        stale = sum({_THIS_RELEASE, *map(_bit, changed)})
        self._entries = earlier._entries.copy()
        for key in [key for key, entry in self._entries.items() if entry[1] & stale]:
            del self._entries[key]

    def consult(self, name: str) -> None:
        self._consulted |= _bit(name)

    def tie_to_release(self) -> None:
        """What is being worked out has an effect besides its result, so it must be done for each release."""
        self._consulted |= _THIS_RELEASE

    def meanwhile(self, result: T) -> T:
        """What the work in hand gets if it leads back to itself."""
        # What comes of a circle depends on where it was entered, so no other release takes it over.
        self._entries[self._open] = result, _THIS_RELEASE, 0
        return result

    def recall(self, key: Hashable, module: str, work: Callable[[], T]) -> T:
        """`work()`, which consults `module` at least."""
        entry = self._entries.get(key)
        if entry is None:
            outer = self._open, self._consulted, self._chain
            self._open, self._consulted, self._chain = key, _bit(module), 0
            entry = self._entries[key] = work(), self._consulted, self._chain + 1
            self._open, self._consulted, self._chain = outer
        result: T = entry[0]
        if entry[2] or key != self._open:  # a circle of one has only one way in
            self._consulted |= entry[1]
            if entry[2] > self._chain:
                self._chain = entry[2]
        return result
