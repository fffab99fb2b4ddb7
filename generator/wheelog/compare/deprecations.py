"""Since when something was deprecated, which only a history of releases shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wheelog.model.api import ApiChange
from wheelog.model.comparison import Comparison, tree_of
from wheelog.model.summary import DeprecationDate


def with_deprecation_dates(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """Return the comparisons, each with the ancestors that had deprecated what it removes.

    `comparisons` must be a whole history, oldest first.
    """
    inherited = tree_of(comparisons).inherit(dict[tuple[str, str], str], dict.copy)
    found = []
    for comparison, dates in zip(comparisons, inherited, strict=True):
        known = []
        for change in comparison.summary.api:
            names = (change.symbol, *change.aliases)
            for parameter in _gone(change):
                if versions := [dates.pop((name, parameter)) for name in names if (name, parameter) in dates]:
                    known.append(DeprecationDate(change.symbol, parameter, versions[0]))
            dates |= {
                (name, parameter): comparison.version for name in names for parameter in deprecated(change)
            }
        found.append(dated(comparison, tuple(known)))
    return found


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
