"""The public API, read statically."""

import inspect
import json.decoder
import textwrap
from pathlib import Path

import griffe
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.archives import wheel
from tests.support.running import compare
from wheelog.compare.api import outline
from wheelog.compare.api.outline import read_outline
from wheelog.compare.api.signatures import format_parameters

DATA = "from dataclasses import dataclass, field\n@dataclass\nclass C:\n "
# old source, new source, then (symbol, kind, breaking) for each change
CASES = [
    ("def f(a): ...", "def f(a):\n '''Now documented.'''\n return 1", []),
    ("def f(a): ...", "def f(a, b=1): ...", [("f", "changed", False)]),
    ("def f(a): ...", "def f(a, b): ...", [("f", "changed", True)]),
    ("def f(a, b=1): ...", "def f(a): ...", [("f", "changed", True)]),
    ("def f(a, b): ...", "def f(b, a): ...", [("f", "changed", True)]),
    ("def f(*, a, b): ...", "def f(*, b, a): ...", []),
    ("def f(a=1): ...", "def f(a): ...", [("f", "changed", True)]),
    ("def f(a=1): ...", "def f(a=2): ...", [("f", "changed", False)]),
    ("def f(a): ...", "def f(*, a): ...", [("f", "changed", True)]),
    ("def f(*, a): ...", "def f(a): ...", [("f", "changed", False)]),
    ("def f(a, /, *args): ...", "def f(b, /, *rest): ...", []),
    ("def f(*, a=1, **k): ...", "def f(**k): ...", [("f", "changed", False)]),
    ("def f(*a): ...", "def f(b=1, *a): ...", [("f", "changed", True)]),
    ("from os import *\ndef f(): ...", "from os import *", [("f", "removed", True)]),
    ("def f(): ...", "if sys.version_info < (3,):\n def f(a): ...\nelse:\n def f(): ...", []),
    ("def f(**k): ...", "def f(): ...", [("f", "changed", True)]),
    ("def f(a: int): ...", "def f(a: 'int'): ...", []),
    ("def f() -> int: ...", "def f() -> str: ...", [("f", "changed", False)]),
    ("def f(): ...", "async def f(): ...", [("f", "changed", True)]),
    ("def f(): ...", "f = 1", [("f", "changed", True)]),
    ("class C:\n m = wrap(str.upper)", "class C:\n def m(s): ...", [("C.m", "changed", False)]),
    (
        "def f(a): ...",
        "try:\n from _c import f\nexcept ImportError:\n def f(): ...\n__all__ = ['f']",
        [("f", "changed", True)],
    ),
    ("def f(): ...", "f = Runner()", [("f", "changed", False)]),
    ("def f(a): ...", "def _g(a): ...\nf = _g", []),
    ("def f(a): ...", "def f(a): ...\nf = wrap(f)", []),
    ("def _f(): ...\nimport os", "X = 1", [("X", "added", False)]),
    ("class C:\n def m(self): ...", "", [("C", "removed", True)]),
    ("class C:\n def m(self): ...", "class C:\n @property\n def m(self): ...", [("C.m", "changed", True)]),
    ("class C: ...", "class C:\n def __init__(self, a): ...", [("C.__init__", "changed", True)]),
    (
        "class C:\n def __init__(s): ...",
        "class C:\n def __init__(self):\n  self.a = 1",
        [("C.a", "added", False)],
    ),
    ("class C:\n def __add__(s, a): ...", "class C:\n def __add__(s, b, /): ...", []),
    ("class C(ValueError): ...", "class C(KeyError): ...", [("C", "changed", True)]),
    (
        "class B: ...\nclass C(B):\n def m(s): ...",
        "class B:\n def m(s): ...\nclass C(B): ...",
        [("B.m", "added", False)],
    ),
    (
        "class _B:\n def m(s): ...\nclass C(_B): ...",
        "class _B: ...\nclass C(_B): ...",
        [("C.m", "removed", True)],
    ),
    (DATA + "a: int = 1", DATA + "a: int = field(default=1)", []),
    (DATA + "a: int = 1", DATA + "a: int", [("C.__init__", "changed", True)]),
    (
        "__all__ = ['a', 'b']\na = b = c = 1",
        "__all__ = ['a']\n__all__ += []\na = b = 1",
        [("b", "removed", True)],
    ),
    ("def f(): ...", "try:\n def f(): ...\nexcept ImportError:\n f = None", []),
    ("", "if __name__ == '__main__':\n x = 1", []),
]


