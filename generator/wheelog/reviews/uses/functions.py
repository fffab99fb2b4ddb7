"""What a function's own definition says: its parameters, their classes, and where its keywords go."""

import ast
from collections.abc import Callable, Iterator

from wheelog.model.api import Parameter
from wheelog.python.arguments import keywords_handed_on
from wheelog.python.expressions import callee, dotted_name, last_name
from wheelog.python.inventory import Function
from wheelog.python.signatures import read_parameters, unquoted
from wheelog.reviews.uses.shapes import AWAITED, ENTERED, ENTERED_ASYNC
from wheelog.reviews.uses.values import Foreign, Forwarder, OwnFunction, Value, instance_of

_KEEPS_THE_SIGNATURE = {"classmethod", "staticmethod", "override", "abstractmethod", "final", "no_type_check"}
_MANAGERS = {"contextmanager", "asynccontextmanager"}
_KEEPS_THE_RESULT = _KEEPS_THE_SIGNATURE | _MANAGERS | {"cache", "lru_cache"}
_PROPERTIES = {"property", "cached_property"}


def decorator_names(definition: Function | ast.ClassDef) -> set[str]:
    return {last_name(dotted_name(one) or callee(one)) for one in definition.decorator_list}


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
    calls, keeps = keywords_handed_on(function)
    return Forwarder(keeps) if calls and all(map(_calls_base_constructor, calls)) else None


def _calls_base_constructor(call: ast.Call) -> bool:
    match call.func:
        case ast.Attribute(ast.Call(ast.Name("super")), "__init__"):
            return True
    return False


def value_of_function(
    function: Function, is_member: bool, foreign: Callable[[ast.expr | None], Foreign | None]
) -> Value:
    """Return what a function's name stands for. `foreign` says what of a watched package a name is."""
    if is_member and (forwarder := as_forwarder(function)):
        return forwarder
    marks = decorator_names(function)
    returned = unquoted(function.returns)
    step = AWAITED if isinstance(function, ast.AsyncFunctionDef) else ""
    if marks & _MANAGERS:
        step = ENTERED_ASYNC if step else ENTERED
        inner = returned.slice if isinstance(returned, ast.Subscript) else None
        returned = inner.elts[0] if isinstance(inner, ast.Tuple) and inner.elts else inner
    declared = instance_of(foreign(annotated_class(returned)))
    returns = declared if isinstance(declared, Foreign) else None
    if is_member and marks and marks <= _PROPERTIES:
        return None if step else returns
    if not is_plain(function):
        is_kept = returns and marks <= _KEEPS_THE_RESULT
        return OwnFunction(None, is_member, returns, step) if is_kept else None
    header = ast.Lambda(function.args, ast.Constant(None))
    value = OwnFunction(header, is_member and "staticmethod" not in marks, returns, step)
    match function.body[-1]:
        case ast.Return(ast.Call(called) as call) if function.args.kwarg and (target := foreign(called)):
            calls, keeps = keywords_handed_on(function)
            if calls == [call] and dotted_name(called).partition(".")[0] not in keeps:
                return value._replace(forwards_to=target, keeps=keeps)
    return value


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
        case ast.Subscript(ast.Name("Annotated") | ast.Attribute(attr="Annotated"), ast.Tuple([inner, *_])):
            yield from _alternatives(inner)
        case ast.Subscript(generic):
            yield generic
        case ast.expr():
            yield annotation
