"""What one release does to definitions: all that their histories need of its comparison."""

from msgspec import Struct

from wheelog.model.api import Fact
from wheelog.model.comparison import Comparison
from wheelog.model.definitions import DefinitionChange


class NameChange(Struct, frozen=True, array_like=True, gc=False):
    """A change to the public names of one definition."""

    origin: str  # the definition's name
    is_of_old: bool  # that is its name in the older release
    names: tuple[str, ...]  # the one that a summary shows comes first
    facts: tuple[Fact, ...]  # none for a member that is only inherited


class DefinitionStep(Struct, frozen=True, array_like=True, gc=False):
    version: str
    listed: tuple[DefinitionChange, ...]
    implied: tuple[DefinitionChange, ...]
    api: tuple[NameChange, ...]
    whole_files: tuple[str, ...]  # the paths that came or went with listed definitions
    unread_modules: tuple[str, ...]


def definition_step(comparison: Comparison) -> DefinitionStep:
    api = (
        NameChange(
            change.origin,
            change.kind == "removed" or change.category == "unsure",
            (change.symbol, *change.aliases),
            () if change.inherited else change.facts,
        )
        for change in comparison.summary.api
    )
    holding = {change.path for change in comparison.definitions}
    return DefinitionStep(
        comparison.version,
        comparison.definitions,
        comparison.implied_definitions,
        tuple(api),
        tuple(one.path for one in comparison.files if not (one.old and one.new) and one.path in holding),
        comparison.unread_modules,
    )
