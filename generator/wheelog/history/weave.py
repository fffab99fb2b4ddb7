"""Every line that a file ever had, in order, with the steps that added and removed it."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from wheelog.model.files import Hunk

NEVER = -1


class Weave:
    """A linked list, so that a step costs what the file is long, not what its history is."""

    def __init__(self) -> None:
        # Line 0 is a sentinel that stands before the file.
        self._html = [""]
        self._added = [NEVER]
        self._removed = [NEVER]
        self._next = [0]
        self._alive: list[int] = []
        self._shown: list[str] = []
        self._recoloured: list[tuple[int, int, str]] = []
        self._step = 0

    def advance(self, hunks: Sequence[Hunk], lines: Sequence[str]) -> None:
        """Take in the next version of the file: the hunks that lead to it, and its lines as HTML."""
        alive: list[int] = []
        consumed = 0
        last = 0

        def keep_until(old_end: int) -> int:
            kept, start = self._alive[consumed:old_end], len(alive)
            now, before = lines[start : start + len(kept)], self._shown[consumed:old_end]
            if now != before:  # such as code that a new pair of quotes turned into a string
                changed = zip(kept, now, before, strict=True)
                self._recoloured += [(line, self._step, html) for line, html, was in changed if html != was]
            alive.extend(kept)
            return kept[-1] if kept else last

        for sign, old, new, _ in (line for hunk in hunks for line in hunk.numbered() if line.sign != " "):
            if old - 1 > consumed:
                last = keep_until(old - 1)
                consumed = old - 1
            if sign == "-":
                last = self._alive[consumed]
                self._removed[last] = self._step
                consumed += 1
            else:
                last = self._insert_after(last, lines[new - 1])
                alive.append(last)
        keep_until(len(self._alive))
        self._alive, self._shown = alive, list(lines)
        self._step += 1

    def export(self) -> dict[str, Any]:
        """`runs` holds [added step, removed step or -1, line count] for each stretch of `lines`."""
        order = []
        line = self._next[0]
        while line:
            order.append(line)
            line = self._next[line]
        position = {line: index for index, line in enumerate(order)}
        stretches = groupby(order, key=lambda line: (self._added[line], self._removed[line]))
        return {
            "lines": [self._html[line] for line in order],
            "runs": [[*steps, len(list(stretch))] for steps, stretch in stretches],
            "recoloured": [[position[line], step, html] for line, step, html in self._recoloured],
        }

    def _insert_after(self, previous: int, html: str) -> int:
        line = len(self._html)
        self._html.append(html)
        self._added.append(self._step)
        self._removed.append(NEVER)
        self._next.append(self._next[previous])
        self._next[previous] = line
        return line
