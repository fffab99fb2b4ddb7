"""The functions, methods and classes that a comparison lists."""

import pytest

from tests.support.archives import sdist, wheel
from tests.support.definitions import compared, function
from wheelog.changelog import compare_archives
from wheelog.config.settings import Settings
from wheelog.model.files import Place

ONE, TWO = function("one", "first"), function("two", "second")
METHOD = function("one", "first", indent="    ")
EDITED = ONE.replace("first_3 =", "other =")
CLASS = f"class A:\n    size = 1\n\n{METHOD}\n    def _close(self):\n        self.open = False\n"
CALL = "    def __call__(self):\n        return self.one()\n"
OWNERS = "class A:\n    size = 1\n{}class B:\n    size = 2\n{}"
CASES = {
    "private function": ("def _f(): return 1", "def _f(): return 2", ["modified a._f"]),
    "only shifted": (ONE + TWO, f"import os\n{TWO}\n\n{ONE}", []),
    "a comment below": (ONE, ONE + "    # done\n", []),
    "decorator": (ONE, "@cache\n" + ONE, ["modified a.one"]),
    "docstring": ("def f():\n    'Old.'\n    g()", "def f():\n    'New.'\n    g()", ["cosmetic a.f"]),
    "nested function": ("def f():\n  def g(): 1", "def f():\n  def g(): 2", ["modified a.f"]),
    "method, not its class": (CLASS, CLASS.replace("False", "None"), ["modified a.A._close"]),
    "class, not its methods": (CLASS, CLASS.replace("size = 1", "size = 2"), ["modified a.A"]),
    "bases": (CLASS, CLASS.replace("A:", "A(B):"), ["modified a.A"]),
    "comment in a class": (CLASS, CLASS.replace("= 1", "= 1  # why"), ["cosmetic a.A"]),
    "annotations": (ONE, ONE.replace("(value)", "(value: int)"), ["modified a.one, annotations"]),
    "a class's annotations": (
        CLASS,
        CLASS.replace("size =", "size: int =", 1).replace("False", "None"),
        ["modified a.A, annotations", "modified a.A._close"],
    ),
    "new method": (CLASS, CLASS + "\n    def more(self): ...\n", ["added a.A.more"]),
    "setter": (
        "class A:\n  @property\n  def p(s): 1\n  x = 1\n  @p.setter\n  def p(s, v): 1",
        "class A:\n  @property\n  def p(s): 1\n  x = 1\n  @p.setter\n  def p(s, v): 2",
        ["modified a.A.p"],
    ),
    "rewritten": (ONE, function("one", "second"), ["modified a.one"]),
    "replaced": (ONE, TWO, ["added a.two", "removed a.one"]),
    "renamed": (ONE, ONE.replace("one", "uno"), ["renamed a.uno from a.one"]),
    "renamed and edited": (ONE, EDITED.replace("one", "uno"), ["renamed a.uno from a.one, edited"]),
    "short and renamed": ("def f(x): return x + 1", "def g(x): return x + 1", ["renamed a.g from a.f"]),
    "two of a pattern": (
        ONE.replace("one", "get") + ONE.replace("one", "put"),
        EDITED.replace("one", "load"),
        ["added a.load", "removed a.get", "removed a.put"],
    ),
    "stubs are not each other": ("def f(): pass", "def g(): pass", ["added a.g", "removed a.f"]),
    "renamed class": (
        CLASS,
        CLASS.replace("A:", "B:"),
        [
            "renamed a.B from a.A",
            "moved a.B.one from a.A.one, follows",
            "moved a.B._close from a.A._close, follows",
        ],
    ),
    "a short special method moves with others": (
        OWNERS.format(METHOD + CALL, ""),
        OWNERS.format("", METHOD + CALL),
        ["moved a.B.one from a.A.one", "moved a.B.__call__ from a.A.__call__"],
    ),
    "a short special method alone": (
        OWNERS.format(CALL, ""),
        OWNERS.format("", CALL),
        ["added a.B.__call__", "removed a.A.__call__"],
    ),
    "method to function": (CLASS, CLASS.replace(METHOD, "") + ONE, ["moved a.one from a.A.one"]),
    "to another file": ({"a": ONE + TWO, "b": ""}, {"a": TWO, "b": ONE}, ["moved b.one from a.one"]),
    "moved and edited": (
        {"a": ONE + TWO, "b": ""},
        {"a": TWO, "b": EDITED},
        ["moved b.one from a.one, edited"],
    ),
    "namesake with other code": (
        {"a": ONE, "b": ""},
        {"a": "", "b": function("one", "second")},
        ["removed a.one", "added b.one"],
    ),
    "moved and mostly rewritten": (
        {"a": ONE, "b": ""},
        {"a": "", "b": "".join(ONE.splitlines(True)[:3]) + function("one", "second").partition("\n")[2]},
        ["moved b.one from a.one, edited"],
    ),
    "copied": ({"a": ONE}, {"a": ONE, "b": ONE}, ["added b.one"]),
    "with its file": ({"a": ONE}, {"b": ONE}, ["moved b.one from a.one, follows"]),
    "module to package": ({"a": ONE}, {"a/__init__": ONE}, ["moved a.one from a.one, follows"]),
    "another class's short method": (
        "class A:\n  x = 1\n  def __len__(s): return 0\nclass B:\n  y = 1",
        "class A:\n  x = 1\nclass B:\n  y = 1\n  def __len__(s): return 0",
        ["added a.B.__len__", "removed a.A.__len__"],
    ),
}


