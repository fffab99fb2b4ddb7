"""A row is one worded fact, with the keys that place it in a summary.

The browser gets rows as data, and `summary.js` arranges them as `arrange` does here.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from wheelog.wording.items import Fold, Item, Part, Section, code, joined

SMALLEST_GROUP = 3
SHOWN_ON_PAGE = 8
NAMED_IN_FOLD = 4


class Heading(Enum):
    """The sections of a summary, the most pressing first."""

    FINDINGS = "Worth a look"
    BREAKING = "Breaking changes"
    UNSURE = "Possibly breaking"
    DEPRECATED = "Deprecations"
    BEHAVIOUR = "Changed defaults and values"
    METADATA = "Requirements and metadata"
    INTERFACE = "Options and environment variables"
    ADDED = "New in the public API"
    DEFINITIONS = "Changed definitions"
    MINOR = "Minor changes"
    UNCOMPARED = "Not compared"


RANKS = {heading: rank for rank, heading in enumerate(Heading)}
# In a headline, for what is no break of the API but hurts like one.
FLIPPED_RANK = RANKS[Heading.BREAKING] + 0.25
DROPPED_OPTION_RANK = RANKS[Heading.BREAKING] + 0.5


class Folding(NamedTuple):
    """The fold that a row goes into. Without a title, the row stays in the open."""

    title: str = ""
    least: int = 1  # fewer items than this stay in the open


OPEN = Folding()


class Brief(NamedTuple):
    """A row's subject, verb and object for a headline. Briefs that share two of them are said together."""

    subject: str  # code; empty where the release itself is meant
    # May hold `{}` where the object does not come last, and `[is|are]` for the subjects, else the objects.
    verb: str
    object: str = ""  # code
    weight: float = 1  # roughly, the share of users that it concerns
    routine: bool = False  # if so, a headline names it only after the changes to the API or the code
    rank: float | None = None  # its place among the sections, if not that of its own


class Row(NamedTuple):
    heading: Heading
    item: Item
    order: str  # its place in the section; rows with the same order make one item
    folding: Folding = OPEN
    group: tuple[Part, ...] = ()  # what a count of such rows is followed by: "signatures lose `x`"
    member: str = ""  # its name in a group that names its owner
    aside: str = ""  # said in brackets, so that it splits no group
    brief: Brief | None = None
    terms: tuple[str, ...] = ()  # if the notes should name it: the terms of which any one does


def arrange(rows: Iterable[Row]) -> Iterator[tuple[Heading, Folding, list[list[Row]]]]:
    """Sort the rows into lists by heading and fold, and yield each list as the rows behind each item.

    Groups with the same members make one item. What the notes leave out is kept apart from what they name.
    """
    lists = defaultdict(list)
    for row in sorted(rows, key=lambda row: (RANKS[row.heading], row.folding.title, row.order)):
        lists[row.heading, row.folding].append(row)
    for (heading, folding), listed in lists.items():
        groups = defaultdict(set)
        for row in listed:
            if row.group:
                groups[row.group, row.item.unnamed].add(row.order)
        shared = {key: frozenset(orders) for key, orders in groups.items()}
        items = defaultdict(list)
        for row in listed:
            members = shared.get((row.group, row.item.unnamed), frozenset())
            items[members if len(members) >= SMALLEST_GROUP else row.order, row.item.unnamed].append(row)
        yield heading, folding, list(items.values())


def as_item(rows: list[Row]) -> Item:
    """Merge the rows that `arrange` put together into one item."""
    first = rows[0]
    importance = RANKS[first.heading] + len(RANKS) * (first.folding != OPEN)
    members = {row.order: code(row.member or row.item.subject.text, row.item.place) for row in rows}
    # Advice that several rows share is quoted once.
    quoted = tuple(line for lines in dict.fromkeys(row.item.quoted for row in rows) for line in lines)
    if len(members) == 1:
        parts = _in_one_breath((*row.item.parts, *_asides([row])) for row in rows)
        return replace(first.item, parts=parts, quoted=quoted, importance=importance)
    parts = _in_one_breath((*group, *_asides(alike)) for group, alike in _by_group(rows).items())
    subject, names = Part(f"{len(members):,}"), tuple(members.values())
    return Item(
        first.item.tag,
        subject,
        parts,
        None,
        quoted=quoted,
        members=names,
        importance=importance,
        unnamed=first.item.unnamed,
    )


def _by_group(rows: Iterable[Row]) -> dict[tuple[Part, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.group].append(row)
    return groups


def _asides(rows: list[Row]) -> list[Part]:
    counts = Counter(row.aside for row in rows if row.aside)
    said = [aside if number == len(rows) else f"{number:,} {aside}" for aside, number in counts.items()]
    return [Part(f" ({', '.join(said)})")] if said else []


def _in_one_breath(phrases: Iterable[tuple[Part, ...]]) -> tuple[Part, ...]:
    """Join phrases with commas, without repeating the words that they start with: "loses `a`, `b`"."""
    said = []
    for last, parts in pairwise([(), *phrases]):
        shared = takewhile(
            lambda two: two[0] == two[1] and not two[0].is_code, zip(last, parts, strict=False)
        )
        said.append(parts[len(list(shared)) :])
    return joined(filter(None, said), ", ")


def as_sections(rows: Iterable[Row], for_page: bool) -> Iterator[Section]:
    """Turn rows into a summary's sections. For a page, the tail of a long section is folded."""
    for heading, lists in groupby(arrange(rows), key=lambda arranged: arranged[0]):
        items: list[Item] = []
        folds = []
        for _, folding, listed in lists:
            if folding.title and len(listed) >= folding.least:
                folds.append(Fold(f"{folding.title} ({len(listed):,})", list(map(as_item, listed))))
            else:
                items += map(as_item, listed)
        if for_page and len(items) > SHOWN_ON_PAGE + 2:
            items, more = items[:SHOWN_ON_PAGE], items[SHOWN_ON_PAGE:]
            folds.insert(0, Fold(_fold_title(more), more))
        yield Section(heading.value, items, tuple(folds))


def _fold_title(items: list[Item]) -> str:
    """Count what the items are about, and name the first few."""
    subjects = [part.text for item in items for part in item.members or (item.subject,)]
    names = list(filter(None, subjects))
    named = ", ".join(names[:NAMED_IN_FOLD] + ["…"] * (len(names) > NAMED_IN_FOLD))
    return f"{len(subjects):,} more{named and ': '}{named}"
