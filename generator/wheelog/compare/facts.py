"""Everything that a summary compares, read from one release."""

from typing import NamedTuple

from wheelog.compare.api.public import Surface, read_surface
from wheelog.compare.findings.marks import find_marks
from wheelog.compare.metadata import Metadata, read_metadata
from wheelog.model.files import Contents, Snapshot
from wheelog.model.findings import Marks


class Facts(NamedTuple):
    metadata: Metadata
    api: Surface
    marks: Marks


def read_facts(snapshot: Snapshot, version: str, contents: Contents) -> Facts:
    metadata = read_metadata(snapshot, contents.read_blob)
    marks = find_marks(snapshot, version, metadata, contents)
    return Facts(metadata, read_surface(snapshot, contents, version), marks)
