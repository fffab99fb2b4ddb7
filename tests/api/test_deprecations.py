"""Each way to state a deprecation, and the warnings that state none."""

import pytest

from tests.support.api import changes, summary_of

WARN = "warnings.warn('Use g.', DeprecationWarning)"
SYMBOL = ["deprecated f: deprecated Use g."]
PARAMETER = ["deprecated f: deprecated-parameter a Use g."]
SOME = "deprecated f: deprecated-uses"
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


@pytest.mark.parametrize(
    ("note", "kind"),
    [
        ("Returning a tuple from a callable is deprecated.", "deprecated-uses"),
        ("It needs a clause; calling `f` with no clause is deprecated.", "deprecated-uses"),
        ("This usage is deprecated.", "deprecated-uses"),
        ("The `f` function is deprecated when nothing is given.", "deprecated-uses"),
        ("The `f` function is deprecated. Use g if you can.", "deprecated"),
        ("This method will be removed in 3.0.", "deprecated"),
        ("demo.f has been deprecated.", "deprecated"),
        ("Will be removed in 3.0.", "deprecated"),
        ("Passing `a` is deprecated.", "deprecated-parameter a"),
        ("Passing text as `a` is deprecated.", "deprecated-values a"),
    ],
)
def test_a_note_may_deprecate_only_some_uses(dist, note, kind):
    new = f"{HEAD}'''F.\n\n .. deprecated::\n    {note}\n '''"
    assert changes(dist, HEAD + "pass", new) == [f"deprecated f: {kind} {note}"]


OVERLOADS = "@overload\n@deprecated('Use g.')\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\n"


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (OVERLOADS + HEAD + "pass", [f"{SOME} Use g."]),
        (OVERLOADS + HEAD + WARN, SYMBOL),
        ("@deprecate_nonkeyword_arguments(a='f')\n" + HEAD + "pass", [SOME]),
        (
            HEAD + "'''F.\n\n :param a: A.\n\n    .. deprecated::\n       Passing text is deprecated.\n '''",
            ["deprecated f: deprecated-values a Passing text is deprecated."],
        ),
    ],
)
def test_only_some_calls_are_deprecated(dist, new, expected):
    assert changes(dist, HEAD + "pass", new) == expected


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("f'{type(self).__name__}.f is old'", "….f is old"),
        ("'%s and %(b)r are old' % names", "… and … are old"),
        ("'{} or {0.x} or {name}'.format(a)", "… or … or {name}"),
        ("'Use :func:`.g`, :py:meth:`~a.B.m` or :ref:`this <label>`'", "Use `g`, `m` or `this`"),
        ("'Use {1: f(x)} or 5%s'", "Use {1: f(x)} or 5%s"),
    ],
)
def test_a_message_is_readable(dist, written, read):
    new = f"{HEAD}warn({written}, DeprecationWarning)"
    assert changes(dist, HEAD + "pass", new) == [f"deprecated f: deprecated {read}"]


def test_a_removal_knows_that_it_was_deprecated(dist):
    [change] = summary_of(dist, HEAD + WARN, "").api
    assert (change.kind, change.old_deprecations[0].message) == ("removed", "Use g.")
