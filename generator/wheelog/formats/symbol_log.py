"""The answer of `log --symbol`. The attributes are the keys of its JSON."""

from dataclasses import dataclass

from wheelog.compare.definitions.hunks import definition_hunks
from wheelog.history.symbols import Symbol, SymbolEvent
from wheelog.model.definitions import DefinitionStatus
from wheelog.model.files import Contents, lines_with
from wheelog.wording.definition_history import event_notes, symbol_notes
from wheelog.wording.items import plain


@dataclass(frozen=True)
class DefinitionEvent:
    version: str
    date: str
    name: str  # in that release
    path: str
    old_path: str | None
    line: int
    status: DefinitionStatus
    cosmetic: bool
    added: int
    removed: int
    details: tuple[str, ...]  # where it came from, how its signature changed, and its deprecation
    patch: str | None  # of the definition alone, if asked for


@dataclass(frozen=True)
class SymbolLog:
    symbol: str
    what: str
    aliases: tuple[str, ...]
    details: tuple[str, ...]
    events: tuple[DefinitionEvent, ...]  # oldest first


def symbol_log(symbol: Symbol, contents: Contents, patch: bool) -> SymbolLog:
    return SymbolLog(
        symbol.name,
        symbol.last.change.kind,
        tuple(sorted(symbol.aliases)),
        tuple(map(plain, symbol_notes(symbol))),
        tuple(_event(symbol, event, contents, patch) for event in symbol.events),
    )


def _event(symbol: Symbol, event: SymbolEvent, contents: Contents, patch: bool) -> DefinitionEvent:
    comparison, change = event.comparison, event.change
    old = next(
        (f.old for f in comparison.files if f.old and change.old and f.old.path == change.old.path), None
    )
    new = next((f.new for f in comparison.files if f.new and change.new and f.path == change.path), None)
    hunks = definition_hunks(change.old, contents.read(old), change.new, contents.read(new))
    return DefinitionEvent(
        event.version,
        comparison.new.release.date,
        change.name,
        change.path,
        change.old_path,
        change.location.lines[0][0],
        change.status,
        change.cosmetic,
        len(lines_with("+", hunks)),
        len(lines_with("-", hunks)),
        tuple(plain(phrase) for _, phrase in event_notes(symbol, event)),
        "".join(f"{line}\n" for hunk in hunks for line in (hunk.header, *hunk.lines)) if patch else None,
    )
