"""What wheelog says of bases, signatures, additions and deprecations, checked against the interpreter.

A check returns True if the interpreter confirms a claim, False if it refutes it, and None if it cannot tell.
"""

from inspect import Parameter, Signature
from typing import NamedTuple

from tests.accuracy.scoring import MOST_FALSE

BREAKS_CALLS = {"loses", "gains-required", "inserts", "moves", "requires", "keyword-only", "positional-only"}
STARRED = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


class Tally(NamedTuple):
    """The claims of one category, by what the interpreter makes of them."""

    true: list[str]
    false: list[str]
    unchecked: list[str]

    @property
    def meets_target(self):
        return len(self.false) <= MOST_FALSE * len(self.true + self.false)


def score_categories(old, new, changes):
    """Return a tally for each category. A change is claimed under its symbol and each of its aliases."""
    named = [(name, change) for change in changes for name in (change.symbol, *change.aliases)]
    facts = [(name, fact) for name, change in named for fact in change.facts]

    def tally(question, check, claims):
        claims = sorted(set(claims))
        before, after = old.ask_each(question, claims), new.ask_each(question, claims)
        verdicts = [
            (" ".join(claim).strip(), check(*both))
            for claim, *both in zip(claims, before, after, strict=True)
        ]
        return Tally(*([claim for claim, one in verdicts if one is wanted] for wanted in (True, False, None)))

    lost = [(name, fact.subject) for name, fact in facts if fact.kind == "loses-base"]
    broken = [(name,) for name, fact in facts if fact.kind in BREAKS_CALLS and fact.category == "breaking"]
    added = [(name,) for name, change in named if change.kind == "added" and _is_called_new(change)]
    deprecated = [
        (name, fact.subject, "(in part)" * (fact.kind not in ("deprecated", "deprecated-parameter")))
        for name, fact in facts
        if fact.category == "deprecated"
    ]
    return {
        "lost bases": tally("derives", _lost_base, lost),
        "signatures": tally("parameters", _breaks_a_call, broken),
        "additions": tally("resolves", _is_new, added),
        "deprecations": tally("use", _now_warns, deprecated),
    }


def _is_called_new(change):
    return change.category != "minor" and all(fact.kind not in ("listed", "defined") for fact in change.facts)


def _lost_base(before, after):
    return None if None in (before, after) else before and not after


def _is_new(before, after):
    if before:
        return False
    return True if before is False and after else None  # an attribute of instances resolves on no class


def _now_warns(before, after):
    if after.startswith("warns"):  # another warning before may have been about something else
        return None if before.startswith("warns") and before != after else before != after
    return False if after == "silent" else None


def _breaks_a_call(before, after):
    """Tell whether a call that bound before now fails, or hands an argument to another of its parameters."""
    if None in (before, after):
        return None
    old, new = _signature(before), _signature(after)
    if any(tuple(one.kind for one in side.parameters.values()) == STARRED for side in (old, new)):
        return None  # it hands its arguments on, to something that may refuse them
    for arguments, keywords in _calls(old):
        try:
            now = new.bind(*arguments, **keywords).arguments
        except TypeError:
            return True
        was = old.bind(*arguments, **keywords).arguments
        named = (one for one in old.parameters.values() if one.kind is not Parameter.POSITIONAL_ONLY)
        kept = (one.name for one in named if one.name in was and one.name in new.parameters)
        if any(now.get(name) != was[name] for name in kept):
            return True
    return False


def _signature(parameters):
    return Signature(
        Parameter(name, kind, default=None if is_optional else Parameter.empty)
        for name, kind, is_optional in parameters
    )


def _calls(signature):
    """Yield calls that bind: each number of arguments by position, with the fewest and the most keywords."""
    parameters = signature.parameters.values()
    positional = [one.name for one in parameters if one.kind <= Parameter.VAR_POSITIONAL]
    for count in range(len(positional) + 1):
        rest = [one for one in parameters if one.name not in positional[:count]]
        by_keyword = [
            one for one in rest if one.kind not in (Parameter.POSITIONAL_ONLY, Parameter.VAR_POSITIONAL)
        ]
        required = [one for one in by_keyword if one.default is one.empty and one.kind not in STARRED]
        if not any(one.kind is one.POSITIONAL_ONLY and one.default is one.empty for one in rest):
            for chosen in (required, by_keyword):
                yield positional[:count], {one.name: one.name for one in chosen}
