"""Names that a module makes as it runs, by writing to its own namespace."""

import ast
from collections.abc import Collection, Iterator

from wheelog.model.api import Deprecation
from wheelog.python.deprecations import names_deprecation
from wheelog.python.expressions import callee, dotted_name, keywords, string
from wheelog.python.hooks import Hook, table_keys
from wheelog.python.scopes import Scope
from wheelog.python.shapes import Definition, Served

_NAMESPACES = ("globals", "locals", "vars")
_MAY_COMPUTE = frozenset({*_NAMESPACES, "modules", "exec", "global_enum"})
_ONLY_READ = (
    "items",
    "keys",
    "values",
    "get",
    "copy",
    "pop",
    "list",
    "sorted",
    "set",
    "dict",
    "tuple",
    "dir",
)


def read_computed(scope: Scope, identifiers: Collection[str]) -> Hook:
    """Find the names that can be told, as in `for name in ("a", "b"): globals()[name] = ...`."""
    if _MAY_COMPUTE.isdisjoint(identifiers):
        return Hook({}, False)
    served: dict[str, Served] = {}
    loops: dict[str, ast.expr] = {}  # what each loop variable runs over
    aliases: set[str] = set()
    open_ended = False
    for statement, branch in scope.statements:
        if isinstance(statement, ast.For):
            loops[dotted_name(statement.target)] = statement.iter
        elif isinstance(statement, ast.ClassDef):
            open_ended |= any(dotted_name(mark).endswith("global_enum") for mark in statement.decorator_list)
        elif isinstance(statement, ast.Assign) and _is_namespace(statement.value, aliases):
            aliases.update(map(dotted_name, statement.targets))
        elif isinstance(statement, ast.Assign | ast.Expr):
            served |= _lazy_tables(statement, aliases)
            for key in _written_keys(statement, scope, aliases):
                source = loops.pop(key.id, None) if branch.loop and isinstance(key, ast.Name) else None
                names = table_keys(source or ast.Tuple([key]), scope.constants) if key else None
                served |= dict.fromkeys(names or (), Served(statement.lineno))
                open_ended |= names is None
    # A `__getattr__` only keeps what it has served.
    functions = (node for name, node in scope.functions.items() if name not in ("__getattr__", "__dir__"))
    for facts in (scope.module.syntax.facts[node] for node in functions):
        open_ended |= facts.writes_globals or not aliases.isdisjoint(facts.identifiers)
    return Hook(served, open_ended)


def _lazy_tables(statement: ast.Assign | ast.Expr, aliases: set[str]) -> dict[str, Served]:
    """Read a call such as `lazy_import(globals(), aliases={"Client": ".client"}, deprecated={...})`."""
    call, served = statement.value, {}
    if isinstance(call, ast.Call) and any(_is_namespace(argument, aliases) for argument in call.args):
        for word, table in keywords(call).items():
            stated = Deprecation("") if names_deprecation(word) else None
            entries = table_keys(table, {}) if isinstance(table, ast.Dict) else None
            for name, entry in (entries or {}).items():
                if (source := string(entry)) and name.isidentifier() and "." in source:
                    served[name] = Served(entry.lineno, hints=(source,), deprecation=stated)
    return served


def _is_namespace(node: ast.AST, aliases: set[str]) -> bool:
    if isinstance(node, ast.Subscript) and dotted_name(node.value).endswith("modules"):
        return dotted_name(node.slice) == "__name__" or isinstance(node.ctx, ast.Store)
    if isinstance(node, ast.Name):
        return node.id in aliases
    return isinstance(node, ast.Call) and dotted_name(node.func) in _NAMESPACES and not node.args


def _written_keys(statement: ast.stmt, scope: Scope, aliases: set[str]) -> Iterator[ast.expr | None]:
    """Yield the key of each use of the namespace that may add to it, or None where none can be seen."""
    for node in ast.walk(statement):
        if callee(node) == "exec":
            yield None
        elif not any(_is_namespace(child, aliases) for child in ast.iter_child_nodes(node)):
            continue
        elif isinstance(node, ast.Subscript):
            yield from [node.slice] if isinstance(node.ctx, ast.Store) else []
        elif isinstance(node, ast.Call) and callee(node) == "setattr" and node.args[1:]:
            yield node.args[1]
        elif _may_write(node, scope):
            yield None


def _may_write(user: ast.AST, scope: Scope) -> bool:
    if isinstance(user, ast.Attribute):
        return user.attr not in _ONLY_READ
    if not isinstance(user, ast.Call):
        return not isinstance(user, ast.Compare | ast.comprehension | ast.BinOp)
    if isinstance(own := scope.names.get(callee(user)), Definition):
        return own.what != "function" or bool({"fills-mapping", "sets-attributes"} & {*own.traits})
    return callee(user) not in (*_ONLY_READ, "getattr", "hasattr")
