"""Whether a name still resolves: imports, branches, hooks, lazy tables and stubs."""

import types

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.api import changes, summary_of

F = "def f(): ...\n"
REMOVED = ["breaking f: removed"]
HOOK = "def __getattr__(name):\n"
TYPED = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n "


def unsure(kind, subject="demo", symbol="f"):
    return [f"unsure {symbol}: unsure {subject} {kind}"]


# What a release that defined `f` becomes.
SUCCESSORS = [
    ("", REMOVED),
    ("from other import f", ["minor f: unlisted"]),
    ("__all__ = []\n" + F, ["minor f: unlisted"]),
    ("from os import *", REMOVED),
    ("from other import *", unsure("star", "other")),
    (F + "del f", REMOVED),
    ("if sys.version_info < (3,):\n def f(a): ...\nelse:\n def f(): ...", []),
    ("if sys.version_info < (3, 9):\n def f(a): ...\nelse:\n def f(): ...", []),
    ("if six.PY2:\n def f(): ...", REMOVED),
    ("if __name__ == '__main__':\n def f(): ...", REMOVED),
    ("try:\n def f(): ...\nexcept ImportError:\n f = None", []),
    ("try:\n def f(): ...\nexcept* ValueError:\n pass", []),
    ("with lock:\n def f(): ...", []),
    ("match system:\n case 'linux':\n  def f(): ...", []),
    (
        "try:\n from _c import f\nexcept ImportError:\n def f(a): ...\n__all__ = ['f']",
        ["breaking f: gains-required a"],
    ),
    (TYPED + "from other import f", REMOVED),
    # Hooks.
    (HOOK + " return getattr(_core, name)", unsure("getattr")),
    ("__getattr__ = make_hook(__name__)", unsure("getattr")),
    (HOOK + " raise AttributeError(name)", REMOVED),
    (HOOK + " if name == '_other':\n  return 1\n raise AttributeError(name)", REMOVED),
    (HOOK + " if name in GONE:\n  raise AttributeError(GONE[name])\n raise AttributeError(name)", REMOVED),
    ("def _f(): ...\n" + HOOK + " if name == 'f':\n  return _f\n raise AttributeError(name)", []),
    ("def _f(): ...\n" + HOOK + " match name:\n  case 'f':\n   return _f\n raise AttributeError(name)", []),
    (
        {"__init__": "_LAZY = {'f': '._a'}\n" + HOOK + " return load(_LAZY[name])", "_a": "def f(a): ..."},
        ["breaking f: gains-required a"],
    ),
    ("_LAZY = {'_g': '._a'}\n" + HOOK + " return load(_LAZY[name])", REMOVED),
    ({"__init__": "__getattr__, __dir__, _ = lazy.attach(__name__, [], {'_a': ['f']})", "_a": F}, []),
    ({"__init__": "__all__ = ['f']\n" + TYPED + "from ._a import f\n__getattr__ = hook()", "_a": F}, []),
    # Names that are made as the module runs.
    ("globals().update(_made())", unsure("computed")),
    ("for _name in _names():\n globals()[_name] = 1", unsure("computed")),
    ("for _name in ('f',):\n globals()[_name] = 1", []),
    ("for _name in ('_g',):\n globals()[_name] = 1", REMOVED),
    ("_here = globals()\n_here[_name()] = 1", unsure("computed")),
    ("_here = locals()\nfor _name in _all:\n setattr(_here[_name], '__module__', 'demo')", REMOVED),
    ("sys.modules[__name__] = _Lazy()", unsure("computed")),
    ("from other import export\nexport(globals())", ["unsure f: unsure demo computed"]),
    ({"__init__": TYPED + "from ._a import f as f", "_a": F + "import demo\ndemo.f = f"}, []),
    *(
        (
            {"__init__": "from ._a import _alias\n_alias({'f': 'g'})", "_a": f"def _alias(names):\n {body}"},
            expected,
        )
        for body, expected in [
            ("sys._getframe(1).f_globals.update(names)", unsure("computed")),
            ("sys.modules[_caller()].__getattr__ = names.get", unsure("computed")),
            ("print(sys._getframe(1).f_globals)", REMOVED),
        ]
    ),
    ({"__init__": "lazy(globals(), aliases={'f': '._a'})", "_a": F}, []),
    ({"__init__": "lazy(globals(), deprecated={'f': '._a'})", "_a": F}, ["deprecated f: deprecated"]),
    # Stubs.
    (
        {
            "__init__": "__getattr__, _, _ = attach_stub(__name__, __file__)",
            "__init__.pyi": "from ._a import f",
            "_a": F,
        },
        [],
    ),
    ({"__init__": "__getattr__, _, _ = attach_stub(__name__, __file__)", "__init__.pyi": ""}, REMOVED),
    ({"__init__": "from ._c import *", "_c.abi3.so": b"\0", "_c.pyi": F}, []),
    ({"__init__": "from ._c import *", "_c.abi3.so": b"\0"}, unsure("native", "demo._c")),
    ({"__init__.pyi": F}, REMOVED),
]


@pytest.mark.parametrize(("new", "expected"), SUCCESSORS)
def test_what_becomes_of_a_function(dist, new, expected):
    assert changes(dist, F, new) == expected


