"""The data behind a package's `symbols/` page."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from wheelog.cache.definition_histories import load_symbols
from wheelog.cache.package import PackageCache
from wheelog.history.symbols import Symbol
from wheelog.model.comparison import Comparison
from wheelog.model.keys import key_of
from wheelog.site.data.definitions import file_histories, symbol_files


class FileSymbols(NamedTuple):
    """The definitions that end in one file, as an argument of `derive`."""

    cache_key: str
    symbols: list[Symbol]


def symbol_documents(cache: PackageCache, comparisons: Sequence[Comparison]) -> dict[str, bytes]:
    """Return the data of every definition. An update words again only the files that it touches."""
    symbols = load_symbols(cache, comparisons)
    histories = {
        path: cache.derive(_file_histories, file)
        for path, file in _by_file(cache, comparisons, symbols).items()
    }
    return symbol_files(symbols, histories)


def _by_file(
    cache: PackageCache, comparisons: Sequence[Comparison], symbols: Sequence[Symbol]
) -> dict[str, FileSymbols]:
    position = {comparison.version: at for at, comparison in enumerate(comparisons)}
    history_keys = cache.history_keys(comparisons)
    by_path = defaultdict(list)
    for symbol in symbols:
        by_path[symbol.last.change.path].append(symbol)
    files = {}
    for path, some in by_path.items():
        newest = max(position[version] for one in some for version in (one.events[-1].version, *one.api))
        # What later releases can change without an event, even which line is the main one.
        rest = [
            (
                one.name,
                sorted(one.aliases),
                sorted(one.deprecations.items()),
                one.predecessors,
                one.unread,
                one.lines,
            )
            for one in some
        ]
        copies = [(one.original, one.copy) for one in some]
        files[path] = FileSymbols(key_of(history_keys[newest], rest, copies), some)
    return files


def _file_histories(file: FileSymbols) -> list[Any]:
    return file_histories(file.symbols)
