"""Definitions' histories for the browser, which takes their lines from the weaves. See `lib/symbols.js`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wheelog.formats.urls import path_id
from wheelog.history.symbols import Symbol, SymbolEvent
from wheelog.site.data.documents import sharded
from wheelog.wording.definition_history import Phrase, event_label, event_notes, symbol_notes


def file_histories(symbols: Sequence[Symbol]) -> list[Any]:
    """Return the worded histories of the definitions that end in one file."""
    histories = []
    for symbol in symbols:
        change = symbol.last.change
        homes = {(change.path, symbol.name): 0}
        events = [_event(symbol, event, homes) for event in symbol.events]
        notes = list(map(_texts, symbol_notes(symbol)))
        places = [(path_id(path), name) for path, name in homes]
        related = [name for name, _ in filter(None, (symbol.original, symbol.copy, *symbol.predecessors))]
        histories.append((places, change.kind, change.depth, notes, events, *related))
    return histories


def symbol_files(symbols: Iterable[Symbol], histories: Mapping[str, list[Any]]) -> dict[str, bytes]:
    """Return the shards of `definitions`, which hold the histories, and of `symbols`, which find them.

    A history is found by the last part of any of its names.
    A history is kept with its last file. The other files that it has been in point there.
    """
    by_name = defaultdict(list)
    for symbol in symbols:
        now, former = symbol.names
        home = path_id(symbol.last.change.path)
        row = now, former, home, len(symbol.events), symbol.last.version, symbol.is_gone, symbol.side_line
        for key in {name.rpartition(".")[2].lower() for name in now + former}:
            by_name[key].append(row)
    by_file: dict[str, dict[str, list[Any]]] = defaultdict(lambda: {"here": [], "elsewhere": []})
    for path, here in histories.items():
        home = path_id(path)
        by_file[home]["here"] = here
        for other in {other for homes, *_ in here for other, _ in homes} - {home}:
            by_file[other]["elsewhere"].append(home)
    return sharded("symbols", by_name) | sharded("definitions", by_file)


def _event(symbol: Symbol, event: SymbolEvent, homes: dict[tuple[str, str], int]) -> Sequence[object]:
    """Return the event as a row. A side is its number in `homes`, which this fills, and then its lines."""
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
    """Return the phrase as prose and code by turns, prose first."""
    texts = [""]
    for part in phrase:
        if part.is_code:
            texts += [part.text, ""]
        else:
            texts[-1] += part.text
    return texts
