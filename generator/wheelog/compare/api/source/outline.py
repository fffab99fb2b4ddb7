"""What one module defines, imports, exports and serves, from its text alone."""

import ast
import re
from collections.abc import Iterator

from wheelog.compare.api.source import deprecations
from wheelog.compare.api.source.expressions import callee, dotted_name, string
from wheelog.compare.api.source.hooks import read_lazy_loader
from wheelog.compare.api.source.scopes import Scope
from wheelog.compare.api.source.shapes import Definition, Outline
from wheelog.compare.api.source.skeleton import Skeleton
from wheelog.compare.api.source.statements import targets

_GLOBAL = re.compile(r"global(?<=\sglobal) +(\w+(?:, *\w+)*)(?= *[\n#;])")
_NAMESPACES = ("globals", "locals", "vars")
_MAY_COMPUTE = ("globals()", "locals()", "vars()", "modules[", "exec(", "global_enum")
_WRITES_GLOBALS = re.compile(
    r"globals\(\)(\[[^\n]{1,200}\] *=[^=]|\.update|\.setdefault)|= globals\(\)\n|modules\[__name__\]"
)


def read_outline(source: bytes) -> Outline | None:
    """None if the module does not parse."""
    try:
        return _read(Skeleton(source))
    except (SyntaxError, ValueError, LookupError, RecursionError):
        return None


def _read(skeleton: Skeleton) -> Outline:
    scope = Scope(skeleton, skeleton.body)
    outline = Outline(scope.names, scope.fallbacks, scope.declared, stars=scope.stars)
    for match in _GLOBAL.finditer(skeleton.text):
        for name in re.findall(r"\w+", match[1]):
            outline.names.setdefault(
                name, Definition("attribute", 0, 0, binding="object", traits=("incidental",))
            )
    outline.served, open_ended = scope.hook()
    for node, _ in scope.statements:
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr) and node.value:
            assigned = [*map(dotted_name, targets(node))]
            _note_exports(outline, node, node.value, assigned)
            if "__getattr__" in assigned:
                outline.serves_stub = callee(node.value).endswith("attach_stub")
                outline.served, open_ended = read_lazy_loader(node.value)
    if open_ended:
        outline.doubt = "getattr"
    elif any(word in skeleton.text for word in _MAY_COMPUTE) and _computes_names(skeleton, scope):
        outline.doubt = "computed"
    stated = deprecations.merged(
        deprecations.from_body(skeleton.body), deprecations.from_docstring(skeleton.body)
    )
    outline.deprecation = next(iter(stated), None)
    return outline


def _computes_names(skeleton: Skeleton, scope: Scope) -> bool:
    for name, function in scope.functions.items():
        # A `__getattr__` only keeps what it has served.
        if name not in ("__getattr__", "__dir__") and _WRITES_GLOBALS.search(
            skeleton.function_text(function)
        ):
            return True
    for statement, _ in scope.statements:
        if isinstance(statement, ast.ClassDef):
            if any(dotted_name(mark).endswith("global_enum") for mark in statement.decorator_list):
                return True
        elif isinstance(statement, ast.Assign | ast.Expr) and any(_writes(statement, scope)):
            return True
    return False


def _writes(statement: ast.stmt, scope: Scope) -> Iterator[bool]:
    """For each use of the module's own namespace, whether it may add to it."""

    def is_namespace(node: ast.AST) -> bool:
        if isinstance(node, ast.Subscript) and dotted_name(node.value).endswith("modules"):
            return dotted_name(node.slice) == "__name__" or isinstance(node.ctx, ast.Store)
        return isinstance(node, ast.Call) and dotted_name(node.func) in _NAMESPACES and not node.args

    for node in ast.walk(statement):
        if callee(node) == "exec":
            yield True
        elif any(map(is_namespace, ast.iter_child_nodes(node))):
            if isinstance(node, ast.Subscript):
                yield isinstance(node.ctx, ast.Store)
            elif isinstance(node, ast.Attribute):
                yield node.attr not in ("items", "keys", "values", "get", "copy", "pop")
            elif isinstance(node, ast.Call) and isinstance(own := scope.names.get(callee(node)), Definition):
                yield own.what != "function" or bool({"fills-mapping", "sets-attributes"} & {*own.traits})
            elif isinstance(node, ast.Call):
                yield callee(node) not in ("list", "sorted", "set", "dict", "tuple", "dir")
            else:
                yield not isinstance(node, ast.Compare | ast.comprehension | ast.BinOp)


def _note_exports(outline: Outline, node: ast.stmt, value: ast.expr, assigned: list[str]) -> None:
    if "__all__" in assigned:
        parts = _export_parts(value)
        if "__all__" not in map(dotted_name, parts):
            outline.exports = {}
    elif isinstance(node, ast.AugAssign) and dotted_name(node.target) == "__all__":
        parts = _export_parts(value)
    elif isinstance(value, ast.Call) and callee(value) in ("__all__.extend", "__all__.append"):
        parts = _export_parts(ast.Tuple(value.args))
    else:
        return
    outline.exports = outline.exports or {}
    for part in parts:
        if name := string(part):
            outline.exports[name] = part.lineno
        elif dotted_name(part).endswith(".__all__"):
            outline.exports_from.append(dotted_name(part).removesuffix(".__all__"))
        elif dotted_name(part) != "__all__":
            outline.computed_exports = True


def _export_parts(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.List(elts=inner) | ast.Tuple(elts=inner) | ast.Set(elts=inner):
            pass
        case ast.Call(ast.Name("list" | "tuple" | "set" | "sorted"), inner):
            pass
        case ast.BinOp(op=ast.Add() | ast.BitOr()):
            inner = [node.left, node.right]
        case ast.Starred(value=only) | ast.Call(ast.Attribute(only, "copy")):
            inner = [only]
        case _:
            return [node]
    return [part for child in inner for part in _export_parts(child)]