MEMBERS = "class C:\n def m(self): ...\n def __init__(self):\n  self.a = 1\n"
BOTH_REMOVED = ["breaking C.a: removed", "breaking C.m: removed"]


def both_unsure(kind, subject):
    return unsure(kind, subject, "C.a") + unsure(kind, subject, "C.m")


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("class C: ...", BOTH_REMOVED),
        (
            "class C:\n def __getattr__(self, name):\n  return self._all[name]",
            both_unsure("getattr", "demo.C"),
        ),
        ("import other\nclass C(other.B): ...", [*both_unsure("base", "other.B"), "minor C: bases B"]),
        ("import other\n@other.plugin\nclass C: ...", both_unsure("decorator", "other.plugin")),
        ("import other\n@other.repr.auto\nclass C: ...", BOTH_REMOVED),
        ("class C: ...\nfor _n in _all:\n setattr(C, _n, 1)", both_unsure("computed", "demo.C")),
        ("def _fill(c):\n setattr(c, _n, 1)\nclass C: ...\n_fill(C)", both_unsure("computed", "demo.C")),
        (
            "class C:\n def __init__(self):\n  self.__dict__.update(_all)",
            ["breaking C.m: removed", *unsure("setattr", "demo.C", "C.a")],
        ),
    ],
)
def test_what_becomes_of_members(dist, new, expected):
    assert changes(dist, MEMBERS, new) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "__all__ = ['a', 'b']\na = b = c = 1",
            "__all__ = ['a']\n__all__ += []\na = b = 1",
            ["minor b: unlisted"],
        ),
        ("__all__ = []\ndef _e(f):\n __all__.append(f.__name__)\n@_e\n" + F, "__all__ = []", REMOVED),
        (
            "__all__ = []\nclass C:\n def m(s): ...",
            "__all__ = ['C']\nclass C:\n def m(s): ...",
            ["added C: added, listed"],
        ),
        ("from os import f", F, ["added f: added, listed"]),
        ("__version_info__ = parse()\n__all__ = []", "__all__ = []", ["breaking __version_info__: removed"]),
        ({"__init__": "globals().update(_all)", "__init__.pyi": "f = float"}, {}, REMOVED),
        ({"a": F}, {}, ["breaking a: removed"]),
        ({"a": F}, {"a": HOOK + " return getattr(_a, name)"}, unsure("getattr", "demo.a", "a.f")),
        ({"tests/test_a": F, "_a": F}, {}, []),
        ({"shed/os/__init__.pyi": F}, {}, []),
        ({"__init__": "from other import f\nfrom os import sep\nfrom other import g\n_x = g()"}, {}, REMOVED),
        ({"c.pyi": "f: int", "c.so": b"\0"}, {"c": ""}, ["breaking c.f: removed"]),
        # What a package imports for its own use is not public.
        (
            {"sub/__init__": "from demo.e import E\n" + F, "e": "class E: ..."},
            {"sub/__init__": F, "e": "class E: ..."},
            [],
        ),
    ],
)
def test_what_is_public(dist, old, new, expected):
    assert changes(dist, old, new) == expected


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
    old = {"__init__": "from ._a import Image", "_a": source}
    assert changes(dist, old, {"__init__": exporter, "_b": source}) == []
    [change] = summary_of(dist, old, {"__init__": exporter, "_b": source.replace(", tag", "")}).api
    assert change.symbol == "demo.Image.build"
    assert (str(change.old_signature), str(change.new_signature)) == ("build(tag)", "build()")


def test_import_circles_end(dist):
    circle = {"__init__": "from .a import *\nfrom .a import x", "a": "from . import *\nfrom . import x"}
    more = circle | {"b": "class A(B): ...\nclass B(A): ...\ny = z\nz = y"}
    assert changes(dist, circle, more) == ["added b: added"]


STATEMENTS = [
    "def {}(): ...",
    "class {}: ...",
    "{} = 1",
    "{}: int",
    "import os as {}",
    "{} = 0\ndel {}",
    "try:\n import no_such_module as {}\nexcept ImportError:\n {} = None",
    "if __name__ == '__main__':\n {} = 1",
    "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n {} = 1",
    "for _n in ['{}']:\n globals()[_n] = 1",
    "def __getattr__(name):\n if name != '{}':\n  raise AttributeError(name)\n return 1",
    "_T = dict.fromkeys('{}')\ndef __getattr__(name):\n if name in _T:\n  return 1\n raise AttributeError",
]


@settings(max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(STATEMENTS), st.sampled_from("abc")), max_size=5))
def test_removals_agree_with_the_interpreter(tmp_path_factory, statements):
    source = "\n".join(statement.replace("{}", name) for statement, name in statements)
    module = types.ModuleType("demo")
    exec(source, vars(module))
    gone = {f"demo.{name}" for name in "abc" if not hasattr(module, name)}
    api = summary_of(tmp_path_factory.mktemp("dist"), "a = b = c = object()", source).api
    removed = {change.symbol for change in api if change.kind == "removed"}
    assert removed == gone - {change.symbol for change in api if change.category == "unsure"}
    assert "_T" in source or removed == gone
