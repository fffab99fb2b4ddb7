"""Whether two texts of a definition differ only in docstrings, comments or formatting."""

import ast
import re
import string
import warnings
from collections.abc import Iterable, Sequence

from wheelog.compare.definitions.statements import STRING_OR_COMMENT

LONGEST_PARSED = 500_000  # bytes; a syntax tree takes about a hundred times as many
# No reformatting adds, drops or reorders a letter, but for those that prefix a string or spell a number.
_NOT_TELLING = bytes(set(range(256)) - set(string.ascii_letters.encode()) | set(b"bfruBFRUxXoOjJeE"))
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{}])"))
_LINE_START = re.compile(rb"(?<!\\)\n[ \t]*+[rRuU]?")
_LINE_END = re.compile(rb"[ \t]*+[#\n]")


def same_code(old: Sequence[bytes], new: Sequence[bytes]) -> bool:
    """Each is a definition's parts. Parsing is slow, so it is left for what looks reformatted."""
    if old == new:
        return True
    texts = [b"\n".join([*parts, b""]).replace(b"\r\n", b"\n") for parts in (old, new)]
    if _letters_differ(STRING_OR_COMMENT.sub(b"", text) for text in texts):
        return False
    before, after = map(_essence, texts)
    if before == after:
        return True
    if _letters_differ(b"".join(strings) for _, strings in (before, after)):
        return False
    trees = _trees(old)
    return trees is not None and trees == _trees(new)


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


def _trees(parts: Sequence[bytes]) -> list[object] | None:
    """None for text that cannot be parsed, which is then not said to be the same."""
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
