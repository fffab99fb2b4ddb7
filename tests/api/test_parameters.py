"""How parameters change, with the interpreter's own binding as the oracle."""

import inspect
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.api import changes
from wheelog.api.parameters import compare_parameters, written
from wheelog.python.reader import read_module

CASES = [
    ("a", "a, b=1", "added f: gains b"),
    ("a", "a, b", "breaking f: gains-required b"),
    ("a, b=1", "a", "breaking f: loses b"),
    ("a, b", "b, a", "breaking f: moves a"),
    ("a, b, c, d", "a, d, b, c", "breaking f: moves d"),
    ("a, b=1, c=1, d=1", "a, new=0, b=1, c=1, d=1", "breaking f: inserts new b"),
    ("a, b=1, c=1", "a, c=1", "breaking f: loses b"),
    ("*, a, b", "*, b, a", None),
    ("a=1", "a", "breaking f: requires a"),
    ("a", "a=1", "added f: optional a"),
    ("a=1", "a=2", "behaviour f: default a 1 2"),
    ("a='x'", 'a="x"', None),
    ("a=_unset", "a=_MISSING", "minor f: default a _unset _MISSING"),
    ("a=_sql.null()", "a=sql.null()", "minor f: default a _sql.null() sql.null()"),
    ("a=1", "a=...", None),
    ("a=None", "a=_Unset", "minor f: default a None _Unset"),
    ("a=lib.no_default", "a=None", "minor f: default a lib.no_default None"),
    ("a=Undefined", "a=PydanticUndefined", "minor f: default a Undefined PydanticUndefined"),
    ("a=MISSING", "a=1", "behaviour f: default a MISSING 1"),
    ("a='x.a'", "a='y.a'", "behaviour f: default a 'x.a' 'y.a'"),
    ("a, **k", "a, b=None, **k", "minor f: gains b"),
    ("a", "*, a", "breaking f: keyword-only a"),
    ("a=1", "*args, a=1", "added f: gains *args, keyword-only a"),
    ("*, a", "a", "minor f: positional-or-keyword a"),
    ("a", "a, /", "breaking f: positional-only a"),
    ("x, /", "y", "minor f: positional-or-keyword x"),
    ("a, /, *args", "b, /, *rest", None),
    ("__callback, *args", "callback, /, *args", None),
    ("*, a=1, **k", "**k", "minor f: loses a"),
    ("*a", "b=1, *a", "breaking f: inserts b *a"),
    ("*a", "b=1, /, *a", "added f: gains b"),
    ("asList=0", "as_list=0, *, asList=0", "added f: gains as_list, keyword-only asList"),
    ("**k", "", "breaking f: loses **k"),
    ("a, _private=None", "a", "minor f: loses _private"),
    ("a: int", "a: 'int'", None),
    ("a: int", "a: str", "minor f: parameter-annotation a int str"),
]


@pytest.mark.parametrize(("old", "new", "expected"), CASES)
def test_changes(dist, old, new, expected):
    assert changes(dist, f"def f({old}): ...", f"def f({new}): ...") == [expected] * bool(expected)


@pytest.mark.parametrize("old", ["SEP", "'/'"])
@pytest.mark.parametrize(
    ("body", "category"),
    [
        ("if a is None:\n  a = SEP", "minor"),
        ("if not a:\n  a = '/'", "minor"),
        ("a = a or SEP", "minor"),
        ("self.a = SEP if a is None else a", "minor"),
        ("a = a if a is not None else SEP", "minor"),
        ("if a is None:\n  a = ':'", "behaviour"),
        ("if a is not None:\n  a = SEP", "behaviour"),
        ("pass", "behaviour"),
    ],
)
def test_a_default_that_the_body_restores(dist, old, body, category):
    found = changes(dist, f"SEP = '/'\ndef f(a={old}): ...", f"SEP = '/'\ndef f(a=None):\n {body}")
    assert found == [f"{category} f: default a '/' None"]


def test_a_sentinel_that_the_body_replaces_by_another_value(dist):
    new = "def f(a=_unset):\n if a is _unset:\n  a = False"
    assert changes(dist, "def f(a=True): ...", new) == ["behaviour f: default a True _unset"]


def parameters_of(text):
    return read_module(f"def f({text}): ...".encode()).outline.names["f"].parameters


def test_signatures_read_as_written():
    text = "a, /, b: int = 1, *, c=None, **rest: str"
    assert ", ".join(written(parameters_of(text))) == text


@st.composite
def signatures(draw):
    names = draw(st.lists(st.sampled_from("abc"), unique=True))
    kinds = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD
    kinds = sorted(draw(st.sampled_from([*kinds, inspect.Parameter.KEYWORD_ONLY])) for _ in names)
    defaults = [inspect.Parameter.empty] * draw(st.integers(0, 3)) + [0] * 3
    return inspect.Signature(
        [
            inspect.Parameter(*one, default=default)
            for *one, default in zip(names, kinds, defaults, strict=False)
        ]
    )


def accepts(signature, count, keywords):
    try:
        signature.bind(*[0] * count, **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


@settings(max_examples=200)
@given(signatures(), signatures())
def test_a_call_that_stops_working_is_a_breaking_change(old, new):
    calls = [(count, words) for count in range(4) for size in range(4) for words in combinations("abc", size)]
    fails = any(accepts(old, *call) and not accepts(new, *call) for call in calls)
    facts = compare_parameters(*(parameters_of(str(side)[1:-1]) for side in (old, new)))
    # A call whose arguments now land elsewhere is broken too, though Python accepts it.
    before, after = (
        [one.name for one in side.parameters.values() if one.kind < one.KEYWORD_ONLY] for side in (old, new)
    )
    shifts = any(name in after and after.index(name) != index for index, name in enumerate(before))
    assert any(fact.category == "breaking" for fact in facts) == (fails or shifts)
