"""Changes below the file: functions, methods, classes and moved code."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from wheelog.model.files import Place


@dataclass(frozen=True, slots=True)
class DefinitionChange:
    name: str
    path: str
    old_path: str | None
    status: Literal["added", "removed", "modified", "moved", "renamed"]
    cosmetic: bool  # only docstrings, comments or formatting changed
    place: Place  # its first changed line


class Move(NamedTuple):
    """Removed lines that reappear as added lines, in the same file or another."""

    old_path: str
    old_lines: tuple[int, int]  # first and last
    new_path: str
    new_lines: tuple[int, int]
