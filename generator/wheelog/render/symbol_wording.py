"""What a definition's history says, in the terminal and on the site alike."""

from wheelog.history.symbols import Symbol, SymbolEvent
from wheelog.model.api import Fact
from wheelog.model.definitions import DefinitionChange
from wheelog.render.wording.facts import fact_parts
from wheelog.render.wording.items import Part, code, first_few, say

Phrase = tuple[Part, ...]
NAMES_SHOWN = 4


def event_label(event: SymbolEvent) -> str:
    if not event.comparison.old:
        return "present"  # the releases before the first are not known
    return "cosmetic" if event.change.cosmetic else event.change.status


def event_notes(symbol: Symbol, event: SymbolEvent) -> list[tuple[str, Phrase]]:
    """Each with the category of its API change, if it is one."""
    change = event.change
    notes = [("", _former_place(change))] if change.status in ("moved", "renamed") else []
    if event.namesake:
        return [*notes, ("", say("another definition, which then had this name"))]
    api = symbol.api.get(event.version)
    facts = [fact for fact in api.facts if fact.kind != "wrapped"] if api and change.old else []
    notes += [(fact.category, fact_parts(fact)) for fact in facts]
    if change.signature and all(fact.kind == "deprecated" for fact in facts):
        # The API tells nothing of a private function, or of one behind an unknown decorator.
        gained, lost = change.signature
        written = [Fact("gains", "minor", name) for name in gained]
        written += [Fact("loses", "minor", name) for name in lost]
        notes += [("", fact_parts(fact)) for fact in written] or [("", say("changes its signature"))]
    return notes


def symbol_notes(symbol: Symbol) -> list[Phrase]:
    notes = []
    if symbol.is_gone:
        notes.append(say(f"Gone since {symbol.last.version}."))
    if deprecation := deprecation_note(symbol):
        notes.append(deprecation)
    for lead, names in (
        ("Known as", _shortest_first(symbol.aliases)),
        ("Formerly", symbol.former_names[::-1]),
    ):
        if names:
            notes.append((Part(f"{lead} "), *first_few(list(map(code, names)), NAMES_SHOWN), Part(".")))
    if symbol.unread:
        versions = first_few(list(map(Part, symbol.unread)), NAMES_SHOWN)
        notes.append(
            (Part("Its file could not be read in "), *versions, Part(", so changes may be missing."))
        )
    return notes


def deprecation_note(symbol: Symbol) -> Phrase:
    """With the release that brought the warning, where the history shows it."""
    if not symbol.deprecation:
        return ()
    dated = (
        version for version, api in symbol.api.items() for fact in api.facts if fact.kind == "deprecated"
    )
    *_, since = symbol.deprecation.since, *dated
    return Part("It "), *fact_parts(
        Fact("deprecated", "deprecated", message=symbol.deprecation.message, since=since)
    )


def _former_place(change: DefinitionChange) -> Phrase:
    assert change.old
    same = "" if change.edited else ", with the same code"
    if change.old.name == change.name:
        return say("from {} to {}" + same, change.old.path, change.path)
    return say("from {} to {}" + same, change.old.name, change.name)


def _shortest_first(names: set[str]) -> list[str]:
    return sorted(names, key=lambda name: (name.count("."), name))
