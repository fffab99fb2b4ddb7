"""What is newer than each pin. Attributes are the keys of its JSON; texts have code in backticks."""

from dataclasses import dataclass

from wheelog.reviews.results import Impact, NotReviewed, PackageFinding, Searched

# The releases after a pin that are read for `clear_to`.
MOST_CHECKED = 100


@dataclass(frozen=True, slots=True)
class Bound:
    """A locked package's requirement that forbids another package's latest release."""

    package: str
    version: str
    requires: str  # the clauses that forbid it: `starlette<1.1`


@dataclass(frozen=True, slots=True)
class OutdatedPackage:
    """A pin that is behind, with the review of moving it alone to `latest`."""

    package: str
    pinned: str
    latest: str  # the newest release that is offered, and that the project's Pythons allow
    behind: int  # the offered releases after the pin, up to `latest`
    clear_to: str  # the newest version up to which no release has a breaking impact, or the pin
    advisories: tuple[str, ...] = ()
    impacts: tuple[Impact, ...] = ()
    breaks_at: str | None = None  # the release after `clear_to`, if it has a breaking impact
    unchecked: str | None = None  # or else why it was not checked
    held_back_by: tuple[Bound, ...] = ()
    newest: str | None = None  # a still newer release, which is for other Pythons
    headline: str = ""
    findings: tuple[PackageFinding, ...] = ()
    direct: bool | None = None  # whether the project itself asks for it; None if nothing says
    required_by: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class CurrentPackage:
    """A pin for which nothing newer is offered."""

    package: str
    pinned: str
    newest: str | None = None  # a newer release, which is for other Pythons


@dataclass(frozen=True, slots=True)
class Outdated:
    """All that `wheelog outdated` found."""

    lock: str
    packages: tuple[OutdatedPackage, ...] = ()
    current: tuple[CurrentPackage, ...] = ()
    findings: tuple[PackageFinding, ...] = ()  # about the pins: a yanked one, or an archived project
    not_reviewed: tuple[NotReviewed, ...] = ()
    ignored: int = 0  # impacts and findings that `ignore` hides
    searched: Searched = Searched()
    python: str | None = None  # the lowest that the project is for, if it says so
    format: int = 1
