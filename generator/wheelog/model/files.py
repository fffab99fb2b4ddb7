"""The files of a release, and how they differ from those of another."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeVar

from msgspec import Struct

T = TypeVar("T")
Status = Literal["added", "removed", "modified", "renamed"]
# "large" is text past the limit on size or on lines; like a binary, only its size and hash are kept.
Content = Literal["text", "binary", "large", "link"]
Trait = Literal["generated", "minified", "native", "non-ascii"]
Read = Callable[[str], bytes]


# A history holds many thousands of these and of their changes, so they are quick to load and to key.
class Member(Struct, frozen=True, array_like=True, gc=False):
    """One file of an archive, under its version-free path. A gzip member stands for what it inflates to."""

    path: str
    digest: str  # SHA-256 of its content, and the key of its text; for a link, of the target's name
    size: int  # as shipped
    content: Content
    lines: int
    traits: tuple[Trait, ...]
    gzip_digest: str | None = None  # only for a gzip member: SHA-256 of the bytes as shipped

    @property
    def sha256(self) -> str:
        """Return the hash to show to people: that of the shipped bytes, as in RECORD."""
        return self.gzip_digest or self.digest

    @property
    def readable(self) -> bool:
        return self.content in ("text", "link")


@dataclass(frozen=True, slots=True)
class Snapshot:
    """What one archive holds."""

    members: Mapping[str, Member]
    stem: str  # the project's name as its version-free folders spell it
    is_wheel: bool
    folders: Mapping[str, str]  # version-free top folder → its name in the archive
    conflicts: tuple[str, ...]  # paths stored twice with differing content
    mismatches: tuple[tuple[str, str], ...]  # (path, how RECORD is wrong about it)
    built: str  # the newest member's time stamp
    executables: tuple[str, ...] = ()  # paths with an executable bit


def is_record(path: str) -> bool:
    return path.endswith(".dist-info/RECORD")


class Line(NamedTuple):
    sign: str  # " ", "+" or "-"
    old: int  # its number in each file; on a side that lacks it, the number of the next line
    new: int
    text: str


class Hunk(NamedTuple):
    header: str
    old_start: int  # the number of the first line on that side
    new_start: int
    lines: list[str]  # each starts with " ", "+", "-", or a backslash for a missing final newline

    def numbered(self) -> Iterator[Line]:
        old, new = self.old_start, self.new_start
        for line in self.lines:
            sign = line[0]
            if sign != "\\":
                yield Line(sign, old, new, line[1:])
                old += sign != "+"
                new += sign != "-"


def lines_with(sign: str, hunks: Iterable[Hunk]) -> list[Line]:
    return [line for hunk in hunks for line in hunk.numbered() if line.sign == sign]


Diff = Callable[[Member | None, Member | None], list[Hunk]]


class FileChange(Struct, frozen=True, array_like=True, gc=False):
    old: Member | None
    new: Member | None
    added: int = 0
    removed: int = 0
    fold: str | None = None  # why its diff starts folded
    one_sided: bool = False  # only there because an sdist and a wheel ship different things
    recompressed: bool = False  # a gzip member with other bytes, under the same path, with the same content

    @property
    def member(self) -> Member:
        member = self.new or self.old
        assert member
        return member

    @property
    def path(self) -> str:
        return self.member.path

    @property
    def status(self) -> Status:
        if self.old and self.new:
            return "modified" if self.old.path == self.new.path else "renamed"
        return "added" if self.new else "removed"

    @property
    def is_counted(self) -> bool:
        """Return whether it is part of a comparison's totals."""
        return not (self.one_sided or self.recompressed)

    @property
    def inflated(self) -> bool:
        """Return whether its lines are those of a gzip member's content, not of the bytes as shipped."""
        return any(side and side.gzip_digest for side in (self.old, self.new))

    @property
    def binary(self) -> bool:
        return any(side and side.content == "binary" for side in (self.old, self.new))


class Place(NamedTuple):
    """The lines behind an item of the summary. Line 0 means the file as a whole."""

    path: str
    line: int = 0
    side: Literal["L", "R"] = "R"


class Contents(Protocol):
    """The stored text of members, and what has been computed from it."""

    def read(self, member: Member | None) -> bytes:
        """Return the member's text, which is empty if it is absent, binary or too large."""

    def read_blob(self, digest: str) -> bytes: ...

    def diff(self, old: Member | None, new: Member | None) -> list[Hunk]: ...

    def analyse(self, analysis: Callable[[bytes], T], member: Member) -> T:
        """Return `analysis` of the member's text, computed once per content. Do not change the result."""
