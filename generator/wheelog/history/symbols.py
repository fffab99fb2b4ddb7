"""Definitions over time: which changes belong to one function, method or class, and what people call it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wheelog.history.events import CANDIDATES_SHOWN
from wheelog.model.api import ApiChange, Deprecation
from wheelog.model.comparison import Comparison
from wheelog.model.definitions import DefinitionChange, PublicNames
from wheelog.model.errors import WheelogError, did_you_mean


class SymbolEvent(NamedTuple):
    comparison: Comparison
    change: DefinitionChange
    namesake: bool = False  # of another definition, which then had the name and went on under another

    @property
    def version(self) -> str:
        return self.comparison.version


@dataclass(eq=False)
class Symbol:
    """One definition, under whatever names and in whatever files it has been."""

    name: str  # its latest defining name
    events: list[SymbolEvent]  # oldest first
    former_names: list[str]
    aliases: set[str] = field(default_factory=set)  # the public names that it has, or had
    api: dict[str, ApiChange] = field(default_factory=dict)  # by version
    deprecation: Deprecation | None = None  # in the newest release
    unread: list[str] = field(default_factory=list)  # releases that changed its file, which was not read

    @property
    def last(self) -> SymbolEvent:
        return next(event for event in reversed(self.events) if not event.namesake)

    @property
    def is_gone(self) -> bool:
        return not self.last.change.new


def trace_symbols(comparisons: Sequence[Comparison], public: PublicNames) -> list[Symbol]:
    """`comparisons` are a whole history, oldest first, and `public` is of the newest release."""
    tracks = _tracks(comparisons)
    symbols = {track[-1].change.name: Symbol(track[-1].change.name, [], []) for track in tracks}
    holders: dict[tuple[str, str], list[Symbol]] = defaultdict(list)  # by former name and release
    for track in tracks:
        symbol = symbols[track[-1].change.name]
        symbol.events += track
        for event in track:
            sides = (event.change.old, event.change.new)
            for name in dict.fromkeys(side.name for side in sides if side and side.name != symbol.name):
                if name not in symbol.former_names:
                    symbol.former_names.append(name)
                if name in symbols:
                    symbols[name].events.append(event._replace(namesake=True))
                holders[name, event.version].append(symbol)

    position = {comparison.version: index for index, comparison in enumerate(comparisons)}
    for symbol in symbols.values():
        symbol.events.sort(key=lambda event: (position[event.version], not event.namesake))
    _add_unread(symbols.values(), comparisons, position)
    return list(symbols.values())


def _tracks(comparisons: Iterable[Comparison]) -> list[list[SymbolEvent]]:
    tracks: list[list[SymbolEvent]] = []
    # A removed definition keeps its name, so that a restored one continues its track.
    holder: dict[str, list[SymbolEvent]] = {}
    for comparison in comparisons:
        changes = (*comparison.definitions, *comparison.implied_definitions)
        # All leave their names before any takes one, as one may take the name that another leaves.
        left = [change.old and holder.pop(change.old.name, None) for change in changes]
        for change, track in zip(changes, left, strict=True):
            track = track or (None if change.old else holder.get(change.name)) or []
            if not track:
                tracks.append(track)
            track.append(SymbolEvent(comparison, change))
            if change.new or change.name not in holder:
                holder[change.name] = track
    return tracks


def _add_api(
    symbols: Mapping[str, Symbol],
    holders: Mapping[tuple[str, str], list[Symbol]],
    comparisons: Iterable[Comparison],
    public: PublicNames,
) -> None:
    for comparison in comparisons:
        for change in comparison.summary.api:
            named = [symbols[change.origin]] if change.origin in symbols else []
            for symbol in holders.get((change.origin, comparison.version), named):
                symbol.aliases.update((change.symbol, *change.aliases))
                if change.facts and not change.inherited:
                    symbol.api.setdefault(comparison.version, change)
    for name, symbol in symbols.items():
        symbol.aliases.update(public.aliases.get(name, ()))
        symbol.aliases.discard(name)
        symbol.deprecation = public.deprecations.get(name)


def _add_unread(
    symbols: Iterable[Symbol], comparisons: Iterable[Comparison], position: Mapping[str, int]
) -> None:
    unread = defaultdict(list)
    for comparison in comparisons:
        for path in comparison.unread_modules:
            unread[path].append(comparison.version)
    for symbol in symbols if unread else ():
        paths = {event.change.path for event in symbol.events}
        symbol.unread = sorted(
            {version for path in paths for version in unread[path]}, key=position.__getitem__
        )


def dotted_name(typed: str) -> str:
    """`Image.clone()`, `flyte:Image.clone` and `flyte/_image.py::Image::clone` are all dotted names."""
    name = re.sub(r"^(?:async\s+)?(?:def|class)\s+", "", typed.strip(" \t\r\n`'\"@")).partition("(")[0]
    name = re.sub(r"(?:[/\\]__init__)?\.py(?=:)", "", name.partition(".<locals>")[0])
    return re.sub(r"[.:/\\]+", ".", name).strip(". ")


def match_symbols(typed: str, symbols: Iterable[Symbol]) -> list[Symbol]:
    """Those that fit best. The browser's `lib/symbols.js` follows the same rule.

    A whole name goes before its trailing parts, and either before another case. Then what still
    exists goes before what is gone, and a name that it has before one that it had.
    """
    wanted = dotted_name(typed)
    folded = f".{wanted.lower()}"
    ranked = defaultdict(list)
    for symbol in symbols:
        ranks = [
            (not f".{name}".endswith(f".{wanted}"), len(name) != len(wanted), symbol.is_gone, is_former)
            for is_former, names in enumerate(([symbol.name, *symbol.aliases], symbol.former_names))
            for name in names
            if f".{name.lower()}".endswith(folded)
        ]
        if ranks:
            ranked[() if symbol.name == wanted else min(ranks)].append(symbol)
    return sorted(ranked[min(ranked)], key=lambda symbol: symbol.name) if ranked else []


def find_symbol(typed: str, symbols: Sequence[Symbol], package: str) -> Symbol:
    matches = match_symbols(typed, symbols)
    if not matches:
        parts = dotted_name(typed).count(".") + 1
        names = {".".join(symbol.name.split(".")[-parts:]) for symbol in symbols}
        hint = did_you_mean(dotted_name(typed), names) or " For any other name, search with -S."
        raise WheelogError(f"no release of {package} defines a function, method or class {typed}.{hint}")
    if len(matches) > 1:
        listed = [f"  {symbol.name}" for symbol in matches[:CANDIDATES_SHOWN]]
        if len(matches) > len(listed):
            listed.append(f"  and {len(matches) - len(listed)} more")
        raise WheelogError(
            "\n".join([f"{typed} fits {len(matches)} definitions. Name one of them:", *listed])
        )
    return matches[0]
