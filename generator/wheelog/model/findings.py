"""Facts about a release that are worth a look."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    kind: str
    path: str | None
    message: str
    line: int = 0
