"""A Python file that is parsed only if its words allow it to matter."""

import ast
import re
import unicodedata
from collections.abc import Set
from contextlib import suppress
from functools import cached_property
from sys import intern

from wheelog.python.expressions import dotted_name
from wheelog.python.imports import Imported, imports_anywhere, names_imported, statements_in
from wheelog.python.inventory import DEFINITIONS
from wheelog.python.parsing import NotPython, parse, source_text

_ASCII_GAPS = bytes(code if chr(code).isalnum() or code == ord("_") else ord(" ") for code in range(128))
_STAR_IMPORT = re.compile(r"import[\s\\]*+\*")
_IMPORTED = re.compile(r"import\b[\s\\]*+(\((?:#.*+|[^)])*+|(?:\\\n|.)*+)")
_IMPORTED_FROM = re.compile(r"from[\s\\]++(\w++)(?:[\s\\]*+\.[\s\\]*+\w++)*+[\s\\]++import\b")
_QUOTED_MODULE = re.compile(r"""["'](\w++)[.:]\w[\w.:]*+["']""")
_GIVEN_NAME = re.compile(r"\bdef (\w++)|\b(\w++) *+=(?!=)|^[ \t]++(\w++):", re.MULTILINE)


def _words(text: str) -> frozenset[str]:
    # Only ASCII parts words here, and in a syntax tree nothing else can.
    spaced = text.encode(errors="replace").translate(_ASCII_GAPS + bytes(range(128, 256)))
    return frozenset(map(intern, set(spaced.decode().split())))


class SourceFile:
    """Every identifier of the syntax tree is among `words`, so a file without a word does not use it."""

    def __init__(self, source: bytes, keeps_tree: bool = False) -> None:
        self._keeps_tree = keeps_tree
        self._tree: ast.Module | None = None
        self._source = source
        text = self._normalised()
        self.words = _words(text)
        self.imported_words = _words(" ".join(_IMPORTED.findall(text)))  # those that follow `import`
        self.may_import_all = bool(_STAR_IMPORT.search(text))

    def _normalised(self) -> str:
        try:
            return unicodedata.normalize("NFKC", self.text())  # as Python does with identifiers
        except NotPython:
            return self._source.decode(errors="replace")

    def text(self) -> str:
        return source_text(self._source)

    def tree(self) -> ast.Module:
        tree = self._tree or parse(self.text())
        self._tree = tree if self._keeps_tree else None
        return tree

    def body(self) -> list[ast.stmt]:
        """Return its statements. One that cannot be read has none."""
        with suppress(NotPython, RecursionError):
            return self.tree().body
        return []

    @cached_property
    def imports(self) -> list[Imported] | None:
        """All its imports, or None if it cannot be read."""
        with suppress(NotPython, RecursionError):
            return imports_anywhere(self.tree())
        return None

    def may_define(self, name: str) -> bool:
        """Tell whether the module binds the name, may serve any name, or cannot be read."""
        return self.imports is None or name.startswith("__") or bool({name, "*", "__getattr__"} & self._bound)

    @cached_property
    def _bound(self) -> set[str]:
        names = set()
        for node in statements_in(self.body(), enter_definitions=False):
            if isinstance(node, DEFINITIONS):
                names.add(node.name)
            elif not hasattr(node, "body"):
                names.update(one.bound for one in names_imported(node))
                variables = (one for one in ast.walk(node) if isinstance(one, ast.Name))
                names.update(one.id for one in variables if isinstance(one.ctx, ast.Store))
        return names

    def names_taken_from(self, module: str) -> set[str]:
        """Return the names that it imports from a module, or reads as attributes of it."""
        imports = [one for one in self.imports or () if one.module == module]
        names = {one.name for one in imports} - {"", "*"}
        if spellings := {one.alias or module for one in imports if not one.name}:
            nodes = (node for statement in self.body() for node in ast.walk(statement))
            reads = (one for one in nodes if isinstance(one, ast.Attribute) and isinstance(one.ctx, ast.Load))
            names.update(one.attr for one in reads if dotted_name(one.value) in spellings)
        return names

    def may_import(self, packages: Set[str]) -> bool:
        """Tell, without parsing it, whether it has the words to import one of these top-level names."""
        return not (packages.isdisjoint(self.words) or packages.isdisjoint(self.importable_names()))

    def importable_names(self) -> frozenset[str]:
        """Return the words that stand where an import has its top-level name."""
        return self.imported_words.union(_IMPORTED_FROM.findall(self._normalised()))

    def may_quote(self, packages: Set[str]) -> bool:
        """Tell whether it has a dotted name in quotes that starts with one of these."""
        if packages.isdisjoint(self.words):
            return False
        return not packages.isdisjoint(_QUOTED_MODULE.findall(self._normalised()))

    def given_names(self) -> set[str]:
        """Return the words that it seems to define, assign or annotate."""
        return {"".join(groups) for groups in _GIVEN_NAME.findall(self._normalised())}
