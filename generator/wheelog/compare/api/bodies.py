"""A module without its function bodies, which are most of its text and none of its API."""

import re
import symtable
from functools import lru_cache

# A header, then the lines indented below it. Constructors stay: they define attributes.
_FUNCTION = re.compile(
    rb"""^(?P<head> (?P<indent>[ ]*+) (?:async[ ])? def[ ] (?!__init__|__post_init__)
            (?: [^\n#]*:\r?\n | [^\n]*[(,]\r?\n (?:(?P=indent)[ ][^\n]*\n)*+ (?P=indent)\)[^\n#]*:\r?\n ))
        (?P<body> (?P<deeper>(?P=indent)[ ]++) [^\s#] [^\n]*\n (?: (?P=deeper)[^\n]*\n | [ ]*\r?\n )*+ )""",
    re.MULTILINE | re.VERBOSE,
)


def without_bodies(source: bytes) -> bytes:
    """Every line keeps its number. A function that does not parse by itself stays whole.

    Most functions are the same in every version of their file, so each is checked only once.
    """

    def stub(function: re.Match[bytes]) -> bytes:
        if not _parses(b"if 1:\n" * bool(function["indent"]) + function[0]):
            return function[0]
        return function["head"] + function["deeper"] + b"pass" + b"\n" * function["body"].count(b"\n")

    return _FUNCTION.sub(stub, source)


@lru_cache(maxsize=2**13)
def _parses(function: bytes) -> bool:
    try:
        # The same parser as `ast.parse`, without the cost of building Python objects. Nothing runs.
        symtable.symtable(function, "", "exec")  # type: ignore[arg-type]
    except (SyntaxError, ValueError):
        return False
    return True
