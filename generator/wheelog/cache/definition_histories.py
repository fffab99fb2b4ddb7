"""The histories of a package's definitions, from its stored comparisons."""

from collections.abc import Sequence

from wheelog.cache.package import PackageCache
from wheelog.compare.definitions.public_names import public_names
from wheelog.history.symbols import Symbol, trace_symbols
from wheelog.model.comparison import Comparison


def load_symbols(cache: PackageCache, comparisons: Sequence[Comparison]) -> list[Symbol]:
    """`comparisons` are a whole history, oldest first."""
    newest = comparisons[-1].new.release
    public = cache.derive(public_names, cache.release_key(newest), lambda: (cache.facts(newest).api,))
    return trace_symbols(comparisons, public)
