"""Whether two texts of a definition differ only in docstrings, comments or formatting."""

import ast
import string
import warnings
from collections.abc import Sequence

from wheelog.compare.definitions.statements import without_text

LONGEST_PARSED = 500_000  # bytes; a syntax tree takes about a hundred times as many
# No reformatting adds, drops or reorders a letter, but for those that prefix a string or spell a number.
_NOT_TELLING = bytes(set(range(256)) - set(string.ascii_letters.encode()) | set(b"bfruBFRUxXoOjJaAcCdDeE"))


def same_code(old: Sequence[bytes], new: Sequence[bytes]) -> bool:
    """Each is a definition's parts. Text that cannot be parsed is never said to be the same."""
    if old == new:
        return True
    if _letters(old) != _letters(new):  # settles nine cases in ten, with no parsing
        return False
    trees = _trees(old)
    return trees is not None and trees == _trees(new)


def _letters(parts: Sequence[bytes]) -> bytes:
    return without_text(b"\n".join(parts)).translate(None, _NOT_TELLING)


def _trees(parts: Sequence[bytes]) -> list[object] | None:
    if sum(map(len, parts)) > LONGEST_PARSED:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return [_plain(_parse(part)) for part in parts]
    except (SyntaxError, ValueError, RecursionError):
        return None


def _parse(part: bytes) -> list[ast.stmt]:
    if not part[:1].isspace():
        return ast.parse(part).body
    block = ast.parse(b"if 1:\n" + part).body[0]
    assert isinstance(block, ast.If)
    return block.body


def _plain(node: object) -> object:
    """The tree as values, without positions, and without strings that stand alone."""
    if isinstance(node, list):
        return [_plain(item) for item in node if not _is_docstring(item)]
    if isinstance(node, ast.Constant):
        return type(node.value), node.value
    if isinstance(node, ast.AST):
        return type(node), *(_plain(getattr(node, name, None)) for name in node._fields)
    return node


def _is_docstring(node: object) -> bool:
    return (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and type(node.value.value) is str
    )
