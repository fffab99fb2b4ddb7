"""The histories of a package's definitions, from its stored comparisons."""

from collections.abc import Sequence

from wheelog.cache.package import PackageCache
from wheelog.compare.definitions.public_names import public_names
from wheelog.compare.releases import Stored
from wheelog.history.symbols import Symbol, trace_symbols
from wheelog.model.comparison import Comparison
from wheelog.model.definitions import PublicNames


def load_symbols(cache: PackageCache, comparisons: Sequence[Comparison]) -> list[Symbol]:
    """Return the history of each definition. `comparisons` are a whole history, oldest first."""
    return trace_symbols(comparisons, cache.derive(_public_names, cache.stored(comparisons[-1].new.release)))


def _public_names(release: Stored) -> PublicNames:
    return public_names(release.facts.api)
