"""Resolve a use in the old environment and in the new one, and say what that means for it."""

from collections.abc import Iterator
from typing import NamedTuple

from wheelog.api.verdicts import judge
from wheelog.model.api import Category, Fact, State
from wheelog.python.modules import prefixes
from wheelog.reviews import calls
from wheelog.reviews.environments import Environment
from wheelog.reviews.outcomes import Callee, Outcome, callee_of, outcome_of, runs, through_bases, worded
from wheelog.reviews.uses.shapes import Use, UseTarget


class Consequence(NamedTuple):
    """What an upgrade means for one use. `message` follows the symbol's name."""

    symbol: str
    category: Category
    message: str


def judge_use(use: Use, old: Environment, new: Environment) -> Iterator[Consequence]:
    """Yield what the change of environment means for a use, unless its line cannot run in the new one."""
    is_run = runs(use.guard, new)
    for consequence in _consequences(use, old, new) if is_run is not False else ():
        if consequence.category == "breaking" and is_run is None:
            message = f"{consequence.message}, but a check may keep this line from running"
            yield Consequence(consequence.symbol, "unsure", message)
        else:
            yield consequence


def _consequences(use: Use, old: Environment, new: Environment) -> Iterator[Consequence]:
    was, now = through_bases(use.target, old), through_bases(use.target, new)
    if not was or (use.target.instance_of and not _is_class(use.target.instance_of, old, new)):
        return
    before = outcome_of(was, old)
    after = (
        outcome_of(now, new) if now else Outcome(None, was.name, why="is gone, but another base may have it")
    )
    if before.works is False and old.may_inject(before.symbol) and not new.may_inject(before.symbol):
        before = before._replace(works=None)
    is_name_lost = after.works is not True and after.raises != "TypeError"
    if is_name_lost and use.how != "import" and after.symbol in prefixes(use.named_before):
        return  # the line that named it has the consequence
    if use.how == "override":
        if before.works:
            yield from _of_override(use, was.name, old.state(was.name), now and new.state(now.name))
    elif use.how in ("subclass", "assignment"):
        if before.works and after.works and now:
            yield from (_of_subclass if use.how == "subclass" else _of_assignment)(use, now.name, old, new)
    else:
        # A fallback may never have worked, and never have been needed before.
        if after.works is False and (before.works is not False or runs(use.guard, old) is False):
            yield from _of_failure(use, after, old)
        if after.works is None and _is_new_doubt(use, before, after):
            yield Consequence(after.symbol, "unsure", after.why)
        if now and before.works is not False and after.works is not False:
            yield from _of_changes(use, was, now, old, new)


def _is_class(name: str, old: Environment, new: Environment) -> bool:
    """Tell whether the name was a class. Where reading the old release cannot tell, the new one decides."""
    state = old.state(name)
    if state and state.what in ("unknown", "name"):
        state = new.state(name)
    return state is not None and state.what == "class"


def _of_subclass(use: Use, base: str, old: Environment, new: Environment) -> Iterator[Consequence]:
    """Yield the base's new abstract members that the subclass lacks, unless it was abstract already."""
    if old.abstract_members(base) <= use.members:
        for name in sorted(new.abstract_members(base) - use.members):
            yield Consequence(
                f"{base}.{name}", "breaking", "is now abstract, and this subclass does not implement it"
            )


def _of_assignment(use: Use, name: str, old: Environment, new: Environment) -> Iterator[Consequence]:
    before, after = old.state(name), new.state(name)
    if use.target.instance_of and before and after and after.binding == "read-only" != before.binding:
        yield from _of_failure(use, Outcome(False, name, "AttributeError", "can no longer be set"), old)


