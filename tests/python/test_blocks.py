"""Where definitions begin and end: as Python's parser has it, and where that cannot tell."""

import importlib
import inspect

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.definitions import parsed_definitions
from wheelog.python.reader import read_module

PIECES = [
    "def f(): pass",
    "async  def g(\n  a,  # )\n\n  b=']',\n):\n    return (\n1)\n    # a trailing comment",
    "@first\n\n# between\n@second(\n    1)\ndef f():\n    def inner():\n        pass\n\n    return inner",
    "class A(B):\n    x = 1\n\n    @property\n    def p(s): ...\n    @p.setter\n    def p(s, v): ...",
    "class Outer:\n    class Inner:\n        def m(s): ...\n    if x:\n        def m(s): ...\n    y = 2",
    "class Short: x = 1",
    'text = """\n\ndef not_one():\n    pass\n\nclass NorThis:\n"""',
    "def quoted():\n    return '''\n\ndef not_one(): \\''' \"\"\"\n'''",
    "if x:\n    def f(): return 1\nelse:\n    def f(): return 2",
    "try:\n    import y\nexcept ImportError:\n    class Fallback:\n        pass",
    "def joined():\n    return 1 + \\\n2",
    "def tabbed():\n\tif x:\n\t\treturn '#'\n# at the margin\n\treturn f'{x!r:>{w}}' \"(\"",
    "def größe(): return 'def'\ndefault = classy = 1",
    "def local():\n    x = 1\n\n    class Hidden:\n        def m(self): ...\n\n    return Hidden",
    "\x0c",
    "# def commented(): it's no string",
]


def spans(source):
    return {block.name: block.lines for block in read_module(source).blocks}


def parsed_spans(source):
    return {name: parsed.lines for name, parsed in parsed_definitions(source).items()}


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["\n", "\n\n", "\n \n\n"])), max_size=6),
    st.sampled_from([b"\n", b"\r\n"]),
    st.sampled_from([b"", b"\xef\xbb\xbf"]),
    st.booleans(),
)
def test_spans_are_the_parsers(pieces, line_end, mark, ends_line):
    text = "".join(piece + gap for piece, gap in pieces)
    source = mark + (text if ends_line else text.rstrip()).encode().replace(b"\n", line_end)
    assert spans(source) == parsed_spans(source)


@pytest.mark.parametrize("module", ["typing", "argparse", "dataclasses", "enum", "tokenize", "doctest"])
def test_spans_in_the_standard_library(module):
    source = inspect.getsource(importlib.import_module(module)).encode()
    assert spans(source) == parsed_spans(source) != {}


@pytest.mark.parametrize(
    "body",
    [
        b"def f():\n    print 'old', `x`\n",
        b'def f[T](x: T):\n    return f"{x[")"]}"\n',
        b"def f():\n    return '\xe9'\n",
    ],
)
def test_other_pythons_and_encodings_are_read(body):
    assert spans(body + b"def g(): pass\n") == {"f": ((1, 2),), "g": ((3, 3),)}


@pytest.mark.parametrize(
    "source",
    [
        b"def f(:\n    pass\n",
        b"x = '''\ndef f(): pass\n",
        b"x = 1)\n",
        b"def f(): pass\rdef g(): pass\r",
        b"x = " + b"(" * 300 + b")" * 300,
        b"".join(b" " * depth + b"class A:\n" for depth in range(12)) + b" " * 12 + b"pass",
        b"def " + b"f" * 501 + b"(): pass",
    ],
    ids=range(7),
)
def test_what_cannot_be_told_apart_is_refused(source):
    assert read_module(source).blocks is None
