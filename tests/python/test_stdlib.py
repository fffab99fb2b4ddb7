"""The table of the standard library says what real interpreters say."""

import argparse
import collections
import enum
import pathlib
import random
import sys
import threading

import pytest

from tests.stdlib_table.writing import probe, table_of
from wheelog.python import stdlib

RUNNING = frozenset([sys.version_info.minor])
CLASSES = {
    "argparse.ArgumentParser": argparse.ArgumentParser,
    "builtins.OSError": OSError,
    "collections.OrderedDict": collections.OrderedDict,
    "enum.IntFlag": enum.IntFlag,
    "pathlib.Path": pathlib.Path,
    "threading.Thread": threading.Thread,
    "typing.Dict": dict,
}


@pytest.fixture
def use_table(tmp_path, monkeypatch):
    def forget():
        for function in vars(stdlib).values():
            if hasattr(function, "cache_clear"):
                function.cache_clear()

    def use(facts_by_minor):
        monkeypatch.setattr(stdlib, "TABLE", tmp_path / "stdlib.txt")
        stdlib.TABLE.write_text(table_of(facts_by_minor))
        forget()

    yield use
    forget()


@pytest.mark.parametrize("freshly_written", [False, True])
def test_it_agrees_with_the_running_python(use_table, freshly_written):
    if freshly_written:
        use_table(dict([probe(sys.executable)]))
    for dotted, real in CLASSES.items():
        assert stdlib.find_class(dotted, RUNNING).ancestors == tuple(
            base.__name__ for base in real.__mro__[:-1] if base.__name__[0] != "_"
        )
        assert stdlib.member_names(dotted, RUNNING) >= {name for name in dir(real) if name[0] != "_"}
    assert stdlib.star_names("collections", RUNNING) == sorted(collections.__all__)


@pytest.mark.parametrize(
    "holds, minors",
    [
        (lambda pythons: "isAlive" in stdlib.member_names("threading.Thread", pythons), range(6, 9)),
        (lambda pythons: "walk" in stdlib.member_names("pathlib.PosixPath", pythons), range(12, 20)),
        (lambda pythons: "Self" in stdlib.star_names("typing", pythons), range(11, 20)),
        (lambda pythons: stdlib.is_builtin("ExceptionGroup", pythons), range(11, 20)),
        (lambda pythons: stdlib.is_standard("distutils.core", pythons), range(6, 12)),
        (lambda pythons: stdlib.find_class("enum.StrEnum", pythons), range(11, 20)),
        (lambda pythons: stdlib.find_class("typing_extensions.Any", pythons), range(6, 20)),
    ],
)
def test_a_fact_holds_for_its_versions(holds, minors):
    assert [minor for minor in range(6, 20) if holds(frozenset([minor]))] == list(minors)
    assert holds(frozenset(range(6, 20)))


def test_what_is_written_is_read_back(use_table):
    chance = random.Random(0)
    stars = {minor: chance.sample("abcdefgh", 4) for minor in range(8, 16)}
    use_table({minor: [("star", "m", names)] for minor, names in stars.items()})
    for _ in range(100):
        some = frozenset(chance.sample(range(8, 16), chance.randint(1, 3)))
        assert stdlib.star_names("m", some) == sorted({name for minor in some for name in stars[minor]})


def test_a_gap_in_the_versions_is_refused():
    with pytest.raises(SystemExit, match=r"Python 3\.9 is missing"):
        table_of({8: [], 10: []})
