"""Definitions' histories for the browser, which takes their lines from the weaves. See `lib/symbols.js`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from wheelog.history.symbols import Symbol, SymbolEvent
from wheelog.render.documents import sharded
from wheelog.render.symbol_wording import Phrase, event_label, event_notes, symbol_notes
from wheelog.render.urls import path_id


def symbol_files(symbols: Iterable[Symbol]) -> dict[str, bytes]:
    """`symbols` finds a history by the last part of any of its names, and `definitions` holds it."""
    by_name = defaultdict(list)
    # A history is kept with its last file. The other files that it has been in point there.
    by_file: dict[str, dict[str, list[Any]]] = defaultdict(lambda: {"here": [], "elsewhere": []})
    for symbol in symbols:
        change = symbol.last.change
        homes = {(change.path, symbol.name): 0}
        events = [_event(symbol, event, homes) for event in symbol.events]
        places = [(path_id(path), name) for path, name in homes]
        home = places[0][0]
        notes = list(map(_texts, symbol_notes(symbol)))
        by_file[home]["here"].append((places, change.kind, change.depth, notes, events))
        for other, _ in places:
            if other != home and home not in by_file[other]["elsewhere"]:
                by_file[other]["elsewhere"].append(home)
        now, former = symbol.names
        row = now, former, home, len(events), symbol.last.version, symbol.is_gone
        for key in {name.rpartition(".")[2].lower() for name in now + former}:
            by_name[key].append(row)
    return sharded("symbols", by_name) | sharded("definitions", by_file)


def _event(symbol: Symbol, event: SymbolEvent, homes: dict[tuple[str, str], int]) -> Sequence[object]:
    """A side is the number of its path and name in `homes`, which this fills, and then its lines."""
    old, new = event.change.old, event.change.new
    row = (
        event.version,
        event_label(event),
        old and (homes.setdefault((old.path, old.name), len(homes)), *old.lines),
        new and (homes.setdefault((new.path, new.name), len(homes)), *new.lines),
    )
    if notes := event_notes(symbol, event):
        return *row, [[category, *_texts(phrase)] for category, phrase in notes], event.namesake
    return row


def _texts(phrase: Phrase) -> list[str]:
    """Prose and code by turns, prose first."""
    texts = [""]
    for part in phrase:
        if part.is_code:
            texts += [part.text, ""]
        else:
            texts[-1] += part.text
    return texts
