"""Each case is a file of the project's own code. A comment names the impact that its line must have.

The interpreter then runs every case with both releases, so the table cannot drift from the truth.
"""

from textwrap import dedent

import pytest

from tests.support.archives import wheel
from tests.support.cases import case_files, failing, impacts_of, marks, meant_to_fail
from tests.support.upgrades import review, write_files

OLD = {
    "lib/__init__.py": """
        import abc
        from os.path import join
        from lib import _private, parts
        __version__ = "1.0"
        LIMIT = 10
        def gone(): ...
        def stays(): ...
        def fades(): ...
        def moved(): ...
        def send(url, proxies=None, retries=3, legacy=None): ...
        def order(first, second=0): ...
        def rename(old): ...
        def respell(maxSize): ...
        def tighten(a, b=0): ...
        def absorb(a, flag=False): ...
        def wait(): ...
        class Client:
            def __init__(self, base=None, app=None):
                self.jar = {}
            def get(self, url): ...
            def close(self): ...
            def label(self): ...
            def paint(self): ...
            def describe(self): return self.label()
            @classmethod
            def make(cls): ...
            @property
            def name(self): ...
            @name.setter
            def name(self, value): ...
        class Plugin(abc.ABC):
            @abc.abstractmethod
            def start(self): ...
    """,
    "lib/_private.py": "",
    "lib/_swap.py": "import sys\nclass M:\n    thing = 1\ndef swap(name):\n    sys.modules[name] = M()",
    "lib/helped.py": "from lib._swap import swap\nswap(__name__)",
    "lib/host/__init__.py": "from lib import _swap\n_swap.swap('lib.host.guest')",
    "lib/listed.py": "shown = hidden = 1",
    "lib/served.py": "import sys\nclass M:\n    thing = 1\nsys.modules[__name__] = M()",
    "lib/named.py": "import sys\nclass M:\n    thing = 1\nold, sys.modules['lib.named'] = 0, M()",
    "lib/installed.py": "import sys\nclass M:\n    thing = 1\ndef f():\n    sys.modules[__name__] = M()\nf()",
    "lib/parts.py": "def lost(): ...\ndef kept(): ...",
    "lib/dynamic.py": "def served(): ...",
}
NEW = {
    "lib/__init__.py": """
        import abc, warnings
        from lib import parts
        from lib.parts import moved
        __version__ = "2.0"
        LIMIT = 20
        def fresh(): ...
        def stays(): ...
        def fades():
            warnings.warn("Use stays.", DeprecationWarning)
        def send(url, retries=5, legacy=None):
            if legacy is not None:
                warnings.warn("legacy is deprecated", DeprecationWarning)
        def respell(max_size=0, *, maxSize=0): ...
        def order(first, hidden=False, second=0):
            assert hidden is False
        def rename(new): ...
        def tighten(a, *, b=0): ...
        def absorb(a, **options): ...
        async def wait(): ...
        class Client:
            def __init__(self, base=None): ...
            def get(self, url, timeout): ...
            def label(self, ctx): ...
            def paint(self, colour=None): ...
            def describe(self): return self.label(None)
            def make(self): ...
            @property
            def name(self): ...
        class Plugin(abc.ABC):
            @abc.abstractmethod
            def start(self): ...
            @abc.abstractmethod
            def stop(self): ...
    """,
    "lib/listed.py": "__all__ = ['shown']\nshown = hidden = 1",
    **dict.fromkeys(["lib/served.py", "lib/named.py", "lib/installed.py", "lib/helped.py"], ""),
    "lib/host/__init__.py": "",
    "lib/parts.py": "def kept(): ...\ndef moved(): ...",
    "lib/dynamic.py": "def __getattr__(name):\n    return lambda: name",
}
SHARED = {
    "compat.py": "import lib as engine\nfrom lib import Client\n",
    "middle.py": "from compat import Client\nclass Middle(Client): ...\n",
}
# fmt: off
CASES = {
    "import": "from lib import gone  # breaking",
    "private_module": "import lib._private  # breaking",
    "name_that_lib_only_imported": "from lib import join  # breaking",
    "one_line_of_an_import": "from lib import (\n    stays,  # (kept), as ever\n    gone,  # breaking\n)",
    "continued_import": "from lib \\\n    import gone  # breaking",
    "second_of_an_import": "import os, lib\nlib.gone  # breaking",
    "after_a_semicolon": "x = 1; import lib; lib.gone  # breaking",
    "reported_once": "from lib import gone  # breaking\ngone()",
    "alias": "import lib as other\nother.parts.lost()  # breaking",
    "assigned_alias": "import lib\nshort = lib.parts\nshort.lost  # breaking\nshort.kept",
    "star": "from lib.parts import *\nkept()\nlost()  # breaking",
    "getattr": "import lib\ngetattr(lib, 'gone')  # breaking\ngetattr(lib, 'gone', None)",
    "in_a_function": "def f():\n    lib.gone()  # breaking\nimport lib\nf()",
    "through_own_module": "from compat import engine\nengine.gone  # breaking",
    "through_own_attribute": "import compat\ncompat.engine.gone  # breaking",
    "through_own_bases": "from middle import Middle\nclass C(Middle): ...\nC().close()  # breaking",
    "moved_and_imported": "from lib import moved\nmoved()",
    "shadowed": "import lib, types\ndef f(lib):\n    lib.gone\nf(types.SimpleNamespace(gone=1))",
    "rebound": "import lib, types\nlib = types.SimpleNamespace(gone=1)\nlib.gone",
    "in_text": "import lib\n'from lib import gone'  # lib.gone",
    "never_worked": "import lib\ndef f():\n    lib.imagined",

    "lost_keyword": "import lib\nlib.send('u', proxies={}, retries=1)  # breaking",
    "fitting_call": "import lib\nlib.send('u', retries=1)",
    "renamed_by_keyword": "import lib\nlib.rename(old=1)  # breaking",
    "renamed_by_position": "import lib\nlib.rename(1)",
    "keyword_only": "import lib\nlib.tighten(1, 2)  # breaking\nlib.tighten(1, b=2)",
    "shifted": "import lib\nlib.order(1, second=2)\nlib.order(1, 2)  # breaking",
    "respelled": "import lib\nlib.respell(1)",
    "unpacked": "import lib\nlib.rename(*[1])",
    "absorbed": "import lib\nlib.absorb(1, flag=True)  # unsure",
    "now_async": "import lib\nassert lib.wait() is None  # breaking",
    "constructor": "import lib\nlib.Client(app=1)  # breaking",
    "instance": "import lib\nclient = lib.Client()\nclient.get('u')  # breaking",
    "annotated": "import lib\ndef f(c: 'lib.Client | None'):\n    c.close()  # breaking\nf(lib.Client())",
    "on_self": """
        import lib
        class C:
            def run(self):
                self.client.close()  # breaking
            def __init__(self):
                self.client = lib.Client()
        C().run()""",
    "needs_an_instance": "import lib\nlib.Client.make()  # breaking",
    "lost_setter": "import lib\nclient = lib.Client()\nclient.name\nclient.name = 1  # breaking",
    "instance_attribute": "import lib\ndef f():\n    lib.Client().jar  # unsure",

    "super": """
        import lib
        class C(lib.Client):
            def __init__(self):
                super().__init__(app=1)  # breaking
        C()""",
    "forwarded_keywords": """
        import lib
        class C(lib.Client):
            def __init__(self, **options):
                options.setdefault("base", 1)
                super().__init__(**options)
        C(base=2)
        C(app=1)  # breaking""",
    "popped_keyword": """
        import lib
        class C(lib.Client):
            def __init__(self, **options):
                options.pop("app", None)
                super().__init__(**options)
        C(app=1)""",
    "override": "import lib\nclass C(lib.Client):\n    def label(self): ...  # breaking\nC().describe()",
    "ready_override": "import lib\nclass C(lib.Client):\n    def label(self, ctx=None): ...\nC().describe()",
    "override_lacks_option": "import lib\nclass C(lib.Client):\n    def paint(self): ...  # unsure",
    "orphan_override": "import lib\nclass C(lib.Client):\n    def close(self): ...  # unsure\nC().close()",
    "mixin": "import lib\nclass M:\n    def close(self): ...\nclass C(M, lib.Client): ...\nC().close()",
    "new_abstract": "import lib\nclass C(lib.Plugin):  # breaking\n    def start(self): ...\nC()",
    "abstract_done": "import lib\nclass C(lib.Plugin):\n    start = stop = print\nC()",
    "abstract_before": "import lib\nclass C(lib.Plugin): ...",

    "dynamic": "from lib.dynamic import served  # unsure",
    "deprecated": "import lib\nlib.fades()  # deprecated",
    "deprecated_parameter": "import lib\nlib.send('u', retries=1, legacy=1)  # deprecated",
    "default": "import lib\nlib.send('u')  # behaviour",
    "value": "import lib\nlib.LIMIT  # behaviour",
    "version": "import lib\nlib.__version__",

    "caught": "try:\n    from lib import gone\nexcept ImportError:\n    gone = None",
    "narrow_handler": "try:\n    from lib import gone  # breaking\nexcept ModuleNotFoundError:\n    pass",
    "caught_module": "try:\n    import lib._private\nexcept ModuleNotFoundError:\n    pass",
    "wrong_handler": "import lib\ntry:\n    lib.gone  # breaking\nexcept ImportError:\n    pass",
    "raised_again": "try:\n    from lib import gone  # breaking\nexcept ImportError:\n    raise",
    "suppressed": "import lib, contextlib\nwith contextlib.suppress(AttributeError):\n    lib.gone",
    "error_to_the_caller": """
        import lib
        def view():
            try:
                return lib.gone()  # unsure
            except Exception as error:
                return {"detail": str(error)}""",
    "error_status": """
        import lib
        def view():
            try:
                return lib.gone()  # unsure
            except AttributeError:
                return respond(status=500)""",
    "swallowed": "import lib\ntry:\n    lib.gone()  # unsure\nexcept Exception:\n    pass",
    "all_suppressed": "import lib, contextlib\nwith contextlib.suppress(Exception):\n    lib.gone  # unsure",
    "exits": "def f():\n    try: from lib import gone  # unsure\n    except ImportError: exit(1)",
    "other_value": "import lib\ntry:\n    x = lib.gone()\nexcept Exception:\n    x = None",
    "other_call": "import lib\ntry:\n    lib.gone()\nexcept Exception:\n    lib.stays()",
    "other_result": "import lib\ndef f():\n    try: return lib.gone()\n    except: return lib.stays()\nf()",
    "optional_import": "try:\n    from lib import gone\nexcept Exception:\n    pass",
    "lost_star_name": "from lib.parts import *\ntry: lost()  # breaking\nexcept AttributeError: pass",
    "no_longer_starred": "from lib.listed import *\nshown\nhidden  # breaking",
    "served_by_an_object": "from lib.served import thing  # breaking",
    "served_under_its_name": "import lib.named\nlib.named.thing  # breaking",
    "served_from_a_function": "import lib.installed\nlib.installed.thing  # breaking",
    "served_by_a_helper": "from lib.helped import thing  # breaking",
    "served_module": "from lib.host.guest import thing  # breaking",
    "def_in_try": "import lib\ntry:\n    def f():\n        lib.gone  # breaking\nexcept: ...\nf()",
    "unneeded_fallback": "try:\n    from lib import fresh\nexcept ImportError:\n    from lib import gone",
    "needed_fallback": "try:\n    import absent\nexcept ImportError:\n    from lib import gone  # breaking",
    "fallback_never_worked": """
        try:
            from lib import gone
        except ImportError:
            from lib import imagined  # breaking""",
    "type_checking": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from lib import gone",
    "lazy_annotation": "from __future__ import annotations\nimport lib\ndef f(x: lib.gone): ...",
    "eager_annotation": "import lib\ndef f(x: lib.gone): ...  # breaking",
    "hasattr": "import lib\nif hasattr(lib, 'gone'):\n    lib.gone()",
    "early_return": "import lib\ndef f():\n    if not hasattr(lib, 'gone'): return\n    lib.gone()\nf()",
    "python_2": "import sys\nif sys.version_info < (3,):\n    from lib import gone",
    "python_3": "import sys\nif sys.version_info[0] >= 3:\n    from lib import gone  # breaking",
    "refused_python": "import sys\nif sys.version_info < (3, 9):\n    from lib import gone",
    "other_system": "import sys\nif sys.platform == 'sunos5':\n    from lib import gone",
    "version_check": "import lib\nif lib.__version__ < '2':\n    lib.gone()  # unsure",
    "signature_check": """
        import inspect, lib
        if "app" in inspect.signature(lib.Client).parameters:
            lib.Client(app=1)""",
}
# fmt: on


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("impacts")
    for version, files in (("1.0", OLD), ("2.0", NEW)):
        files = {path: dedent(text) for path, text in files.items()}
        wheel(folder / "dist", version, files, name="lib", headers="Requires-Python: >=3.9\n")
        write_files(folder / version, files)
    write_files(folder / "project", SHARED | case_files(CASES))
    return folder


@pytest.fixture(scope="module")
def result(folder):
    return review(folder, "lib==1.0", "lib==2.0")


@pytest.mark.parametrize("name", CASES)
def test_use(result, name):
    assert impacts_of(result, name) == marks(CASES[name])


def test_breaking_is_what_the_interpreter_fails_on(folder):
    assert failing(CASES, folder / "1.0", folder / "project") == []
    assert failing(CASES, folder / "2.0", folder / "project") == meant_to_fail(CASES)


def test_an_impact_gives_the_use_and_the_change(result):
    said = {
        one.path: (one.package, one.user, one.code, f"{one.symbol} {one.message}") for one in result.impacts
    }
    assert said["case_constructor.py"] == (
        "lib",
        None,
        "lib.Client(app=1)  # breaking",
        "lib.Client.__init__ no longer takes `app`",
    )
    assert said["case_deprecated.py"][3] == "lib.fades is deprecated: “Use stays.”"
    assert said["case_value.py"][3] == "lib.LIMIT changes from `10` to `20`"
    assert result.not_reviewed == ()
    assert all(one.path.startswith("case_") for one in result.impacts)
