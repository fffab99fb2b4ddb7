"""The headings of a changelog, in any of the ways that people mark them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wheelog.model.notes import Markup
from wheelog.notes.titles import LONGEST_TITLE, is_unreleased, version_of

UNMARKED = 99  # the level of a line that is a heading only by what it says
_HASHES = re.compile(r" {0,3}(#{1,6})(?!#)(?: +|(?=\[|v?\d+\.))(.*)")
_RULE = re.compile(r"""([-=~+^*#"'`_.:])\1{2,}""")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
_VERSION_OPTION = re.compile(r"\s+:version: +(\S+)")


class Heading(NamedTuple):
    start: int  # the index of its first line
    end: int  # the index of the first line below it
    level: int
    title: str
    version: str | None


def find_headings(lines: Sequence[str], markup: Markup, package: str) -> list[Heading]:
    """List the marked headings, and the other lines that hold just a version or "Unreleased".

    A list item counts as such a line only in a file with no other heading of a version.
    """
    found = list(_headings(lines, markup, package))
    proper = [one for one in found if one.level != UNMARKED or not _is_item(one.title)]
    return proper if any(one.version for one in proper) else found


def _headings(lines: Sequence[str], markup: Markup, package: str) -> Iterator[Heading]:
    styles = [("=", False), ("-", False)] if markup == "markdown" else []  # each new one is a level deeper
    end = 0
    for at, line in _outside_fences(lines, markup):
        if at < end or not line or _RULE.fullmatch(line):
            continue
        above, below = lines[at - 1] if at > end else "", lines[at + 1] if at + 1 < len(lines) else ""
        is_overlined = above == below
        if markup == "markdown" and (hashes := _HASHES.fullmatch(line)):
            start, end, level, title = at, at + 1, len(hashes[1]), hashes[2]
        elif _RULE.fullmatch(below) and _may_be_underlined(line, below, is_overlined, markup):
            style = below[0], is_overlined
            styles += [style] * (style not in styles)
            start, end, level, title = at - is_overlined, at + 2, styles.index(style) + 1, line
        elif line == ".. changelog::" and (option := _VERSION_OPTION.fullmatch(below)):
            start, end, level, title = at, at + 2, UNMARKED, option[1]
            while end < len(lines) and lines[end].lstrip().startswith(":"):
                end += 1
        elif _stands_alone(line, above) and (
            is_unreleased(line) or version_of(line, package, bare=not line.startswith("**"))
        ):
            start, end, level, title = at, at + 1, UNMARKED, line
        else:
            continue
        yield Heading(start, end, level, title, version_of(title, package))


def _outside_fences(lines: Sequence[str], markup: Markup) -> Iterator[tuple[int, str]]:
    """Yield each line with its index, except those of fenced code. A fence that never ends is none."""
    at = 0
    unclosed: set[str] = set()
    while at < len(lines):
        fence = _FENCE.match(lines[at]) if markup == "markdown" else None
        if fence and fence[1][0] not in unclosed:
            later = range(at + 1, len(lines))
            if end := next((one for one in later if lines[one].lstrip().startswith(fence[1])), None):
                at = end + 1
                continue
            unclosed.add(fence[1][0])
        yield at, lines[at]
        at += 1


def _may_be_underlined(line: str, rule: str, is_overlined: bool, markup: Markup) -> bool:
    if markup == "markdown" and rule[0] in "`~*_":
        return False
    return is_overlined or not (line[0].isspace() or _is_item(line))


def _stands_alone(line: str, above: str) -> bool:
    """Tell whether the line starts at the margin, and continues no paragraph."""
    is_free = not above or above[0].isspace() or _is_item(above) or bool(_RULE.fullmatch(above))
    return is_free and len(line) < LONGEST_TITLE and not line.startswith((" ", "\t", "..", ">", "|", ":"))


def _is_item(line: str) -> bool:
    return line.startswith(("- ", "* ", "+ "))
