"""What a function's own definition says: its parameters, their classes, and where its keywords go."""

import ast
from collections.abc import Iterator

from wheelog.model.api import Parameter
from wheelog.python.expressions import parse
from wheelog.reviews.uses.values import Forwarder

Function = ast.FunctionDef | ast.AsyncFunctionDef
_KEEPS_THE_SIGNATURE = {"classmethod", "staticmethod", "override", "abstractmethod", "final", "no_type_check"}


def decorator_names(definition: Function | ast.ClassDef) -> set[str]:
    return {getattr(one, "id", getattr(one, "attr", "")) for one in definition.decorator_list}


def is_plain(definition: Function | ast.ClassDef) -> bool:
    return decorator_names(definition) <= _KEEPS_THE_SIGNATURE


def arguments_of(function: Function) -> list[ast.arg]:
    given = function.args
    return [*given.posonlyargs, *given.args, *given.kwonlyargs, *filter(None, (given.vararg, given.kwarg))]


def method_parameters(function: Function) -> tuple[Parameter, ...]:
    """Without `self`. A default is only marked as present."""
    given = function.args
    ordered = [Parameter(one.arg, "positional") for one in given.posonlyargs]
    ordered += [Parameter(one.arg, "either") for one in given.args]
    required = len(ordered) - len(given.defaults)
    ordered[required:] = [parameter._replace(default="...") for parameter in ordered[required:]]
    keywords = zip(given.kwonlyargs, given.kw_defaults, strict=True)
    return (
        *ordered["staticmethod" not in decorator_names(function) :],
        *([Parameter(given.vararg.arg, "*")] if given.vararg else []),
        *(Parameter(one.arg, "keyword", "..." if default else "") for one, default in keywords),
        *([Parameter(given.kwarg.arg, "**")] if given.kwarg else []),
    )


def as_forwarder(function: Function) -> Forwarder | None:
    """Only where nothing else is done with the keywords than to look at or set some by name."""
    if not function.args.kwarg or function.name != "__init__" or not is_plain(function):
        return None
    keywords = function.args.kwarg.arg
    keeps = {one.arg for one in arguments_of(function)}
    mentions = understood = 0
    forwards = False
    for node in ast.walk(function):
        match node:
            case ast.Name(name):
                mentions += name == keywords
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "__init__"), _, passed):
                if any(not one.arg and getattr(one.value, "id", "") == keywords for one in passed):
                    forwards, understood = True, understood + 1
            case ast.Call(ast.Attribute(ast.Name(name), method), [ast.Constant(str(key)), *_]) if (
                name == keywords
            ):
                understood += 1
                keeps |= {key} if method == "pop" else set()
            case ast.Subscript(ast.Name(name), ast.Constant(str(key)), use) if name == keywords:
                understood += 1
                keeps |= {key} if isinstance(use, ast.Del) else set()
    return Forwarder(frozenset(keeps)) if forwards and mentions == understood else None


def annotated_class(annotation: ast.expr | None) -> ast.expr | None:
    """The one class that an annotation allows, None aside."""
    classes = list(_alternatives(annotation))
    return classes[0] if len(classes) == 1 else None


def _alternatives(annotation: ast.expr | None) -> Iterator[ast.expr]:
    match annotation:
        case ast.Constant(str(text)) if len(text) < 200:
            try:
                [statement] = parse(f"({text})").body
                yield from _alternatives(getattr(statement, "value", None))
            except (SyntaxError, ValueError):
                yield annotation
        case ast.Constant(None) | None:
            pass
        case ast.BinOp(left, ast.BitOr(), right):
            yield from (*_alternatives(left), *_alternatives(right))
        case ast.Subscript(ast.Name("Optional") | ast.Attribute(attr="Optional"), inner):
            yield from _alternatives(inner)
        case _:
            yield annotation
