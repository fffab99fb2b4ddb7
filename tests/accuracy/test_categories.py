"""Each category's check can confirm a claim, refute it, and leave it unchecked."""

from tests.accuracy.categories import Tally, score_categories
from tests.accuracy.test_scoring import installed
from wheelog.model.api import ApiChange, Fact

OLD = """
class Lost(KeyError): ...
class Kept(KeyError):
    def narrower(self, a, b=1): ...
    def wider(self, a): ...
    def swapped(self, a, b): ...
def starred(*a, **k): ...
def warns(): ...
def silent(): ...
def fails(): ...
def writes(): ...
def some(a=None): ...
"""
NEW = """
import warnings
class Lost: ...
class Kept(KeyError):
    def narrower(self, a): ...
    def wider(self, a, b=1): ...
    def swapped(self, b, a): ...
def starred(a): ...
def warns(): warnings.warn("Old.", DeprecationWarning)
def silent(): ...
def fails(): raise ValueError
def writes(): open("written", "w")
def some(a=None): a and warns()
def new(): ...
"""


def claimed(fact, *names):
    return [ApiChange(f"demo.{name}", "changed", "name", fact.category, (fact,)) for name in names]


def test_true_false_and_unchecked_claims_are_told_apart(tmp_path):
    old, new = (
        installed(tmp_path, version, {"__init__": text}) for version, text in (("1", OLD), ("2", NEW))
    )
    changes = [
        *claimed(Fact("loses-base", "breaking", "KeyError"), "Lost", "Kept", "absent"),
        *claimed(Fact("loses", "breaking", "b"), "Kept.narrower", "Kept.wider", "Kept.swapped", "starred"),
        *claimed(Fact("deprecated", "deprecated"), "warns", "silent", "fails", "writes", "some"),
        *claimed(Fact("deprecated-parameter", "deprecated", "a"), "some"),
        *(
            ApiChange(f"demo.{name}", "added", "name", "added")
            for name in ("new", "warns", "Kept.on_instance")
        ),
    ]
    tallies = score_categories(old, new, changes)
    assert tallies == {
        "lost bases": Tally(["demo.Lost KeyError"], ["demo.Kept KeyError"], ["demo.absent KeyError"]),
        "signatures": Tally(
            ["demo.Kept.narrower", "demo.Kept.swapped"], ["demo.Kept.wider"], ["demo.starred"]
        ),
        "additions": Tally(["demo.new"], ["demo.warns"], ["demo.Kept.on_instance"]),
        "deprecations": Tally(
            ["demo.some a", "demo.warns"], ["demo.silent", "demo.some"], ["demo.fails", "demo.writes"]
        ),
    }
    assert not any(tally.meets_target for tally in tallies.values())
    assert not (new.folder / "written").exists()
