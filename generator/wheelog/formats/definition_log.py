"""Build the answer of `log --symbol`."""

from collections.abc import Sequence

from wheelog.compare.definitions.hunks import definition_hunks
from wheelog.formats.answering import patch_text
from wheelog.history.symbols import Symbol, SymbolEvent
from wheelog.model.answers import DefinitionEvent, DefinitionLog
from wheelog.model.comparison import Brief
from wheelog.model.files import Contents, lines_with
from wheelog.wording.definition_history import event_notes, symbol_notes
from wheelog.wording.items import plain


def definition_log(
    package: str, symbol: Symbol, briefs: Sequence[Brief], contents: Contents, patch: bool
) -> DefinitionLog:
    by_version = {brief.version: brief for brief in briefs}
    return DefinitionLog(
        package=package,
        symbol=symbol.name,
        what=symbol.last.change.kind,
        aliases=tuple(sorted(symbol.aliases)),
        details=tuple(map(plain, symbol_notes(symbol))),
        events=tuple(
            _event(symbol, event, by_version[event.version], contents, patch) for event in symbol.events
        ),
    )


def _event(
    symbol: Symbol, event: SymbolEvent, brief: Brief, contents: Contents, patch: bool
) -> DefinitionEvent:
    change = event.change
    old = next((f.old for f in brief.files if f.old and change.old and f.old.path == change.old.path), None)
    new = next((f.new for f in brief.files if f.new and change.new and f.path == change.path), None)
    hunks = definition_hunks(change.old, contents.read(old), change.new, contents.read(new))
    return DefinitionEvent(
        version=event.version,
        date=brief.release.date,
        name=change.name,
        path=change.path,
        old_path=change.old_path,
        line=change.location.lines[0][0],
        status=change.status,
        cosmetic=change.cosmetic,
        added=len(lines_with("+", hunks)),
        removed=len(lines_with("-", hunks)),
        details=tuple(plain(phrase) for _, phrase in event_notes(symbol, event)),
        patch=patch_text(hunks) if patch else None,
    )
