"""The order of a report's impacts: own code, one entry for each locked package that breaks, and the rest."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from wheelog.model.text import count
from wheelog.reviews.results import Impact, PackageFinding, Remedy, RemedyNote, Review

SHOWN_IN_ENTRY = 3
# Fewer impacts than this take hardly more room than the sentence that would count them.
FEWEST_FOLDED = 4


class Group(NamedTuple):
    """One change, with the lines that it touches."""

    first: Impact
    places: list[Impact]
    left_out: int


class Broken(NamedTuple):
    """A locked package that has breaking impacts, or that forbids a pin."""

    package: str
    tally: str  # of all its breaking impacts; empty if it has none
    unmet: list[PackageFinding]
    groups: list[Group]  # its first few breaks
    remedies: list[str]


class Arranged(NamedTuple):
    """A review's impacts by where a report shows them."""

    own: list[Impact]
    leading: dict[str, list[Impact]]  # by locked package: one line for each of its first breaks
    rest: list[Impact]


def arranged(review: Review) -> Arranged:
    """Sort the impacts into those of own code, those that stand for a locked package, and the rest."""
    leading: dict[str, list[Impact]] = {}
    for user in dict.fromkeys(one.user for one in review.impacts if one.category == "breaking"):
        if user:
            leading[user] = [places[0] for places in alike(_breaks_of(user, review))[:SHOWN_IN_ENTRY]]
    shown = {one for impacts in leading.values() for one in impacts}
    return Arranged(
        [one for one in review.impacts if not one.user],
        leading | {one.package: leading.get(one.package, []) for one in review.findings if is_unmet(one)},
        [one for one in review.impacts if one.user and one not in shown],
    )


def is_unmet(finding: PackageFinding) -> bool:
    return finding.kind == "unmet-requirement"


def alike(impacts: Iterable[Impact]) -> list[list[Impact]]:
    """Group the impacts that differ only in where they are."""
    found: dict[object, list[Impact]] = {}
    for one in impacts:
        key = one.category, one.package, one.old, one.new, one.symbol, one.message
        found.setdefault(key, []).append(one)
    return list(found.values())


def groups(impacts: Iterable[Impact], shown: Collection[object]) -> list[Group]:
    """Group the impacts, and keep of each group the lines that are shown."""
    return [
        Group(places[0], some, len(places) - len(some))
        for places in alike(impacts)
        if (some := [place for place in places if place in shown])
    ]


def entries(review: Review, leading: dict[str, list[Impact]], shown: Collection[object]) -> Iterator[Broken]:
    """Yield the entry of each locked package of which something is shown."""
    for package, impacts in leading.items():
        breaks = _breaks_of(package, review)
        unmet = [one for one in review.findings if is_unmet(one) and one.package == package and one in shown]
        concerned = {("upgrade", package), *(("hold", one.package) for one in breaks)}
        listed = [
            one for one in all_remedies(review) if (one.action, one.package) in concerned and one in shown
        ]
        can_upgrade = any(isinstance(one, Remedy) and one.action == "upgrade" for one in listed)
        remedies = [remedy_text(one, can_upgrade) for one in listed]
        tally = count(len(breaks), "breaking impact") if breaks else ""
        if (some := groups(impacts, shown)) or unmet:
            yield Broken(package, tally, unmet, some, remedies)


def all_remedies(review: Review) -> list[Remedy | RemedyNote]:
    """List the remedies, upgrades first, each with the notes on its search."""
    found: list[Remedy | RemedyNote] = [*review.remedies, *review.remedy_notes]
    return sorted(found, key=lambda one: (one.action != "upgrade", one.package))


def remedy_text(remedy: Remedy | RemedyNote, follows_upgrade: bool = False) -> str:
    """Say what a remedy clears. It never says that it works, which reading cannot show."""
    if isinstance(remedy, RemedyNote):
        return remedy.message
    name, version = remedy.package, remedy.version
    if remedy.action == "upgrade":
        return (
            f"Upgrade {name} to {version}: it has none of these breaking impacts, and accepts the new pins."
        )
    return f"{'Or hold' if follows_upgrade else 'Hold'} {name} at {version}: it causes no breaking impact."


def rest_title(rest: Sequence[Impact]) -> str:
    """Count the impacts that are folded, by category."""
    categories = ", ".join(f"{n:,} {name}" for name, n in Counter(one.category for one in rest).items())
    return f"{count(len(rest), 'other impact')} in locked packages ({categories})"


def _breaks_of(user: str, review: Review) -> list[Impact]:
    return [one for one in review.impacts if one.user == user and one.category == "breaking"]
