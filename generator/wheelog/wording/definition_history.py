"""What a definition's history says, in the terminal and on the site alike."""

from collections import defaultdict
from collections.abc import Iterable

from wheelog.history.symbols import Symbol, SymbolEvent
from wheelog.model.api import Fact
from wheelog.model.definitions import DefinitionChange
from wheelog.wording.facts import fact_parts
from wheelog.wording.items import Part, code, first_few, say
from wheelog.wording.lines import on_line

Phrase = tuple[Part, ...]
NAMES_SHOWN = 4
_OF_PARAMETERS = ("gains", "gains-required", "loses", "moves", "requires", "parameter-annotation")
_OF_A_NAME = ("wrapped", "listed", "unlisted", "unsure", "defined")  # they say nothing of the definition


def event_label(event: SymbolEvent) -> str:
    """Return the one word for an event, such as "modified" or "cosmetic"."""
    if event.is_first:
        return "present"  # the releases before the first are not known
    return "cosmetic" if event.change.cosmetic else event.change.status


def event_notes(symbol: Symbol, event: SymbolEvent) -> list[tuple[str, Phrase]]:
    """List the remarks on one event, each with its API category, or "" if it has none."""
    change = event.change
    notes = [("", _former_place(change))] if change.status in ("moved", "renamed") else []
    if line := symbol.lines.get(event.version):
        notes.insert(0, ("", (Part(on_line(line)),)))
    if event.namesake:
        return [*notes, ("", say("another definition, which then had this name"))]
    if not change.old:
        return notes
    # One definition may have several public names, and only one of them may be deprecated.
    named = {fact: api.names[0] for api in symbol.api.get(event.version, ()) for fact in api.facts}
    facts = [fact for fact in named if fact.kind not in _OF_A_NAME]
    notes += [(category, _said_of(named[alike[0]], *alike)) for category, alike in _grouped(facts)]
    if change.signature and all(fact.kind.startswith("deprecated") for fact in facts):
        # The API tells nothing of a private function, or of one behind an unknown decorator.
        gained, lost = change.signature
        written = [Fact("gains", "minor", name) for name in gained]
        written += [Fact("loses", "minor", name) for name in lost]
        phrases = [_said_of("", *alike) for _, alike in _grouped(written)]
        notes += [("", phrase) for phrase in phrases or [say("changes its signature")]]
    if change.annotations_only and not notes:  # the API is silent on a private or an equivalent one
        notes.append(("", say("changes only annotations")))
    return notes


def _grouped(facts: Iterable[Fact]) -> list[tuple[str, list[Fact]]]:
    """Group the facts that make the same change to several parameters, each group with its category."""
    groups = defaultdict(list)
    for fact in facts:
        groups[fact._replace(subject="") if fact.kind in _OF_PARAMETERS else fact].append(fact)
    return [(alike[0].category, alike) for alike in groups.values()]


def symbol_notes(symbol: Symbol) -> list[Phrase]:
    """List the sentences that open a history: whether it is gone or deprecated, and its other names."""
    notes: list[Phrase] = []
    if symbol.side_line:
        gone = f" It left that line in {symbol.last.version}." * symbol.is_gone
        notes.append((Part(f"Not on the main line, but {on_line(symbol.side_line)}.{gone}"),))
    elif symbol.is_gone:
        notes.append((Part(f"Gone since {symbol.last.version}."),))
    if symbol.deprecations:
        notes.append(_deprecation(symbol))
    if symbol.aliases:
        own = symbol.last.change.short_name  # its own class goes before those that inherit it
        aliases = sorted(symbol.aliases, key=lambda name: (not name.endswith(own), _brevity(name)))
        notes.append(_listing("Known as ", map(code, aliases), "."))
    if symbol.former_names:
        notes.append(_listing("Formerly ", map(code, reversed(symbol.former_names)), "."))
    for name, version in symbol.predecessors:
        notes.append(say("Before {}, {} was another definition, with its own history.", Part(version), name))
    if symbol.original:
        name, version = symbol.original
        notes.append(say("Its file began as a copy in {}. For the time before, see {}.", Part(version), name))
    if symbol.copy:
        name, version = symbol.copy
        notes.append(say("Its file was copied in {}. For the time since, see {}.", Part(version), name))
    if symbol.unread:
        versions = map(Part, symbol.unread)
        notes.append(_listing("Its file could not be read in ", versions, ", so changes may be missing."))
    return notes


def _listing(lead: str, names: Iterable[Part], end: str) -> Phrase:
    return Part(lead), *first_few(list(names), NAMES_SHOWN), Part(end)


def _deprecation(symbol: Symbol) -> Phrase:
    """Say that the symbol is deprecated, and since which release if the history or the author tells."""
    name = min(symbol.deprecations, key=_brevity)
    deprecation = symbol.deprecations[name]
    dated = (
        version
        for version, changes in symbol.api.items()
        for change in changes
        if version not in symbol.lines
        and name in change.names
        and any(fact.kind == "deprecated" for fact in change.facts)
    )
    *_, since = deprecation.since, *dated
    return _said_of(name, Fact("deprecated", "deprecated", message=deprecation.message, since=since))


def _said_of(name: str, fact: Fact, *alike: Fact) -> Phrase:
    """Word a fact, or several that differ only in their parameter. A deprecation starts with `name`."""
    parts = fact_parts(fact)
    if alike:
        return *parts[:-1], *first_few([code(one.subject) for one in (fact, *alike)], len(alike) + 1)
    return (*say("{} ", name), *parts) if fact.kind == "deprecated" else parts


def _former_place(change: DefinitionChange) -> Phrase:
    assert change.old
    same = "" if change.edited else ", with the same code"
    if change.old.name == change.name:
        return say("from {} to {}" + same, change.old.path, change.path)
    return say("from {} to {}" + same, change.old.name, change.name)


def _brevity(name: str) -> tuple[int, str]:
    return name.count("."), name
