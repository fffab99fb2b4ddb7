"""How much of a package its API changes concern, which decides what a headline names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from wheelog.compare.facts import Facts
from wheelog.model.api import ApiChange
from wheelog.python.reader import is_python, reading_of
from wheelog.python.shapes import Import

FEWEST_BREAKS_IN_REWRITE = 30


def with_importers(changes: Sequence[ApiChange], old: Facts, new: Facts) -> tuple[ApiChange, ...]:
    """Return the changes, each with how many of the newer modules import its name, or its class."""
    if len(changes) < 2:  # nothing to choose between
        return tuple(changes)
    counts = _imported_names(new)

    def importers(change: ApiChange) -> int:
        owner, _, name = change.symbol.rpartition(".")
        states = (side.api.states.get(owner) for side in (old, new))
        is_member = any(state and state.what == "class" for state in states)
        if is_member:
            return counts[owner.rpartition(".")[2]]
        return 0 if change.kind == "removed" else counts[name]

    return tuple(replace(change, importers=importers(change)) for change in changes)


def _imported_names(release: Facts) -> Counter[str]:
    """Count for each name the modules that import it with `from`."""
    sources = filter(is_python, release.snapshot.members.values())
    outlines = filter(None, (reading_of(member, release.contents).outline for member in sources))
    return Counter(
        binding.name
        for outline in outlines
        for binding in (*outline.names.values(), *outline.declared.values())
        if isinstance(binding, Import) and binding.name
    )


def old_api_size(changes: Sequence[ApiChange], old: Facts) -> int:
    """Count the older release's public definitions, or return 0 if too few break for that to matter."""
    if sum(change.category == "breaking" for change in changes) < FEWEST_BREAKS_IN_REWRITE:
        return 0
    states = old.api.states.items()
    return len({state.origin or name for name, state in states if state.public and not state.inherited})
