"""Uses that are found by following values: declared types, hooks, callbacks, and other packages.

As in test_impacts.py, a comment names each line's impact, and the interpreter runs every case.
"""

from textwrap import dedent

import pytest

from tests.support.archives import wheel
from tests.support.cases import case_files, failing, impacts_of, marks, meant_to_fail
from tests.support.upgrades import review, write_files

# What both releases have. A line that starts with `-` is only in the old one, and with `+` in the new one.
LIB = {
    "lib/jars.py": """
        from __future__ import annotations
        from typing import Self, TypeVar
        T = TypeVar("T")
        class Lid:
            def shut(self): ...
    -       def twist(self): ...
        class Jar:
            def __init__(self):
                self.lid: Lid = Lid()
    -       def put(self): ...
    -       def fill(self, fast=False): ...
    +       def fill(self): ...
            def again(self) -> Self: return self
            def same(self: T) -> T: return self
            @property
            def top(self) -> Lid | None: return self.lid
            def __enter__(self) -> Lid: return self.lid
            def __exit__(self, *error): ...
            async def __aenter__(self) -> Self: return self
            async def __aexit__(self, *error): ...
        class Crock(Jar):
    -       def salt(self): ...
            pass
        class Shape:
    -       def area(self): ...
            pass
        class Square(Shape):
    +       def area(self): ...
            pass
    """,
    "lib/__init__.py": """
        from __future__ import annotations
        import contextlib, typing as t, warnings
        from lib import jars
        from lib.jars import Crock, Jar
        if t.TYPE_CHECKING:
            from lib.jars import Lid, Shape
        J = t.TypeVar("J", bound="Jar")
        Either = t.Union[Jar, "Lid"]
        default = Jar()
        def jar() -> Jar: return Jar()
        def lid() -> "t.Optional[Lid]": return jars.Lid()
        def either() -> Either: return Jar()
        def bounded() -> J: return Jar()
        def shape() -> Shape: return jars.Square()
        def anything() -> t.Any: return Jar()
        def undeclared(): return Jar()
    -   def newly(): return Jar()
    +   def newly() -> Jar: return Jar()
    -   def swapped() -> Lid: return jars.Lid()
    +   def swapped() -> Jar: return Jar()
        async def later() -> Jar: return Jar()
        @contextlib.contextmanager
        def lent() -> t.Iterator[Jar]: yield Jar()
    -   def old(): ...
        class Client:
            @property
    -       def cookies(self) -> Lid: return jars.Lid()
    +       def cookies(self) -> t.Iterable[str]: return []
            def run(self):
    -           self.send(), self.connect(), self.log()
    +           self.send(n=1)
    +           if self: self.log(level=1)
            def send(self, n=0): ...
            def log(self, level=0): ...
            def connect(self): ...
        class Frame:
    -       def append(self): warnings.warn("Use concat.", DeprecationWarning)
    -       def melt(self): ...
            def __getattr__(self, name): return vars(self)[name]
        class Proxy:
    -       def upper(self): warnings.warn("Use str.", DeprecationWarning)
            def __getattr__(self, name): return getattr("", name)
        class Opt:
    -       def __init__(self, v=0, w=0): ...
    +       def __init__(self, w=0): ...
        def opt(**k): return Opt(**k)
        def outer(**k): return opt(**k)
        def tolerant(**k):
            k.pop("v", None)
            return Opt(**k)
        def filtered(**k): return Opt(**{name: k[name] for name in k if name != "v"})
    -   def run(make): make()
    +   def run(make): make(fast=True)
    """,
    "lib/stubbed.py": "from lib import jars\ndef jar(): return jars.Jar()",
    "lib/stubbed.pyi": "from lib.jars import Jar\ndef jar() -> Jar: ...",
    "lib/moving.py": """
    -   Settings = Kept = Vague = 1
    +   from lib._hooks import hook_for
    +   _hook = hook_for(__name__)
    +   def __getattr__(name): return _hook(name)
    """,
    "lib/_hooks.py": """
        import os
        KEPT = {f"lib.moving:{name}": 1 for name in ["Kept"]}
        def hook_for(module):
            def hook(name):
                path = f"{module}:{name}"
                if path in KEPT:
                    return KEPT[path]
                if path == "lib.moving:Settings":
                    raise ImportError(f"`{name}` is now in lib-settings.")
                if os.sep:
                    return 1
                raise AttributeError(name)
            return hook
    """,
}
THIRD = {
    "third.py": dedent("""
        import lib
        from lib import Jar, Opt
        class Pot(lib.Jar): ...
        class Pan(lib.Jar):
            def put(self): ...
        class Choice(Opt): ...
        def jar() -> lib.Jar: return lib.Jar()
    """)
}
SHARED = {"db.py": "import lib\ndef connect() -> lib.Jar: return lib.Jar()"}
# fmt: off
CASES = {
    "returned": "import lib\nlib.jar().put()  # breaking",
    "kept": "import lib\nlib.jar().again().lid.shut()",
    "variable": "import lib\nj = lib.jar()\nj.fill()\nj.fill(fast=True)  # breaking",
    "only_newly_declared": "import lib\nlib.newly().put()  # breaking",
    "optional": "import lib\nlib.lid().twist()  # breaking",
    "union": "import lib\nlib.either().again().put()  # breaking",
    "bound": "import lib\nlib.bounded().put()  # breaking",
    "self": "import lib\nlib.Crock().again().same().salt()  # breaking",
    "attribute": "import lib\nlib.Jar().lid.twist()  # breaking",
    "property": "import lib\nlib.jar().top.twist()  # breaking",
    "module_object": "from lib import default\ndefault.put()  # breaking",
    "stub": "from lib import stubbed\nstubbed.jar().put()  # breaking",
    "entered": "import lib\nwith lib.Jar() as lid:\n    lid.shut()\n    lid.twist()  # breaking",
    "context_manager": "import lib\nwith lib.lent() as j:\n    j.put()  # breaking",
    "awaited": """
        import asyncio, lib
        async def f():
            (await lib.later()).put()  # breaking
        asyncio.run(f())""",
    "entered_async": """
        import asyncio, lib
        async def f():
            async with lib.jar() as j:
                j.put()  # breaking
        asyncio.run(f())""",
    "other_class": "import lib\nlib.swapped().shut()  # unsure, fails",
    "standard_class": "import lib\nlib.Client().cookies.shut()  # unsure, fails",
    "moved_to_a_subclass": "import lib\nlib.shape().area()  # unsure",
    "tested_first": "import lib\nj = lib.jar()\nif hasattr(j, 'put'):\n    j.put()",
    "caught": "import lib\ntry:\n    lib.jar().put()\nexcept AttributeError:\n    pass",
    "own_function": "from db import connect\nconnect().put()  # breaking",
    "own_annotation": "import lib\nj: lib.Jar = [lib.Jar()][0]\nj.put()  # breaking",
    "own_property": """
        import lib
        class Shelf:
            @property
            def first(self) -> lib.Jar: return lib.Jar()
        Shelf().first.put()  # breaking""",

    "deprecated_before": "import lib\nlib.Frame().append()  # breaking",
    "not_deprecated_before": "import lib\nlib.Frame().melt()  # unsure, fails",
    "passed_on": "import lib\nlib.Proxy().upper()  # unsure",
    "hook_raises": "from lib.moving import Settings  # breaking",
    "hook_raises_caught": "from lib import moving\ntry: moving.Settings\nexcept ImportError: pass",
    "hook_serves": "from lib.moving import Kept  # unsure",
    "hook_undecided": "from lib.moving import Vague  # unsure",

    "called_otherwise": "import lib\nclass C(lib.Client):\n    def send(self): ...  # breaking\nC().run()",
    "called_as_it_takes": "import lib\nclass C(lib.Client):\n    def send(self, **k): ...\nC().run()",
    "called_under_a_test": """
        import lib
        class C(lib.Client):
            def log(self): ...  # unsure, fails
        C().run()""",
    "caller_replaced": """
        import lib
        class C(lib.Client):
            def run(self): self.send()
            def send(self): ...  # unsure
        C().run()""",
    "no_longer_called": "import lib\nclass C(lib.Client):\n    def connect(self): ...  # unsure\nC().run()",

    "forwarded": "import lib\nlib.opt(w=1)\nlib.opt(v=1)  # breaking",
    "forwarded_twice": "import lib\nlib.outer(v=1)  # breaking",
    "taken_out": "import lib\nlib.tolerant(v=1), lib.filtered(v=1)",
    "own_forwarder": "import lib\ndef opt(**k): return lib.Opt(**k)\nopt(w=1)\nopt(v=1)  # breaking",
    "callback": "import lib\ndef make(): ...\nlib.run(make)  # unsure, fails",
    "lambda": "import lib\nlib.run(make=lambda: 1)  # unsure, fails",
    "fitting_callback": "import lib\nlib.run(lambda fast=False: 1)",

    "third_subclass": "import third\nthird.Pot().put()  # breaking",
    "third_has_its_own": "import third\nthird.Pan().put(), third.Pan().again().put()",
    "third_constructor": "import third\nthird.Choice(v=1)  # breaking",
    "third_export": "from third import Jar\nJar().put()  # breaking",
    "third_result": "import third\nthird.jar().top.twist()  # breaking",

    "setting": "HASHERS = ['lib.jar', 'lib.never', 'lib.old']  # unsure",
    "patched": "from unittest import mock\nwith mock.patch('lib.old'): ...  # unsure, fails",
    "untyped": "import lib\ndef f(j):\n    j.twist()  # unsure, fails\n    j.shut()\nf(lib.lid())",
    "untyped_result": "import lib\nlib.undeclared().lid.twist()  # unsure, fails",
    "untyped_common_name": "import lib\ndef f(j): j.append(), j.put()",
    "untyped_without_import": "def f(j): j.twist()",
}
# fmt: on


