"""Everything that a summary compares, read from one release."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from wheelog.api.inputs import Inputs
from wheelog.api.public import Surface, read_surface
from wheelog.findings.marks import find_marks
from wheelog.model.files import Contents, Snapshot
from wheelog.model.findings import Marks
from wheelog.sources.metadata import Metadata, read_metadata

# For each package that is open. Neighbouring releases share most of their API.
_LAST_READ: WeakKeyDictionary[Contents, Inputs] = WeakKeyDictionary()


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
        surface = read_surface(self.snapshot, self.contents, self.version, _LAST_READ.get(self.contents))
        _LAST_READ[self.contents] = surface.inputs
        return surface

    @cached_property
    def marks(self) -> Marks:
        return find_marks(self.snapshot, self.version, self.metadata, self.contents)
