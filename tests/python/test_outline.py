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
from wheelog.python.outline import read_outline
from wheelog.python.skeleton import Skeleton

MODULES = [textwrap, inspect, json.decoder, tomllib._parser]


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
    functions = griffe.visit(module.__name__, path, path.read_text()).members.values()
    expected = {
        function.name: [(parameter.name, parameter.required) for parameter in function.parameters]
        for function in functions
        if not function.is_alias and function.is_function
    }
    assert expected
    for name, parameters in expected.items():
        assert [
            (one.name, not one.default and "*" not in one.kind) for one in ours[name].parameters
        ] == parameters


@pytest.mark.parametrize("module", MODULES)
def test_cutting_out_functions_changes_no_outline(module, monkeypatch):
    source = Path(module.__file__).read_bytes()
    assert len(Skeleton(source)._cut_functions()) < len(source) / 2
    quick = outline_data(source)
    monkeypatch.setattr(Skeleton, "_cut_functions", lambda skeleton: skeleton.text)
    assert quick == outline_data(source)


def test_other_spellings_give_the_same_outline():
    source = Path(textwrap.__file__).read_bytes().replace(b"\r\n", b"\n")
    assert outline_data(b"\xef\xbb\xbf" + source.replace(b"\n", b"\r\n")) == outline_data(source)


def test_an_outline_comes_back_from_the_store_as_it_went_in():
    stage, source = stage_of(read_outline), Path(inspect.__file__).read_bytes()
    assert msgspec.to_builtins(stage.decode(stage.encode(read_outline(source)))) == outline_data(source)


def test_syntax_of_another_python_inside_a_body_does_not_hide_the_header():
    [parameter] = read_outline(b"def f(a):\n    print 'two'\n").names["f"].parameters
    assert parameter.name == "a"
    assert read_outline(b"def f(a, (b, c)):\n    pass\n") is None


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
from {read_outline.__module__} import read_outline
resource.setrlimit(resource.RLIMIT_AS, (150 * 2**20,) * 2)
assert read_outline(b"x = " + b"-" * 10_000 + b"1") is None
read_outline(b"x = [" + b"1," * 600_000 + b"]")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stderr.endswith("MemoryError\n"), done.stderr
