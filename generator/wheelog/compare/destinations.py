"""Where a name went, if it is gone from its place and its definition is not."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from wheelog.api.verdicts import shortness
from wheelog.model.api import ApiChange, State
from wheelog.model.comparison import Comparison
from wheelog.model.definitions import DefinitionChange


def destinations(comparison: Comparison) -> dict[str, str]:
    """Map each name that only moved, be it public or not, to the name that its definition now has."""
    moved = moved_definitions((*comparison.definitions, *comparison.implied_definitions))
    public = [one for one in comparison.summary.api if one.moved_to]
    return moved | {name: one.moved_to for one in public for name in (one.symbol, *one.aliases)}


def moved_definitions(changes: Iterable[DefinitionChange]) -> dict[str, str]:
    """Map the name of each function, class and module that moved to its new one."""
    moved = {}
    for one in changes:
        if one.status == "moved" and not one.depth and one.old and one.new and one.old.name != one.new.name:
            moved[one.old.name] = one.new.name
            if one.follows:  # its whole file was renamed
                moved[one.old.name.rpartition(".")[0]] = one.new.name.rpartition(".")[0]
    return moved


def with_destinations(
    changes: Sequence[ApiChange], moved: Mapping[str, str], new: Mapping[str, State]
) -> tuple[ApiChange, ...]:
    """Return the changes, each removal with the shortest public name that its definition now has."""
    # A member that leaves one class is not replaced by that of another.
    gone = [one for one in changes if one.kind == "removed" and one.what in ("module", "class", "function")]
    wanted = {moved.get(one.origin, one.origin) for one in gone}
    homes: dict[str, list[str]] = {}
    for name, state in new.items() if wanted else ():
        if state.origin in wanted and state.public and not state.deprecation:
            homes.setdefault(state.origin, []).append(name)
    found = {
        one.symbol: min(homes.get(moved.get(one.origin, one.origin), ()), key=shortness, default="")
        for one in gone
    }
    return tuple(replace(one, moved_to=found[one.symbol]) if one.symbol in found else one for one in changes)
