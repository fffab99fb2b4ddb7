"""What two releases must hold for a finding, and what must not be one."""

import cProfile
import struct
import zipfile
import zlib

import pytest

from tests.support.archives import sdist, wheel
from tests.support.running import compare

INIT = "demo/__init__.py"
GATHERING = {INIT: "from . import core\n", "demo/core.py": ""}
EFFECT = "import os\nos.system('true')\n"


def findings(dist, old, new, old_needs=(), new_needs=(), build=wheel):
    sides = [
        build(dist, version, {INIT: ""} | files, headers="\n".join(f"Requires-Dist: {one}" for one in needs))
        for version, files, needs in (("1.0", old, old_needs), ("2.0", new, new_needs))
    ]
    return [(found["kind"], found["path"], found["message"]) for found in compare(*sides)["findings"]]


@pytest.mark.parametrize(
    ("files", "missing"),
    [
        ({INIT: "from .formats import srt\n"}, "demo.formats"),
        ({INIT: "from . import formats\n__all__ = ['formats']\n"}, "demo.formats"),
        ({INIT: "from demo import formats\n"}, "demo.formats"),
        ({"demo/a/__init__.py": "", "demo/a/b.py": "import demo.a.c.d\n"}, "demo.a.c"),
        ({"demo/a/__init__.py": "from .. import c\n"}, "demo.c"),
        ({INIT: "try:\n    from . import fast\nexcept ImportError:\n    pass\n"}, None),
        ({INIT: "if TYPE_CHECKING:\n    from .types import A\n"}, None),
        ({INIT: '"""\nfrom demo.example import A\n"""\n'}, None),
        ({INIT: "from . import fast, data\n", "demo/fast.abi3.so": "", "demo/data/a.txt": ""}, None),
        ({INIT: "from os import path as a\nb = 1\n", "demo/c.py": "from . import a, b\n"}, None),
        ({INIT: "def __getattr__(name): ...\n", "demo/c.py": "from . import a\n"}, None),
        ({INIT: "__path__ = extend_path(__path__, __name__)\nimport demo.other\n"}, None),
        ({INIT: "from .six.moves import range\n", "demo/six.py": ""}, None),
        ({INIT: "import demo.plugins.other\n", "demo/plugins/ours.py": ""}, None),
        ({"demo/tests/test_a.py": "import demo.helpers\n"}, None),
    ],
)
def test_missing_module(dist, files, missing):
    expected = [("missing-module", f"imports {missing}, which the wheel lacks")] if missing else []
    assert [(kind, message) for kind, _, message in findings(dist, {}, files)] == expected


def test_an_sdist_may_still_generate_a_module(dist):
    assert findings(dist, {}, {INIT: "from . import _version\n"}, build=sdist) == []


@pytest.mark.parametrize(
    ("source", "old_needs", "new_needs", "fires"),
    [
        ("from other import A", [], [], True),
        ("import os, other.sub as sub", ["unused"], ["unused"], True),
        ("if sys.version_info < (3,):\n    raise ImportError\nimport other", [], [], True),
        ("lazy import other", [], [], True),
        ("from os.path \\\n  import other", [], [], False),
        ("import other", [], ["Other>=1"], False),
        ("import other", [], ["other; extra == 'more'"], False),
        ("import other", [], ["named-quite-differently"], False),
        ("import other, lib", ["lib[other2]"], ["lib[other2]"], False),
        ("import yaml, PIL, dateutil", *[["PyYAML", "pillow", "python-dateutil"]] * 2, False),
        ("import tomllib, distutils, annotationlib, urllib2", [], [], False),
        ("try:\n    import other\nexcept ImportError:\n    pass\nimport other.sub", [], [], False),
        ("with suppress(ImportError):\n    import other", [], [], False),
        ("if TYPE_CHECKING:\n    import other\ndef f():\n    import other", [], [], False),
        ("assert sys.platform == 'win32'\nimport other", [], [], False),
    ],
)
def test_undeclared_import(dist, source, old_needs, new_needs, fires):
    found = findings(dist, GATHERING, GATHERING | {"demo/core.py": f"{source}\n"}, old_needs, new_needs)
    assert (
        found == [("undeclared-import", "demo/core.py", "imports other, which no requirement names")] * fires
    )


