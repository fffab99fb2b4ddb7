"""What a final release says after pre-releases: all that changed since the final before it."""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from wheelog.model.comparison import Comparison, FinalRange, tree_of
from wheelog.model.releases import Release


def final_ranges(starts: Mapping[str, Release], comparisons: Sequence[Comparison]) -> dict[str, FinalRange]:
    """Return the range of each final in `starts`, with what the releases within it tell.

    `starts` has, by version, the final that it speaks from. `comparisons` must be a whole history.
    """
    tree, by_version = tree_of(comparisons), {one.version: one for one in comparisons}
    ranges = {}
    for version, since in starts.items():
        within = [version, *takewhile(since.version.__ne__, tree.ancestors(version))]
        steps = [by_version[one] for one in reversed(within)]
        renames = (change for step in steps for change in step.files if change.status == "renamed")
        ranges[version] = FinalRange(
            since,
            tree[version],
            is_in_history=since.version in by_version,
            renamed=tuple(sorted({change.old.path for change in renames if change.old})),
            dates=tuple(date for step in steps for date in step.summary.deprecation_dates),
        )
    return ranges
