"""A file's imports, found without parsing it. Text that only looks like one costs a needless reading."""

import re
from collections.abc import Iterator

_IMPORT = re.compile(rb"import\b(?:[ \t]*+\((?:[^()#]++|#[^\n]*+)*+|(?:\\\r?\n|[^\r\n;#])*+)")
# What may stand before the word, searched in the text just before it.
_START = re.compile(rb"(?:\A|[\r\n:;\xbf])[ \t]*+(?:from[ \t]*+(\.*+)[ \t]*+([\w.]*+)(?:[ \t]|\\\r?\n)*+)?\Z")
_NAME = re.compile(rb"(?:\A|,)[\s\\(]*+([\w.*]+)")
_LONGEST_START = 500


def sketch_imports(source: bytes) -> Iterator[tuple[str, int, tuple[str, ...]]]:
    """Each module, with its number of leading dots and the names that are taken from it."""
    position = 0
    while (at := source.find(b"import", position)) >= 0:
        position = at + 1
        window = source[max(at - _LONGEST_START, 0) : at]
        # The line before counts only if a backslash joins it to this one.
        line = window[
            max(window.rstrip(b" \t").removesuffix(b"\\\n").removesuffix(b"\\\r\n").rfind(b"\n"), 0) :
        ]
        if (start := _START.search(line)) and (statement := _IMPORT.match(source, at)):
            position = statement.end()
            names = tuple(map(bytes.decode, _NAME.findall(re.sub(rb"#.*", b"", statement[0][6:]))))
            if start[1] is None:
                yield from ((name, 0, ()) for name in names)
            else:
                yield start[2].decode(), len(start[1]), names


def imports_any(source: bytes, watched: frozenset[str]) -> bool:
    return any(
        not level and module.partition(".")[0] in watched for module, level, _ in sketch_imports(source)
    )
