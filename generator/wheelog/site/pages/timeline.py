"""The timeline's rows: which line each release is on, and which final a pre-release folds under."""

from collections import Counter
from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple

from wheelog.model.comparison import FinalRange
from wheelog.model.tree import ReleaseTree


class RowShape(NamedTuple):
    """Where a release's row stands in the history's tree."""

    line: str  # empty for the main line
    fork: str | None  # for a side line's oldest open row, the release that the line parts from
    since: str | None  # for a final after pre-releases, the final that it speaks from
    under: str | None  # for a pre-release, the final that it folds under
    folded: int  # pre-releases that fold under this one


class PinMark(NamedTuple):
    """A release that a lock pins."""

    version: str
    latest: str
    comparison: str  # the URL of the page that compares the two
    left_out: int  # releases between them that have no page


def row_shapes(tree: ReleaseTree, ranges: Mapping[str, FinalRange]) -> dict[str, RowShape]:
    """Return the shape of each shown release's row. A pre-release folds under the lowest final it led to."""
    under: dict[str, str] = {}
    for final in (one.version for one in tree.shown if not (one.prerelease or one.gap)):
        for version in takewhile(lambda one: tree[one].prerelease or tree[one].gap, tree.ancestors(final)):
            if tree[version].prerelease and version not in tree.bases:
                under.setdefault(version, final)
    folded = Counter(under.values())
    forks = {
        next((one for one in line.versions if one not in under), line.end): tree.parent(line.versions[0])
        for line in tree.lines[1:]
    }
    shapes = {}
    for version in (release.version for release in tree.shown):
        line = tree.line_of(version).name
        since = ranges[version].since.version if version in ranges else None
        shapes[version] = RowShape(line, forks.get(version), since, under.get(version), folded[version])
    return shapes
