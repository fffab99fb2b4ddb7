"""A history's briefs. They are stored by segment, so that an update loads no earlier comparison."""

from collections.abc import Sequence
from typing import NamedTuple

from wheelog.cache.package import PackageCache
from wheelog.cache.segments import Segment, pairs_in
from wheelog.compare.deprecations import Turn, deprecation_dates, turns_in
from wheelog.model.comparison import Brief
from wheelog.model.files import FileChange
from wheelog.model.tree import ReleaseTree


class _Stored(NamedTuple):
    files: tuple[FileChange, ...]
    built: str
    bump_only: bool
    turns: list[Turn]


def load_briefs(cache: PackageCache, segments: Sequence[Segment]) -> list[Brief]:
    """Return the brief of each release. The segments must be a whole history, oldest first."""
    pairs = pairs_in(segments)
    stored = [one for segment in segments for one in cache.derive(_stored, cache, segment)]
    dates = deprecation_dates(ReleaseTree.of_pairs(pairs), [one.turns for one in stored])
    return [
        Brief(pair, one.files, one.built, one.bump_only, known)
        for pair, one, known in zip(pairs, stored, dates, strict=True)
    ]


def _stored(cache: PackageCache, segment: Segment) -> list[_Stored]:
    return [
        _Stored(one.files, one.new.built, one.summary.bump_only, turns_in(one))
        for one in map(cache.compare, segment.pairs)
    ]
