import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.definitions import code_of
from wheelog.compare.definitions.cosmetic import same_code

COSMETIC = [
    ('"""One."""\nreturn 1', '"""Two.\n\nMore."""\nreturn 1'),
    ("return 1", "r'''Now documented.'''\nreturn 1"),
    ("return 1  # one", "# two\n\nreturn 1"),
    ("return call(a, b)", "return call(\n    a,\n    b,\n)"),
    ("return 'a' 'b'", 'return ("ab")'),
    ("return u'a', 0XFF, 1E3", "return 'a', 0xff, 1e3"),
    ("return f'{a+b}'", 'return f"{a + b}"'),
    ("if a: b; c", "if a:\n  b\n  c"),
    ("x = 1\n'''Of x.'''", "x = 1"),
    ("return 1\r", "return 1"),
]
REAL = [
    ("return 1", "return 2"),
    ("return 1", "return 1.0"),
    ("return 1", "return True"),
    ("return 'a b'", "return 'a  b'"),
    ("return '# one'", "return '# two'"),
    ("return 'a'", "return b'a'"),
    ("return '{a}'", "return f'{a}'"),
    ("return '\\n'", "return r'\\n'"),
    ("return (a)", "return (a,)"),
    ("return (a + b) * c", "return a + b * c"),
    ("if a:\n    b\n    c", "if a:\n    b\nc"),
    ("call(\n'one'\n)", "call(\n'two'\n)"),
    ("x = \\\n'one'", "x = \\\n'two'"),
    ("f'{one()}'", "f'{two()}'"),
    ("'one'.run()", "'two'.run()"),
    ("return '''a\n\nb'''", "return '''a\nb'''"),
]


def defined(*bodies):
    return ("def f():\n    " + "\n".join(bodies).replace("\n", "\n    ")).encode()


@pytest.mark.parametrize(("old", "new"), COSMETIC + REAL)
def test_what_counts_as_the_same_code(old, new):
    assert same_code([defined(old)], [defined(new)]) == ((old, new) in COSMETIC)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(COSMETIC * 5 + REAL), st.booleans()), min_size=1, max_size=5))
def test_it_agrees_with_the_parser(edits):
    old, new = defined(*(pair[0] for pair, _ in edits)), defined(*(pair[made] for pair, made in edits))
    assert same_code([old], [new]) == (code_of(old) == code_of(new))


def test_what_does_not_parse_is_the_same_only_line_for_line():
    assert same_code([defined("print 'a'  # one")], [defined("print 'a'  # two")])
    assert not same_code([defined("print 'a'")], [defined('print "a"')])
