"""Since when something was deprecated, which only a history of releases shows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from msgspec import Struct

from wheelog.model.api import ApiChange
from wheelog.model.comparison import Comparison, tree_of
from wheelog.model.summary import DeprecationDate
from wheelog.model.tree import ReleaseTree


class Turn(Struct, frozen=True, array_like=True, gc=False):
    """The parameters that a release removes from one symbol, and those that it deprecates.

    An empty name stands for the symbol itself.
    """

    names: tuple[str, ...]  # its aliases come last
    gone: tuple[str, ...]
    deprecated: tuple[str, ...]


def turns_in(comparison: Comparison) -> list[Turn]:
    turns = (
        Turn((change.symbol, *change.aliases), tuple(_gone(change)), tuple(deprecated(change)))
        for change in comparison.summary.api
    )
    return [turn for turn in turns if turn.gone or turn.deprecated]


def deprecation_dates(
    tree: ReleaseTree, releases: Iterable[Sequence[Turn]]
) -> Iterator[tuple[DeprecationDate, ...]]:
    """Yield for each release of the tree the ancestors that had deprecated what it removes."""
    inherited = tree.inherit(
        dict[str, dict[str, str]], lambda dates: {name: {**one} for name, one in dates.items()}
    )
    for version, turns, dates in zip(tree.position, releases, inherited, strict=True):
        known = []
        for turn in turns:
            if dates.keys().isdisjoint(turn.names) and not turn.deprecated:
                continue
            of_names = [dates.setdefault(name, {}) for name in turn.names]
            for parameter in turn.gone:
                if versions := [one.pop(parameter) for one in of_names if parameter in one]:
                    known.append(DeprecationDate(turn.names[0], parameter, versions[0]))
            for one in of_names:
                one |= dict.fromkeys(turn.deprecated, version)
        yield tuple(known)


def with_deprecation_dates(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """Return the comparisons of a whole history, oldest first, each with its deprecation dates."""
    dates = deprecation_dates(tree_of(comparisons), map(turns_in, comparisons))
    return [dated(comparison, known) for comparison, known in zip(comparisons, dates, strict=True)]


def dated(comparison: Comparison, dates: tuple[DeprecationDate, ...]) -> Comparison:
    """Return the comparison with a summary that has these deprecation dates."""
    if dates == comparison.summary.deprecation_dates:
        return comparison
    return replace(comparison, summary=replace(comparison.summary, deprecation_dates=dates))


def deprecated(change: ApiChange) -> list[str]:
    """List the parameters that the change deprecates; an empty name stands for the symbol itself."""
    return [fact.subject for fact in change.facts if fact.kind in ("deprecated", "deprecated-parameter")]


def _gone(change: ApiChange) -> Iterator[str]:
    """Yield the parameters that the change removes; an empty name stands for the symbol itself."""
    if change.kind == "removed" or change.category == "unsure":
        yield ""
    yield from (fact.subject for fact in change.facts if fact.kind == "loses")
