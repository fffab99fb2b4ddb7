"""What is said of one module's functions, classes and values."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.api import changes, summary_of
from wheelog.wording.api import api_rows

DATA = "from dataclasses import dataclass, field\n@dataclass\nclass C:\n "
ABC = "import abc\nclass C(abc.ABC):\n "
GETTER = "class C:\n @property\n def p(self): ...\n"
FORWARDS = "def _d(f):\n def inner(*a, **k):\n  return f(*a, **k)\n return inner\n"
INJECTS = "def _d(f):\n def inner(*a, **k):\n  return f(1, *a, **k)\n return inner\n"
MANAGER = "from contextlib import asynccontextmanager\n@asynccontextmanager\n"
SUBCLASSING = "class _B:\n x = 1\n def __init_subclass__(cls):\n  cls.x = 2\n"

FUNCTIONS = [
    ("def f(a): ...", "def f(a):\n '''Now documented.'''\n return 1", []),
    ("def f() -> int: ...", "def f() -> str: ...", ["minor f: return-annotation int str"]),
    ("def f(): ...", "async def f(): ...", ["breaking f: async"]),
    ("def f() -> Awaitable: ...", "async def f() -> Awaitable: ...", []),
    ("def f(): ...", "f = 1", ["breaking f: kind function attribute"]),
    ("def f(): ...", "f = None", ["breaking f: kind function attribute"]),
    ("f = None", "def f(): ...", ["minor f: kind attribute function"]),
    ("def f(): ...", "def f(): ...\nif not have_greenlet:\n async def f(): ...", []),
    ("def f(): ...", "f = None\nif have_greenlet:\n def f(): ...", []),
    ("def f(): ...", "f = Runner()", ["minor f: kind function attribute"]),
    ("select = factory(Select)", "def select(*a): ...", ["minor select: kind attribute function"]),
    ("def f(a): ...", "def _g(a): ...\nf = _g", []),
    ("def f(a): ...", "def f(a): ...\nf = wrap(f)", []),
    ("def _f(): ...\nimport os", "X = 1", ["added X: added"]),
    ("", "T = TypeVar('T')\nmajor, minor = split()\nfor each in ():\n pass", []),
    ("from typing import TYPE_CHECKING", "TYPE_CHECKING = False", []),
    ("TYPE_CHECKING = False", "", []),
]
DECORATORS = [
    ("def f(): ...", f"{MANAGER}async def f(): yield", []),
    ("@lru_cache\ndef f(a): ...", "@lru_cache\ndef f(): ...", ["breaking f: loses a"]),
    ("@cli.command()\ndef f(a): ...", "@cli.command()\ndef f(a, b): ...", ["minor f: wrapped cli.command"]),
    (f"{FORWARDS}@_d\ndef f(a): ...", f"{FORWARDS}@_d\ndef f(): ...", ["breaking f: loses a"]),
    ("def f(): ...", f"{INJECTS}@_d\ndef f(a): ...", ["minor f: wrapped _d"]),
    ("def f(a): ...", "@overload\ndef f(a: int): ...\n@overload\ndef f(): ...\ndef f(a): ...", []),
    (GETTER, GETTER.replace("property", "functools.cached_property"), []),
]
CLASSES = [
    ("class C:\n def m(self): ...", "", ["breaking C: removed"]),
    ("class C:\n def p(self): ...", GETTER, ["breaking C.p: kind method attribute"]),
    ("class C:\n m = wrap(str.upper)", "class C:\n def m(s): ...", ["minor C.m: kind attribute method"]),
    ("class C:\n m = wrap('m'),", "class C:\n def m(s): ...", ["minor C.m: kind attribute method"]),
    ("class C:\n m = [A, B]", "class C:\n def m(s): ...", ["breaking C.m: kind attribute method"]),
    ("class C: ...", "class C:\n a: int", ["minor C.a: added, declared"]),
    ("class C: ...", "class C:\n a: int\n def __init__(self):\n  self.a = 1", ["added C.a: added"]),
    ("class C: ...\nsetattr(C, 'a', f())", "class C:\n a = f()", []),
    ({"a.pyi": "class C: ..."}, {"a.pyi": "class C:\n a: int"}, ["added a.C.a: added"]),
    ("@proxy\nclass C: ...", "class C:\n def m(s): ...", ["added C.m: added, defined proxy"]),
    ("f = make()", "@deprecated('Old.')\ndef f(): ...", ["minor f: kind attribute function"]),
    ("import chardet", "chardet = find()", ["added chardet: added, listed"]),
    (GETTER + " @p.setter\n def p(self, v): ...", GETTER, ["breaking C.p: loses-setter"]),
    (
        "class C:\n @classmethod\n def m(cls): ...",
        "class C:\n def m(self): ...",
        ["breaking C.m: binding class instance"],
    ),
    (
        "class C:\n @classmethod\n def m(cls): ...",
        "class C:\n def __init__(self):\n  self.m = 1",
        ["breaking C.m: kind method attribute"],
    ),
    (ABC + "pass", ABC + "@abc.abstractmethod\n def m(self): ...", ["breaking C.m: added, abstract"]),
    ("class C: ...", "class C:\n @abstractmethod\n def m(self): ...", ["added C.m: added"]),
    ("class C: ...", "class C:\n def __init__(self, a): ...", ["breaking C.__init__: gains-required a"]),
    ("class C:\n def __init__(self): ...", "class C: ...", []),
    ("class C: ...", "from typing import Generic\nclass C(Generic[T]): ...", ["minor C: bases Generic"]),
    ("class C:\n def __init__(s): ...", "class C:\n def __init__(self):\n  self.a = 1", ["added C.a: added"]),
    (
        "class C:\n def __init__(self):\n  self.a: X[int] = f(self.b, c=1)",
        "class C:\n def __init__(self):\n  self.a: X[\n   int,\n  ] = 1",
        [],
    ),
    (
        "class C:\n def __init__(self):\n  self.a = 1",
        "class C:\n def __init__(self):\n  object.__setattr__(self, 'a', 1)",
        [],
    ),
    ("class C:\n def __add__(s, a): ...", "class C:\n def __add__(s, b, /): ...", []),
    (DATA + "a: int = 1", DATA + "a: int = field(default=1)", []),
    (DATA + "a: A = A(1)", DATA + "a: A = field(default_factory=lambda: A(1))", []),
    ("class C:\n def m(s, a): ...", "class C:\n if TYPE_CHECKING:\n  def m(s): ...", []),
    (DATA + "a: int = 1", DATA + "a: int", ["breaking C.__init__: requires a"]),
]
INHERITANCE = [
    ("class C(ValueError): ...", "class C(KeyError): ...", ["breaking C: loses-base ValueError"]),
    (
        "import enum\nclass C(enum.Enum): ...",
        "import enum\nclass C(enum.IntEnum): ...",
        ["minor C: bases Enum IntEnum"],
    ),
    ("class C(dict):\n def get(self, key): ...", "class C(dict): ...", []),
    (
        "import logging\nclass C(logging.Handler):\n def flush(s): ...",
        "import logging\nclass C(logging.Handler): ...",
        [],
    ),
    ("class C(dict):\n def m(self): ...", "class C(dict): ...", ["breaking C.m: removed"]),
    (
        "class B: ...\nclass C(B):\n def m(s): ...",
        "class B:\n def m(s): ...\nclass C(B): ...",
        ["added B.m: added"],
    ),
    (
        "class _B:\n def m(s): ...\nclass C(_B): ...",
        "class _B: ...\nclass C(_B): ...",
        ["breaking C.m: removed"],
    ),
    ("class B:\n def m(s): ...\nclass C(B): ...", "class B: ...\nclass C(B): ...", ["breaking B.m: removed"]),
    (
        "class B: ...\nclass C(B): ...",
        "__all__ = ['C']\nclass B: ...\nclass C(B): ...",
        ["minor B: unlisted"],
    ),
    (
        "class C:\n class A:\n  def m(s): ...\n class B(A):\n  def m(s): ...",
        "class C:\n class A:\n  def m(s): ...\n class B(A): ...",
        [],
    ),
    (
        "class _B:\n def m(s): ...\nclass C(_B): ...",
        "class _B:\n def m(s): ...\nclass C(_B):\n async def m(s): ...",
        ["minor C.m: async"],
    ),
]
VALUES = [
    ("USE_TZ = False", "USE_TZ = True", ["behaviour USE_TZ: value False True"]),
    ("class C:\n size = 1", "class C:\n size = -1", ["behaviour C.size: value 1 -1"]),
    ("S = {'a', 'b'}\nD = {1: 2, 3: 4}\nN = 0x10", "S = {'b', 'a'}\nD = {3: 4, 1: 2}\nN = 16", []),
    ("__version__ = '1.0'\nAGENT = 'demo/1.0'", "__version__ = '2.0'\nAGENT = 'demo/2.0'", []),
    ("X = [1, 2]", "X = [1]\nX.append(2)", []),
    ("X = 1", "if windows:\n X = 2\nelse:\n X = 1", []),
    ("_N = 1\ndef f(a=_N): ...", "_N = 2\ndef f(a=_N): ...", ["behaviour f: default a 1 2"]),
    ("class C:\n def m(s, a=3): ...", "class C:\n _N = 3\n def m(s, a=_N): ...", []),
    (SUBCLASSING + "class C(_B): ...", SUBCLASSING + "class C(_B):\n x = 2", []),
]


@pytest.mark.parametrize(("old", "new", "expected"), FUNCTIONS + DECORATORS + CLASSES + INHERITANCE + VALUES)
def test_changes(dist, old, new, expected):
    assert changes(dist, old, new) == expected


def test_a_new_name_for_an_old_definition_is_exported(dist):
    old = {"core": "class A: ..."}
    new = {"core": "class A: ...\nclass B: ...", "__init__": "from .core import A, B"}
    briefs = [row.brief[1:3] for change in summary_of(dist, old, new).api for row in api_rows(change, {})]
    assert briefs == [("exports", "A"), ("adds", "B")]


def test_a_long_value_is_compared_whole(dist):
    [change] = changes(dist, f"X = {[*range(300), 0]}", f"X = {[*range(300), 1]}")
    assert change.startswith("behaviour X: value [0, 1, ") and len(change) < 500


@settings(max_examples=50)
@given(
    st.lists(st.tuples(st.permutations(range(7)), st.integers(0, 3), st.booleans()), min_size=7, max_size=7)
)
def test_inheritance_follows_the_interpreter(tmp_path_factory, classes):
    source, made = "", {}
    for number, (order, count, defines) in enumerate(classes):
        bases = [f"_C{base}" for base in order if f"_C{base}" in made][:count]
        text = f"class _C{number}({', '.join(bases)}):\n x = {number}\n"
        text = text if defines or not bases else text.replace("x =", "_y =")
        with suppress(TypeError):  # Python finds no order for these bases
            exec(text, made)
            source, last = source + text, f"_C{number}"
    found = changes(tmp_path_factory.mktemp("dist"), "class C:\n x = -1", f"{source}class C({last}): ...")
    assert found[0] == f"behaviour C.x: value -1 {made[last].x}"


def test_a_base_that_is_named_again_keeps_its_place_before_another(dist):
    bases = "class _O: ...\nclass _E(_O):\n x = 1\nclass _K(_O):\n x = 2\n"
    bases += "class _G(_K): ...\nclass _S(_E, _K): ...\nclass C(_G, _S, _E): ..."
    assert changes(dist, "class C:\n x = 1", bases) == ["minor C: bases _G, _S, _E"]
