"""Everything that a summary compares, read from one release."""

from collections.abc import Callable
from typing import NamedTuple

from wheelog.compare.api.modules import find_modules
from wheelog.compare.api.outline import Outline
from wheelog.compare.api.surface import Surface, read_surface
from wheelog.compare.findings import HiddenLines, Marks, find_marks
from wheelog.compare.metadata import Metadata, read_metadata
from wheelog.model import Member, Read, Snapshot


class Facts(NamedTuple):
    metadata: Metadata
    api: Surface
    marks: Marks


def read_facts(
    snapshot: Snapshot,
    version: str,
    read: Read,
    outline: Callable[[Member], Outline | None],
    hidden_lines: Callable[[Member], HiddenLines],
) -> Facts:
    metadata = read_metadata(snapshot, read)
    marks = find_marks(snapshot, version, metadata, find_modules(snapshot), hidden_lines)
    return Facts(metadata, read_surface(snapshot, outline), marks)
