"""What an upgrade means, as facts."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from wheelog.model.api import ApiChange
from wheelog.model.files import Place
from wheelog.model.findings import Finding
from wheelog.model.interface import InterfaceChange
from wheelog.model.notes import Notes


@dataclass(frozen=True, slots=True)
class MetadataChange:
    field: str
    name: str  # the dependency, extra or entry point; empty for single-valued fields
    scope: str  # a dependency's extra and marker, or an entry point's group
    old: str | None
    new: str | None
    place: Place | None = None
    lockstep: bool = False  # a pin that only follows the package's own version


class ModeChange(NamedTuple):
    path: str
    executable: bool  # in the newer release


class DeprecationDate(NamedTuple):
    """The release that deprecated something which is now gone."""

    symbol: str
    parameter: str  # empty for the symbol itself
    version: str


class Remark(NamedTuple):
    """Something that could not be compared."""

    kind: Literal[
        "unstated dependencies", "rename limit", "native code", "new native code", "lost native code"
    ]
    path: str = ""


@dataclass(frozen=True, slots=True)
class Summary:
    metadata: tuple[MetadataChange, ...] = ()
    api: tuple[ApiChange, ...] = ()
    interface: tuple[InterfaceChange, ...] = ()
    findings: tuple[Finding, ...] = ()
    unanalysed: tuple[str, ...] = ()  # changed Python files that could not be read
    may_hide_api: tuple[str, ...] = ()  # those of them that the public API needs
    may_hide_findings: tuple[str, ...] = ()  # those that the newer release installs, or runs to install
    remarks: tuple[Remark, ...] = ()
    modes: tuple[ModeChange, ...] = ()
    newly_typed: tuple[str, ...] = ()  # the packages that start to ship `py.typed`
    old_api_size: int = 0  # the older release's public definitions; counted only where many break
    bump_only: bool = False
    only_bumped: tuple[str, ...] = ()  # files whose changes only restate the version
    # These depend on more than the pair, so they are filled in after it is stored.
    deprecation_dates: tuple[DeprecationDate, ...] = ()
    notes: Notes = Notes()
    ignored: int = 0  # API changes and findings that the `ignore` setting took out
