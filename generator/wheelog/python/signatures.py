"""A function's parameters and annotations, spelled one way however they were written."""

import ast

from wheelog.model.api import Parameter, ParameterKind
from wheelog.python.expressions import literal, string, unparse
from wheelog.python.inventory import Function
from wheelog.python.parsing import parse_annotation

LONGEST_QUOTED = 2000


def arguments_of(function: Function | ast.Lambda) -> list[ast.arg]:
    """List the nodes of all its parameters, in their order."""
    given = function.args
    return [
        one for one in (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg) if one
    ]


def read_parameters(function: Function | ast.Lambda) -> tuple[Parameter, ...]:
    """Return its parameters as written, with `self`."""

    def parameter(argument: ast.arg, kind: ParameterKind, default: ast.expr | None = None) -> Parameter:
        return read_parameter(argument.arg, kind, default, argument.annotation)

    arguments = function.args
    ordered = arguments.posonlyargs + arguments.args
    # Before `/`, two leading underscores were the way to say that a parameter goes by position.
    marked = (index + 1 for index, one in enumerate(ordered) if one.arg[:2] == "__" != one.arg[-2:])
    by_position = max([len(arguments.posonlyargs), *marked])
    defaults = [*[None] * (len(ordered) - len(arguments.defaults)), *arguments.defaults]
    parameters = [
        parameter(argument, "positional" if index < by_position else "either", defaults[index])
        for index, argument in enumerate(ordered)
    ]
    if arguments.vararg:
        parameters.append(parameter(arguments.vararg, "*"))
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        parameters.append(parameter(argument, "keyword", default))
    if arguments.kwarg:
        parameters.append(parameter(arguments.kwarg, "**"))
    return tuple(parameters)


def read_parameter(
    name: str, kind: ParameterKind, default: ast.expr | None, annotation: ast.expr | None
) -> Parameter:
    value = literal(default)
    return Parameter(name, kind, value or unparse(default), read_annotation(annotation), value)


def read_annotation(node: ast.expr | None) -> str:
    """Return an annotation's text, which quotes around it do not change."""
    node = unquoted(node)
    return (string(node) or unparse(node)).replace(",]", "]")


def unquoted(annotation: ast.expr | None) -> ast.expr | None:
    """Return the expression in a quoted annotation, and any other annotation as it is."""
    text = string(annotation)
    return (text and len(text) <= LONGEST_QUOTED and parse_annotation(text)) or annotation


def last_header_line(function: Function) -> int:
    given = function.args
    parts = (*arguments_of(function), *given.defaults, *given.kw_defaults, function.returns)
    return max([function.lineno, *(part.end_lineno or 0 for part in parts if part)])
