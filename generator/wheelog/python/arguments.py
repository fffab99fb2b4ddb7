"""What a function's body does with its arguments: it restores a default, or hands them all to a base."""

import ast

from wheelog.model.api import Parameter
from wheelog.python.expressions import callee, dotted_name, literal, unparse
from wheelog.python.inventory import Function, Inventory
from wheelog.python.signatures import arguments_of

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


def keywords_handed_on(function: Function) -> tuple[list[ast.Call], frozenset[str]]:
    """List the calls that get the function's `**keywords`, and the keywords that it takes for itself.

    There are none if it does more with them than to get or set some by name.
    """
    keywords = function.args.kwarg.arg if function.args.kwarg else ""
    keeps = {one.arg for one in arguments_of(function)}
    calls = []
    mentions = understood = 0
    for node in ast.walk(function) if keywords else ():
        match node:
            case ast.Name(name):
                mentions += name == keywords
            case ast.Call(ast.Attribute(ast.Name(name), method), [ast.Constant(str(key)), *_]) if (
                name == keywords
            ):
                understood += 1
                keeps |= {key} if method == "pop" else set()
            case ast.Call(keywords=passed):
                calls += [node for one in passed if not one.arg and dotted_name(one.value) == keywords]
            case ast.Subscript(ast.Name(name), ast.Constant(str(key)), use) if name == keywords:
                understood += 1
                keeps |= {key} if isinstance(use, ast.Del) else set()
            case ast.Compare(ast.Constant(), [ast.In() | ast.NotIn()], [ast.Name(name)]):
                understood += name == keywords
    return calls if mentions == understood + len(calls) else [], frozenset(keeps)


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
