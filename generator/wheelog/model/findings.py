"""Facts about a release that are worth a look."""

from dataclasses import dataclass

# In the order in which they are listed.
KINDS = (
    *("record-mismatch", "duplicate-member", "import-time-effect", "padded-line", "hidden-characters"),
    *("new-pth", "changed-pth", "missing-module", "undeclared-import", "lost-py-typed"),
    *("new-binary", "new-entry-point", "new-script", "new-top-level"),
    *("yanked", "provenance-lost", "artifact-changed"),
)


@dataclass(frozen=True, slots=True)
class Finding:
    kind: str
    path: str | None
    message: str
    line: int = 0
