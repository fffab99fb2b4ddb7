"""What `diff` prints as text."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import cache

from wheelog import wording
from wheelog.formats.fitting import Parts, fit
from wheelog.formats.text.lines import (
    BOLD,
    FAINT,
    GREEN,
    RED,
    YELLOW,
    Line,
    Styled,
    as_text,
    columns,
    counts,
    file_diff,
)
from wheelog.formats.text.notes import lack_lines, titled_note
from wheelog.model.comparison import Comparison
from wheelog.model.files import Diff, FileChange
from wheelog.model.findings import KINDS
from wheelog.model.text import visible
from wheelog.wording.items import Item, Part, Section, say

WIDTH = 100  # of a list of names
_OF_TAG = {"breaking": RED, "added": GREEN} | dict.fromkeys(
    ("unsure", "deprecated", "behaviour", *KINDS), YELLOW
)


def comparison_text(
    whole: Comparison,
    parts: Parts,
    diff: Diff,
    notices: Sequence[str],
    max_chars: int | None,
    coloured: bool,
) -> str:
    """Return a comparison as text. Its first lines are about the whole pair, whatever `parts` holds."""
    title = Styled(visible(whole.title), BOLD)
    said = [
        visible(wording.headline(whole)),
        wording.totals(whole),
        wording.notes.unnamed_count(whole.summary),
    ]
    head = as_text([title, "", *filter(None, said), *notices], coloured)
    lack = lack_lines(whole.summary.notes) if parts.sections or parts.notes else []
    files = {change.path: change for change in parts.diffed}

    @cache
    def block(path: str) -> str:
        name = Styled(visible(wording.shipped_name(whole, files[path])), BOLD)
        return as_text(["", name, "", *file_diff(files[path], diff)], coloured)

    def draw(kept: Parts, left_out: str) -> str:
        lines = [line for section in kept.sections for line in _section(section)]
        lines += [line for note in kept.notes for line in ("", *titled_note(note))] + lack
        if rows := [_row(change) for run in kept.listed for change in run]:
            lines += ["", *columns(rows)]
        diffs = (block(change.path) for change in kept.diffed)
        return "".join([head, as_text(lines, coloured), *diffs, left_out and f"\n{left_out}\n"])

    return fit(parts._replace(sections=list(map(_closed, parts.sections))), max_chars, draw)


def names_text(parts: Parts, max_chars: int | None) -> str:
    def draw(kept: Parts, left_out: str) -> str:
        names = [visible(change.path) for run in kept.listed for change in run]
        return as_text([*names, *filter(None, [left_out])], coloured=False)

    return fit(parts, max_chars, draw)


def _closed(section: Section) -> Section:
    """Fit a section to a terminal: open each fold that has something to act on, and only count the others."""
    closed = [fold for fold in section.folds if all(item.tag in ("", "minor") for item in fold.items)]
    counted = [
        Item("", Part(f"{title}:"), say("listed by --format markdown"), None, importance=items[0].importance)
        for title, items in closed
    ]
    return Section(
        section.title, section.items + counted, tuple(fold for fold in section.folds if fold not in closed)
    )


def _section(section: Section) -> Iterator[Line]:
    yield from ("", Styled(f"{section.title}:", BOLD))
    for item in section.items:
        yield from _item(item, "  ")
    for title, items in section.folds:
        yield f"  {title}:"
        yield from (line for item in items for line in _item(item, "    "))


def _item(item: Item, indent: str) -> Iterator[Line]:
    line = f":{item.place.line}" if item.tag in KINDS and item.place and item.place.line else ""
    words = " ".join(filter(None, [item.subject.text + line, "".join(part.text for part in item.parts)]))
    tag: list[str | Styled] = [Styled(f"[{item.tag}]", _OF_TAG.get(item.tag, "")), " "] if item.tag else []
    mark = f" ({wording.notes.UNNAMED})" * item.unnamed
    yield [indent, *tag, visible(words) + mark + ":" * bool(item.members)]
    below = f"{indent}    "
    names = visible(", ".join(member.text for member in item.members))
    yield from (
        below + row for row in textwrap.wrap(names, WIDTH, break_long_words=False, break_on_hyphens=False)
    )
    if item.before and item.after:
        yield Styled(visible(f"{below}was {item.before}"), FAINT)
        yield Styled(visible(f"{below}now {item.after}"), FAINT)
    yield from (f"{indent}  | {quoted}" for quoted in item.quoted)


def _row(change: FileChange) -> tuple[str, ...]:
    churn = wording.undiffed(change) or counts(change.added, change.removed)
    return change.status, churn, wording.change_name(change)
