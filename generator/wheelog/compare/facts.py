"""Everything that a summary compares, read from one release."""

from dataclasses import dataclass
from functools import cached_property

from wheelog.compare.api.public import Surface, read_surface
from wheelog.compare.findings.marks import find_marks
from wheelog.compare.metadata import Metadata, read_metadata
from wheelog.model.files import Contents, Snapshot
from wheelog.model.findings import Marks


@dataclass
class Facts:
    """Each part is read when it is first needed."""

    snapshot: Snapshot
    version: str
    contents: Contents

    @cached_property
    def metadata(self) -> Metadata:
        return read_metadata(self.snapshot, self.contents.read_blob)

    @cached_property
    def api(self) -> Surface:
        return read_surface(self.snapshot, self.contents, self.version)

    @cached_property
    def marks(self) -> Marks:
        return find_marks(self.snapshot, self.version, self.metadata, self.contents)
