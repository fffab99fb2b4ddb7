"""Rewrites the syntax of Python 3.12 to 3.15 into that of 3.11, with libcst. No line changes its number."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from wheelog.python.parser_process import STARRED, Rewritten

_Part = cst.BaseFormattedStringContent | cst.BaseTemplatedStringContent


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def rewrite(text: str) -> Rewritten | None:
    """Return None for text that is not Python 3."""
    try:
        return _Rewriter(text).rewritten()
    except (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError, RecursionError):
        return None


class _Rewriter:
    def __init__(self, text: str) -> None:
        self._module = cst.parse_module(text)
        self._places = MetadataWrapper(self._module, unsafe_skip_copy=True).resolve(PositionProvider)
        self._text = self._module.code  # the places refer to this, which may lack odd white space
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._text.split("\n"))]
        self._fields: dict[str, tuple[int, str]] = {}
        self._type_parameters: dict[int, str] = {}

    def rewritten(self) -> Rewritten:
        edits = sorted((edit for node in self._places for edit in self._edits(node)), key=_outer_first)
        pieces, done = list[str](), 0
        for start, end, text in edits:
            if start >= done:  # otherwise it lies in what an earlier edit took out
                pieces += self._text[done:start], text
                done = end
        return Rewritten("".join([*pieces, self._text[done:]]), self._fields, self._type_parameters)

    def _edits(self, node: cst.CSTNode) -> Iterator[_Edit]:
        match node:
            case cst.TypeAlias():
                # Like a quoted annotation, its value is not evaluated.
                annotation = f"TypeAliasType[{self._module.code_for_node(node.value)}]"
                ending = ";" if isinstance(node.semicolon, cst.Semicolon) else ""
                yield self._replaced(node, f"{node.name.value}: {annotation!r} = ...", ending)
            case (
                cst.FunctionDef(type_parameters=cst.TypeParameters() as listed)
                | cst.ClassDef(type_parameters=cst.TypeParameters() as listed)
            ):
                bare = re.sub(r"#.*|[\s\\]", "", self._module.code_for_node(listed)).replace(",]", "]")
                self._type_parameters[self._places[node].start.line] = bare
                yield self._replaced(listed, "")
            case cst.LazyImport() | cst.LazyImportFrom():
                start, _ = self._span(node)
                yield _Edit(start, start + len("lazy") + len(node.whitespace_after_lazy.value), "")
            case (
                cst.ExceptHandler(type=cst.Tuple(lpar=[]) as types)
                | cst.ExceptStarHandler(type=cst.Tuple(lpar=[]) as types)
            ):
                start, end = self._span(types)
                yield from (_Edit(start, start, "("), _Edit(end, end, ")"))
            case cst.BaseSimpleComp(elt=cst.StarredElement() as starred):
                start, end = self._span(starred)[0], self._span(node.for_in)[0]
                yield from (_Edit(start, start + 1, f"{STARRED}("), _Edit(end, end, ")"))
            case cst.StarredDictComp():
                start, end = self._span(node.whitespace_before_value)[0], self._span(node.for_in)[0]
                yield from (_Edit(start - 2, start, ""), _Edit(end, end, f":{STARRED} "))
            case cst.MatchValue() if self._text[start := self._span(node)[0]] == "+":
                yield _Edit(start, start + 1, "")
            case cst.TemplatedString():
                yield self._without_fields(node, mark="{_template_}")
            case cst.FormattedString() if not _is_plain(self._module.code_for_node(node)):
                yield self._without_fields(node)

    def _span(self, node: cst.CSTNode) -> tuple[int, int]:
        """Return where the node's text starts and ends, without the brackets around it."""
        place = self._places[node]
        start, end = (self._line_starts[at.line - 1] + at.column for at in (place.start, place.end))
        return start, end

    def _replaced(self, node: cst.CSTNode, text: str, ending: str = "") -> _Edit:
        """Replace a node by one line of text, which is continued over as many lines as the node had."""
        start, end = self._span(node)
        return _Edit(start, end, text + " \\\n " * self._text.count("\n", start, end) + ending)

    def _without_fields(self, node: cst.FormattedString | cst.TemplatedString, mark: str = "") -> _Edit:
        """Put a name in each field, and triple the quotes so that lines may break."""
        quotes = node.end[0] * 3
        prefix = "rf" if "r" in node.prefix else "f"
        return _Edit(*self._span(node), f"{prefix}{quotes}{mark}{self._spelled(node.parts)}{quotes} ")

    def _spelled(self, parts: Sequence[_Part]) -> str:
        spelled = []
        for part in parts:
            written = self._module.code_for_node(part)
            if isinstance(part, cst.FormattedStringExpression | cst.TemplatedStringExpression):
                name, expression = f"_field_{len(self._fields)}_", part.expression
                first = expression.lpar[0] if expression.lpar else expression
                self._fields[name] = self._places[first].start.line, self._module.code_for_node(expression)
                rest = "=" * bool(part.equal) + (f"!{part.conversion}" if part.conversion else "")
                rest += f":{self._spelled(part.format_spec)}" if part.format_spec else ""
                breaks = "\n" * (written.count("\n") - rest.count("\n"))
                written = f"{{{breaks}{name}{rest}}}"
            spelled.append(written)
        return "".join(spelled)


def _is_plain(f_string: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return bool(ast.parse(f"({f_string})", feature_version=(3, 11)))
    except SyntaxError:
        return False


def _outer_first(edit: _Edit) -> tuple[int, bool, int]:
    """Sort by place: an insertion comes before a replacement that starts there, and that before its parts."""
    return edit.start, edit.end > edit.start, -edit.end