def changes(dist, old, new):
    return compare(wheel(dist, "1.0", old), wheel(dist, "2.0", new))


@pytest.mark.parametrize(("old", "new", "expected"), CASES)
def test_changes(dist, old, new, expected):
    api = changes(dist, {"demo.py": old}, {"demo.py": new})["api"]
    assert [
        (change["symbol"].removeprefix("demo."), change["kind"], change["breaking"]) for change in api
    ] == expected


@pytest.mark.parametrize(
    "exporter",
    [
        "from demo._b import Image",
        "from ._b import *",
        "from . import _b\n__all__ = [*_b.__all__]\nfrom ._b import *",
        "__all__ = ['Image']\nif TYPE_CHECKING:\n from ._b import Image",
    ],
)
def test_a_symbol_that_only_moved_has_not_changed(dist, exporter):
    source = "__all__ = ['Image']\nclass Image:\n def build(self, tag): ...\n"
    old = {"demo/__init__.py": "from ._a import Image", "demo/_a.py": source}
    assert changes(dist, old, {"demo/__init__.py": exporter, "demo/_b.py": source})["api"] == []
    [change] = changes(dist, old, {"demo/__init__.py": exporter, "demo/_b.py": source.replace(", tag", "")})[
        "api"
    ]
    assert (change["symbol"], change["old"], change["new"]) == ("demo.Image.build", "build(tag)", "build()")


def test_one_definition_is_listed_once_and_breaking_changes_lead(dist):
    def package(source):
        return {"demo/__init__.py": "from .core import z", "demo/core.py": source}

    api = changes(dist, package("def z(x): ..."), package("def z(): ...\ndef a(): ..."))["api"]
    assert [(change["symbol"], change["aliases"]) for change in api] == [
        ("demo.z", ["demo.core.z"]),
        ("demo.core.a", []),
    ]


@pytest.mark.parametrize(
    "exporter", ["from ._a import C", "from ._a import *", "from ._a import C as _C\nclass C(_C): ..."]
)
def test_a_module_that_does_not_parse_is_not_analysed(dist, exporter):
    def package(source):
        return {"demo/__init__.py": exporter, "demo/_a.py": source, "demo/b.py": source}

    record = changes(dist, package("class C:\n def m(self): ..."), package("print 'two'"))
    assert record["api"] == []
    assert record["not_analysed"] == ["demo/_a.py", "demo/b.py"]


def test_what_a_package_imports_for_its_own_use_is_not_public(dist):
    def package(imports):
        return {"demo/sub/__init__.py": f"{imports}\ndef run(): ...", "demo/errors.py": "class E: ..."}

    assert changes(dist, package("from demo.errors import E"), package(""))["api"] == []


def test_import_circles_end(dist):
    circle = {
        "demo/__init__.py": "from .a import *\nfrom .a import x",
        "demo/a.py": "from . import *\nfrom . import x",
    }
    api = changes(dist, circle, circle | {"demo/b.py": "class A(B): ...\nclass B(A): ...\ny = z\nz = y"})[
        "api"
    ]
    assert [change["symbol"] for change in api] == ["demo.b"]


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


@pytest.mark.parametrize("module", [textwrap, inspect, json.decoder])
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


@pytest.mark.parametrize("module", [textwrap, inspect, json.decoder])
def test_leaving_out_bodies_changes_no_outline(module, monkeypatch):
    source = Path(module.__file__).read_bytes()
    assert len(outline.without_bodies(source)) < len(source) * 0.9
    quick = read_outline(source)
    monkeypatch.setattr(outline, "without_bodies", bytes)
    assert quick == read_outline(source)


def test_an_error_inside_a_body_is_still_an_error():
    assert read_outline(b"def f():\n    print 'two'\n") is None


def test_signatures_read_as_written():
    written = "a, /, b: int = 1, *, c=None, **rest: str"
    assert format_parameters(read_outline(f"def f({written}): ...".encode()).names["f"].parameters) == written
