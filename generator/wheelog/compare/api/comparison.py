"""The changes between the public APIs of two releases."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from wheelog.compare.api.public import Surface, changed_names
from wheelog.compare.api.verdicts import alias_key, judge, name_rank, state_of
from wheelog.model.api import CATEGORIES, ApiChange, Span
from wheelog.model.files import Place

Locate = Callable[[Span | None, Span | None], Place | None]


def compare_api(old: Surface, new: Surface, locate: Locate) -> list[ApiChange]:
    """The most pressing first. A definition with several public names is listed under one."""
    groups = defaultdict(list)
    for name in changed_names(old, new):
        before, after = state_of(old.states, name), state_of(new.states, name)
        if change := judge(name, before, after):
            groups[alias_key(name, before, after), change.kind, change.facts].append(change)
    changes = []
    for group in groups.values():
        first, *others = sorted(group, key=name_rank)
        aliases = tuple(one.symbol for one in others if first.inherited or not one.inherited)
        spans = [side.span(first.symbol) if first.symbol in side.states else None for side in (old, new)]
        changes.append(replace(first, aliases=aliases, place=locate(*spans)))
    return sorted(changes, key=lambda change: (CATEGORIES.index(change.category), change.symbol))
