"""A weave is one file's whole history as steps. The browser replays them, and learns each line's origin."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from posixpath import basename, splitext
from typing import NamedTuple

from wheelog.model.files import FileChange, Hunk, Member
from wheelog.model.text import encode

Sides = tuple[Member | None, Member | None]
USUAL_CHAPTER_STEPS = 64
USUAL_PACK_BYTES = 128_000
LEAST_PACKED_BYTES = 1_000  # what a small or a binary file counts as


class Edit(NamedTuple):
    """One run of changed lines: keep so many lines, drop so many, then add these."""

    kept: int  # lines since the edit before
    dropped: int
    added: list[str]


class Step(NamedTuple):
    """What turns one version of a file into the next. Lines are HTML."""

    edits: list[Edit]
    recoloured: list[tuple[int, str]]  # such as code that a new pair of quotes turned into a string
    around: list[str]  # the other lines of its diff, in their order: context, and those that it drops


def step_between(before: Sequence[str], after: Sequence[str], hunks: Sequence[Hunk]) -> Step:
    """Return the step that turns one version's HTML lines into the next one's, following the hunks."""
    step = Step([], [], [])
    old = new = 0

    def keep(length: int) -> None:
        was, now = before[old : old + length], after[new : new + length]
        if was != now:
            step.recoloured.extend((new + at, html) for at, html in enumerate(now) if html != was[at])

    for hunk in hunks:
        start = hunk.old_start - 1
        for changed, run in groupby((line[0] for line in hunk.lines), " ".__ne__):
            signs = "".join(run)
            if changed:
                kept, dropped, added = start - old, signs.count("-"), signs.count("+")
                keep(kept)
                step.edits.append(Edit(kept, dropped, list(after[new + kept : new + kept + added])))
                step.around.extend(before[start : start + dropped])
                old, new = start + dropped, new + kept + added
            else:
                step.around.extend(after[new + start - old : new + start - old + len(signs)])
            start += signs.count(" ") + signs.count("-")
    keep(len(before) - old)
    return step


def chapters(changes: Sequence[FileChange]) -> Iterator[tuple[Sides, ...]]:
    """Split a file's changes into runs, and keep only their two sides.

    The content decides where a run ends, so a new or a dropped release changes only one run.
    """
    run: list[Sides] = []
    for change in changes:
        run.append((change.old, change.new))
        if change.new and int(change.new.digest[:4], 16) % USUAL_CHAPTER_STEPS == 0:
            yield tuple(run)
            run = []
    if run:
        yield tuple(run)


def packs(members: Iterable[Member]) -> Iterator[tuple[Member, ...]]:
    """Split files that never changed into runs of files that are alike. A large one is a run of its own.

    A file's own path and size decide whether a run ends with it, so taking one out changes only its run.
    """
    run: list[Member] = []
    for member in sorted(members, key=lambda one: (splitext(basename(one.path))[1], one.path)):
        weight = max(member.size if member.readable else 0, LEAST_PACKED_BYTES)
        if weight >= USUAL_PACK_BYTES:
            yield (member,)
            continue
        run.append(member)
        if zlib.crc32(encode(member.path)) % USUAL_PACK_BYTES < weight:
            yield tuple(run)
            run = []
    if run:
        yield tuple(run)
