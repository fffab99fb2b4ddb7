"""Facts about a release that are worth a look."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

# In the order in which they are listed.
KINDS = (
    *("record-mismatch", "duplicate-member", "import-time-effect", "padded-line"),
    *("new-pth", "changed-pth", "missing-module", "undeclared-import", "lost-py-typed"),
    *("new-binary", "new-entry-point", "new-script", "new-top-level", "hidden-characters"),
    *("yanked", "provenance-lost", "artifact-changed", "project-status"),
    *("changed-source", "changed-hash", "unmet-requirement"),  # of a lock file
)
# Those that take reading a file as Python.
KINDS_IN_CODE = frozenset({"import-time-effect", "padded-line", "missing-module", "undeclared-import"})


@dataclass(frozen=True, slots=True)
class Finding:
    kind: str
    path: str | None
    message: str
    line: int = 0
    is_data: bool = False  # it lies in a table of characters, so no headline names it


class Mark(NamedTuple):
    """A fact about one release. It is a finding where the older release of a pair lacks its key."""

    kind: str = ""  # empty for a mark that only serves as another's condition
    path: str = ""
    message: str = ""
    line: int = 0
    needs: str = ""  # a key that the older release must have
    unless: str = ""  # a key that the older release must lack
    is_data: bool = False


# A key says what makes a mark the same mark in another release.
Marks = Mapping[str, Mark]
