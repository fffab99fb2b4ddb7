"""What import statements name and bind, and which of them a module cannot do without."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wheelog.python.expressions import callee, last_name
from wheelog.python.inventory import DEFINITIONS, Inventory
from wheelog.python.shapes import Import, TopImport

_STOPS = ("exit", "importorskip")


class Imported(NamedTuple):
    """One name of an import statement."""

    module: str  # with its leading dots
    name: str  # as in `from module import name`; empty for `import module`
    alias: str
    line: int

    @property
    def bound(self) -> str:
        """The variable that it sets, or `*`."""
        return self.alias or self.name or self.module.partition(".")[0]

    @property
    def bound_module(self) -> str:
        """The module that the variable is, or is taken from: `import a.b` binds `a`."""
        return self.module if self.name or self.alias else self.bound

    @property
    def meaning(self) -> str:
        """The dotted name of what the variable holds."""
        return f"{self.module.removesuffix('.')}.{self.name}" if self.name else self.bound_module

    def as_binding(self) -> Import:
        is_reexport = self.alias == (self.name or self.module)
        return Import(self.bound_module, self.name or None, self.line, is_reexport)


def names_imported(node: ast.AST) -> list[Imported]:
    """List the names of an import statement. Any other node has none."""
    if isinstance(node, ast.Import):
        return [Imported(one.name, "", one.asname or "", one.lineno) for one in node.names]
    if isinstance(node, ast.ImportFrom):
        module = "." * node.level + (node.module or "")
        return [Imported(module, one.name, one.asname or "", one.lineno) for one in node.names]
    return []


def meaning_of(written: str, meanings: Mapping[str, str]) -> str:
    """Return a dotted name with its first part replaced by what that was imported as."""
    first, dot, rest = written.partition(".")
    return meanings.get(first, first) + dot + rest


def imports_in(inventory: Inventory) -> list[Imported]:
    statements = [*inventory.of(ast.Import), *inventory.of(ast.ImportFrom)]
    return [one for statement in statements for one in names_imported(statement)]


def imports_anywhere(tree: ast.Module) -> list[Imported]:
    """List the imports of a whole module, those in its functions too."""
    return [one for statement in statements_in(tree.body) for one in names_imported(statement)]


def statements_in(body: Sequence[ast.AST], enter_definitions: bool = True) -> Iterator[ast.stmt]:
    """Yield these statements and all that they hold, in the order of the text."""
    for node in body:
        if isinstance(node, ast.stmt):
            yield node
        if enter_definitions or not isinstance(node, DEFINITIONS):
            for field in ("body", "handlers", "cases", "orelse", "finalbody"):
                if field in node._fields:
                    yield from statements_in(getattr(node, field), enter_definitions)


def read_top_imports(tree: ast.Module) -> Iterator[TopImport]:
    """Yield the imports that stand under no `if`, `try`, `with` or `def`."""
    last = max((at for at, node in enumerate(tree.body) if names_imported(node)), default=-1)
    tried: set[str] = set()
    has_checked = False
    for node in tree.body[: last + 1]:
        if imported := names_imported(node):
            for module in dict.fromkeys(one.module for one in imported):
                names = tuple(one.name for one in imported if one.name)
                yield TopImport(module, names, node.lineno, has_checked or _top_of(module) in tried)
        elif not isinstance(node, DEFINITIONS):
            inventory = Inventory(node, apart=DEFINITIONS)
            if isinstance(node, ast.Try | ast.TryStar | ast.With):
                tried |= {_top_of(one.module) for one in imports_in(inventory)} - {""}
            has_checked = has_checked or _may_refuse(inventory)


def _top_of(module: str) -> str:
    return module.lstrip(".").partition(".")[0]


def _may_refuse(statement: Inventory) -> bool:
    """Tell whether it may stop the import, for another reason than Python's version."""
    calls_stop = any(last_name(callee(call)) in _STOPS for call in statement.of(ast.Call))
    stops = calls_stop or bool(statement.of(ast.Raise)) or bool(statement.of(ast.Assert))
    return stops and "version_info" not in statement.identifiers()
