"""Lines with a style. All pass `visible_block`, so a release cannot send escapes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wheelog.model.files import Diff, FileChange
from wheelog.model.text import visible, visible_block
from wheelog.wording import file_remark

BOLD, FAINT, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"
_OF_SIGN = {"+": GREEN, "-": RED, "@": CYAN}


class Styled(NamedTuple):
    text: str
    style: str


# Text with a release's names in it passes `visible` first, so that it stays on its line.
Line = str | Styled | list[str | Styled]


def as_text(lines: Iterable[Line], coloured: bool) -> str:
    def drawn(line: Line) -> str:
        if isinstance(line, str):
            return visible_block(line)
        if isinstance(line, list):
            return "".join(map(drawn, line))
        return f"\x1b[{line.style}m{drawn(line.text)}\x1b[0m" if coloured and line.style else drawn(line.text)

    return "".join(f"{drawn(line)}\n" for line in lines)


def columns(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    cells = [list(map(visible, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width).rstrip()


def counts(added: int, removed: int) -> str:
    return f"+{added} -{removed}"


def diff_lines(lines: Iterable[str]) -> Iterator[Line]:
    return (Styled(line, _OF_SIGN.get(line[:1], "")) for line in lines)


def file_diff(change: FileChange, diff: Diff) -> Iterator[Line]:
    if remark := file_remark(change):
        yield remark
    if change.fold == "line endings only":
        yield "Only the line endings changed."
    for hunk in diff(change.old, change.new):
        yield from diff_lines((hunk.header, *hunk.lines))
