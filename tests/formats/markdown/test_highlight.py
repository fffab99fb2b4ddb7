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


def assert_coloured_as_if_lexed_whole(source):
    whole = highlight._reveal(highlight._lex(highlight._lexer("file.py"), source))
    assert colour(source.encode(), "file.py", Settings()).lines == split_lines(whole)


@pytest.mark.parametrize("module", [inspect, highlight, textwrap])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_reusing_pieces_gives_real_modules_the_colours_of_the_whole_file(module, ending):
    assert_coloured_as_if_lexed_whole(Path(module.__file__).read_text("utf-8").replace("\n", ending))


VALUES = [
    *("x_y", "self.type", "len(a).max", "a@1e-5", "0x1f", "None", "é", "lambda: (yield from a)"),
    *('"a""b"', "'%s {0} \\''", 'rb"\\""', '"# not a comment"', '"a\\\nb"', "(\n    match\n    or _\n)"),
    *('f"{a["if"]}"', 'f"{\n    not a\n}"', "f'{a!r:>{b}}'", 'f"""{"""if"""}"""', "t'{a}'"),
    *('"""\n\ndef f(): pass\n"""', '"""a\\""" if"""'),
]
STATEMENTS = [
    *("{}", "a = {}  # it's", "if {}:\n\tpass ", "@a.b\ndef f(a={}): ...", "class \\\n  A({}): ..."),
    *("match {}:\n    case _: ...", "from a import (\n    b as c,\n); {}", "lazy import a; {}"),
]


@given(st.lists(st.builds(str.format, st.sampled_from(STATEMENTS), st.sampled_from(VALUES)), min_size=1))
def test_reusing_pieces_gives_any_statements_the_colours_of_the_whole_file(statements):
    assert_coloured_as_if_lexed_whole("\n".join(statements) + "\n")


@pytest.mark.parametrize("value", VALUES)
def test_no_value_changes_the_colours_of_what_follows_it(value):
    for statement in STATEMENTS:
        assert_coloured_as_if_lexed_whole(f"{statement.format(value)}\nprint('after')\n")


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
        lines, note = colour(source, "file.c", Settings(**limit))
        assert lines[0] == "int x;"
        assert reason in note
