"""A module's logical lines, told by indentation outside strings and brackets.

That is many times as fast as parsing, and it reads Python 2 and Pythons newer than the running one too.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import NamedTuple

DEEPEST_BRACKETS = 40
LARGEST_REMEMBERED = 32_000  # bytes

_STRING = (
    rb'"""(?:[^"\\]++|\\.|"(?!""))*+(?:"""|(\\?\Z))|"(?:[^"\\\n]++|\\\r?.)*+"?|'
    rb"'''(?:[^'\\]++|\\.|'(?!''))*+(?:'''|(\\?\Z))|'(?:[^'\\\n]++|\\\r?.)*+'?"
)
# Since Python 3.12, the fields of an f-string may hold its own quotes, and line breaks.
_IN_FIELD = rb"""[^{}'"]++|"[^"\n]{0,200}+"|'[^'\n]{0,200}+'"""
_FIELD = rb"\{(?:%b|\{(?:%b){0,40}+\}){0,80}+\}" % (_IN_FIELD, _IN_FIELD)
_AFTER_F = rb"(?:(?<=\b[fFtT].)|(?<=\b[fFtT][rR].)|(?<=\b[rR][fFtT].))"
_F_STRING = b"|".join(
    rb"%b%b(?!%b)(?:[^%b\\{\n]++|\\[^{]?|\{\{|%b){0,400}+%b" % (quote, _AFTER_F, quote, quote, _FIELD, quote)
    for quote in (b'"', b"'")
)
STRING_OR_COMMENT = re.compile(rb"#[^\n]*|%b|%b" % (_F_STRING, _STRING), re.DOTALL)
_ROUND = bytes.maketrans(b"[]{}", b"()()")
_BRACKETS = reduce(lambda inner, _: rb"\([^()]*+(?:%b[^()]*+)*+\)" % inner, range(DEEPEST_BRACKETS), b"(?!)")
_REST = rb"[^()\\\n]*+(?:(?:\\\r?\n|%b)[^()\\\n]*+)*+\n" % _BRACKETS
_BLANK = rb"(?:[ \t\f\r]*+\n)*+"
# One logical line. A function takes all that is indented below it along.
_STATEMENT = re.compile(
    rb"""%b \f? (?P<indent>[ \t]*+)
        (?: (?:async[ \t]++)? def [ \t]++ (?P<function>[\w\x80-\xff]++) %b (?: %b (?P=indent) [ \t] %b )*+
          | (?: class [ \t]++ (?P<class>[\w\x80-\xff]++) | (?P<decorator>@) | (?=[^\n]) ) %b )"""
    % (_BLANK, _REST, _BLANK, _REST, _REST),
    re.VERBOSE,
)
# Most likely between two definitions. It may also be inside a string.
_SEAM = re.compile(rb"\n\n(?=(?:    )?(?:@|def |class |async def ))")


class NotPython(Exception):
    """Brackets or quotes are left open, or the text passes a limit."""


class Statement(NamedTuple):
    indent: int
    first: int  # its lines, counted from 1
    last: int
    keyword: str  # "function" (with its body), "class" (its header), "decorator", or "" for all else
    name: bytes


def without_text(source: bytes) -> bytes:
    """No comments, and brackets in place of each string. Every line keeps its number."""

    def blank(match: re.Match[bytes]) -> bytes:
        if match.lastindex:  # triple quotes that never close
            return b"("
        return b"" if match[0][0] == ord("#") else b"(" + b"\n" * match[0].count(b"\n") + b")"

    return STRING_OR_COMMENT.sub(blank, source)


def read_statements(source: bytes) -> Iterator[tuple[int, list[Statement]]]:
    """Piece by piece, each with the number of lines above it.

    Most pieces are the same in every version of their file, so each is read only once.
    """
    pieces = _SEAM.split(source)
    at, taken, above = 0, 1, 0
    while at < len(pieces):
        text = b"\n\n".join(pieces[at : at + taken])
        statements = _remembered(text) if len(text) <= LARGEST_REMEMBERED else _read(text)
        if statements is not None:
            yield above, statements
            at, taken, above = at + taken, 1, above + text.count(b"\n") + 2
        elif at + taken < len(pieces):
            taken *= 2  # the seam was none; doubling keeps the cost linear
        else:
            raise NotPython


def _read(text: bytes) -> list[Statement] | None:
    code = without_text(text).translate(_ROUND).rstrip() + b"\n"
    statements: list[Statement] = []
    position = last = 0
    while match := _STATEMENT.match(code, position):
        indent = len(match["indent"].expandtabs())
        first = last + code.count(b"\n", position, match.start("indent")) + 1
        last += code.count(b"\n", position, match.end())
        position = match.end()
        keyword = match.lastgroup or ""
        if keyword != "indent":
            statements.append(Statement(indent, first, last, keyword, match[keyword]))
        elif statements and not statements[-1].keyword and statements[-1].indent <= indent:
            statements[-1] = statements[-1]._replace(last=last)
        else:
            statements.append(Statement(indent, first, last, "", b""))
    return None if code[position:].strip() else statements


_remembered = lru_cache(maxsize=2**12)(_read)
