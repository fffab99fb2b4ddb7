"""Code that is marked as moved."""

import random
import textwrap

import pytest

from tests.support.archives import numbered_lines
from tests.support.definitions import compared, function
from wheelog.model.definitions import Move

BLOCK = function("block", "moving")  # eight lines
STAYS, OTHER = numbered_lines(20, "stays"), numbered_lines(20, "other")
A, B = "demo/a.py", "demo/b.py"
EDITED = BLOCK.replace("moving_2 =", "check()\n    changed =")
CASES = {
    "within a file": ({A: BLOCK + STAYS}, {A: STAYS + BLOCK}, [Move(A, (1, 8), A, (21, 28))]),
    "across files": (
        {A: STAYS + BLOCK, B: OTHER},
        {A: STAYS, B: BLOCK + OTHER},
        [Move(A, (21, 28), B, (1, 8))],
    ),
    "to a new file, indented": (
        {A: STAYS + BLOCK},
        {A: STAYS, B: "class B:\n" + textwrap.indent(BLOCK, "    ")},
        [Move(A, (21, 28), B, (2, 9))],
    ),
    "with edits": ({A: BLOCK + STAYS}, {A: STAYS + EDITED}, [Move(A, (1, 8), A, (21, 29), (4,), (24, 25))]),
    "only indented": ({A: BLOCK + STAYS}, {A: "if x:\n" + textwrap.indent(BLOCK, "    ") + STAYS}, []),
    "copied": ({A: BLOCK}, {A: BLOCK, B: BLOCK}, []),
    "too short": (
        {A: "try:\n  go()\nfinally:\n  end()\n" + STAYS},
        {A: STAYS + "try:\n  go()\nfinally:\n  end()\n"},
        [],
    ),
    "a renamed file": ({A: BLOCK}, {B: BLOCK}, []),
}


@pytest.mark.parametrize(("old", "new", "expected"), CASES.values(), ids=CASES)
def test_what_is_marked(dist, old, new, expected):
    assert list(compared(dist, old, new).moves) == expected


def test_the_totals_stay_those_of_the_diff(dist):
    comparison = compared(dist, *CASES["with edits"][:2])
    assert [(change.added, change.removed) for change in comparison.files if change.path == A] == [(9, 8)]


@pytest.mark.parametrize("seed", range(15))
def test_both_sides_of_a_move_have_the_same_lines(dist, seed):
    rng = random.Random(seed)
    blocks = [function(f"f{at}", f"block{at}", rng.randrange(4, 9)) for at in range(12)]
    old = {A: STAYS * 9 + "".join(blocks), B: OTHER}
    rng.shuffle(blocks)
    edited = [block.replace("_2 =", "_2 +=") if rng.random() < 0.5 else block for block in blocks]
    new = {A: "".join(edited[:6]) + STAYS * 9, B: OTHER + "".join(edited[6:])}

    def unedited(files, path, lines, edits):
        numbers = [number for number in range(lines[0], lines[1] + 1) if number not in edits]
        return {(path, number): files[path].split("\n")[number - 1] for number in numbers}

    left, arrived = [], []
    for move in compared(dist, old, new).moves:
        left += unedited(old, move.old_path, move.old_lines, move.old_edits).items()
        arrived += unedited(new, move.new_path, move.new_lines, move.new_edits).items()
    assert [text for _, text in left] == [text for _, text in arrived]
    assert len(dict(left)) == len(dict(arrived)) == len(left)
    assert {text for _, text in left} == set("".join(blocks).splitlines()) & set("".join(edited).splitlines())
