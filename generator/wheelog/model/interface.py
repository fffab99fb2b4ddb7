"""Command-line options and environment variables: the interface that is not imported."""

from typing import Literal, NamedTuple

from wheelog.model.files import Place

InterfaceKind = Literal["option", "environment"]


class InterfaceName(NamedTuple):
    kind: InterfaceKind
    name: str


class InterfaceChange(NamedTuple):
    kind: InterfaceKind
    name: str
    status: Literal["added", "removed"]
    place: Place  # in the release that has it


def folded(name: str) -> str:
    """Return one spelling for `dry-run`, `dry_run` and `DRY_RUN`, since code turns each into the others."""
    return name.upper().replace("-", "_")
