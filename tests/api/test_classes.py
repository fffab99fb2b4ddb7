"""A class's bases and its constructor, where they are not plainly written."""

import pytest

from tests.support.api import changes

MAPPING = "from collections.abc import Mapping"
EITHER = "try:\n from UserDict import DictMixin\nexcept ImportError:\n " + MAPPING + " as DictMixin\n"
PARSERS = "class A: ...\nclass Fast(A): ...\nclass Slow(A): ...\n"
CHOICE = PARSERS + "if fast:\n _B = Fast\nelse:\n _B = Slow\n"
BASES = [
    (
        EITHER + "class C(DictMixin): ...",
        MAPPING + "\nclass C(Mapping): ...",
        ["minor C: bases DictMixin Mapping"],
    ),
    (EITHER + "class C(DictMixin): ...", MAPPING + " as DictMixin\nclass C(DictMixin): ...", []),
    (
        EITHER + "class C(DictMixin): ...",
        EITHER + "_B = DictMixin\nclass C(_B): ...",
        ["minor C: bases DictMixin _B"],
    ),
    (CHOICE + "class C(_B): ...", CHOICE + "class C(Slow): ...", ["minor C: bases _B Slow"]),
    (CHOICE + "class C(_B): ...", CHOICE + "class C: ...", ["breaking C: loses-base A"]),
    (
        {"a": "class Old: ...\nclass C(Old): ..."},
        {"_b": "class New: ...", "a": "from ._b import New as Old\nclass C(Old): ..."},
        ["minor a.Old: unlisted"],
    ),
]
BASE = "class _B:\n def __init__(self, a, b=1): ...\n def m(self, a): ...\n"
PLAIN = BASE + "class C(_B): ..."
FORWARDS = BASE + "class C(_B):\n def __init__(self, *a, **k):\n  super().__init__(*a, **k)"
NEW = BASE + "class C(_B):\n def __new__(cls, {}):\n  return object.__new__(pick())"
CONSTRUCTORS = [
    (FORWARDS, PLAIN, []),
    (PLAIN, FORWARDS, []),
    (FORWARDS.replace("super().__init__(", "_B.__init__(self, "), PLAIN, []),
    (FORWARDS.replace("__init__(self, *", "m(self, *").replace(").__init__", ").m"), PLAIN, []),
    (FORWARDS.replace("C(_B)", "C(dict)"), BASE + "class C(dict): ...", []),
    (FORWARDS, BASE + "class C(_B):\n def __init__(self, a): ...", ["breaking C.__init__: loses b"]),
    (
        FORWARDS + "\n  self._x = k.get('x')",
        PLAIN,
        ["breaking C.__init__: loses *a, loses **k, gains-required a, gains b"],
    ),
    ("class C:\n def __init__(self, arg): ...", NEW.format("arg"), ["minor C: bases _B", "added C.m: added"]),
    (NEW.format("arg"), NEW.format("arg, more"), ["breaking C.__init__: gains-required more"]),
    (NEW.format("arg"), NEW.format("*a, **k"), []),
]
MARK = "from typing import dataclass_transform\n@dataclass_transform({})\n"
MAKERS = [
    MARK + "def _model(cls): ...\n@_model\nclass C:\n",
    MARK + "class _Model: ...\nclass C(_Model):\n",
    MARK + "class _Meta(type): ...\nclass _Model(metaclass=_Meta): ...\nclass C(_Model):\n",
]


@pytest.mark.parametrize(("old", "new", "expected"), BASES + CONSTRUCTORS)
def test_changes(dist, old, new, expected):
    assert sorted(changes(dist, old, new)) == sorted(expected)


@pytest.mark.parametrize("maker", MAKERS)
def test_the_fields_of_a_dataclass_transform_make_the_constructor(dist, maker):
    head = maker.format("")
    found = changes(dist, head + " a: int\n b: int = Field(1)", head + " a: int")
    assert found == ["breaking C.__init__: loses b", "breaking C.b: removed"]


@pytest.mark.parametrize(
    ("option", "expected"), [("", ["breaking C.__init__: moves a"]), ("kw_only_default=True", [])]
)
def test_fields_that_go_by_keyword_have_no_order(dist, option, expected):
    head = MAKERS[1].format(option)
    assert changes(dist, head + " a: int\n b: int", head + " b: int\n a: int") == expected
