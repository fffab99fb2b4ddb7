"""Which edits change a fingerprint."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.definitions import code_of
from wheelog.python.reader import read_module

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
ANNOTATIONS = [
    ("def g(a: Optional[int], b: 'A' = 1): ...", "def g(\n  a: int | None,\n  b: A = 1,\n) -> None: ..."),
    ("x = {}", "x: dict[\n  str, tuple[int, ...]\n] = {}"),
    ("self.x: List[int]", "self.x: list[int]  # why"),
]
REAL = [
    ("def g(a: int = 1): ...", "def g(a: str = 2): ..."),
    ("return {1: one}", "return {1: two}"),
    ("return x[:one]", "return x[:two]"),
    ("if a: one", "if a: two"),
    ("class A:\n  x: int", "class A:\n  x: int\n  y: int"),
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


def difference(old, new):
    before, after = (read_module(source).blocks[0].fingerprint for source in (old, new))
    return "cosmetic" if before == after else "annotations" if before.code == after.code else "code"


def defined(*bodies):
    return ("def f():\n    " + "\n".join(bodies).replace("\n", "\n    ") + "\n").encode()


@pytest.mark.parametrize(
    ("pairs", "expected"), [(COSMETIC, "cosmetic"), (ANNOTATIONS, "annotations"), (REAL, "code")]
)
def test_how_two_texts_differ(pairs, expected):
    assert [(old, new) for old, new in pairs if difference(defined(old), defined(new)) != expected] == []


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.sampled_from(COSMETIC * 5 + ANNOTATIONS + REAL), st.booleans()), min_size=1, max_size=5
    )
)
def test_it_agrees_with_the_parser(edits):
    old, new = defined(*(pair[0] for pair, _ in edits)), defined(*(pair[made] for pair, made in edits))
    assert (difference(old, new) == "cosmetic") == (code_of(old) == code_of(new))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("print 'a'  # one", 'print "a"', "cosmetic"),
        ("def g[T, U](): ...", "def g[\n  T,  # one\n  U,\n](): ...", "cosmetic"),
        ("def g[T](): ...", "def g[T: int](): ...", "annotations"),
        ("a: int = 1; b = 2", "a = 1; b: int = 2", "annotations"),
        ("""return f"{a['b']=}" """, """return f"{a["b"]=}" """, "code"),
        ("""return f"{a['b']:{c}}" """, """return f"{a["b"]:{c}}" """, "cosmetic"),
        ("return f'{a}'", "return t'{a}'", "code"),
        ("return [a for a in b]", "return [*a for a in b]", "code"),
    ],
)
def test_the_syntax_of_other_pythons(old, new, expected):
    assert difference(defined(old), defined(new)) == expected
