"""Rows for a change to the public API: one per fact, so that symbols which share a fact can be grouped."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from wheelog.model.api import ApiChange, Category, Fact
from wheelog.model.paths import is_vendored
from wheelog.notes.naming import EXPECTED, terms_of_change
from wheelog.wording.advice import advice_on, moved_parts
from wheelog.wording.facts import fact_parts, verb_and_object
from wheelog.wording.items import Item, Part, code, joined, say
from wheelog.wording.rows import FLIPPED_RANK, OPEN, Brief, Folding, Heading, Row
from wheelog.wording.signatures import shortened

# The release that deprecated a symbol's parameter, or with an empty parameter the symbol itself.
Dates = Mapping[tuple[str, str], str]

_HEADINGS: dict[Category, Heading] = {
    "breaking": Heading.BREAKING,
    "unsure": Heading.UNSURE,
    "deprecated": Heading.DEPRECATED,
    "behaviour": Heading.BEHAVIOUR,
    "added": Heading.ADDED,
    "minor": Heading.MINOR,
}
_VERBS = {
    "deprecated": "deprecates",
    "unsure": "no longer defines",
    "listed": "exports",
    "defined": "defines",
}
_ANNOTATIONS = Folding("Annotations")
_PRIVATE = Folding("Private parameters")
# A few stay in sight: a package's users call its test helpers in their own tests.
_TEST_HELPERS = Folding("In test helpers", least=6)
_TEST_HELPER = re.compile(r"\.(test|testing|test_?(utils?|helpers?|tools?))(\.|$)")
_NOT_IN_SIGNATURE = (
    "value",
    "deprecated",
    "deprecated-parameter",
    "deprecated-values",
    "deprecated-uses",
    "unsure",
    "listed",
    "unlisted",
)


def api_rows(change: ApiChange, dates: Dates) -> Iterator[Row]:
    """Yield a row for each fact of the change, or a single row if it has none."""
    symbol = change.symbol
    is_helper = bool(_TEST_HELPER.search(symbol if change.what == "module" else symbol.rpartition(".")[0]))
    dots = symbol.removesuffix(".__init__").count(".")
    # A removal breaks every use, so it comes before any other change.
    order = f"{is_helper:d}{change.kind != 'removed':d}{dots:03} {symbol}"
    has_history = change.what in ("class", "function", "method") and not change.inherited
    # Facts in one list make one item, so they share their signatures.
    lists: dict[tuple[Category, Folding], list[Fact]] = defaultdict(list)
    for one in change.facts:
        lists[one.category, _folding(one) or (_TEST_HELPERS if is_helper else OPEN)].append(one)
    if not change.facts:
        lists[change.category, _TEST_HELPERS if is_helper else OPEN] = []
    for (category, folding), facts in lists.items():
        before, after = _signatures(change, facts)
        is_news = folding == OPEN and category != "minor"
        for fact in tuple(facts) or (None,):
            parts, group, brief = _of_fact(change, fact) if fact else _of_symbol(change)
            advice, history = _advice(change, fact), symbol * has_history
            item = Item(category, code(symbol), parts, change.place, before, after, advice, symbol=history)
            yield Row(
                _HEADINGS[category],
                item,
                order,
                folding,
                group,
                "" if fact else symbol.rpartition(".")[2],
                _aside(change, fact, dates),
                _placed(brief, change, fact) if is_news else None,
                tuple(terms_of_change(change, fact)) if category in EXPECTED else (),
            )


def _placed(brief: Brief, change: ApiChange, fact: Fact | None) -> Brief:
    """Return the brief with its weight and its place in a headline."""
    *owners, name = change.symbol.removesuffix(".__init__").split(".")
    is_member = bool(owners) and owners[-1][:1].isupper()
    # People use the names that have few dots, and those that the package itself imports most.
    weight = 0.2 ** (len(owners) - is_member) * (1 + change.importers) ** 0.5
    lesser = [is_member, change.what == "attribute", change.inherited, name.startswith("__")]
    weight /= 3 ** sum(lesser) * (100 if fact and fact.subject.startswith("_") else 1)
    is_value = change.what == "attribute" and not is_member
    is_routine = is_vendored(f"/{'/'.join(owners[1:])}/") or (
        is_value and change.kind == "added" and len(owners) > 1
    )
    # A switch that is turned around raises no error, and changes what every user gets.
    is_flipped = (
        is_value
        and name.isupper()
        and fact
        and {fact.old, fact.new} == {"True", "False"}
        and fact.kind == "value"
    )
    return brief._replace(weight=weight, routine=is_routine, rank=FLIPPED_RANK if is_flipped else None)


def api_parts(change: ApiChange) -> tuple[Part, ...]:
    """Return all that follows the symbol's name, as one phrase."""
    return joined((row.item.parts for row in api_rows(change, {})), ", ")


