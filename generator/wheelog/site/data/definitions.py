"""Definitions' histories for the browser, which takes their lines from the weaves. See `lib/symbols.js`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from wheelog.formats.urls import path_id
from wheelog.history.symbols import Symbol, SymbolEvent
from wheelog.site.data.documents import Encoded, compact, sharded
from wheelog.wording.definition_history import Phrase, event_label, event_notes, symbol_notes


class FileHistories(NamedTuple):
    """The histories of the definitions that end in one file."""

    text: str  # as JSON, which an update need not read
    through: list[str]  # the ids of all files that they have been in


def file_histories(symbols: Sequence[Symbol]) -> FileHistories:
    """Return the worded histories of the definitions that end in one file."""
    histories, through = [], set[str]()
    for symbol in symbols:
        change = symbol.last.change
        homes = {(change.path, symbol.name): 0}
        events = [_event(symbol, event, homes) for event in symbol.events]
        notes = list(map(_texts, symbol_notes(symbol)))
        places = [(path_id(path), name) for path, name in homes]
        through.update(file for file, _ in places)
        related = [name for name, _ in filter(None, (symbol.original, symbol.copy, *symbol.predecessors))]
        histories.append((places, change.kind, change.depth, notes, events, *related))
    return FileHistories(compact(histories), sorted(through))


def symbol_files(symbols: Iterable[Symbol], histories: Mapping[str, FileHistories]) -> dict[str, bytes]:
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
    here = {path_id(path): one for path, one in histories.items()}
    elsewhere = defaultdict(list)
    for home, (_, through) in here.items():
        for other in set(through) - {home}:
            elsewhere[other].append(home)
    by_file = {
        file: Encoded(
            f'{{"here":{here[file].text if file in here else "[]"},"elsewhere":{compact(elsewhere[file])}}}'
        )
        for file in {*here, *elsewhere}
    }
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
