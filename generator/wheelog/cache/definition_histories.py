"""The histories of a package's definitions. Their steps are stored by segment, apart from the comparisons."""

from collections.abc import Sequence

from wheelog.cache.package import PackageCache
from wheelog.cache.segments import Segment, pairs_in
from wheelog.compare.definitions.public_names import public_names
from wheelog.compare.releases import Stored
from wheelog.history.definition_steps import DefinitionStep, definition_step
from wheelog.history.symbols import Symbol, trace_symbols
from wheelog.model.definitions import PublicNames
from wheelog.model.tree import ReleaseTree


def load_symbols(cache: PackageCache, segments: Sequence[Segment]) -> list[Symbol]:
    """Return the history of each definition. The segments must be a whole history, oldest first."""
    tree = ReleaseTree.of_pairs(pairs_in(segments))
    steps = [step for segment in segments for step in cache.derive(_steps, cache, segment)]
    return trace_symbols(steps, tree, cache.derive(_public_names, cache.stored(tree.releases[-1])))


def _steps(cache: PackageCache, segment: Segment) -> list[DefinitionStep]:
    return [definition_step(cache.compare(pair)) for pair in segment.pairs]


def _public_names(release: Stored) -> PublicNames:
    return public_names(release.facts.api)
