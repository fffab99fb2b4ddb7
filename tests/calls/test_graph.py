"""What a definition may call: against the interpreter, and alike however the graph was worked out."""

import random
import sys
import textwrap
from pathlib import Path

import pytest

from tests.support.archives import wheel
from wheelog.cache.call_graphs import call_graph
from wheelog.calls.beneath import chains
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings

PARTS = """
class Base:
    def run(self): pass
    def other(self): pass
class Sub(Base):
    def run(self): pass
class Box:
    def __enter__(self): return self
    def __exit__(self, *error): pass
    def __call__(self): pass
    def open(self): pass
    @property
    def lid(self) -> "Sub | None": return Sub()
    @classmethod
    def make(cls): return cls()
    shut = open
def helper(): pass
def make_box(): return Box()
shared = Box()
"""
# The body of `start`, and all that it reaches. The interpreter must run exactly the functions without a "?".
CASES = {
    "re-export": ("helper()", "helper"),
    "module": ("parts.helper()", "helper"),
    "local import": ("from .parts import helper as inner\ninner()", "helper"),
    "callback": ("list(map(lambda call: call(), [helper]))", "helper"),
    "shadowed": ("helper = int\nhelper()", ""),
    "exact class": ("Base().run()", "Base? Base.run"),
    "inherited": ("Sub().other()", "Sub? Base? Base.other"),
    "declared": ("one: Base = eval('Sub()')\none.run()", "Base.run? Sub.run"),
    "unknown type": ("one = eval('[]')\nif one: one.run()", ""),
    "only named": ("isinstance(1, Box)", ""),
    "list": ("all: list[Sub] = eval('[Sub()]')\nfor one in all: one.run()", "Sub.run"),
    "keys": ("all: dict[str, Sub] = {}\nfor key in all: key.run()", ""),
    "values": ("all: dict[int, Sub] = eval('{1: Sub()}')\n[one.run() for one in all.values()]", "Sub.run"),
    "with": ("with Box() as box: box.open()", "Box? Box.__enter__ Box.__exit__ Box.open"),
    "property": ("shared.lid.run()", "Box.lid Sub? Base? Sub.run"),
    "returned": ("make_box()()", "make_box Box? Box.__call__"),
    "class method": ("Box.make().shut()", "Box.make Box? Box.open"),
    "assigned class": ("kind = None\nkind = kind or Sub\nkind().run()", "Sub? Base? Sub.run"),
    "attribute": ("Holder().go()", "Holder? Holder.__init__ Holder.go Box? Box.open Base? Base.other"),
    "for type checkers": ("one: 'Hidden' = eval('Sub()')\none.run()", "Sub.run"),
}
USER = """
from typing import TYPE_CHECKING
from . import parts, helper
from .parts import *
if TYPE_CHECKING:
    from .parts import Sub as Hidden
class Holder(Base):
    def __init__(self): self.box = Box()
    def go(self): self.box.open(); super().other()
def start():
"""


def graphs(folder, work):
    settings = Settings(find_links=(folder / "dist",), cache_dir=folder / "cache", jobs=1)
    return with_changelog("demo", settings, lambda log: work(log.cache, log.sync(log.selected())))


def functions_run(folder, files, monkeypatch):
    for path, text in files.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text)
    monkeypatch.syspath_prepend(folder)
    run = set()

    def note(frame, event, _):
        code = frame.f_code
        if event == "call" and folder in Path(code.co_filename).parents and "<" not in code.co_qualname:
            run.add(code.co_qualname)

    try:
        start = __import__("demo.user").user.start
        sys.setprofile(note)
        start()
    finally:
        sys.setprofile(None)
        for name in ("demo", "demo.parts", "demo.user"):
            del sys.modules[name]
    return run - {"start"}


