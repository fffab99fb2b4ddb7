"""Skipping the functions that are known gives the record that parsing everything does."""

import importlib
import inspect

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wheelog.python import syntax
from wheelog.python.reader import read_module

FUNCTIONS = [
    "def f(a):\n    global g\n\n    os.system(a)",
    '@mark(\n    1,\n)\nasync def f(\n    a,\n):\n    return \'"""\'',
    "def f(a=os.system(b)): pass",
    "def __getattr__(name):\n    if name == 'a':\n        return 1\n    raise AttributeError",
    "    def __init__(self):\n        self.a = 1\n        eval(a)",
]
AROUND = [
    *(
        "import os",
        "f(1)",
        "C()",
        "class C:",
        "if a:",
        "    b = 1",
        "        self.b = 2",
        "@other",
        "x = (",
        ")",
    ),
    *('"""', "'" * 3, "\\", "# comment", "", "type X = int", "print 'a'", "on = False\nif on: eval(a)"),
]


def read_afresh(source):
    syntax._known.clear()
    return msgspec.to_builtins(read_module(source))


@settings(max_examples=400)
@given(st.lists(st.sampled_from(FUNCTIONS * 2 + AROUND), max_size=6))
def test_known_functions_among_any_other_lines(pieces):
    source = "\n".join([*pieces, ""]).encode()
    plain = read_afresh(source)
    read_module("\n".join([*FUNCTIONS[:-1], "class C:", FUNCTIONS[-1]]).encode())
    assert msgspec.to_builtins(read_module(source)) == plain


@pytest.mark.parametrize("module", ["argparse", "typing", "enum", "doctest", "subprocess"])
def test_real_modules(module):
    text = inspect.getsource(importlib.import_module(module))
    plain = read_afresh(text.encode())
    again = syntax.Syntax(text)
    assert sum(again.whole(function) is not function for function in again.facts) > len(again.facts) / 2
    assert msgspec.to_builtins(read_module(text.encode())) == plain
