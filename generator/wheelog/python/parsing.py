"""Source of any version of Python as a syntax tree, which is the same whichever Python runs wheelog.

The tree has Python 3.11's kinds of node. Newer syntax and Python 2 are first rewritten, line for line.
"""

import ast
import io
import re
import tokenize
import warnings

from wheelog.python.older_syntax import rewrite_python_2
from wheelog.python.parser_process import STARRED, Rewritten, rewrite_newer_syntax

GRAMMAR = (3, 11)
_TREE_BYTES_PER_CHARACTER = 1500  # at most
_PAGE = 2**24
# The parser's time grows with the square of the parts in an imported name.
_MOST_DOTS = 2000
_ENDLESS_NAME = re.compile(
    rf"(?:(?<![\w.])(?:import|from)\b|,)[\s\\.]*+(?:\w++[\s\\]*+\.[\s\\]*+){{{_MOST_DOTS}}}"
)


class NotPython(Exception):
    """No version of Python accepts the text, or it is past a limit on reading."""


def source_text(source: bytes) -> str:
    """Decode a file by its declared encoding. Each line of the result ends in a line feed alone."""
    try:
        # A stray byte in a comment does not keep Python from importing the file.
        encoding, _ = tokenize.detect_encoding(io.BytesIO(source.decode(errors="replace").encode()).readline)
        return io.TextIOWrapper(io.BytesIO(source), encoding, "replace").read()
    except (SyntaxError, LookupError, ValueError):
        raise NotPython from None


def parse(text: str) -> ast.Module:
    """Return the syntax tree of a module, or raise `NotPython`."""
    tree = parse_plain(text) or _parse_newer(text) or parse_plain(rewrite_python_2(text))
    if not tree:
        raise NotPython
    return tree


def parse_annotation(text: str) -> ast.expr | None:
    """Return the expression that a quoted annotation holds, if it holds one."""
    try:
        tree = parse_plain(f"({text}\n)")
    except NotPython:
        return None
    match tree:
        case ast.Module([ast.Expr(value)]) if text.strip():
            return value
    return None


def parse_plain(text: str) -> ast.Module | None:
    """Parse the syntax of Python 3.11 alone. Return None for an error that another grammar may not have."""
    if text.count(".") >= _MOST_DOTS and _ENDLESS_NAME.search(text):
        raise NotPython
    try:
        with warnings.catch_warnings(action="ignore"):  # a release's bad escapes are not the user's business
            return ast.parse(text, feature_version=GRAMMAR)
    except SyntaxError:
        return None
    except (ValueError, RecursionError):
        raise NotPython from None
    except MemoryError:
        # The parser raises it when its stack is full, too. That was the cause if the tree would have fitted.
        room = [bytes(_PAGE) for _ in range(1 + len(text) * _TREE_BYTES_PER_CHARACTER // _PAGE)]
        del room  # it was only reserved, never touched
        raise NotPython from None


def _parse_newer(text: str) -> ast.Module | None:
    rewritten = rewrite_newer_syntax(text)
    if not (rewritten and (tree := parse_plain(rewritten.text))):
        return None
    try:
        _Restorer(rewritten).visit(tree)
    except RecursionError:
        raise NotPython from None
    return tree


class _Restorer(ast.NodeTransformer):
    """Puts back into the tree what the rewriting took out of the text."""

    def __init__(self, rewritten: Rewritten) -> None:
        self._fields = rewritten.fields
        self._type_parameters = rewritten.type_parameters

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Name(name) if name in self._fields:
                line, text = self._fields[name]
                [statement] = parse(f"({text})").body
                expression: ast.expr = vars(statement)["value"]
                return ast.increment_lineno(expression, line - 1)
            case ast.Constant(str(text)) if text.endswith("="):  # the label that f"{x=}" prints
                label = re.search(r"_field_\d+_(?==$)", text)
                if label and label[0] in self._fields:
                    node.value = f"{text[: label.start()]}{self._fields[label[0]][1]}="
            case ast.Call(ast.Name(name), [value]) if name == STARRED:
                return ast.copy_location(ast.Starred(value, ast.Load()), node)
            case ast.DictComp(value=ast.Name(name)) if name == STARRED:
                vars(node)["value"] = None
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                vars(node)["type_parameters"] = self._type_parameters.get(node.lineno)
        return node
