"""Where a module's functions, methods and classes begin and end."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress
from typing import Literal

from wheelog.model.definitions import Lines
from wheelog.model.text import decode
from wheelog.python.logical_lines import NotPython, read_statements

DEEPEST_CLASSES = 10
LONGEST_NAME = 500
LARGEST_REMEMBERED = 100_000  # bytes
_LONE_RETURN = re.compile(rb"\r(?!\n)")


@dataclass(eq=False, slots=True)
class Definition:
    """All that a module defines under one name. What a function defines inside is part of that function."""

    name: str  # within its module: Image.clone
    kind: Literal["function", "method", "class"]
    source: list[bytes]  # the module's lines
    lines: list[Lines] = field(default_factory=list)
    members: list["Definition"] = field(default_factory=list)

    @property
    def bare_name(self) -> str:
        return self.name.rpartition(".")[2]

    def parts(self) -> list[bytes]:
        return [b"\n".join(self.source[first - 1 : last]) for first, last in self.lines]

    def same_text(self, other: "Definition") -> bool:
        if len(self.lines) == len(other.lines) == 1:  # nearly always, and it copies no text
            (first, last), (start, end) = *self.lines, *other.lines
            return self.source[first - 1 : last] == other.source[start - 1 : end]
        return self.parts() == other.parts()

    def own_lines(self) -> tuple[list[int], list[bytes]]:
        """Their numbers and their texts. Of a class, those that are neither blank nor a member's."""
        numbers: list[int] = []
        texts: list[bytes] = []
        for first, last in self._between_members():
            numbers += range(first, last + 1)
            texts += self.source[first - 1 : last]
        if self.kind != "class":
            return numbers, texts
        return list(compress(numbers, map(bytes.strip, texts))), list(filter(bytes.strip, texts))

    def _between_members(self) -> Iterator[Lines]:
        if not self.members:
            return iter(self.lines)
        inner = [lines for member in self.members for lines in member.lines]
        starts = sorted([first for first, _ in self.lines] + [last + 1 for _, last in inner])
        ends = sorted([last for _, last in self.lines] + [first - 1 for first, _ in inner])
        return zip(starts, ends, strict=True)


def read_definitions(source: bytes) -> dict[str, Definition]:
    """By name, in order of appearance. Raises `NotPython`. Do not change the result."""
    # One comparison's new side is a later one's old side.
    return _remembered(source) if len(source) <= LARGEST_REMEMBERED else _read(source)


def _read(source: bytes) -> dict[str, Definition]:
    if b"\r" in source and _LONE_RETURN.search(source):  # Python ends a line there, and a diff does not
        raise NotPython
    source = source.removeprefix(b"\xef\xbb\xbf")
    lines = source.split(b"\n")
    found: dict[str, Definition] = {}
    around: list[tuple[int, Definition, int]] = []  # the open definitions: indent, which, first line
    end = decorated = 0
    for above, statements in read_statements(source):
        for indent, first, last, keyword, spelled in statements:
            while around and around[-1][0] >= indent:
                _, closed, start = around.pop()
                closed.lines.append((start, end))
            start, end = decorated or above + first, above + last
            decorated = start if keyword == "decorator" else 0
            owner = around[-1][1] if around else None
            if not keyword or decorated or (owner and owner.kind != "class"):
                continue
            name = spelled.decode() if spelled.isascii() else unicodedata.normalize("NFKC", decode(spelled))
            name = f"{owner.name}.{name}" if owner else name
            if len(around) > DEEPEST_CLASSES or len(name) > LONGEST_NAME:
                raise NotPython
            if name not in found:
                found[name] = Definition(name, "method" if owner else "function", lines)
                if owner:
                    owner.members.append(found[name])
            if keyword == "class":
                found[name].kind = "class"
            around.append((indent, found[name], start))
    for _, closed, start in around:
        closed.lines.append((start, end))
    return found


_remembered = lru_cache(maxsize=128)(_read)
