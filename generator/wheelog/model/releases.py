"""What an index or a folder lists."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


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
    requires_python: str | None = None  # as the index lists it

    @property
    def identity(self) -> str:
        """Return a text that is equal for equal bytes, as far as the index lets us know."""
        return self.checksum or f"{self.location.partition('?')[0]} {self.size}"


@dataclass(frozen=True, slots=True)
class ProjectStatus:
    """An index's mark on a whole project (PEP 792). It can change, so no comparison holds it."""

    status: Literal["archived", "deprecated"]
    reason: str | None = None


class Listing(NamedTuple):
    artifacts: list[Artifact]
    status: ProjectStatus | None = None  # None for an active project


@dataclass(frozen=True, slots=True)
class Release:
    version: str
    artifact: Artifact  # the chosen one; for a gap, any of the release's files
    prerelease: bool = False
    flavor: str = ""  # equal for artifacts that are alike, such as "pure wheel"
    gap: str | None = None  # why the release cannot be compared
    first_uploaded: str | None = None  # of any of its files; the chosen one may have come much later

    def __repr__(self) -> str:
        """Show all that output may depend on, so that it can be a key. Where the file lies is left out."""
        file = self.artifact
        listed = self.first_uploaded, file.uploaded, file.yanked, file.yank_reason, file.provenance
        content = self.gap or file.identity
        return f"Release{self.version, self.prerelease, self.flavor, file.filename, content, listed}"

    @property
    def label(self) -> str:
        """Return the version with what the file name says after it: `1.0__py3-none-any.whl`."""
        name = self.artifact.filename
        if self.artifact.kind == "wheel":
            return f"{self.version}__{name.split('-', 2)[-1]}"
        return self.version + name.rpartition(self.artifact.version)[2]

    @property
    def date(self) -> str:
        return (self.artifact.uploaded or "")[:10]


Pair = tuple[Release | None, Release]
