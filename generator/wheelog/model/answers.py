"""The answers of `releases`, `diff` and `log`: what the Python API returns, and the shape of the JSON.

The attributes are the JSON's keys, in order. One whose default is None is left out while it is None.
"""

from dataclasses import dataclass
from typing import Literal

from wheelog.model.api import Category
from wheelog.model.definitions import DefinitionStatus
from wheelog.model.files import Status
from wheelog.model.releases import ProjectStatus


@dataclass(frozen=True, kw_only=True)
class Answer:
    format: int = 1
    package: str
    project_status: ProjectStatus | None = None


@dataclass(frozen=True, kw_only=True)
class _Release:
    version: str
    filename: str
    yanked: bool
    yank_reason: str | None
    uploaded: str | None
    prerelease: bool


@dataclass(frozen=True, kw_only=True)
class ListedRelease(_Release):
    skipped: str | None  # why it cannot be compared
    previous: str | None  # the version that it is compared with


@dataclass(frozen=True, kw_only=True)
class ReleaseList(Answer):
    releases: tuple[ListedRelease, ...]


@dataclass(frozen=True, kw_only=True)
class ComparedRelease(_Release):
    file_count: int


@dataclass(frozen=True, kw_only=True)
class ChangedFile:
    path: str
    status: Status
    binary: bool
    added: int
    removed: int
    old_path: str | None = None
    old_size: int | None
    old_sha256: str | None
    new_size: int | None
    new_sha256: str | None
    too_large: bool
    recompressed: bool


@dataclass(frozen=True, kw_only=True)
class ChangedField:
    field: str
    old: str | None
    new: str | None
    name: str
    scope: str


@dataclass(frozen=True, kw_only=True)
class ChangedSymbol:
    symbol: str
    kind: Literal["added", "removed", "changed"]
    category: Category
    breaking: bool
    old: str | None  # signatures
    new: str | None
    what: str
    details: tuple[str, ...]
    aliases: tuple[str, ...]
    in_notes: bool | None  # whether the authors' notes name it; None without them


@dataclass(frozen=True, kw_only=True)
class ChangedInterface:
    kind: Literal["option", "environment"]
    name: str
    status: Literal["added", "removed"]
    path: str  # with the line, in the release that has the name
    line: int


@dataclass(frozen=True, kw_only=True)
class ChangedDefinition:
    name: str
    path: str
    old_path: str | None
    status: DefinitionStatus
    cosmetic: bool
    # Only beneath a symbol or a traceback:
    via: tuple[str, ...] | None = None  # the names from there to this definition
    patch: str | None = None


@dataclass(frozen=True, kw_only=True)
class ReportedFinding:
    kind: str
    path: str | None
    line: int  # 0 for the file as a whole
    message: str


@dataclass(frozen=True, kw_only=True)
class QuotedNote:
    version: str
    path: str
    lines: tuple[str, ...]
    omitted: int


@dataclass(frozen=True, kw_only=True)
class ReleaseDiff(Answer):
    old: ComparedRelease
    new: ComparedRelease
    headline: str
    version_bump_only: bool
    files: tuple[ChangedFile, ...]
    unchanged: int
    metadata: tuple[ChangedField, ...]
    api: tuple[ChangedSymbol, ...]
    interface: tuple[ChangedInterface, ...]
    definitions: tuple[ChangedDefinition, ...]
    not_followed: str | None = None  # beneath a symbol or a traceback: what the list cannot hold
    not_analysed: tuple[str, ...]
    not_compared: tuple[str, ...]
    findings: tuple[ReportedFinding, ...]
    notes: tuple[QuotedNote, ...]
    advisories: tuple[str, ...]  # those that the notes name


@dataclass(frozen=True, kw_only=True)
class Headline:
    version: str
    previous: str | None  # the version that it is compared with
    since: str | None  # the version that its headline speaks from
    headline: str
    advisories: tuple[str, ...]  # those that the notes name


@dataclass(frozen=True, kw_only=True)
class ReleaseLog(Answer):
    releases: tuple[Headline, ...]


@dataclass(frozen=True, kw_only=True)
class _InRelease:
    version: str


@dataclass(frozen=True, kw_only=True)
class FileEvent(ChangedFile, _InRelease):  # the last base's attributes come first
    patch: str | None = None


@dataclass(frozen=True, kw_only=True)
class FileLog(Answer):
    path: str
    events: tuple[FileEvent, ...]


@dataclass(frozen=True, kw_only=True)
class WordEvent:
    version: str
    path: str
    status: Status
    added: int  # lines that hold the word
    removed: int
    patch: str | None = None


@dataclass(frozen=True, kw_only=True)
class WordOnLine:
    line: str
    first_added: str | None
    gone_since: str | None


@dataclass(frozen=True, kw_only=True)
class WordLog(Answer):
    query: str
    first_added: str | None
    since_first_release: bool
    gone_since: str | None
    side_lines: tuple[WordOnLine, ...] | None = None  # those on which the word came or went
    not_searched: str | None  # where nothing is found: what the search could not see
    events: tuple[WordEvent, ...]


@dataclass(frozen=True, kw_only=True)
class DefinitionEvent:
    version: str
    date: str
    name: str  # in that release
    path: str
    old_path: str | None
    line: int
    status: DefinitionStatus
    cosmetic: bool
    added: int
    removed: int
    details: tuple[str, ...]  # where it came from, how its signature changed, and its deprecation
    patch: str | None  # of the definition alone, if asked for


@dataclass(frozen=True, kw_only=True)
class DefinitionLog(Answer):
    symbol: str
    what: str
    aliases: tuple[str, ...]
    details: tuple[str, ...]
    events: tuple[DefinitionEvent, ...]  # oldest first