def modules(sources):
    named = sources if isinstance(sources, dict) else {"a": sources}
    return {f"demo/{name}.py": source for name, source in named.items()}


def told(change):
    text = f"{'cosmetic' if change.cosmetic else change.status} {change.name}"
    if change.status in ("moved", "renamed"):
        text += f" from {change.old.name}" + ", edited" * change.edited + ", follows" * change.follows
    return text.replace("demo.", "") + ", annotations" * change.annotations_only


@pytest.mark.parametrize(("old", "new", "expected"), CASES.values(), ids=CASES)
def test_what_is_listed(dist, old, new, expected):
    assert list(map(told, compared(dist, modules(old), modules(new)).definitions)) == expected


@pytest.mark.parametrize(
    ("new", "place"),
    [
        ("\n" + EDITED, Place("demo/a.py", 6)),
        (ONE.replace(ONE.splitlines(True)[2], ""), Place("demo/a.py", 3, "L")),
        ("", Place("demo/a.py", 1, "L")),
    ],
    ids=["edited", "shortened", "removed"],
)
def test_it_links_to_the_first_changed_line(dist, new, place):
    assert [change.place for change in compared(dist, modules(ONE), modules(new)).definitions] == [place]


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("a, b=1", "a, c=(1, 2), *rest, **more", (("c", "*rest", "**more"), ("b",))),
        ("a=1", "a=2", ((), ())),
        ("a", "a, key=lambda x, y: x, z=1", (("key", "z"), ())),
        ("a: dict[str, int]", "a: dict[str, bytes]", None),
        ("a='x', b=1", '\n    a="x",  # why\n    b=1,\n', None),
    ],
)
def test_parameters_as_written(dist, old, new, change):
    sides = modules(f"def _f({old}):\n    one()\n"), modules(f"def _f({new}):\n    two()\n")
    assert [one.signature for one in compared(dist, *sides).definitions] == [change]


def test_a_file_that_cannot_be_read_is_named_and_spoils_no_other(dist):
    comparison = compared(dist, modules({"a": ONE, "_b": TWO}), modules({"a": EDITED, "_b": TWO + "(\n"}))
    assert list(map(told, comparison.definitions)) == ["modified a.one"]
    assert comparison.unread_modules == ("demo/_b.py",)


def test_from_an_sdist_to_a_wheel_nothing_moves(dist):
    old = sdist(dist, "1", {"src/demo/a.py": ONE + TWO, "tests/test_a.py": "def test_it(): pass\n"})
    with compare_archives(old, wheel(dist, "2", modules(EDITED + TWO)), Settings()) as (comparison, _):
        assert list(map(told, comparison.definitions)) == ["modified a.one"]
