"""One walk over a piece of syntax, which lists its nodes by kind and takes its fingerprint."""

import ast
import marshal
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from hashlib import blake2b
from typing import Any, TypeVar

from wheelog.python.shapes import Fingerprint

Node = TypeVar("Node", bound=ast.AST)
Function = ast.FunctionDef | ast.AsyncFunctionDef
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# These follow from other fields, are a matter of spelling, or exist only in some versions of `ast`.
_UNTELLING = ("ctx", "kind", "simple", "type_comment", "type_ignores", "type_params", "is_lazy")
_TYPES = ("annotation", "returns")


class Inventory:
    """The nodes in and below a root. Definitions of the kinds in `apart` are listed, and not entered."""

    def __init__(self, root: ast.AST, apart: tuple[type, ...] = ()) -> None:
        self._nodes: dict[type, list[Any]] = defaultdict(list)
        self._apart = apart
        self._types: list[Any] = []
        self._code_tokens = self._walk([root], self._types)
        if isinstance(root, DEFINITIONS):
            del self._code_tokens[1]  # its name, so that a renamed definition keeps its fingerprint
        self._type_tokens = self._walk(self._types, self._types)

    def of(self, kind: type[Node]) -> list[Node]:
        """Return the nodes of exactly this kind, the outer ones first."""
        return self._nodes.get(kind, [])

    def identifiers(self) -> frozenset[str]:
        """Return every variable and attribute that is named."""
        return frozenset([one.id for one in self.of(ast.Name)] + [one.attr for one in self.of(ast.Attribute)])

    def fingerprint(self) -> Fingerprint:
        return Fingerprint(digest(self._code_tokens), digest(self._type_tokens))

    def _walk(self, queue: list[Any], types: list[Any]) -> list[object]:
        """Flatten the queue, level by level, into tokens that tell any two trees apart."""
        tokens: list[object] = []
        nodes = self._nodes
        for item in queue:
            kind: Any = type(item)
            if kind is ast.Name:
                nodes[kind].append(item)
                tokens.append(item.id)
            elif kind is list:
                if item and isinstance(item[0], ast.stmt):
                    item = [statement for statement in item if self._is_code(statement)]
                tokens.append(len(item))
                queue += item
            elif isinstance(item, ast.AST):
                nodes[kind].append(item)
                if type(item) is ast.AnnAssign and item.value:  # as code, it is a plain assignment
                    types += len(tokens), item.annotation
                    kind, item = ast.Assign, ast.Assign([item.target], item.value)
                label, code_fields, type_fields = _fields_of(kind)
                tokens.append(label)
                for field in code_fields:
                    queue.append(getattr(item, field))
                for field in type_fields:
                    types.append(getattr(item, field, None))
            else:
                tokens.append(item)
        return tokens

    def _is_code(self, statement: ast.stmt) -> bool:
        if isinstance(statement, self._apart):
            self._nodes[type(statement)].append(statement)
            return False
        return not is_docstring(statement)


@cache
def _fields_of(kind: type[ast.AST]) -> tuple[bytes, tuple[str, ...], tuple[str, ...]]:
    """Return the kind's label, the fields that hold its code, and those that hold its annotations."""
    code = tuple(field for field in kind._fields if field not in _UNTELLING + _TYPES)
    types = tuple(field for field in kind._fields if field in _TYPES)
    return kind.__name__.encode(), code, types + ("type_parameters",) * (kind in DEFINITIONS)


def digest(values: Iterable[Any]) -> int:
    """Hash plain values, alike in every run and version of Python."""
    return int.from_bytes(blake2b(marshal.dumps(list(values), 2), digest_size=6).digest())


def is_docstring(statement: ast.stmt) -> bool:
    """Tell whether it is a string that stands alone, wherever that is."""
    return (
        isinstance(statement, ast.Expr)
        and isinstance(statement.value, ast.Constant)
        and isinstance(statement.value.value, str)
    )
