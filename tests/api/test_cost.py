"""Ten times the input costs about ten times as much, or meets a limit that the summary names."""

import sys

import pytest

from tests.support.api import files_of, summary_of
from tests.support.archives import wheel
from wheelog.api import classes, public
from wheelog.api.comparison import compare_api
from wheelog.api.inputs import Inputs
from wheelog.api.resolver import Resolver
from wheelog.changelog import compare_archives
from wheelog.config.settings import Settings


def lines(pattern, size):
    return "".join(pattern.format(n=number, next=number + 1) + "\n" for number in range(size))


def chain(pattern, size):
    modules = {f"m{number}": pattern.format(n=number, next=number + 1) for number in range(size)}
    return modules | {f"m{size}": "def x(): ..."}


def nested_classes(size):
    return (
        f"class A:\n{lines(' a{n} = 0', size)}class B:\n{lines(' class B{n}(A): ...', size)}"
        f"class C:\n{lines(' class C{n}(B): ...', size)}"
    )


SHAPES = {
    "fallbacks": lambda size: chain(
        "try:\n from .m{next} import x\nexcept ImportError:\n from .m{next} import x", size
    ),
    "stars": lambda size: chain("from .m{next} import *", size),
    "aliases": lambda size: lines("a{n} = a{next}", size),
    "diamonds": lambda size: lines("class A{n}(A{next}, B{next}): ...\nclass B{n}(A{next}): ...", size),
    "parameters": lambda size: f"def f({lines('a{n}=a{next},', size)}): ...",
    "served names": lambda size: "def __getattr__(name):\n" + lines(" if name == 'a{n}':\n  return 1", size),
    "loops": lambda size: lines("for n in ['a{n}']:\n globals()[n] = 1", size),
    "directives": lambda size: "def f():\n '''\n" + lines(" .. deprecated:: {n}", size) + " '''",
}


def calls_made(dist, release):
    """By reading its API and comparing it with a bare package's."""
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    archives = wheel(dist, "1.0", files_of({})), wheel(dist, "2.0", files_of(release))
    with compare_archives(*archives, Settings()) as (comparison, changelog):
        cache = changelog.cache
        snapshots = [cache.snapshot(side.release) for side in (comparison.old, comparison.new)]

        class Unstored:
            def analyse(self, analysis, member):
                return analysis(cache.read(member))

        sys.setprofile(count)
        try:
            compare_api(*(public.SurfaceReader(Unstored()).read(one) for one in snapshots), lambda *_: None)
        finally:
            sys.setprofile(None)
    return calls


@pytest.mark.parametrize("shape", SHAPES)
def test_cost_follows_the_input(dist, shape, monkeypatch):
    monkeypatch.setattr(classes, "MOST_ANCESTORS", 10)  # up to this limit, each class lists all of its own
    costs = [calls_made(dist, SHAPES[shape](size)) for size in (20, 200)]
    assert costs[1] < 15 * costs[0]


def test_a_chain_of_fallbacks_is_followed(dist):
    old = SHAPES["fallbacks"](22) | {"__init__": "from .m0 import x"}
    [change] = summary_of(dist, old, old | {"m22": "def x(a): ..."}).api
    assert (change.symbol, change.category) == ("demo.x", "breaking")


def test_a_chain_of_star_imports_past_the_limit_is_named(dist):
    old = SHAPES["stars"](500)
    summary = summary_of(dist, old, {name: text + "\n" for name, text in old.items()} | {"m500": ""})
    assert summary.unanalysed
    assert {(change.kind, change.symbol[-2:]) for change in summary.api} == {("removed", ".x")}


def test_a_module_too_deep_is_named(dist):
    path = "d/" * 1100 + "deep"
    summary = summary_of(dist, {path: "def f(): ..."}, {})
    assert (summary.api, summary.unanalysed) == ((), (f"demo/{path}.py",))


def test_nested_classes_share_the_members_that_they_inherit(dist):
    assert calls_made(dist, nested_classes(80)) < 2 * 80**3


def test_a_module_past_the_limit_on_symbols_is_named(dist, monkeypatch):
    monkeypatch.setattr(public, "MOST_IN_MODULE", 1000)
    summary = summary_of(dist, {"a": "def f(): ...", "z": "x = 1"}, {"a": nested_classes(80), "z": ""})
    assert summary.unanalysed == ("demo/a.py",)
    assert [change.symbol for change in summary.api if change.kind == "removed"] == ["demo.z.x"]


def test_a_resolver_reads_only_what_a_question_needs(dist):
    release = {"a": "from ._b import C", "_b": "class C(dict): ...", "other": "x = 1"}
    archives = wheel(dist, "1.0", files_of({})), wheel(dist, "2.0", files_of(release))
    read = []
    with compare_archives(*archives, Settings()) as (comparison, changelog):
        cache = changelog.cache

        class Watched:
            def analyse(self, analysis, member):
                read.append(member.path)
                return cache.analyse(analysis, member)

        resolver = Resolver(Inputs(cache.snapshot(comparison.new.release), Watched()))
        found = [resolver.resolve(f"demo.a.{name}") for name in ("C", "C.get", "C.gone", "__doc__", "gone")]
    assert [state and state.what for state in found] == ["class", "name", None, "name", None]
    assert sorted(read) == ["demo/__init__.py", "demo/_b.py", "demo/a.py"]
