"""What a function's own definition says: its parameters, their classes, and where its keywords go."""

import ast
from collections.abc import Iterator

from wheelog.model.api import Parameter
from wheelog.python.inventory import Function
from wheelog.python.signatures import arguments_of, read_parameters, unquoted
from wheelog.reviews.uses.values import Forwarder

_KEEPS_THE_SIGNATURE = {"classmethod", "staticmethod", "override", "abstractmethod", "final", "no_type_check"}


def decorator_names(definition: Function | ast.ClassDef) -> set[str]:
    return {getattr(one, "id", getattr(one, "attr", "")) for one in definition.decorator_list}


def is_plain(definition: Function | ast.ClassDef) -> bool:
    return decorator_names(definition) <= _KEEPS_THE_SIGNATURE


def method_parameters(function: Function) -> tuple[Parameter, ...]:
    """Return its parameters without `self`."""
    parameters = read_parameters(function)
    has_self = (function.args.posonlyargs or function.args.args) and "staticmethod" not in decorator_names(
        function
    )
    return parameters[1:] if has_self else parameters


def as_forwarder(function: Function) -> Forwarder | None:
    """Recognise a constructor that hands its keywords to its base, and only gets or sets some by name."""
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
    """Return the one class that an annotation allows, None aside."""
    classes = list(_alternatives(annotation))
    return classes[0] if len(classes) == 1 else None


def _alternatives(annotation: ast.expr | None) -> Iterator[ast.expr]:
    match annotation := unquoted(annotation):
        case ast.Constant(None) | None:
            pass
        case ast.BinOp(left, ast.BitOr(), right):
            yield from (*_alternatives(left), *_alternatives(right))
        case ast.Subscript(ast.Name("Optional") | ast.Attribute(attr="Optional"), inner):
            yield from _alternatives(inner)
        case ast.expr():
            yield annotation
