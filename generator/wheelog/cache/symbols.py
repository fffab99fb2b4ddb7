"""The histories of a package's definitions, from its stored comparisons."""

from collections.abc import Sequence

from wheelog.cache.package import PackageCache
from wheelog.history.symbols import Symbol, trace_symbols
from wheelog.model.comparison import Comparison
from wheelog.model.definitions import PublicNames


def load_symbols(cache: PackageCache, comparisons: Sequence[Comparison]) -> list[Symbol]:
    """`comparisons` are a whole history, oldest first."""
    return trace_symbols(comparisons, PublicNames({}, {}))
