"""The frozen values that pass between layers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

Status = Literal["added", "removed", "modified", "renamed"]
# "large" is text past the size limit; like a binary, only its size and hash are kept.
Content = Literal["text", "binary", "large", "link"]
Trait = Literal["generated", "minified", "native", "non-ascii"]
Read = Callable[[str], bytes]


@dataclass(frozen=True, slots=True)
class Artifact:
    """One published file."""

    filename: str
    version: str  # as the file name spells it
    kind: Literal["wheel", "sdist", "other"]
    location: str  # a URL without credentials, or a local path
    checksum: str | None = None  # "algorithm:hex"
    size: int | None = None
    uploaded: str | None = None
    yanked: bool = False
    yank_reason: str | None = None
    provenance: bool = False

    @property
    def identity(self) -> str:
        """Equal for equal bytes, as far as the index lets us know."""
        return self.checksum or f"{self.location.partition('?')[0]} {self.size}"


@dataclass(frozen=True, slots=True)
class Release:
    version: str
    artifact: Artifact  # the chosen one; for a gap, any of the release's files
    prerelease: bool = False
    flavor: str = ""  # equal for artifacts that are alike, such as "pure wheel"
    gap: str | None = None  # why the release cannot be compared

    @property
    def label(self) -> str:
        """The version with what the file name says after it: `1.0__py3-none-any.whl`."""
        name = self.artifact.filename
        if self.artifact.kind == "wheel":
            return f"{self.version}__{name.split('-', 2)[-1]}"
        return self.version + name.rpartition(self.artifact.version)[2]

    @property
    def date(self) -> str:
        return (self.artifact.uploaded or "")[:10]


Pair = tuple[Release | None, Release]


class Member(NamedTuple):
    """One file of an archive, under its version-free path."""

    path: str
    digest: str  # SHA-256 of its bytes; for a link, of the target's name
    size: int
    content: Content
    lines: int
    traits: tuple[Trait, ...]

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


@dataclass(frozen=True, slots=True)
class FileChange:
    old: Member | None
    new: Member | None
    added: int = 0
    removed: int = 0
    fold: str | None = None  # why its diff starts folded
    one_sided: bool = False  # only there because an sdist and a wheel ship different things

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
    def binary(self) -> bool:
        return any(side and side.content == "binary" for side in (self.old, self.new))


class Place(NamedTuple):
    """The lines behind an item of the summary. Line 0 means the file as a whole."""

    path: str
    line: int = 0
    side: Literal["L", "R"] = "R"


@dataclass(frozen=True, slots=True)
class MetadataChange:
    field: str
    name: str  # the dependency, extra or entry point; empty for single-valued fields
    scope: str  # a dependency's extra and marker, or an entry point's group
    old: str | None
    new: str | None
    place: Place | None = None


@dataclass(frozen=True, slots=True)
class ApiChange:
    symbol: str
    kind: Literal["added", "removed", "changed"]
    what: str  # module, class, function, method, attribute or name
    breaking: bool
    old: str | None
    new: str | None
    details: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()  # other public names of the same definition
    place: Place | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    kind: str
    path: str | None
    message: str
    line: int = 0


@dataclass(frozen=True, slots=True)
class AuthorNote:
    """Lines newly added to a changelog file that the archive ships."""

    place: Place
    lines: tuple[str, ...]
    omitted: int


@dataclass(frozen=True, slots=True)
class Summary:
    metadata: tuple[MetadataChange, ...] = ()
    api: tuple[ApiChange, ...] = ()
    findings: tuple[Finding, ...] = ()
    notes: tuple[AuthorNote, ...] = ()
    unanalysed: tuple[str, ...] = ()  # changed modules that do not parse
    remarks: tuple[str, ...] = ()  # what else could not be compared
    bump_only: bool = False


@dataclass(frozen=True, slots=True)
class Side:
    release: Release
    file_count: int
    folders: Mapping[str, str]
    built: str


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two releases. The first release of a history has no old side: all its files are added."""

    package: str
    old: Side | None
    new: Side
    files: tuple[FileChange, ...]
    unchanged: int
    summary: Summary

    @property
    def version(self) -> str:
        return self.new.release.version

    @property
    def pair(self) -> Pair:
        return self.old.release if self.old else None, self.new.release

    @property
    def title(self) -> str:
        labels = [side.release.label for side in (self.old, self.new) if side]
        return f"{self.package} {' → '.join(labels)}"

    @property
    def counted(self) -> list[FileChange]:
        """The changes that make up the totals."""
        return [change for change in self.files if not change.one_sided]

    @property
    def added(self) -> int:
        return sum(change.added for change in self.counted)

    @property
    def removed(self) -> int:
        return sum(change.removed for change in self.counted)


class Event(NamedTuple):
    """A change to one file, placed in the history."""

    version: str
    previous: str | None
    date: str
    change: FileChange
