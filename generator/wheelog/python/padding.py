"""Code that stands so far to the right that a reader would not see it."""

import io
import tokenize
import zlib
from contextlib import suppress

from wheelog.python.shapes import Sighting

LEAST_PADDING = 100  # columns of white space

_NOT_CODE = (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT)


def find_padded_lines(source: bytes) -> list[Sighting]:
    """Find code after a wide gap. This reads tokens, since a syntax tree does not keep white space."""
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
