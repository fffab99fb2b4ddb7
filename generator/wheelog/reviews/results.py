"""The review of a lock-file upgrade. Attributes are the keys of its JSON; texts have code in backticks."""

from dataclasses import dataclass
from typing import Literal

from wheelog.model.api import Category

Status = Literal["added", "removed", "upgraded", "downgraded"]
Action = Literal["upgrade", "hold"]
# The releases of one package that the search for one remedy reads.
MOST_TRIED = 20


@dataclass(frozen=True, slots=True)
class Change:
    """A package that is added, removed, upgraded or downgraded."""

    package: str
    old: str | None
    new: str | None
    status: Status
    headline: str
    direct: bool | None  # whether the project itself asks for it; None if nothing says
    required_by: tuple[str, ...]
    advisories: tuple[str, ...] = ()  # those that the notes of the passed releases name


@dataclass(frozen=True, slots=True)
class Impact:
    """A line that uses something which an upgrade changes."""

    package: str
    old: str
    new: str | None
    symbol: str
    category: Category
    message: str  # what follows the symbol's name
    user: str | None  # the locked package that has the line; None for the project's own code
    path: str
    line: int
    code: str
    advice: str | None = None  # the authors' words on what to write instead


@dataclass(frozen=True, slots=True)
class Remedy:
    """A version of a package with which a locked package has none of its breaking impacts."""

    action: Action  # upgrade the package that breaks, or hold the one that breaks it
    package: str
    version: str


@dataclass(frozen=True, slots=True)
class RemedyNote:
    """What the search for a remedy left open, such as a release that it could not read."""

    action: Action
    package: str
    message: str


@dataclass(frozen=True, slots=True)
class ChangeBeneathCall:
    name: str
    status: Literal["added", "removed", "modified", "moved"]
    via: tuple[str, ...]  # the dotted names from what is called to this definition


@dataclass(frozen=True, slots=True)
class CallChanges:
    """A definition that the project's own code calls, and the changed ones that it is or can reach."""

    package: str
    old: str
    new: str
    symbol: str
    path: str  # of its first call
    line: int
    changed: int  # how many there are
    nearest: tuple[ChangeBeneathCall, ...]


@dataclass(frozen=True, slots=True)
class PackageFinding:
    """A finding, with the package and version that it is about."""

    package: str
    version: str
    kind: str
    path: str | None
    line: int
    message: str


@dataclass(frozen=True, slots=True)
class NotReviewed:
    """Something that the review did not cover, and why."""

    package: str | None  # None for the project's own code
    reason: str
    failed: bool = False  # it should have been fetched and read, and could not be
    # The paths of files that could not be read, but for those that `ignore` accepts.
    may_hide_impacts: tuple[str, ...] = ()
    may_hide_findings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Searched:
    """Where uses were sought."""

    source: str = "."  # the folder of the project's own code
    own_files: int = 0
    packages: int = 0
    platform: str = ""


@dataclass(frozen=True, slots=True)
class Review:
    """All that `wheelog review` found."""

    old: str  # the names of the two locks
    new: str
    same: bool  # they lock the same things
    changes: tuple[Change, ...] = ()
    impacts: tuple[Impact, ...] = ()
    findings: tuple[PackageFinding, ...] = ()
    not_reviewed: tuple[NotReviewed, ...] = ()
    ignored: int = 0  # impacts and findings that `ignore` hides
    searched: Searched = Searched()
    native: tuple[str, ...] = ()  # the packages whose native code changed, which is not read
    remedies: tuple[Remedy, ...] = ()
    remedy_notes: tuple[RemedyNote, ...] = ()
    beneath: tuple[CallChanges, ...] = ()  # these are no impacts
    format: int = 1
