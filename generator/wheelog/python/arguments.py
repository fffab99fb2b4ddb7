"""What a function's body does with its arguments: it restores a default, or hands them all to a base."""

import ast

from wheelog.model.api import Parameter
from wheelog.python.expressions import callee, dotted_name, literal, unparse
from wheelog.python.inventory import Function, Inventory

_STARRED = ["*", "**"]


def with_restored_defaults(function: Function, parameters: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
    """Return the parameters, each with what the body puts in place of its default."""
    defaults = {
        one.name: one.default
        for one in parameters
        if one.default == "None" or (one.default and not one.value)
    }
    restored: dict[str, str] = {}
    for statement in function.body if defaults else ():
        if isinstance(statement, ast.If | ast.Assign) and (found := _restoration(statement, defaults)):
            restored.setdefault(found[0], literal(found[1]) or unparse(found[1]))
    return tuple(
        [one._replace(restored=restored[one.name]) if one.name in restored else one for one in parameters]
    )


def _restoration(statement: ast.stmt, defaults: dict[str, str]) -> tuple[str, ast.expr] | None:
    """Return a parameter's name and the expression that stands in for its default."""
    match statement:
        case ast.If(test, [*_, ast.Assign([ast.Name(name)], value)]):
            return (name, value) if _tested(test, defaults) == (name, True) else None
        case ast.Assign(value=ast.IfExp(test, first, second)) if tested := _tested(test, defaults):
            value, given = (first, second) if tested[1] else (second, first)
            return (tested[0], value) if dotted_name(given) == tested[0] else None
        case ast.Assign(value=ast.BoolOp(ast.Or(), [ast.Name(name), value])) if defaults.get(name) == "None":
            return name, value
    return None


def _tested(test: ast.expr, defaults: dict[str, str]) -> tuple[str, bool] | None:
    """Return the parameter that is tested for its default, and whether the default passes the test."""
    match test:
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as operator], [other]) if name in defaults:
            return (name, isinstance(operator, ast.Is)) if unparse(other) == defaults[name] else None
        case ast.UnaryOp(ast.Not(), ast.Name(name)) if defaults.get(name) == "None":
            return name, True
    return None


def forwarding_target(function: Function, parameters: tuple[Parameter, ...], inventory: Inventory) -> str:
    """Return `super`, or the base as written, if a method only hands its `*args, **kwargs` on to that."""
    if len(parameters) != 3 or [one.kind for one in parameters[1:]] != _STARRED:
        return ""
    own, positional, named = (one.name for one in parameters)
    if sum(one.id in (positional, named) for one in inventory.of(ast.Name)) != 2:
        return ""
    for call in inventory.of(ast.Call):
        if isinstance(call.func, ast.Attribute) and call.func.attr == function.name:
            passed = [ast.unparse(one) for one in (*call.args, *call.keywords)]
            if callee(call.func.value) == "super" and passed == [f"*{positional}", f"**{named}"]:
                return "super"
            if passed == [own, f"*{positional}", f"**{named}"]:
                return dotted_name(call.func.value)
    return ""
