"""Syntax trees at little cost: a function is parsed only when it is asked for."""

import ast
from contextlib import suppress

from wheelog.python import expressions
from wheelog.python.logical_lines import NotPython, read_statements

Function = ast.FunctionDef | ast.AsyncFunctionDef


def parse(source: bytes) -> ast.Module | None:
    """None for text that is no Python here. The API comparison names such modules as not analysed."""
    with suppress(SyntaxError, ValueError, RecursionError):
        return expressions.parse(source)
    return None


def _outer_functions(source: bytes) -> list[tuple[int, int, bytes]]:
    """The first line, last line and name of each. One may go on in the next piece, with an inner function."""
    found: list[tuple[int, int, bytes]] = []
    inside = None  # the indent of the function that is still open
    for above, statements in read_statements(source):
        for indent, first, last, keyword, name in statements:
            if inside is not None and indent > inside:
                found[-1] = found[-1][0], above + last, found[-1][2]
            elif keyword == "function":
                found.append((above + first, above + last, name))
                inside = indent
            else:
                inside = None
    return found


class Skeleton:
    """A module with an empty stand-in for each function. Every line keeps its number."""

    def __init__(self, source: bytes) -> None:
        self._source = source.removeprefix(b"\xef\xbb\xbf")
        self._functions: dict[int, bytes] = {}  # by their first line
        lines = self._source.split(b"\n")
        with suppress(NotPython):
            for first, last, name in _outer_functions(self._source):
                self._set_aside(lines, first, last, name)
        self.text = b"\n".join(lines)

    def statements(self) -> list[ast.stmt]:
        if not (tree := parse(self.text)):
            tree, self._functions = parse(self._source), {}
        return tree.body if tree else []

    def whole(self, function: Function) -> Function:
        text = self._functions.get(function.lineno)
        if not (tree := text and parse((b"if 1:\n" if function.col_offset else b"\n") + text)):
            return function
        ast.increment_lineno(tree, function.lineno - 2)
        return next((node for node in ast.walk(tree) if isinstance(node, Function)), function)

    def _set_aside(self, lines: list[bytes], first: int, last: int, name: bytes) -> None:
        text = b"\n".join(lines[first - 1 : last])
        # With more brackets in its header, a default may be a call, which runs at once.
        if text.replace(b"\r", b"").partition(b":\n")[0].count(b"(") == 1:
            self._functions[first] = text
            indent = text[: len(text) - len(text.lstrip())]
            lines[first - 1 : last] = [b"%bdef %b(): 0" % (indent, name)] + [b""] * (last - first)
