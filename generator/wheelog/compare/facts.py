"""Everything that a summary compares, read from one release."""

from dataclasses import dataclass
from functools import cached_property

from wheelog.api.public import Surface, SurfaceReader
from wheelog.compare.interface import Interface, find_interface
from wheelog.findings.marks import find_marks
from wheelog.model.files import Contents, Snapshot
from wheelog.model.findings import Marks
from wheelog.python.modules import find_modules
from wheelog.python.reader import is_python, reading_of
from wheelog.sources.metadata import Metadata, read_metadata


@dataclass
class Facts:
    """The metadata, API and marks of one release. Each is read when it is first needed."""

    snapshot: Snapshot
    version: str
    contents: Contents
    surfaces: SurfaceReader  # shared by the releases of a package

    @cached_property
    def metadata(self) -> Metadata:
        return read_metadata(self.snapshot, self.contents.read_blob)

    @cached_property
    def api(self) -> Surface:
        return self.surfaces.read(self.snapshot, self.version, self.metadata.pythons)

    @cached_property
    def interface(self) -> Interface:
        return find_interface(self.snapshot, self.contents)

    @cached_property
    def marks(self) -> Marks:
        return find_marks(self.snapshot, self.version, self.metadata, self.contents)

    @cached_property
    def unread(self) -> frozenset[str]:
        """The paths of the Python files that could not be read, or not all of them."""
        sources = filter(is_python, self.snapshot.members.values())
        return self.api.unparsed | {
            one.path for one in sources if reading_of(one, self.contents).blocks is None
        }

    @cached_property
    def unread_code(self) -> frozenset[str]:
        """The unread files that can run for a user: modules and `setup.py`, but no template or test data."""
        modules = find_modules(self.snapshot).items() if self.unread else ()
        installed = (member.path for name, member in modules if "tests" not in name.split("."))
        return self.unread & {"setup.py", *installed}