@pytest.mark.parametrize(("body", "expected"), CASES.values(), ids=CASES)
def test_a_function_reaches_what_it_runs(body, expected, dist, tmp_path, monkeypatch):
    files = {"demo/__init__.py": "from .parts import helper\n", "demo/parts.py": PARTS}
    files["demo/user.py"] = USER + textwrap.indent(body, "    ")
    wheel(dist, "1", files)

    def reached(cache, releases):
        graph = call_graph(cache, releases[0])
        return {graph.nodes[via[-1]].block.name for via in chains(["demo.user.start"], graph)} - {"start"}

    assert graphs(tmp_path, reached) == set(expected.replace("?", "").split())
    assert functions_run(tmp_path, files, monkeypatch) == {one for one in expected.split() if "?" not in one}


def random_module(chance, number, in_circles):
    other, third = (f"m{chance.randrange(5)}" for _ in range(2))
    base = f"{third}.C" if in_circles or third < f"m{number}" else ""
    value = chance.choice([f"{other}.C()", f"{other}.make()", f"{third}.make().part", "C()", "None"])
    return chance.choice(["", "", "", "", "def ("]) + (
        f"from . import {other}, {third}\n"
        f"class C({chance.choice([base, ''])}):\n"
        f"    def __init__(self): self.part = {value}\n"
        f"    def {chance.choice('ab')}(self): self.part.{chance.choice('ab')}(); self.b()\n"
        f"def make(): return {value}\n"
        f"def use(one: {third}.C): one.a(); make().b()\n"
    )


@pytest.mark.parametrize("seed", range(6))
def test_a_graph_is_the_same_whatever_was_worked_out_before(seed, dist, tmp_path):
    chance = random.Random(seed)
    files = {f"demo/m{number}.py": random_module(chance, number, seed % 2) for number in range(5)}
    for version in range(1, 15):
        number = chance.randrange(5)
        files[f"demo/m{number}.py"] = random_module(chance, number, seed % 2)
        wheel(dist, str(version), files | {"demo/__init__.py": ""})

    def check(cache, releases):
        kept, edges = None, 0
        for release in releases:
            kept, fresh = call_graph(cache, release, kept), call_graph(cache, release)
            calls = {name: kept.calls(name) for name in kept.nodes}
            assert calls == {name: fresh.calls(name) for name in reversed(fresh.nodes)}
            by_module = [entry for module in kept.modules for entry in kept.calls_in(module).items()]
            assert by_module == list(calls.items())
            edges += sum(map(len, calls.values()))
        return edges

    assert graphs(tmp_path, check) > 50


def test_an_edit_to_a_file_leaves_the_calls_of_its_users_alone(dist, tmp_path):
    for version in (1, 2):
        parts = "\n" * version + f"def helper(): return {version}\n"
        user = "from .parts import helper\nhelper()\ndef start(): helper()\n"
        wheel(dist, str(version), {"demo/__init__.py": "", "demo/parts.py": parts, "demo/user.py": user})

    def check(cache, releases):
        old = call_graph(cache, releases[0])
        calls = old.calls_in("demo.user")
        assert calls == {"demo.user.start": ["demo.parts.helper"]}
        assert call_graph(cache, releases[1], old).calls_in("demo.user") is calls

    graphs(tmp_path, check)


def test_a_class_that_changes_renews_only_the_users_of_the_changed_member(dist, tmp_path):
    users = {
        f"demo/{name}s.py": f"from .parts import Box\ndef start(box: Box): box.{name}()\n"
        for name in ("open", "shut")
    }
    for version, more in (("1", ""), ("2", "    def shut(self): pass\n")):
        parts = f"class Box:\n    def open(self): pass\n{more}"
        wheel(dist, version, {"demo/__init__.py": "", "demo/parts.py": parts} | users)

    def check(cache, releases):
        old = call_graph(cache, releases[0])
        opens = old.calls_in("demo.opens")
        assert "demo.parts.Box.open" in opens["demo.opens.start"]
        assert "demo.parts.Box.shut" not in old.calls("demo.shuts.start")
        new = call_graph(cache, releases[1], old)
        assert new.calls_in("demo.opens") is opens
        assert "demo.parts.Box.shut" in new.calls("demo.shuts.start")

    graphs(tmp_path, check)
