"""Each way to state a deprecation, and the warnings that state none."""

import pytest

from tests.support.api import changes, summary_of

WARN = "warnings.warn('Use g.', DeprecationWarning)"
SYMBOL = ["deprecated f: deprecated Use g."]
PARAMETER = ["deprecated f: deprecated-parameter a Use g."]
HEAD = "def f(a=None, **rest):\n "


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (HEAD + WARN, SYMBOL),
        (HEAD + "text = ('Use '\n  'g.')\n warn(text, category=RemovedIn3Warning)", SYMBOL),
        (HEAD + "warn(f'{a} is deprecated', FutureWarning)", ["deprecated f: deprecated {a} is deprecated"]),
        (HEAD + "util.warn_deprecated('Use g.', '1.4')", SYMBOL),
        ("@deprecated('Use g.')\n" + HEAD + "pass", SYMBOL),
        ("@deprecated(since='1.4', message='Use g.')\n" + HEAD + "pass", [SYMBOL[0] + " 1.4"]),
        (HEAD + "'''F.\n\n .. deprecated:: 1.4\n    Use g.\n '''", [SYMBOL[0] + " 1.4"]),
        (HEAD + f"if a is not None:\n  {WARN}", PARAMETER),
        (HEAD + f"if a:\n  {WARN}", PARAMETER),
        (HEAD + f"if 'b' in rest:\n  {WARN}", ["deprecated f: deprecated-parameter b Use g."]),
        (HEAD + f"if isinstance(a, str):\n  {WARN}", ["deprecated f: deprecated-values a Use g."]),
        (HEAD + "'''F.\n\n :param a: A.\n\n    .. deprecated::\n       Use g.\n '''", PARAMETER),
        ("@deprecated_params(a=('1.4', 'Use g.'))\n" + HEAD + "pass", PARAMETER),
        (
            HEAD + "'''F.\n\n .. deprecated::\n    If `a` is set.\n '''",
            ["deprecated f: deprecated-values a If `a` is set."],
        ),
        (HEAD + "_warn_deprecated_a(a)", ["deprecated f: deprecated-parameter a"]),
        (HEAD + "_warn_deprecated_options(rest)", []),
        (HEAD + "warnings.warn('Slow.', RuntimeWarning)", []),
        (HEAD + f"if a.is_old:\n  {WARN}", []),
        (HEAD + f"if windows:\n  {WARN}", []),
        (HEAD + f"if cached():\n  return\n {WARN}", []),
        ("@ignore_deprecation_warnings\n" + HEAD + "pass", []),
    ],
)
def test_a_function(dist, new, expected):
    assert changes(dist, HEAD + "pass", new) == expected


HOOK = f"def __getattr__(name):\n if name == 'f':\n  {WARN}\n  return _f\n raise AttributeError(name)"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"f": ""}, {"f": WARN}, SYMBOL),
        ({"f": ""}, {"f": "'''Old.\n\n.. deprecated::\n   Use g.\n'''"}, SYMBOL),
        ("class f: ...", f"class f:\n def __init__(self):\n  {WARN}", SYMBOL),
        ("class f: ...", "@deprecated('Use g.')\nclass f: ...", SYMBOL),
        ("class f:\n def m(s): ...", "class _f: ...\n" + HOOK, SYMBOL),
        ("from other import f", "from other import f as _f\n" + HOOK, SYMBOL),
        (
            "class C:\n def __init__(self):\n  self.p = 1",
            f"class C:\n @property\n def p(self):\n  {WARN}",
            ["deprecated C.p: deprecated Use g., read-only"],
        ),
        (HEAD + WARN, HEAD + WARN.replace("g.", "h."), []),
    ],
)
def test_other_symbols(dist, old, new, expected):
    assert changes(dist, old, new) == expected


def test_a_removal_knows_that_it_was_deprecated(dist):
    [change] = summary_of(dist, HEAD + WARN, "").api
    assert (change.kind, change.old_deprecations[0].message) == ("removed", "Use g.")
