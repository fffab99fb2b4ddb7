"""Changes below the file: functions, methods, classes and moved code."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from wheelog.model.api import Deprecation
from wheelog.model.files import Hunk, Place

Lines = tuple[int, int]  # first and last
DefinitionStatus = Literal["added", "removed", "modified", "moved", "renamed"]


# A history holds tens of thousands of these two, so they are quick to load and small to store.
class Location(Struct, frozen=True, array_like=True, gc=False):
    """Where one release defines something."""

    name: str  # the dotted defining path: flyte._image.Image.clone
    path: str
    lines: tuple[Lines, ...]  # several for overloads, a property's setter, or the branches of an `if`


class SignatureChange(NamedTuple):
    """The parameters gained and lost. With neither, their order, kinds or defaults changed."""

    gained: tuple[str, ...]
    lost: tuple[str, ...]


class DefinitionChange(Struct, frozen=True, array_like=True, gc=False):
    old: Location | None
    new: Location | None
    status: DefinitionStatus
    kind: Literal["function", "method", "class"]
    depth: int  # how many classes are around it
    place: Place  # its first changed line
    cosmetic: bool = False  # modified, but only in docstrings, comments or formatting
    edited: bool = False  # its code differs, besides its name and where it stands
    follows: bool = False  # it only came, went or moved with its class or its renamed file
    signature: SignatureChange | None = None
    annotations_only: bool = False  # modified, but only in those and cosmetically; a class's members aside

    @property
    def location(self) -> Location:
        location = self.new or self.old
        assert location
        return location

    @property
    def name(self) -> str:
        return self.location.name

    @property
    def short_name(self) -> str:
        """Return the name without its module, such as `Image.clone`."""
        return ".".join(self.name.split(".")[-self.depth - 1 :])

    @property
    def path(self) -> str:
        return self.location.path

    @property
    def old_path(self) -> str | None:
        """Return the path that it had before, if that was another one."""
        return self.old.path if self.old and self.old.path != self.path else None


class ChangeBeneath(NamedTuple):
    """A changed definition that a call can reach."""

    old: Location | None
    new: Location | None
    status: DefinitionStatus
    via: tuple[str, ...]  # the dotted names from the starting point to this one
    chain: Sequence[str]  # the same, without their modules
    hunks: Sequence[Hunk]

    @property
    def location(self) -> Location:
        location = self.new or self.old
        assert location
        return location


class Beneath(NamedTuple):
    """What changed in and beneath one definition, or the frames of a traceback."""

    symbol: str | None
    changes: Sequence[ChangeBeneath]  # nearest first
    unread: Sequence[str]  # the paths of modules that could not be read


class Move(NamedTuple):
    """Removed lines that reappear as added lines, in the same file or another."""

    old_path: str
    old_lines: Lines
    new_path: str
    new_lines: Lines
    old_edits: tuple[int, ...] = ()  # the lines in between that the other side lacks
    new_edits: tuple[int, ...] = ()


class PublicNames(NamedTuple):
    """What one release's API says of its definitions."""

    aliases: dict[str, list[str]]  # by defining name
    deprecations: dict[str, Deprecation]  # by public name: of two names, only one may warn
