"""What a final release says after pre-releases: all that changed since the final before it."""

from collections.abc import Mapping, Sequence

from wheelog.model.comparison import Compared, FinalRange, tree_of
from wheelog.model.releases import Release


def final_ranges(starts: Mapping[str, Release], comparisons: Sequence[Compared]) -> dict[str, FinalRange]:
    """Return the range of each final in `starts`, with what the releases within it tell.

    `starts` has, by version, the final that it speaks from. `comparisons` must be a whole history.
    """
    tree, by_version = tree_of(comparisons), {one.version: one for one in comparisons}
    ranges = {}
    for version, since in starts.items():
        own = {version, *tree.ancestors(version)}
        # The final before may lie on a side line, whose renames the range then undoes.
        others = {since.version, *tree.ancestors(since.version)} if since.version in by_version else set()
        steps = [by_version[one] for one in sorted(own ^ others, key=tree.position.__getitem__)]
        renames = (change for step in steps for change in step.files if change.status == "renamed")
        own_steps = (step for step in steps if step.version in own)
        ranges[version] = FinalRange(
            since,
            tree[version],
            is_in_history=since.version in by_version,
            renamed=tuple(sorted({side.path for one in renames for side in (one.old, one.new) if side})),
            dates=tuple(date for step in own_steps for date in step.deprecation_dates),
        )
    return ranges
