"""The changes between the public APIs of two releases."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from wheelog.api.public import Surface, changed_names
from wheelog.api.verdicts import alias_key, judge, name_rank, shortness, state_of
from wheelog.model.api import CATEGORIES, ApiChange, Span, State
from wheelog.model.files import Place

Locate = Callable[[Span | None, Span | None], Place | None]


def compare_api(old: Surface, new: Surface, locate: Locate) -> list[ApiChange]:
    """List the changes, the most pressing first. A definition with several names is listed under one."""
    # A method may be inherited by hundreds of classes, and is judged once for them all.
    alike: dict[tuple[str, State | None, State | None], list[str]] = defaultdict(list)
    for name in changed_names(old, new):
        alike[name.rpartition(".")[2], state_of(old.states, name), state_of(new.states, name)].append(name)
    groups = defaultdict(list)
    for (_, before, after), names in alike.items():
        if change := judge(min(names, key=shortness), before, after):
            groups[alias_key(change.symbol, before, after), change.kind, change.facts].append((change, names))
    changes = []
    for group in groups.values():
        first = min((change for change, _ in group), key=name_rank)
        own = {name for change, names in group if first.inherited or not change.inherited for name in names}
        aliases = tuple(sorted(own - {first.symbol}, key=shortness))
        spans = [side.span(first.symbol) if first.symbol in side.states else None for side in (old, new)]
        home = old.states.get(first.origin) if first.kind == "added" else None
        is_old = bool(home and home.origin == first.origin and not first.inherited)
        changes.append(replace(first, aliases=aliases, is_old_definition=is_old, place=locate(*spans)))
    return sorted(changes, key=lambda change: (CATEGORIES.index(change.category), change.symbol))
