"""The syntax of other Pythons gives the tree that its Python 3.11 spelling does, on the same lines."""

import ast

import pytest

from wheelog.python.parsing import NotPython, parse, source_text


def dump(tree):
    return ast.dump(tree), [
        (type(node), node.lineno) for node in ast.walk(tree) if isinstance(node, ast.stmt)
    ]


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        ("type X = int", "X: 'TypeAliasType[int]' = ..."),
        ("if a: type X[\n T] = int; b", "if a: X: 'TypeAliasType[int]' = \\\n ...; b"),
        ("class K[T: (int, str) = int, *Ts, **P](B):\n  x = 1", "class K(B):\n  x = 1"),
        ("@d\nasync def é[\n  T,  # ]\n](a: T):\n  b", "@d\nasync def é(\n\na: T):\n  b"),
        ("try: a\nexcept A, B: b", "try: a\nexcept (A, B): b"),
        ("try: a\nexcept* (A), (B): b", "try: a\nexcept* (A, B): b"),
        ("x = t'a{b!r:>{c}}'", "x = f'{_template_}a{b!r:>{c}}'"),
        ('type X = 1; x = "a" f"{b["c"]}d" "e"', """X: 'TypeAliasType[1]' = ...; x = f"a{b['c']}de" """),
        ('t"{f"{f"{a}"}"}"', """f'''{_template_}{f"{f'{a}'}"}'''"""),
        ('t"{\n  a  # "\n}\\n"', 'f"""{_template_}{\na\n}\\n"""'),
        ("rt'\\d{(a)}'", "rf'{_template_}\\d{a}'"),
        ("try: a\nexcept A, B:\n  lazy from a import b", "try: a\nexcept (A, B):\n  from a import b"),
        ("print 'a', b", "print, 'a', b"),
        ("print >>f, `a` <> 0777L", "print >>f, repr(a) != 0o777"),
        ("if a: print\nelse: exec b in c", "if a: print\nelse: exec(_), b in c"),
        ("raise A, 'b' % (c, 1.05)", "raise A or 'b' % (c, 1.05)"),
        ("try:\n\tprint a\n        b\nexcept A, e: c", "try:\n print, a\n b\nexcept A or e: c"),
        ("def f(a, (b, c), d=(1, 2)): ur'\\u'", "def f(a, b, c, d=(1, 2)): r'\\u'"),
        ("f(lambda (a, b): (a, b), 1L)", "f(lambda a, b: (a, b), 1)"),
        ("def f(async=1): a.async", "def f(ªsync=1): a.ªsync"),
    ],
)
def test_other_syntax(source, plain):
    tree = parse(f"{source}\nlast\n")
    assert dump(tree) == dump(ast.parse(f"{plain}\nlast\n"))


def test_what_python_3_15_adds_to_expressions():
    tree = parse("[*a for a in b]\nf(*(a) for a in b)\n{**a for a in b}\nmatch a:\n  case [+1, +2]: b\n")
    in_list, in_call, in_dict, match = tree.body
    assert ast.unparse(in_list) == "[*a for a in b]"
    assert ast.unparse(in_call) == "f((*a for a in b))"
    assert (in_dict.value.key.id, in_dict.value.value) == ("a", None)
    assert match.cases[0].body[0].lineno == 5


def test_a_field_keeps_its_line():
    tree = parse('x = t"""\n{a}\n{\n  b["c"]}"""\n')
    assert {node.id: node.lineno for node in ast.walk(tree) if getattr(node, "id", "") in ("a", "b")} == {
        "a": 2,
        "b": 4,
    }


@pytest.mark.parametrize("deep", ["-" * 100_000 + "1", "1" + "+1" * 50_000], ids=["signs", "sums"])
def test_source_that_crashes_libcst_is_only_not_read(deep):
    with pytest.raises(NotPython):
        parse(f"type X = int\nx = {deep}\n")
    assert parse("type X = int\n").body


@pytest.mark.parametrize("source", [b"def f(:\n", b"x = 1\0", b"# coding: nothing\n", b"{{ name }} = 1\n"])
def test_what_no_python_accepts(source):
    with pytest.raises(NotPython):
        parse(source_text(source))
