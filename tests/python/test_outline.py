"""One module, read from its text, beside other readers of the same text."""

import ast
import inspect
import json.decoder
import subprocess
import sys
import textwrap
import tomllib._parser
from pathlib import Path

import griffe
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wheelog.cache.stages import stage_of
from wheelog.python.expressions import unparse
from wheelog.python.reader import read_module

MODULES = [textwrap, inspect, json.decoder, tomllib._parser]


def read_outline(source):
    return read_module(source).outline


def outline_data(source):
    return msgspec.to_builtins(read_outline(source))


@given(
    st.lists(
        st.sampled_from(
            ["class C(C):", " def f(s, *a): ...", "__all__ = 1", "x = y", "del x", "\0", "(" * 300]
        )
    )
)
def test_any_source_gives_an_outline_or_none(lines):
    source = "\n".join(lines).encode()
    try:
        compile(source, "", "exec")
    except (SyntaxError, ValueError):
        assert read_outline(source) is None
    else:
        assert read_outline(source).names.keys() <= {"C", "x", "__all__"}


@pytest.mark.parametrize("module", MODULES)
def test_parameters_agree_with_griffe(module):
    path = Path(module.__file__)
    ours = read_outline(path.read_bytes()).names
    members = griffe.visit(module.__name__, path, path.read_text()).members.values()
    expected = {
        function.name: [(parameter.name, parameter.required) for parameter in function.parameters]
        for function in members
        if not function.is_alias and function.is_function
    }
    assert expected
    for name, parameters in expected.items():
        assert [
            (one.name, not one.default and "*" not in one.kind) for one in ours[name].parameters
        ] == parameters


def test_other_spellings_give_the_same_outline():
    source = Path(textwrap.__file__).read_bytes().replace(b"\r\n", b"\n")
    assert outline_data(b"\xef\xbb\xbf" + source.replace(b"\n", b"\r\n")) == outline_data(source)


def test_an_outline_comes_back_from_the_store_as_it_went_in():
    stage, source = stage_of(read_module), Path(inspect.__file__).read_bytes()
    assert msgspec.to_builtins(
        stage.decode(stage.encode(reading := read_module(source)))
    ) == msgspec.to_builtins(reading)


ANNOTATIONS = st.recursive(
    st.sampled_from(["int", "t.Any", "None", "...", "'C'", "()", "1"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["A[{}]", "A[{}, {}]", "A[{},]", "{} | {}", "({})", "[{}]", "{}[B]"]),
        inner,
        inner,
    ),
)


@given(ANNOTATIONS)
def test_annotations_are_spelled_as_python_spells_them(text):
    node = ast.parse(text, mode="eval").body
    assert unparse(node) == ast.unparse(node)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_running_out_of_memory_is_no_verdict_on_a_module():
    program = f"""
import resource
from {read_module.__module__} import read_module
resource.setrlimit(resource.RLIMIT_AS, (150 * 2**20,) * 2)
assert read_module(b"x = " + b"-" * 10_000 + b"1").outline is None
read_module(b"x = [" + b"1," * 600_000 + b"]")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stderr.endswith("MemoryError\n"), done.stderr
