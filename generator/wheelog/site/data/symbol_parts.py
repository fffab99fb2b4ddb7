"""The data behind a package's `symbols/` page."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from wheelog.cache.definition_histories import load_symbols
from wheelog.cache.package import PackageCache
from wheelog.model.comparison import Comparison
from wheelog.model.keys import key_of
from wheelog.site.data.definitions import file_histories, symbol_files
from wheelog.site.parts import OfWholeHistory


class Symbols(OfWholeHistory):
    def files(self, cache: PackageCache) -> dict[str, bytes]:
        return symbol_documents(cache, cache.comparisons(self.pairs))


def symbol_documents(cache: PackageCache, comparisons: Sequence[Comparison]) -> dict[str, bytes]:
    """An update words again only the histories of the files that it touches."""
    symbols = load_symbols(cache, comparisons)
    position = {comparison.version: at for at, comparison in enumerate(comparisons)}
    pairs = (cache.pair_key(comparison.pair) for comparison in comparisons)
    _, *history_until = accumulate(pairs, key_of, initial=key_of(cache.settings.ignore))
    by_path = defaultdict(list)
    for symbol in symbols:
        by_path[symbol.last.change.path].append(symbol)
    histories = {}
    for path, some in by_path.items():
        newest = max(position[version] for one in some for version in (one.events[-1].version, *one.api))
        # What later releases can change without an event.
        rest = [
            (one.name, sorted(one.aliases), sorted(one.deprecations.items()), one.predecessors, one.unread)
            for one in some
        ]
        histories[path] = cache.derive(file_histories, (history_until[newest], rest), partial(tuple, [some]))
    return symbol_files(symbols, histories)
