"""What a headline leads with."""

import pytest

from tests.support.archives import wheel
from tests.support.running import compare

INIT = "demo/__init__.py"
RUN, RUN_CHANGED = "def run(): return 1\n", "def run(): return 2\n"
ELF = b"\x7fELF\0"


def headline(dist, old, new):
    paths = [wheel(dist, f"{at + 1}.0", {INIT: RUN} | side) for at, side in enumerate((old, new))]
    return compare(*paths)["headline"]


def zones(text):
    return {f"demo/zones/{name}": text for name in "abc"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({}, {INIT: "", "demo/lib-a.so": ELF}, "removes `run`; adds the binary `demo/lib-a.so`"),
        (
            {},
            {INIT: "", "demo/vendor/a.md": "a\u202eb"},
            "removes `run`; has hidden characters in `demo/vendor/a.md`",
        ),
        ({}, {INIT: "", "demo/a.md": "a\u202eb"}, "has hidden characters in `demo/a.md`; removes `run`"),
        (
            {"demo/vendor/six.py": RUN},
            {INIT: RUN + "def go(): ...", "demo/vendor/six.py": ""},
            "adds `go`; removes `six.run`",
        ),
        ({}, {INIT: RUN + "def go(): ...", "demo/py.typed": ""}, "now ships `py.typed`; adds `go`"),
        ({"demo/py.typed": ""}, {INIT: RUN_CHANGED, "demo/py.typed": ""}, "changes `run`"),
        (
            zones("1"),
            zones("2") | {INIT: RUN_CHANGED},
            "changes 3 data files in `demo/zones`; changes `run`",
        ),
        (
            {},
            {INIT: RUN_CHANGED, "demo/a.json": "1"},
            "changes `run`; changes the data file `demo/a.json`",
        ),
        ({}, {INIT: RUN_CHANGED, "demo/README.md": "a", "demo/tests/a.json": "1"}, "changes `run`"),
        (
            {"demo/compat.py": ""},
            {INIT: RUN_CHANGED, "demo/compat.py": "is_old = check()"},
            "changes `run`; adds `compat.is_old`",
        ),
        (
            {"demo/compat.py": ""},
            {INIT: RUN + "def go(): ...", "demo/compat.py": "is_old = check()"},
            "adds `go` and `compat.is_old`",
        ),
    ],
)
def test_what_most_users_meet_comes_first(dist, old, new, expected):
    assert headline(dist, old, new) == expected


def test_the_class_that_the_package_imports_most_is_named_first(dist):
    def side(body):
        users = {f"demo/_user{number}.py": "from demo.core import Used" for number in range(3)}
        return users | {"demo/core.py": f"class Idle:\n    {body}\nclass Used:\n    {body}\n"}

    assert headline(dist, side("def go(self): ..."), side("pass")) == "removes `Used.go` and `Idle.go`"


@pytest.mark.parametrize(
    ("kept", "rest", "is_rewritten"),
    [(50, "", True), (110, "", False), (0, "def __getattr__(name): return load(name)", False)],
)
def test_an_api_is_rewritten_if_a_large_share_of_it_breaks(dist, kept, rest, is_rewritten):
    functions = [f"def f{number}(): ...\n" for number in range(150)]
    said = headline(dist, {INIT: "".join(functions)}, {INIT: "".join(functions[:kept]) + rest})
    assert said.startswith("largely rewrites its API; removes") == is_rewritten
    assert ("rewrites" in said) == is_rewritten
