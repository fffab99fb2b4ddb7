"""Text that a reader of the file would not see: invisible characters, and code far to the right."""

import io
import re
import tokenize
import zlib
from contextlib import suppress
from typing import NamedTuple

from wheelog.model.text import decode, encode, spell, split_lines

LEAST_PADDING = 100  # columns of white space

# Joiners and direction marks belong in Persian or emoji, so they count only inside an ASCII word.
_JOINERS = r"\u200c-\u200f\u061c\xad"
_ALWAYS = r"\u202a-\u202e\u2066-\u2069\u200b\u2060-\u2064\ufeff\u115f\u1160\u3164\uffa0\U000e0000-\U000e01ef"
_HIDDEN = re.compile(rf"[{_ALWAYS}{_JOINERS}](?:(?<![{_JOINERS}])|(?<=[A-Za-z0-9_].)(?=[A-Za-z0-9_]))")
_MAYBE_HIDDEN = re.compile(rf"[{_ALWAYS}{_JOINERS}\udc80-\udcff]")
_NOT_CODE = (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT)


class Sighting(NamedTuple):
    """Something on one line of a file."""

    line: int
    checksum: int  # equal for the same thing in another version of the file
    what: str


def find_hidden_lines(data: bytes) -> list[Sighting]:
    # Most files hold a few bytes beyond ASCII, and those alone settle it.
    if not _MAYBE_HIDDEN.search(decode(data.translate(None, bytes(range(128))))):
        return []
    text = decode(data).removeprefix("\ufeff")
    return [
        Sighting(number, zlib.crc32(encode(line.strip())), " ".join(map(spell, sorted(set(characters))[:5])))
        for number, line in enumerate(split_lines(text), 1)
        if (characters := _HIDDEN.findall(line))
    ]


def find_padded_lines(source: bytes) -> list[Sighting]:
    """Python code after a wide gap. Text in strings and comments is no code, and alignment is no gap."""
    spaced = source.replace(b"\f", b" ")
    spaced = spaced.expandtabs() if b"\t" in spaced else spaced
    if b" " * LEAST_PADDING not in spaced:
        return []
    found: dict[int, Sighting] = {}
    row = column = reach = 0  # where the last token ended, and where the line of code above it did
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(spaced.decode("latin-1")).readline):
            if token.type in _NOT_CODE or not token.string.strip():
                continue
            line, start = token.start
            if line > row:
                reach, column = column, 0
            if start - column >= LEAST_PADDING and (column or start > reach) and line not in found:
                checksum = zlib.crc32("".join(token.line.split()).encode())
                found[line] = Sighting(line, checksum, f"{start - column:,}")
            row, column = token.end
    return list(found.values())
