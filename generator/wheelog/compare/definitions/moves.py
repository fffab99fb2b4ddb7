"""Removed lines that reappear as added lines. This only marks lines: the diff stays git's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from wheelog.model.definitions import Move
from wheelog.model.files import Diff, FileChange

# Less than this is alike by chance.
LEAST_LINES = 3
LEAST_LETTERS = 50
TELLING_LINE = 8  # characters that a line needs to suggest a move by itself
COMMON_LINE = 10  # a line added more often than this suggests no particular place
LONGEST_EDIT = 8  # lines on either side, inside a move
_NOT_LETTERS = re.compile(r"\W+")


class _Line(Struct, gc=False):
    """A removed or an added line that is not blank."""

    text: str  # without its indentation
    path: str
    number: int
    file: int
    # The unchanged lines above it in its file's hunks. Lines with none between them only replace each other.
    stretch: int


class _EqualLines(NamedTuple):
    """Equal lines, as positions among all removed and all added lines."""

    old: int
    new: int
    length: int


def find_moves(changes: Iterable[FileChange], diff: Diff) -> tuple[Move, ...]:
    """Find the moves, in the order of their removed lines. No line is in two of them."""
    removed, added = _changed_lines(changes, diff)
    moves = []
    for runs in _chains(list(_equal_runs(removed, added)), removed, added):
        equal = [(run.old + step, run.new + step) for run in runs for step in range(run.length)]
        (old_first, new_first), (old_last, new_last) = equal[0], equal[-1]
        letters = sum(len(_NOT_LETTERS.sub("", removed[at].text)) for at, _ in equal)
        longer = max(old_last - old_first, new_last - new_first) + 1
        if len(equal) >= max(LEAST_LINES, longer / 2) and letters >= LEAST_LETTERS:
            old_kept, new_kept = map(set, zip(*equal, strict=True))
            moves.append(
                Move(
                    removed[old_first].path,
                    (removed[old_first].number, removed[old_last].number),
                    added[new_first].path,
                    (added[new_first].number, added[new_last].number),
                    tuple(removed[at].number for at in range(old_first, old_last) if at not in old_kept),
                    tuple(added[at].number for at in range(new_first, new_last) if at not in new_kept),
                )
            )
    return tuple(moves)


def _changed_lines(changes: Iterable[FileChange], diff: Diff) -> tuple[list[_Line], list[_Line]]:
    removed, added = [], []
    for file, change in enumerate(changes):
        # A long diff may well be a move; what is folded for another reason is not written by hand.
        if change.fold not in (None, "very large diff") or ".dist-info/" in change.path:
            continue
        path, old_path, stretch = change.path, (change.old or change.member).path, 0
        for hunk in diff(change.old, change.new):
            # As `Hunk.numbered`, which is too slow for this many lines.
            old, new = hunk.old_start, hunk.new_start
            for line in hunk.lines:
                sign, text = line[0], line[1:].strip()
                if sign == "+":
                    if text:
                        added.append(_Line(text, path, new, file, stretch))
                    new += 1
                elif sign == "-":
                    if text:
                        removed.append(_Line(text, old_path, old, file, stretch))
                    old += 1
                elif sign == " ":
                    stretch += len(text) >= TELLING_LINE
                    old, new = old + 1, new + 1
    return removed, added


def _equal_runs(removed: list[_Line], added: list[_Line]) -> Iterator[_EqualLines]:
    """Match each removed line to the longest run that it can start, unless it stays where it was."""
    places = defaultdict(list)
    for at, line in enumerate(added):
        if len(line.text) >= TELLING_LINE:
            places[line.text].append(at)
    free = [True] * len(added)

    def reach(old: int, new: int, step: int, bound: int) -> int:
        """Count the lines next to these two that are equal too."""
        start = old
        while (
            old + step != bound
            and 0 <= new + step < len(added)
            and free[new + step]
            and removed[old + step].text == added[new + step].text
            and _is_near(removed[old], removed[old + step], 1)
            and _is_near(added[new], added[new + step], 1)
        ):
            old, new = old + step, new + step
        return abs(old - start)

    old = done = 0
    while old < len(removed):
        candidates = places.get(removed[old].text, ())
        candidates = [new for new in candidates if free[new]] if len(candidates) <= COMMON_LINE else []
        runs = []
        for new in [new for new in candidates if _in_place(removed[old], added[new])] or candidates:
            back, on = reach(old, new, -1, done - 1), reach(old, new, 1, len(removed))
            runs.append(_EqualLines(old - back, new - back, back + 1 + on))
        if not runs:
            old += 1
            continue
        run = max(runs, key=lambda run: run.length)
        free[run.new : run.new + run.length] = [False] * run.length
        old = done = run.old + run.length
        yield run


def _chains(runs: list[_EqualLines], removed: list[_Line], added: list[_Line]) -> Iterator[list[_EqualLines]]:
    """Group runs that follow each other on both sides, with only a short edit between them."""
    runs = [run for run in runs if not _in_place(removed[run.old], added[run.new])]
    # A line or two that match elsewhere would cut a move in halves.
    starts = {run.new for run in runs if run.length >= LEAST_LINES}
    chains: list[list[_EqualLines]] = []
    for run in runs:
        for back in range(1, min(len(chains), LONGEST_EDIT) + 1):
            last = chains[-back][-1]
            old_end, new_end = last.old + last.length - 1, last.new + last.length - 1
            if (
                0 < run.new - new_end <= LONGEST_EDIT + 1
                and _is_near(removed[old_end], removed[run.old], LONGEST_EDIT)
                and _is_near(added[new_end], added[run.new], LONGEST_EDIT)
                and starts.isdisjoint(range(new_end + 1, run.new))
            ):
                chains[-back].append(run)
                del chains[len(chains) - back + 1 :]
                break
            if len(chains[-back]) > 1 or last.length >= LEAST_LINES:
                chains.append([run])
                break
        else:
            chains.append([run])
    return iter(chains)


def _in_place(old: _Line, new: _Line) -> bool:
    """Tell whether the new line only replaces the old, as in a block that is indented anew."""
    return old.file == new.file and old.stretch == new.stretch


def _is_near(one: _Line, other: _Line, between: int) -> bool:
    return one.file == other.file and abs(one.number - other.number) <= between + 3
