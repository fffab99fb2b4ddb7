"""The data behind a package's `symbols/` page."""

from collections.abc import Iterable

from wheelog.cache.symbols import load_symbols
from wheelog.render.symbol_data import symbol_files
from wheelog.site.parts import History, PartWriter


def write_symbols(history: History, writer: PartWriter) -> Iterable[str]:
    files = symbol_files(load_symbols(writer.changelog.cache, history.comparisons))
    writer.write_files("symbols", files)
    return files