def test_a_plugin_may_import_its_host_but_a_working_module_may_not_start_to(dist):
    plugin, kinds = (
        {"demo/plugin.py": "import host\n"},
        lambda *sides: [one[0] for one in findings(dist, *sides)],
    )
    assert kinds(GATHERING, GATHERING | plugin) == []
    assert kinds({}, {"demo/hostext.py": "import host, its_helper\n"}) == []
    assert kinds(GATHERING | plugin, GATHERING | {"demo/plugin.py": "import host, more\n"}) == []
    assert kinds(GATHERING | {"demo/plugin.py": ""}, GATHERING | plugin) == ["undeclared-import"]
    assert kinds({}, plugin) == ["undeclared-import"]  # a package that gathers nothing is used by its modules
    assert kinds(plugin, plugin, ["host"], []) == ["undeclared-import"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"demo/py.typed": ""}, {}, [("lost-py-typed", "demo/py.typed")]),
        (
            {"ns/a/py.typed": "", "ns/a/__init__.py": ""},
            {"ns/a/__init__.py": ""},
            [("lost-py-typed", "ns/a/py.typed")],
        ),
        ({"gone/py.typed": "", "gone/__init__.py": ""}, {"demo/py.typed": ""}, []),
        ({}, {"hello.start": "demo:hello\n"}, [("new-pth", "hello.start")]),
        ({}, {"./hello.pth": "demo\n"}, [("new-pth", "hello.pth")]),
        ({}, {"demo/weights.pth": "1", "demo/a.start": ""}, []),
        ({"a.pth": "one\n"}, {"a.pth": "two\n"}, [("changed-pth", "a.pth")]),
        ({"a.pth": "one\n"}, {"{data}/purelib/a.pth": "one\n"}, []),
        ({"demo-1.0-py3.8-nspkg.pth": "one\n"}, {"demo-2.0-py3.9-nspkg.pth": "one\n"}, []),
        (
            {"a.pth": ""},
            {"a.pth": "import os; os.fork()\n"},
            [("import-time-effect", "a.pth"), ("changed-pth", "a.pth")],
        ),
        ({}, {"demo/af.po": "a\u200bb", "demo/a.js": "a\u200bb"}, [("hidden-characters", "demo/a.js")]),
        ({}, {INIT: EFFECT}, [("import-time-effect", INIT)]),
        ({INIT: EFFECT}, {INIT: 'import os\n\nos.system(\n    "true",\n)\n'}, []),
        ({INIT: EFFECT}, {INIT: EFFECT.replace("true", "false")}, [("import-time-effect", INIT)]),
        ({"demo/b.py": EFFECT}, {"demo/a.py": EFFECT}, []),
        (
            {"demo/b.py": EFFECT},
            {"demo/a.py": EFFECT, "demo/b.py": EFFECT},
            [("import-time-effect", "demo/a.py")],
        ),
        ({}, {"demo/__main__.py": EFFECT, "demo/tests/a.py": EFFECT}, []),
        (
            {},
            {INIT: "from .tests import a\n", "demo/tests/a.py": EFFECT},
            [("import-time-effect", "demo/tests/a.py")],
        ),
        ({}, {INIT: f"a = 1{' ' * 200};b = 2\nc = 1{' ' * 200};d = 2\n"}, [("padded-line", INIT)]),
    ],
    ids=lambda value: ",".join(value)[:40] if isinstance(value, dict) else "",
)
def test_kinds(dist, old, new, expected):
    assert [found[:2] for found in findings(dist, old, new)] == expected


def test_a_startup_file_under_a_members_second_name(dist):
    entry = zipfile.ZipInfo("notes.txt")
    field = struct.pack("<BL", 1, zlib.crc32(b"notes.txt")) + b"hello.pth"
    entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
    record = compare(wheel(dist, "1.0", {}), wheel(dist, "2.0", {}, extra=[(entry, "demo\n")]))
    assert ("new-pth", "hello.pth") in [(found["kind"], found["path"]) for found in record["findings"]]


def test_ten_times_the_imports_and_requirements_take_ten_times_the_calls(dist):
    def calls(size):
        source = "".join(f"import other{n}x\nfrom . import absent{n}\n" for n in range(size))
        needs = [f"need{n}y" for n in range(size)]
        with cProfile.Profile() as profile:
            assert len(findings(dist, {}, {INIT: source}, needs, needs)) == 2 * size
        return sum(entry.callcount for entry in profile.getstats())

    calls(1)  # loads the code
    assert calls(300) < 12 * calls(30)


def test_an_effect_of_an_install(dist):
    message = "code that runs on install can start a process: os.system()"
    assert findings(dist, {}, {"setup.py": EFFECT}, build=sdist) == [
        ("import-time-effect", "setup.py", message)
    ]


def test_changed_native_code_is_named_as_not_read(dist):
    old, new = (
        wheel(dist, version, {"demo/fast.so": f"\0{version}", "demo/same.so": "\0"}) for version in "12"
    )
    record = compare(old, new)
    [remark] = record["not_compared"]
    assert ("demo/fast.so" in remark, "same.so" in remark, record["findings"]) == (True, False, [])


def test_native_code_that_is_replaced_is_named(dist):
    old = wheel(dist, "1", {"demo/slow.so": "\0slow", "demo/a.so": "\0moves"})
    new = wheel(dist, "2", {"demo/fast.so": "\0fast", "demo/b.so": "\0moves"})
    assert sorted(compare(old, new)["not_compared"]) == [
        "demo/a.so is native code that was removed, and is not read.",
        "demo/b.so is native code that was added, and is not read.",
        "demo/fast.so is native code that was added, and is not read.",
        "demo/slow.so is native code that was removed, and is not read.",
    ]


@pytest.mark.parametrize(
    ("module", "python", "fires"),
    [
        *(("cgi", ">=3.13", True), ("cgi", ">=3.12", False), ("annotationlib", ">=3.9", False)),
        *(("tomllib", ">=3.8,<3.11", True), ("urllib2", ">=3.8", True), ("urllib2", ">=2.7", False)),
    ],
)
def test_the_standard_library_is_that_of_the_releases_pythons(dist, module, python, fires):
    headers = f"Requires-Python: {python}"
    old = wheel(dist, "1.0", {INIT: ""}, headers=headers)
    new = wheel(dist, "2.0", {INIT: f"import {module}\n"}, headers=headers)
    assert [found["kind"] for found in compare(old, new)["findings"]] == ["undeclared-import"] * fires
