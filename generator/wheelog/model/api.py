"""Changes to a public API."""

from dataclasses import dataclass
from typing import Literal

from wheelog.model.files import Place

# In the order of what a reader must act on.
Category = Literal["breaking", "unsure", "deprecated", "behaviour", "added", "minor"]


@dataclass(frozen=True, slots=True)
class ApiChange:
    symbol: str
    kind: Literal["added", "removed", "changed"]
    what: str  # module, class, function, method, attribute or name
    breaking: bool
    old: str | None
    new: str | None
    details: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()  # other public names of the same definition
    place: Place | None = None
    category: Category = "minor"
