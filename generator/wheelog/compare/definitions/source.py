"""A module's functions, methods and classes, each with its text."""

import codecs
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress

from wheelog.model.definitions import Lines
from wheelog.python.shapes import Block


@dataclass(eq=False, slots=True)
class Excerpt:
    """A block together with the lines of its file."""

    block: Block
    source: list[bytes]
    members: list["Excerpt"] = field(default_factory=list)

    @property
    def bare_name(self) -> str:
        return self.block.name.rpartition(".")[2]

    def parts(self) -> list[list[bytes]]:
        return [self.source[first - 1 : last] for first, last in self.block.lines]

    def own_lines(self) -> tuple[list[int], list[bytes]]:
        """Return the numbers and texts of its lines; of a class, those neither blank nor a member's."""
        numbers: list[int] = []
        texts: list[bytes] = []
        for first, last in self._between_members():
            numbers += range(first, last + 1)
            texts += self.source[first - 1 : last]
        if self.block.kind != "class":
            return numbers, texts
        return list(compress(numbers, map(bytes.strip, texts))), list(filter(bytes.strip, texts))

    def _between_members(self) -> Iterator[Lines]:
        outer = self.block.lines
        inner = [lines for member in self.members for lines in member.block.lines]
        starts = sorted([first for first, _ in outer] + [last + 1 for _, last in inner])
        ends = sorted([last for _, last in outer] + [first - 1 for first, _ in inner])
        return zip(starts, ends, strict=True)


def excerpts(blocks: Sequence[Block], source: bytes) -> dict[str, Excerpt]:
    """Give each block of a file its text, by name."""
    lines = source.removeprefix(codecs.BOM_UTF8).split(b"\n")
    found: dict[str, Excerpt] = {}
    for block in blocks:
        found[block.name] = Excerpt(block, lines)
        if owner := found.get(block.name.rpartition(".")[0]):
            owner.members.append(found[block.name])
    return found