def short_name(change: ApiChange) -> str:
    """Return the name as people say it: `Image.clone`, `Cron` for its constructor, `run`, `storage.put`.

    A class that is removed keeps its module too, since another module may still have it.
    """
    *owners, name = change.symbol.removesuffix(".__init__").split(".")
    if change.what == "module":
        return change.symbol
    if classes := [owner for owner in owners if owner[:1].isupper()]:
        return f"{classes[-1]}.{name}"
    stays = change.kind != "removed" and change.category != "unsure"
    is_class = change.what == "class" or change.symbol.endswith(".__init__")
    return name if is_class and stays else ".".join([*owners[1:][-1:], name])


def _of_symbol(change: ApiChange) -> tuple[tuple[Part, ...], tuple[Part, ...], Brief]:
    """Word an added or removed symbol three ways: alone, in a group, and in a headline."""
    owner, name = change.symbol.rpartition(".")[0], short_name(change)
    if change.kind == "added":  # not "new": the name may export an old definition
        verb = "exports" if change.is_old_definition else "adds"
        group = say("names are new in {}", owner) if owner else ()
        return say(f"{change.what} added"), group, Brief("", verb, name)
    group = say("names are removed from {}", owner) if owner else ()
    if change.moved_to.endswith(f".{change.symbol.rpartition('.')[2]}"):
        group += say(", and are now in {}", change.moved_to.rpartition(".")[0])
    elif change.moved_to:
        group = ()
    return (*say(f"{change.what} removed"), *moved_parts(change.moved_to)), group, Brief("", "removes", name)


def _of_fact(change: ApiChange, fact: Fact) -> tuple[tuple[Part, ...], tuple[Part, ...], Brief]:
    """Word a fact three ways: alone, in a group, and in a headline."""
    name = short_name(change)
    verb = _VERBS.get(fact.kind)
    noun = (
        "signatures " if fact.subject and fact.kind not in ("unsure", "loses-base", "defined") else "names "
    )
    group = (Part(noun), *fact_parts(fact, plural=True))
    return fact_parts(fact), group, Brief("", verb, name) if verb else Brief(name, *verb_and_object(fact))


def _signatures(change: ApiChange, facts: Sequence[Fact]) -> tuple[str | None, str | None]:
    """Return the old and new signature, shortened, if they show what the facts say."""
    shown = [fact for fact in facts if fact.kind not in _NOT_IN_SIGNATURE]
    if not (shown if facts else change.what in ("function", "method")):
        return None, None
    concerned = {fact.subject for fact in shown} | {fact.new for fact in shown if fact.kind == "inserts"}
    before, after = shortened(change.old_signature, change.new_signature, concerned)
    return (None, None) if before == after else (before, after)


def _folding(fact: Fact) -> Folding | None:
    if fact.category != "minor":
        return None
    if fact.kind.endswith("annotation"):
        return _ANNOTATIONS
    return _PRIVATE if fact.subject.lstrip("*").startswith("_") and fact.kind != "wrapped" else None


def _lost(change: ApiChange, fact: Fact | None) -> str | None:
    """Return the parameter that is removed, "" if it is the symbol itself, or None if nothing is."""
    if not (fact.kind in ("loses", "unsure") if fact else change.kind == "removed"):
        return None
    return fact.subject if fact and fact.kind == "loses" else ""


def _advice(change: ApiChange, fact: Fact | None) -> tuple[str, ...]:
    """Quote the old release on what is removed. Each line names its subject: an item may have many."""
    parameter = _lost(change, fact)
    advice = "" if parameter is None else advice_on(change.old_deprecations, parameter)
    return (f"{parameter or short_name(change)}: “{advice}”",) if advice else ()


def _aside(change: ApiChange, fact: Fact | None, dates: Dates) -> str:
    """Say that a removed symbol or parameter was deprecated, and since when, or return "".

    The release that the history shows wins over the version that the author names.
    """
    if (parameter := _lost(change, fact)) is None:
        return ""
    for deprecation in change.old_deprecations:
        if deprecation.parameter == parameter:
            since = dates.get((change.symbol, parameter), deprecation.since)
            return f"deprecated since {since}" if since else "already deprecated"
    return ""
