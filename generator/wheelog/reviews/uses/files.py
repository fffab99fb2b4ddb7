"""A Python file that is parsed only if its words allow it to matter."""

import re
import unicodedata
from collections.abc import Set
from contextlib import suppress
from functools import cached_property
from sys import intern

from wheelog.python.imports import Imported, imports_anywhere
from wheelog.python.parsing import NotPython, parse, source_text

_ASCII_GAPS = bytes(code if chr(code).isalnum() or code == ord("_") else ord(" ") for code in range(128))
_STAR_IMPORT = re.compile(r"import[\s\\]*+\*")


class SourceFile:
    """Every identifier of the syntax tree is among `words`, so a file without a word does not use it."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        try:
            text = unicodedata.normalize("NFKC", self.text())  # as Python does with identifiers
        except NotPython:
            text = source.decode(errors="replace")
        # Only ASCII parts words here, and in a syntax tree nothing else can.
        spaced = text.encode(errors="replace").translate(_ASCII_GAPS + bytes(range(128, 256)))
        self.words = frozenset(map(intern, set(spaced.decode().split())))
        self.may_import_all = bool(_STAR_IMPORT.search(text))

    def text(self) -> str:
        return source_text(self._source)

    @cached_property
    def imports(self) -> list[Imported] | None:
        """All its imports, or None if it cannot be read."""
        with suppress(NotPython, RecursionError):
            return imports_anywhere(parse(self.text()))
        return None

    def may_import(self, packages: Set[str]) -> bool:
        """Tell whether it imports one of these top-level names, or mentions one and cannot be read."""
        if packages.isdisjoint(self.words):
            return False
        return self.imports is None or any(one.module.partition(".")[0] in packages for one in self.imports)
