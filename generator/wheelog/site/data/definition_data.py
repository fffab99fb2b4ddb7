"""The data behind a package's `symbols/` page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wheelog.cache.definition_histories import load_symbols
from wheelog.cache.package import PackageCache
from wheelog.cache.segments import Segment, pairs_in
from wheelog.history.symbols import Symbol
from wheelog.model.keys import key_of
from wheelog.model.releases import Pair
from wheelog.site.data.definitions import FileHistories, file_histories, symbol_files


class FileSymbols(NamedTuple):
    """The definitions that end in one file, as an argument of `derive`."""

    cache_key: str
    symbols: list[Symbol]


@dataclass(frozen=True)
class SymbolData:
    """The data of every definition in a whole history. An update words only the files that it touches."""

    segments: tuple[Segment, ...]

    def files(self, cache: PackageCache) -> dict[str, bytes]:
        symbols = load_symbols(cache, self.segments)
        files = _by_file(cache, pairs_in(self.segments), symbols)
        return symbol_files(
            symbols, {path: cache.derive(_file_histories, one) for path, one in files.items()}
        )


def _by_file(cache: PackageCache, pairs: Sequence[Pair], symbols: Sequence[Symbol]) -> dict[str, FileSymbols]:
    position = {new.version: at for at, (_, new) in enumerate(pairs)}
    history_keys = cache.history_keys(pairs)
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


def _file_histories(file: FileSymbols) -> FileHistories:
    return file_histories(file.symbols)
