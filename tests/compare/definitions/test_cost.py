"""Ten times the input costs about ten times as much."""

import random
import sys

import pytest

from tests.support.archives import numbered_lines, wheel
from tests.support.definitions import function
from wheelog.changelog import compare_archives
from wheelog.compare.definitions.changes import compare_definitions
from wheelog.compare.definitions.moves import find_moves
from wheelog.config.settings import Settings
from wheelog.python.reader import read_module


def functions(count, name, seed):
    return "".join(function(f"{name}{at}", seed.format(at)) for at in range(count))


def classes(count, name):
    return "".join(f"class {name}{at}:\n{function('run', f'{name}{at}', indent='  ')}" for at in range(count))


def shuffled(text):
    lines = text.splitlines(True)
    return "".join(random.Random(0).sample(lines, len(lines)))


SHAPES = {
    "all renamed": lambda n: ({"a": functions(n, "f", "s{}")}, {"a": functions(n, "g", "s{}")}),
    "all alike": lambda n: ({"a": functions(n, "f", "s")}, {"a": functions(n, "g", "s")}),
    "all replaced": lambda n: ({"a": functions(n, "f", "s{}")}, {"a": functions(n, "g", "t{}")}),
    "one method name": lambda n: ({"a": classes(n, "A")}, {"a": classes(n, "B")}),
    "one name defined again and again": lambda n: ({"a": "def f(): 1\n" * n}, {"a": "def f(): 2\n" * n}),
    "indented in another order, and copied": lambda n: (
        {"a": numbered_lines(n)},
        {"a": shuffled(numbered_lines(n, " line")), "b": numbered_lines(n) + numbered_lines(3 * n, "more")},
    ),
}


def calls_to_compare(folder, sides):
    archives = [
        wheel(folder, str(at), {f"demo/_{name}.py": text for name, text in side.items()})
        for at, side in enumerate(sides)
    ]
    calls = 0

    def tally(*_):
        nonlocal calls
        calls += 1

    with compare_archives(*archives, Settings()) as (comparison, changelog):
        contents = changelog.cache
        snapshots = list(map(contents.snapshot, comparison.pair))
        sys.setprofile(tally)
        try:
            compare_definitions(comparison.files, contents, *snapshots)
            find_moves(comparison.files, contents.diff)
        finally:
            sys.setprofile(None)
    return calls


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_pairing_and_moves(dist, shape):
    assert calls_to_compare(dist, shape(250)) < 13 * calls_to_compare(dist, shape(25))


@pytest.mark.parametrize(
    "piece",
    [
        "(",
        "()",
        "'",
        "'''",
        'f"{',
        'f"{a}',
        "f'{\"",
        "\\\n",
        " ",
        "\n",
        "\n\ndef f(",
        "@a\n",
        "'''\n\ndef '''",
        "#",
        ":[",
    ],
)
def test_text_that_takes_minutes_in_quadratic_time(piece):
    source = b"def f():\n    " + piece.encode() * (150_000 // len(piece))
    assert [block.name for block in read_module(source).blocks or ()] in ([], ["f"])
