"""Whether two texts of a definition differ only in docstrings, comments or formatting, or annotations."""

import ast
import re
import string
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import filterfalse
from typing import Any, Literal

from wheelog.python.expressions import parse
from wheelog.python.logical_lines import STRING_OR_COMMENT

Difference = Literal["cosmetic", "annotations", "code"]
LONGEST_PARSED = 500_000  # bytes; a syntax tree takes about a hundred times as many
# No reformatting adds, drops or reorders a letter, but for those that prefix a string or spell a number.
_NOT_TELLING = bytes(set(range(256)) - set(string.ascii_letters.encode()) | set(b"bfruBFRUxXoOjJeE"))
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{}])"))
_LINE_START = re.compile(rb"(?<!\\)\n[ \t]*+[rRuU]?")
_LINE_END = re.compile(rb"[ \t]*+[#\n]")
_BRACKETS = reduce(lambda inner, _: rb"[(\[](?:[^()\[\]]++|%b)*+[)\]]" % inner, range(5), b"(?!)")
_PERHAPS_ANNOTATION = re.compile(rb"(?::|->)(?:[^=,\n()\[\]]++|%b)*+" % _BRACKETS)


def difference(old: Sequence[bytes], new: Sequence[bytes]) -> Difference:
    """Each is a definition's parts. Parsing is slow, so it only confirms what the letters suggest."""
    if old == new:
        return "cosmetic"
    texts = [b"\n".join([*parts, b""]).replace(b"\r\n", b"\n") for parts in (old, new)]
    codes = [STRING_OR_COMMENT.sub(b"", text) for text in texts]
    if not _letters_differ(codes):
        before, after = map(_essence, texts)
        if _letters_differ(b"".join(strings) for _, strings in (before, after)):
            return "code"
        if before == after or _same_trees(old, new):
            return "cosmetic"
    elif _letters_differ(_PERHAPS_ANNOTATION.sub(b"", code) for code in codes):
        return "code"
    return "annotations" if _same_trees(old, new, ignored=("annotation", "returns")) else "code"


def _essence(text: bytes) -> tuple[list[bytes], list[bytes]]:
    """The lines of code, and the strings in them: no comment, blank line, or string that stands alone."""
    code, strings = [], []
    position = depth = 0
    for match in STRING_OR_COMMENT.finditer(text):
        start, end = match.span()
        between = text[position:start]
        brackets = between.translate(None, _NOT_BRACKETS)
        depth += len(brackets) - 2 * len(brackets.translate(None, b"([{"))
        line_start = max(text.rfind(b"\n", position, start), position)
        if text[start] == ord("#"):
            code.append(between)
        elif not depth and _LINE_START.fullmatch(text, line_start, start) and _LINE_END.match(text, end):
            code.append(text[position:line_start])
        else:
            code.append(between + b'"')
            strings.append(match[0])
        position = end
    lines = b"".join([*code, text[position:]]).split(b"\n")
    return list(filter(None, map(bytes.rstrip, lines))), strings


def _letters_differ(texts: Iterable[bytes]) -> bool:
    return len({text.translate(None, _NOT_TELLING).lower() for text in texts}) > 1


def _same_trees(old: Sequence[bytes], new: Sequence[bytes], ignored: tuple[str, ...] = ()) -> bool:
    """Text that cannot be parsed is not said to be the same."""
    if max(sum(map(len, parts)) for parts in (old, new)) > LONGEST_PARSED:
        return False
    try:
        return _alike(list(map(_parse, old)), list(map(_parse, new)), ignored)
    except (SyntaxError, ValueError, RecursionError):
        return False


def _parse(part: bytes) -> list[ast.stmt]:
    if not part[:1].isspace():
        return parse(part).body
    block = parse(b"if 1:\n" + part).body[0]
    assert isinstance(block, ast.If)
    return block.body


def _alike(old: Any, new: Any, ignored: tuple[str, ...]) -> bool:
    """But for positions, the ignored fields, and strings that stand alone."""
    pairs = [(old, new)]
    for one, other in pairs:
        kind = type(one)
        if ignored and (kind is ast.AnnAssign or type(other) is ast.AnnAssign):
            one, other = _unannotated(one), _unannotated(other)
            kind = type(one)
        if kind is not type(other):
            return False
        if kind is list:
            if (one and isinstance(one[0], ast.stmt)) or (other and isinstance(other[0], ast.stmt)):
                one, other = list(filterfalse(_is_docstring, one)), list(filterfalse(_is_docstring, other))
            if len(one) != len(other):
                return False
            pairs += zip(one, other, strict=True)
        elif kind is ast.Name:  # the most common node; its place settles whether it is read or set
            if one.id != other.id:
                return False
        elif isinstance(one, ast.AST):
            for name in one._fields:
                if name not in ignored and name != "kind":  # that is the u of u""
                    here, there = getattr(one, name, None), getattr(other, name, None)
                    if here is not there:
                        pairs.append((here, there))
        elif one != other:
            return False
    return True


def _unannotated(node: object) -> object:
    return ast.Assign([node.target], node.value) if isinstance(node, ast.AnnAssign) and node.value else node


def _is_docstring(node: object) -> bool:
    return (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and type(node.value.value) is str
    )
