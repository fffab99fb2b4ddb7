"""Colours never change the text."""

import html
import inspect
import re
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wheelog.config.settings import Settings
from wheelog.formats.markdown import highlight
from wheelog.formats.markdown.highlight import colour
from wheelog.model.text import decode, split_lines, visible_block
from wheelog.runtime.time_limit import enable_time_limits

PIECES = [
    b'"""',
    b"'''",
    b'"',
    b"'",
    b"\\",
    b"\n",
    b"\r\n",
    b"\r",
    b"#",
    b"<b>&",
    b"def f",
    b"\t",
    b"  ",
    b"\xff",
    b"f'{",
]


@given(st.lists(st.sampled_from(PIECES)).map(b"".join), st.sampled_from(["file.py", "file.md", "file.c", ""]))
def test_lines_hold_exactly_their_text(data, language):
    shown = [html.unescape(re.sub("<[^>]*>", "", line)) for line in colour(data, language, Settings()).lines]
    assert shown == split_lines(visible_block(decode(data)))


def merged(line):
    """Each character that is no space, with its colour."""
    runs = re.findall(r"(?:<([ibq][^>]*)>)?([^<]+)|<[^>]*>", line)
    return [(name, character) for name, text in runs for character in text if not character.isspace()]


@pytest.mark.parametrize("module", [inspect, highlight, textwrap])
def test_lexing_in_pieces_equals_lexing_the_whole_file(module):
    source = Path(module.__file__).read_text("utf-8")
    whole = split_lines(highlight._reveal(highlight._lex(highlight._lexer("file.py"), source)))
    assert list(map(merged, colour(source.encode(), "file.py", Settings()).lines)) == list(map(merged, whole))


BLOCKS = st.lists(st.sampled_from([*PIECES, *[b"\n\ndef g(): pass\n\n@x"] * 4])).map(b"".join)


@given(BLOCKS, BLOCKS, BLOCKS)
def test_neither_blocks_nor_an_earlier_version_change_the_colours(start, old_end, new_end):
    earlier = colour(start + old_end + b"\n", "file.py", Settings())
    source = start + new_end + b"\n"
    assert colour(source, "file.py", Settings(), earlier).lines == highlight._python_lines(decode(source))


@pytest.mark.parametrize("module", [inspect, highlight, textwrap])
def test_obvious_fragments_are_coloured_as_the_lexer_would(module):
    source = Path(module.__file__).read_text("utf-8")
    pieces = highlight._PYTHON_PIECE.findall(source)
    for fragment in {one for piece in pieces for one in highlight._PYTHON_FRAGMENT.findall(piece)}:
        assert highlight._python_fragment(fragment) == highlight._lex_python(fragment)


def test_each_file_has_its_own_language():
    assert colour(b"// x\n", "file.c", Settings()).lines == ["<i class=c>// x</i>"]
    assert colour(b"// x\n", "file.py", Settings()).lines == ["// x"]
    assert colour(b"#!/usr/bin/python\npass\n", "run", Settings()).lines[1] == "<i>pass</i>"


def test_a_file_past_a_limit_is_plain_and_says_so():
    enable_time_limits()
    source = b"int x;\n" * 50_000
    for limit, reason in (
        ({"max_highlight_size": 10}, "larger than 10 B"),
        ({"max_highlight_seconds": 1e-3}, "too long"),
    ):
        lines, note, _ = colour(source, "file.c", Settings(**limit))
        assert lines[0] == "int x;"
        assert reason in note
