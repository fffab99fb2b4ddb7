"""What one release changes in the facts behind summaries. Replaying the deltas rebuilds those facts."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from wheelog.api.public import changed_names
from wheelog.compare.interface import Interface
from wheelog.compare.releases import Stored
from wheelog.model.api import State
from wheelog.model.files import Place
from wheelog.model.findings import Mark
from wheelog.model.interface import InterfaceName
from wheelog.sources.metadata import Declared, Key

K = TypeVar("K")
F = TypeVar("F", Declared, Mark, Place)
_NO_INTERFACE = Interface({}, frozenset(), frozenset())


class InterfaceDelta(NamedTuple):
    places: list[tuple[InterfaceName, Place | None]]
    possible: list[InterfaceName]  # those that came or went
    unread: list[str]  # all of them


class Delta(NamedTuple):
    """The facts that differ from the next lower version, with None for one that is gone.

    A fact that only moved to another line has not changed.
    """

    states: dict[str, State | None]
    places: dict[str, Place]  # where those names are defined, or were
    declared: list[tuple[Key, Declared | None]]
    marks: dict[str, Mark | None]
    interface: InterfaceDelta
    # These are short, so each holds the release's whole value and not only what changed.
    unstated: tuple[str, ...]
    unparsed: list[str]
    executables: tuple[str, ...]


def release_delta(old: Stored | None, new: Stored) -> Delta:
    """Return what `new` changes since `old`, or all of its facts if it is the first release."""
    metadata, api, marks = new.facts.metadata, new.facts.api, new.facts.marks
    states = {
        name: api.states.get(name) for name in sorted(changed_names(old.facts.api if old else None, api))
    }
    places = {}
    for name, state in states.items():
        # Nothing links to what the classes of a first release inherit, which is most of a large API.
        if not old and state and state.inherited:
            continue
        span = (api if state or not old else old.facts.api).span(name)
        if place := span.defined or span.exported:
            places[name] = place._replace(side="R" if state else "L")
    declared = _changed(old.facts.metadata.values if old else {}, metadata.values, {"place": None})
    return Delta(
        states,
        places,
        list(declared.items()),
        _changed(old.facts.marks if old else {}, marks, {"line": 0}),
        _interface_delta(old.facts.interface if old else _NO_INTERFACE, new.facts.interface),
        metadata.unstated,
        sorted(new.facts.unread),
        new.snapshot.executables,
    )


def _interface_delta(old: Interface, new: Interface) -> InterfaceDelta:
    places = _changed(old.places, new.places, {"line": 0})
    return InterfaceDelta(list(places.items()), sorted(old.possible ^ new.possible), sorted(new.unread))


def replayed_interfaces(deltas: Iterable[Delta]) -> Iterator[Interface]:
    """Yield the interface of each release. A name keeps the line at which it came into its file."""
    now = _NO_INTERFACE
    for changed, possible, unread in (delta.interface for delta in deltas):
        places = {key: place for key, place in {**now.places, **dict(changed)}.items() if place}
        now = Interface(places, now.possible.symmetric_difference(possible), frozenset(unread))
        yield now


def _changed(old: Mapping[K, F], new: Mapping[K, F], unplaced: dict[str, Any]) -> dict[K, F | None]:
    """Return the facts that came, went or differ, apart from the fields that `unplaced` blanks out."""
    gone: dict[K, F | None] = {key: None for key in old if key not in new}
    return gone | {
        key: fact
        for key, fact in new.items()
        if key not in old or old[key]._replace(**unplaced) != fact._replace(**unplaced)
    }
