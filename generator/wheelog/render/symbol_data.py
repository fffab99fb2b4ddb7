"""Definitions' histories for the browser, which takes their lines from the weaves. See `lib/symbols.js`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from wheelog.history.symbols import Symbol
from wheelog.model.definitions import Location
from wheelog.render.documents import sharded
from wheelog.render.symbol_wording import Phrase, event_label, event_notes, symbol_notes
from wheelog.render.urls import path_id


def symbol_files(symbols: Iterable[Symbol]) -> dict[str, bytes]:
    """`symbols` finds a history by the last part of any of its names, and `definitions` holds it."""
    by_name = defaultdict(list)
    # A history is kept with its last file. The other files that it has been in point there.
    by_file: dict[str, dict[str, list[Any]]] = defaultdict(lambda: {"here": [], "elsewhere": []})
    for symbol in symbols:
        last = symbol.last
        home = path_id(last.change.path)
        by_file[home]["here"].append(_history(symbol))
        sides = (side for event in symbol.events for side in (event.change.old, event.change.new))
        for other in map(path_id, {side.path for side in sides if side}):
            if other != home and home not in by_file[other]["elsewhere"]:
                by_file[other]["elsewhere"].append(home)
        now, former = symbol.names
        row = [now, former, home, len(symbol.events), last.version, symbol.is_gone]
        for key in {name.rpartition(".")[2].lower() for name in (*now, *former)}:
            by_name[key].append(row)
    return sharded("symbols", by_name) | sharded("definitions", by_file)


def _history(symbol: Symbol) -> Sequence[object]:
    names = {symbol.name: 0}

    def side(location: Location | None) -> list[object] | None:
        if not location:
            return None
        return [path_id(location.path), names.setdefault(location.name, len(names)), *chain(*location.lines)]

    events = [
        [
            event.version,
            event_label(event),
            side(event.change.old),
            side(event.change.new),
            [[category, *_texts(phrase)] for category, phrase in event_notes(symbol, event)],
            int(event.namesake),
        ]
        for event in symbol.events
    ]
    change = symbol.last.change
    return list(names), change.kind, change.depth, list(map(_texts, symbol_notes(symbol))), events


def _texts(phrase: Phrase) -> list[str]:
    """Prose and code by turns, prose first."""
    texts = [""]
    for part in phrase:
        if part.is_code:
            texts += [part.text, ""]
        else:
            texts[-1] += part.text
    return texts
