"""What one release changes in the facts behind summaries. The browser replays these to net a range."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from wheelog.compare.api.changes import look_up, signature_of, worth_listing
from wheelog.compare.facts import Facts
from wheelog.model.files import Place
from wheelog.model.summary import Summary

Key = TypeVar("Key")
Value = TypeVar("Value")
Changes = dict[str, tuple[Any, Place | None]]  # the new value, or None when it is gone


class Ledger(NamedTuple):
    metadata: Changes
    api: Changes
    marks: Changes
    unstated: tuple[str, ...]
    unparsed: list[str]
    signatures: dict[str, str | None]  # of the symbols that really came, changed or went


def write_ledger(old: Facts | None, new: Facts, summary: Summary) -> Ledger:
    before, after = old.api.symbols if old else {}, new.api.symbols
    listed = {name: change.place for change in summary.api for name in (change.symbol, *change.aliases)}
    api = _changes(before, after, lambda symbol: (symbol.shape, symbol.origin), lambda symbol: symbol.defined)
    signatures: dict[str, str | None] = {}
    for name in api:
        if name in after and after[name].shape.what != "name":
            signatures[name] = signature_of(name, after[name].shape)
        elif name not in after and not look_up(after, name) and _really_gone(name, new):
            signatures[name] = None
    metadata = _changes(
        old.metadata.values if old else {},
        new.metadata.values,
        lambda declared: (declared.value, declared.shown),
        lambda declared: declared.place,
    )
    marks = _changes(
        old.marks if old else {},
        new.marks,
        lambda mark: (mark.kind, mark.path, mark.message),
        lambda mark: Place(mark.path, mark.line) if mark.path and mark.kind != "record-mismatch" else None,
    )
    api = {name: (value, listed.get(name, place)) for name, (value, place) in api.items()}
    return Ledger(metadata, api, marks, new.metadata.unstated, sorted(new.api.unparsed), signatures)


def _really_gone(name: str, facts: Facts) -> bool:
    owner = name.rpartition(".")[0]
    if owner and owner not in facts.api.symbols:
        return _really_gone(owner, facts)
    return worth_listing(name, facts.api.symbols)


def _changes(
    old: Mapping[Key, Value],
    new: Mapping[Key, Value],
    value_of: Callable[[Value], object],
    place_of: Callable[[Value], Place | None],
) -> Changes:
    """A fact that only moved to another line has not changed."""
    found: dict[Key, tuple[Any, Place | None]] = {}
    for key, fact in old.items():
        if key not in new:
            place = place_of(fact)
            found[key] = None, place and place._replace(side="L")
    for key, fact in new.items():
        if key not in old or value_of(old[key]) != value_of(fact):
            found[key] = value_of(fact), place_of(fact)
    return {"\n".join(key) if isinstance(key, tuple) else str(key): entry for key, entry in found.items()}
