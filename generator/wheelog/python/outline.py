"""What one module defines, imports, exports and serves."""

import ast
from collections.abc import Collection

from wheelog.python import deprecations
from wheelog.python.computed import read_computed
from wheelog.python.expressions import callee, dotted_name, last_name, string
from wheelog.python.hooks import read_lazy_loader
from wheelog.python.scopes import Scope, Surroundings
from wheelog.python.shapes import Definition, Import, Outline
from wheelog.python.statements import targets


def read_outline(module: Surroundings, identifiers: Collection[str]) -> Outline:
    """Read the module's names. `identifiers` are all the variables and attributes that it mentions."""
    tree, functions = module.syntax.tree, module.syntax.facts
    scope = Scope(module, tree.body)
    outline = Outline(scope.names, scope.fallbacks, scope.declared, stars=scope.stars)
    for name in (name for facts in functions.values() for name in facts.declared_global):
        outline.names.setdefault(
            name, Definition("attribute", 0, 0, binding="object", traits=("incidental",))
        )
    outline.served, open_ended = scope.hook()
    for node, _ in scope.statements:
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr) and node.value:
            assigned = [*map(dotted_name, targets(node))]
            _note_exports(outline, node, node.value, assigned)
            outline.set_elsewhere += [last_name(name) for name in assigned if "." in name]
            if "__getattr__" in assigned:
                outline.serves_stub = callee(node.value).endswith("attach_stub")
                outline.served, open_ended = read_lazy_loader(node.value)
    called = {callee(node.value) for node, _ in scope.statements if isinstance(node, ast.Expr)}
    outline.called = sorted(one for one in called if isinstance(scope.names.get(one.split(".")[0]), Import))
    computed = read_computed(scope, identifiers)
    outline.served = computed.served | outline.served
    outline.doubt = "getattr" if open_ended else "computed" if computed.open_ended else None
    if outline.exports is not None:
        outline.computed_exports |= any(functions[one].edits_exports for one in scope.functions.values())
    calls: list[ast.stmt] = [node for node in tree.body if isinstance(node, ast.Assign | ast.Expr)]
    stated = deprecations.merged(deprecations.from_body(calls), deprecations.from_docstring(tree.body))
    outline.deprecation = next(iter(stated), None)
    return outline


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
