"""The index counts words in bulk, and must agree with splitting each line by itself."""

from hypothesis import given
from hypothesis import strategies as st

from wheelog.history.words import LONGEST_LINE, LONGEST_WORD, postings, words_in
from wheelog.model.files import FileChange, Hunk

BITS = [
    "a",
    "B",
    "_1",
    ".",
    "a.b.c",
    " ",
    "\r",
    "\x1c",
    "=",
    "é",
    "\u0338",
    "漢字",
    "w" * LONGEST_WORD,
    " " * LONGEST_LINE,
]
LINES = st.lists(st.lists(st.sampled_from(BITS), max_size=6).map("".join), max_size=5)


@given(LINES, LINES)
def test_postings_count_the_lines_that_hold_each_word(added, removed):
    sides = added + added[:1], removed
    hunk = Hunk("", 1, 1, [sign + line for sign, lines in zip("+-", sides, strict=True) for line in lines])
    held = [[word for line in lines for word in words_in(line)] for lines in sides]
    counts = {word: f"0,{held[0].count(word)},{held[1].count(word)}" for word in held[0] + held[1]}
    expected = {word: "0" if text == "0,1,0" else text.removesuffix(",0") for word, text in counts.items()}
    assert postings([FileChange(None, None)], lambda *_: [hunk]).words == expected