def release(sign):
    """Return the files of the release whose own lines have this sign."""

    def chosen(text):
        lines = (line for line in text.split("\n") if line[4:6] != {"-": "+ ", "+": "- "}[sign])
        return dedent("\n".join(line.replace(f"    {sign} ", " " * 6, 1) for line in lines))

    return {path: chosen(text) for path, text in LIB.items()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("values")
    wheel(folder / "dist", "1.0", THIRD, name="third", headers="Requires-Dist: lib\n")
    for version, files in (("1.0", release("-")), ("2.0", release("+"))):
        wheel(folder / "dist", version, files, name="lib")
        write_files(folder / version, files | THIRD)
    write_files(folder / "project", SHARED | case_files(CASES))
    return folder


@pytest.fixture(scope="module")
def result(folder):
    return review(folder, "lib==1.0\nthird==1.0", "lib==2.0\nthird==1.0")


@pytest.mark.parametrize("name", CASES)
def test_use(result, name):
    assert impacts_of(result, name) == marks(CASES[name])


def test_the_marks_say_what_the_interpreter_fails_on(folder):
    assert failing(CASES, folder / "1.0", folder / "project") == []
    assert failing(CASES, folder / "2.0", folder / "project") == meant_to_fail(CASES)


def test_an_impact_names_the_class_and_the_cause(result):
    said = {one.path[5:-3]: f"{one.symbol} {one.message}" for one in result.impacts}
    assert said["returned"] == "lib.Jar.put is gone"
    assert said["hook_raises"] == (
        "lib.moving.Settings is gone, and raises `ImportError`: “`Settings` is now in lib-settings.”"
    )
    assert said["forwarded"] == "lib.Opt.__init__ no longer takes `v`, and gets it from `lib.opt`"
    assert said["called_otherwise"] == (
        "lib.Client.send is now called by `run` with `n=`, which this override cannot take"
    )
    assert {one.package for one in result.impacts} == {"lib"}
    assert [one.code for one in result.impacts if one.user] == ["def put(self): ..."]
    assert result.not_reviewed == ()


@pytest.mark.parametrize(
    ("code", "category"), [("import mail", "unsure"), ("from mail import html", "breaking")]
)
def test_a_requirement_that_moves_into_an_extra_breaks_only_what_is_loaded(tmp_path, dist, code, category):
    files = {"mail/__init__.py": "def send():\n    from . import html", "mail/html.py": "import css"}
    wheel(dist, "1", {"css.py": ""}, name="css")
    wheel(dist, "1", files, name="mail", headers="Requires-Dist: css\n")
    wheel(dist, "2", files, name="mail", headers='Requires-Dist: css; extra == "html"\n')
    [impact] = review(tmp_path, "mail==1\ncss==1", "mail==2", {"case_app.py": code}).impacts
    assert (impact.path, impact.category) == ("mail/html.py", category)
    assert "`mail[html]`" in impact.message
    fails = failing(["app"], write_files(tmp_path / "site", files), tmp_path / "project")
    assert bool(fails) == (category == "breaking")
