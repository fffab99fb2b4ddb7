"""Routes: how an expression gets its value, written so that another module can follow it.

A route is a root and then steps, with spaces between them: `self.pool.get()` is `<self> pool get ()`.
"""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from wheelog.model.remembering import remembered
from wheelog.python.expressions import dotted_name, last_name
from wheelog.python.parsing import parse_annotation

Route = str
# A root is a name of the module, or one of these. IMPORT is followed by a module, with its leading dots.
SELF, OWN_CLASS, SUPER, IMPORT = "<self>", "<class>", "<super>", "<import>"
ROOTS = (SELF, OWN_CLASS, SUPER, IMPORT)
# A step is an attribute, or one of these. The last three come from annotations.
CALL, INDEX, EACH = "()", "[]", "<each>"
INSTANCE, SEQUENCE, MAPPING = "<instance>", "<sequence>", "<mapping>"

# Generic types, in lower case, by what their arguments say.
_ONE_OF = frozenset({"optional", "union"})
_THE_FIRST = frozenset({"annotated", "awaitable", "classvar", "final"})
_SEQUENCES = frozenset({
    "asynccontextmanager", "asyncgenerator", "asynciterable", "asynciterator", "collection", "contextmanager",
    "deque", "frozenset", "generator", "iterable", "iterator", "list", "mutablesequence", "sequence", "set",
})  # fmt: skip
_MAPPINGS = frozenset({"defaultdict", "dict", "mapping", "mutablemapping", "ordereddict"})


class FunctionCalls(NamedTuple):
    """The routes in one function's text."""

    uses: Sequence[Route] = ()
    returns: Sequence[Route] = ()
    attributes: Sequence[tuple[str, Route]] = ()  # what it assigns to those of `self`
    is_property: bool = False


def extended(routes: list[Route], step: str) -> list[Route]:
    return [f"{route} {step}" for route in routes]


def route_of(dotted: str) -> Route:
    return dotted.replace(".", " ")


@remembered(2**12)
def written_type(annotation: str) -> list[Route]:
    """Return the routes to what an annotation's text declares."""
    return declared_type(parse_annotation(annotation)) if annotation else []


def declared_type(annotation: ast.expr | None) -> list[Route]:
    """Return the routes to what an annotation declares: one for each member of a union."""
    match annotation:
        case ast.Constant(str(text)):
            return written_type(text)
        case ast.BinOp(left, ast.BitOr(), right):
            return declared_type(left) + declared_type(right)
        case ast.Subscript(generic, ast.Tuple([_, *_] as arguments)):
            return _generic_type(generic, arguments)
        case ast.Subscript(generic, argument):
            return _generic_type(generic, [argument])
    name = dotted_name(annotation)
    if last_name(name) == "Self":
        return [SELF]
    return [f"{route_of(name)} {INSTANCE}"] if name else []


def _generic_type(generic: ast.expr, arguments: list[ast.expr]) -> list[Route]:
    name = last_name(dotted_name(generic)).lower()
    if name in _ONE_OF:
        return [route for argument in arguments for route in declared_type(argument)]
    if name in _THE_FIRST:
        return declared_type(arguments[0])
    if name == "type":
        instances = declared_type(arguments[0])
        return [OWN_CLASS if one == SELF else one.removesuffix(f" {INSTANCE}") for one in instances]
    if name in _SEQUENCES or (name == "tuple" and isinstance(arguments[-1], ast.Constant)):
        return extended(declared_type(arguments[0]), SEQUENCE)
    if name in _MAPPINGS:
        return extended(declared_type(arguments[-1]), MAPPING)
    return declared_type(generic)
