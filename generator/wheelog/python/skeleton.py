"""A module's syntax tree without its functions, which are most of its text and little of its API."""

import ast
import re
from functools import cached_property
from importlib.util import decode_source
from typing import TypeGuard

from wheelog.python.expressions import parse

Function = ast.FunctionDef | ast.AsyncFunctionDef
StandIn = Function | ast.Pass
# No closing quote is required, so that nothing is scanned twice.
_STRING_OR_COMMENT = r"""
    \"\"\" (?:[^"\\]++ | \\. | "(?!""))*+ (?:\"\"\")? | ''' (?:[^'\\]++ | \\. | '(?!''))*+ (?:''')?
    | " (?:[^"\\\n]++ | \\.)*+ "? | ' (?:[^'\\\n]++ | \\.)*+ '? | \# [^\n]*+
"""
_REST_OF_LINE = rf"""(?: [^\n"'\#\\]++ | {_STRING_OR_COMMENT} | \\. )*+"""
_DEF = r"(?:async[ ]++)? def[ ]"
# Text up to a `def`, then its line and those below that are deeper, blank, comments or close a bracket.
_PIECE = re.compile(
    rf"""(?P<other> (?: (?![ \t]*+ {_DEF}) {_REST_OF_LINE} \n )*+ )
    (?P<function> (?P<indent>[ \t]*+) {_DEF} {_REST_OF_LINE} \n
        (?: (?: (?P=indent)[ \t)\]}}] | (?=[ \t]*+[\n\#]) ) {_REST_OF_LINE} \n )*+ )?""",
    re.VERBOSE | re.DOTALL,
)


class Skeleton:
    """Each function has a stand-in on its line: an empty one with its decorators, or else `pass`."""

    def __init__(self, source: bytes) -> None:
        self.text = decode_source(source) + "\n\n"
        self._functions: dict[int, str] = {}
        try:
            self.body = parse(self._cut_functions()).body
        except SyntaxError:  # perhaps only because a function was cut in the wrong place
            self.body = parse(self.text).body
            self._functions.clear()

    def is_function(self, node: ast.stmt) -> TypeGuard[StandIn]:
        return isinstance(node, Function) or (isinstance(node, ast.Pass) and node.lineno in self._functions)

    def function_text(self, node: StandIn) -> str:
        if node.lineno in self._functions:
            return self._functions[node.lineno]
        return "\n".join([*self._lines[node.lineno - 1 : node.end_lineno], ""])

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def _cut_functions(self) -> str:
        kept, line, position = [], 1, 0
        while (piece := _PIECE.match(self.text, position)) and (function := piece["function"]):
            line += piece["other"].count("\n")
            self._functions[line] = function
            height = function.count("\n")
            stand_in = "def _():pass" if "@" in piece["other"] else "pass"  # which is far quicker to parse
            kept += [piece["other"], piece["indent"], stand_in, "\n" * height]
            line, position = line + height, piece.end()
        return "".join([*kept, self.text[position:]])