def _of_failure(use: Use, failure: Outcome, old: Environment) -> Iterator[Consequence]:
    """Yield what it means that a use now fails, unless a handler catches the error."""
    if failure.raises in use.handlers.caught:
        return
    was = old.state(failure.symbol)
    why = (
        failure.why
        if was or old.may_inject(failure.symbol)
        else "does not exist, and this fallback is now needed"
    )
    if failure.raises in use.handlers.replaced:
        yield Consequence(
            failure.symbol, "unsure", f"{why}; a handler expects that, and raises another error"
        )
    elif failure.raises in use.handlers.hidden:
        yield Consequence(failure.symbol, "unsure", f"{why}; a handler catches that, but has no fallback")
    elif was and was.what == "attribute" and was.binding == "instance" and use.how != "assignment":
        yield Consequence(
            failure.symbol, "unsure", "is no longer set where it was, but other code may set it"
        )
    else:
        yield Consequence(failure.symbol, "breaking", why)


def _is_new_doubt(use: Use, before: Outcome, after: Outcome) -> bool:
    """Tell whether reading gives up earlier than it did, with no handler to catch a failure there."""
    further = before.works is None and len(before.symbol) > len(after.symbol)
    return (before.works is True or further) and after.raises not in use.handlers.caught


def _of_override(use: Use, symbol: str, before: State | None, after: State | None) -> Iterator[Consequence]:
    if not before or before.what != "method":
        return
    if not after:
        yield Consequence(symbol, "unsure", "is gone, so this override may no longer be called")
    elif (
        before.parameters is not None
        and after.parameters is not None
        and calls.can_stand_in(use.parameters, before.parameters)
    ):
        untaken = calls.untaken(use.parameters, before.parameters, after.parameters)
        why = f"gains `{untaken[0].name}`, which this override does not take" if untaken else ""
        if not calls.can_stand_in(use.parameters, after.parameters):
            yield Consequence(
                symbol,
                "unsure" if after.wrapper else "breaking",
                why or "is no longer called as this override expects",
            )
        elif untaken:
            yield Consequence(symbol, "unsure", f"{why}; it is optional, but callers may pass it")


def _of_changes(
    use: Use, was: UseTarget, now: UseTarget, old: Environment, new: Environment
) -> Iterator[Consequence]:
    """For a use that still resolves, yield what is deprecated, has another value or is called otherwise."""
    named = prefixes(use.named_before) if use.how != "import" else []
    for name in prefixes(now.name):
        is_whole = name == now.name
        before, after = old.state(was.name if is_whole else name), new.state(name)
        if not before or not after or (name in named and (not is_whole or after.what == "module")):
            continue
        for fact in _facts(name, before, after):
            is_called = is_whole and bool(now.call)
            changes_kind = (
                fact.kind == "kind" and use.how != "import" and (is_called or before.what == "attribute")
            )
            if (
                fact.kind in ("deprecated", "value")
                or changes_kind
                or (is_called and fact.kind in ("async", "sync"))
            ):
                yield Consequence(name, fact.category, worded(fact))
    if now.call and (earlier := callee_of(was, old)) and (callee := callee_of(now, new)):
        yield from _of_call(earlier, callee, is_constructor=callee.symbol != now.name)


def _of_call(was: Callee, now: Callee, is_constructor: bool) -> Iterator[Consequence]:
    before, after, call = was.state.parameters or (), now.state.parameters or (), now.call
    filled = {*calls.passed(call, after), *call.keywords}
    for fact in _facts(now.symbol, was.state, now.state):
        left_to_default = fact.subject not in filled and not (call.more_keywords or call.more_positional)
        applies = {
            "default": left_to_default,
            "deprecated-parameter": fact.subject in filled,
            "deprecated": is_constructor,
        }
        if applies.get(fact.kind):
            yield Consequence(now.symbol, fact.category, worded(fact))
    if why := calls.shifted(call, before, after):
        yield Consequence(now.symbol, "unsure" if now.state.wrapper else "breaking", why)
    lost = set(call.keywords) & set(calls.keyword_names(before)) - set(calls.keyword_names(after))
    if lost and calls.takes(after, "**") and not any(one.parameter in lost for one in now.state.deprecations):
        yield Consequence(now.symbol, "unsure", f"no longer names `{min(lost)}`, but takes any keyword")


def _facts(name: str, before: State, after: State) -> list[Fact]:
    """List how a name changed, without additions and minor changes."""
    change = judge(name, before, after) if before != after and before.what != "unknown" else None
    return [fact for fact in change.facts if fact.category not in ("minor", "added")] if change else []
