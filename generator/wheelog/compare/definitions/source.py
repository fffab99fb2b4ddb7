"""Where a module's functions, methods and classes begin and end."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Literal

from wheelog.compare.definitions.statements import NotPython, read_statements
from wheelog.model.definitions import Lines
from wheelog.model.text import decode

DEEPEST_CLASSES = 10
LONGEST_NAME = 500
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

    def numbers(self) -> list[int]:
        return [number for first, last in self.lines for number in range(first, last + 1)]

    def parts(self) -> list[bytes]:
        return [b"\n".join(self.source[first - 1 : last]) for first, last in self.lines]

    def own_numbers(self) -> list[int]:
        """The lines that are not blank, and not those of a member."""
        taken = {number for member in self.members for number in member.numbers()}
        return [at for at in self.numbers() if at not in taken and self.source[at - 1].strip()]

    def own_parts(self) -> list[bytes]:
        """With an empty docstring in place of each member."""
        source = {number: self.source[number - 1] for number in self.numbers()}
        for first, last in (lines for member in self.members for lines in member.lines):
            header = source[first]
            source |= dict.fromkeys(range(first, last + 1), b"")
            source[first] = header[: len(header) - len(header.lstrip())] + b'""'
        return [b"\n".join(map(source.__getitem__, range(first, last + 1))) for first, last in self.lines]


def read_definitions(source: bytes) -> dict[str, Definition]:
    """By name, in order of appearance. Raises `NotPython`."""
    if _LONE_RETURN.search(source):  # Python ends a line there, and a diff does not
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
            name = unicodedata.normalize("NFKC", decode(spelled))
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
