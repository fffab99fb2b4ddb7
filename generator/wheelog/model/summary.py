"""What an upgrade means, as facts."""

from dataclasses import dataclass

from wheelog.model.api import ApiChange
from wheelog.model.files import Place
from wheelog.model.findings import Finding


@dataclass(frozen=True, slots=True)
class MetadataChange:
    field: str
    name: str  # the dependency, extra or entry point; empty for single-valued fields
    scope: str  # a dependency's extra and marker, or an entry point's group
    old: str | None
    new: str | None
    place: Place | None = None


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
