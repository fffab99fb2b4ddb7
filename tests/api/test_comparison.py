"""One entry for each definition, and what is said of modules that cannot be read."""

import pytest

from tests.support.api import files_of, summary_of
from tests.support.archives import wheel
from tests.support.running import compare


def test_one_definition_is_listed_once_and_breaking_changes_lead(dist):
    def package(version, source):
        return wheel(dist, version, files_of({"__init__": "from .core import z", "core": source}))

    api = compare(package("1.0", "def z(x): ..."), package("2.0", "def z(): ...\ndef a(): ..."))["api"]
    assert [
        [change[key] for key in ("symbol", "kind", "category", "breaking", "aliases")] for change in api
    ] == [
        ["demo.z", "changed", "breaking", True, ["demo.core.z"]],
        ["demo.core.a", "added", "added", False, []],
    ]


@pytest.mark.parametrize(
    "exporter", ["from ._a import C", "from ._a import *", "from ._a import C as _C\nclass C(_C): ..."]
)
def test_a_module_that_does_not_parse_is_not_analysed(dist, exporter):
    def package(source):
        return {"__init__": exporter, "_a": source, "b": source}

    summary = summary_of(dist, package("class C:\n def m(self): ..."), package("{{ template }}:"))
    assert (summary.api, summary.unanalysed) == ((), ("demo/_a.py", "demo/b.py"))


@pytest.mark.parametrize(
    "odd",
    [
        "x = " + "-" * 20_000 + "1",
        "x = " + "+".join(["y"] * 20_000),
        "x = " + "(" * 300,
        "def f(a=" + "lambda:" * 5000 + "0): ...",
        "from " + "a." * 3000 + "a import b",
        "x = 1\0",
        b"# coding: nonsense\n",
        b"# coding: rot13\n",
        b"x\xff = 1",
    ],
    ids=range(9),
)
def test_one_odd_module_does_not_fail_its_package(dist, odd):
    summary = summary_of(dist, {"odd": "x = 1", "fine": "def f(): ..."}, {"odd": odd, "fine": ""})
    assert [change.symbol for change in summary.api] == ["demo.fine.f"]
    assert summary.unanalysed == ("demo/odd.py",)
