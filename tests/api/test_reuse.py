"""A release that keeps results from the one before it has the API that it has when read alone."""

import random

import pytest

from tests.support.api import files_of
from wheelog.api import namespaces, public
from wheelog.api.public import SurfaceReader
from wheelog.model.files import Member, Snapshot

MODULES = ("__init__", "a", "b", "_c", "d/__init__", "d/A", "d/_e", "a.pyi", "b.so", "b.pyi")
STATEMENTS = (
    "from demo{module} import {name}",
    "from demo{module} import {name} as {other}",
    "from demo{module} import *",
    "from demo import _c as {name}",
    "import demo{module}",
    "class {name}({other}):\n x = {number}\n class Inner({other}): ...",
    "class {name}(demo{module}.{other}, {other}):\n def f(self, a={other}): ...",
    "class {name}:\n def __init__(self, a{number}): ...",
    "@{other}\ndef {name}(a=demo{module}.{other}): ...",
    "def {name}(function): return function",
    "{name} = {other}",
    "{name} = 'release 1.{number}'",
    "__all__ = ['{name}', '{other}']",
    "def __getattr__(name): return 1",
    "import enum\nclass {name}(enum.StrEnum): ...",
)


class Texts:
    """Contents in which a file's text is its own digest."""

    def __init__(self):
        self.outlines = {}

    def analyse(self, analysis, member):
        if member.digest not in self.outlines:
            self.outlines[member.digest] = analysis(member.digest.encode())
        return self.outlines[member.digest]


def snapshot_of(release):
    members = {path: Member(path, text, 1, "text", 1, ()) for path, text in files_of(release).items()}
    return Snapshot(members, "demo", True, {}, (), (), "")


def random_module(chance):
    def statement():
        name, other = chance.sample("ABCD", 2)
        module = chance.choice(("", ".a", ".b", "._c", ".d", ".d.A", ".d._e"))
        return chance.choice(STATEMENTS).format(
            name=name, other=other, module=module, number=chance.randrange(4)
        )

    return "(" if chance.random() < 0.05 else "\n".join(statement() for _ in range(chance.randrange(6)))


def everything_in(surface):
    return [(name, state, surface.span(name)) for name, state in surface.states.items()], surface.unparsed


@pytest.mark.parametrize(
    "limit", [None, "LONGEST_CHAIN", "MOST_STARRED", "MOST_IN_MODULE", "MOST_IN_RELEASE"]
)
def test_a_history_reads_as_each_release_does_alone(limit, monkeypatch):
    low = {"LONGEST_CHAIN": 6, "MOST_STARRED": 6, "MOST_IN_MODULE": 10, "MOST_IN_RELEASE": 25}
    for owner in (namespaces, public) if limit else ():
        monkeypatch.setattr(owner, limit, low[limit], raising=False)
    chance, texts = random.Random(limit or 0), Texts()
    release, reader = {}, SurfaceReader(texts)
    for step in range(150 if limit else 600):
        module = chance.choice(MODULES)
        release[module] = random_module(chance)
        if chance.random() < 0.2:
            del release[module]
        reading = snapshot_of(release), f"1.{chance.randrange(4)}", frozenset([10 + step // 20 % 2])
        alone = SurfaceReader(texts).read(*reading)
        assert everything_in(reader.read(*reading)) == everything_in(alone), release


def test_only_what_a_change_reaches_is_worked_out_again():
    release = {"a": "from ._b import B\nclass A(B): ...", "_b": "class B: ...", "c": "class C: ..."}
    reader = SurfaceReader(Texts())
    old = reader.read(snapshot_of(release), "1.0")
    new = reader.read(snapshot_of(release | {"_b": "class B:\n x = 1"}), "2.0")
    assert "demo.a.A.x" in new.states
    assert new.states.tables["demo.c.C"] is old.states.tables["demo.c.C"]


@pytest.mark.parametrize(
    "old, change",
    [
        # A circle of star imports, which the change enters from the other side.
        (
            {"b": "from .c import *\nB = 1", "c": "from .b import *\nC = 1", "a": ""},
            {"a": "from .c import C"},
        ),
        # A chain that is met from its far end, until the change meets all of it at once.
        (
            {f"m{n:03}": f"from .m{n - 1:03} import x" for n in range(1, 100)} | {"m000": "x = 1", "a": ""},
            {"a": "from .m099 import x"},
        ),
    ],
)
def test_what_depends_on_the_order_of_work_is_read_afresh(old, change):
    reader, new = SurfaceReader(Texts()), snapshot_of(old | change)
    reader.read(snapshot_of(old))
    assert everything_in(reader.read(new)) == everything_in(SurfaceReader(Texts()).read(new))
