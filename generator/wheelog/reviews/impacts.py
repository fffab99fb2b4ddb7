"""Resolve a use in the old environment and in the new one, and say what that means for it."""

from collections.abc import Iterator
from typing import NamedTuple

from wheelog.api.verdicts import judge
from wheelog.model.api import Category, Fact, State
from wheelog.python import stdlib
from wheelog.python.expressions import last_name
from wheelog.python.modules import prefixes
from wheelog.reviews import calls
from wheelog.reviews.environments import Environment
from wheelog.reviews.outcomes import Callee, Outcome, callee_of, outcome_of, runs, worded
from wheelog.reviews.stretches import Stretch, stretches
from wheelog.reviews.topics import bodies, members, refusals
from wheelog.reviews.uses.shapes import Call, Callback, Use, UseTarget

SHORTEST_RARE_NAME = 4


class Consequence(NamedTuple):
    """What an upgrade means for one use. `message` follows the symbol's name."""

    symbol: str
    category: Category
    message: str


def judge_use(use: Use, old: Environment, new: Environment) -> Iterator[Consequence]:
    """Yield what the change of environment means for a use, unless its line cannot run in the new one."""
    consequences = list(_consequences(use, old, new))
    is_run = runs(use.guard, new) if consequences else False
    for consequence in consequences if is_run is not False else ():
        if consequence.category == "breaking" and is_run is None:
            message = f"{consequence.message}, but a check may keep this line from running"
            yield Consequence(consequence.symbol, "unsure", message)
        else:
            yield consequence


def _consequences(use: Use, old: Environment, new: Environment) -> Iterator[Consequence]:
    if use.how == "untyped":
        yield from _of_untyped(use, old, new)
        return
    for stretch in stretches(use, old, new):
        found = [_as_far_as_known(one, stretch, new) for one in _of_stretch(stretch, old, new)]
        if use.how == "string":
            lost = (one for one in found if one.category == "breaking")
            found = [
                Consequence(one.symbol, "unsure", f"{one.message}, and this string names it") for one in lost
            ]
        yield from found
        if any(one.category == "breaking" for one in found):
            return


def _of_untyped(use: Use, old: Environment, new: Environment) -> Iterator[Consequence]:
    """Yield a member that a class of the package had, if nothing in it has that name any more."""
    [name], package = use.members, use.target.name
    is_rare = len(name) >= SHORTEST_RARE_NAME and name[0] != "_" and name not in stdlib.all_member_names()
    if (
        not is_rare
        or old.provider(package) == new.provider(package)
        or "AttributeError" in use.handlers.caught
    ):
        return
    before, after = (side.ask(members.member_owners, package) for side in (old, new))
    if before and after and before.get(name) and name not in after:
        symbol = f"{before[name]}.{name}"
        if outcome_of(UseTarget(symbol), new).works is not True:  # it may now be inherited from elsewhere
            yield Consequence(symbol, "unsure", "is gone, and this object may be of that class")


def _as_far_as_known(consequence: Consequence, stretch: Stretch, new: Environment) -> Consequence:
    """Make a break unsure if the value is only declared to be of its class, and another may serve."""
    if consequence.category != "breaking" or stretch.is_exact or not stretch.now:
        return consequence
    was, now = stretch.was, stretch.now
    is_kept = was.instance_of != now.instance_of and outcome_of(was, new).works is not False
    member = ".".join(now.name.split(".")[: now.instance_of.count(".") + 2])
    if is_kept or new.ask(members.heir_defines, member) is not False:
        return consequence._replace(
            category="unsure", message=f"{consequence.message}, but the object may be of a subclass"
        )
    return consequence


def _of_stretch(stretch: Stretch, old: Environment, new: Environment) -> Iterator[Consequence]:
    use, was, now, _ = stretch
    if now and now.instance_of and new.is_standard(now.instance_of) and not old.is_standard(was.name):
        if "AttributeError" not in use.handlers.caught:
            yield Consequence(was.name, "unsure", _declared_as(now))
        return
    before = outcome_of(was, old)
    after = (
        outcome_of(now, new) if now else Outcome(None, was.name, why="is gone, but another base may have it")
    )
    if before.works is False and old.may_inject(before.symbol) and not new.may_inject(before.symbol):
        before = before._replace(works=None)
    if after.works is None and _ends_deprecation(after.symbol, old, new):
        after = after._replace(works=False, why="is gone")
    is_name_lost = after.works is not True and after.raises != "TypeError"
    if is_name_lost and use.how != "import" and after.symbol in prefixes(use.named_before):
        return  # the line that named it has the consequence
    if use.how == "override":
        if before.works:
            found = list(_of_override(use, was.name, old.state(was.name), now and new.state(now.name)))
            is_settled = not (now and after.works) or any(one.category == "breaking" for one in found)
            yield from (
                found if is_settled or not now else [*_of_callers(use, was.name, now.name, old, new)] or found
            )
    elif use.how in ("subclass", "assignment"):
        if before.works and after.works and now:
            yield from (_of_subclass if use.how == "subclass" else _of_assignment)(use, now.name, old, new)
    else:
        # A fallback may never have worked, and never have been needed before.
        if after.works is False and (before.works is not False or runs(use.guard, old) is False):
            if now and was.instance_of != now.instance_of and after.raises != "TypeError":
                is_same = last_name(was.instance_of) == last_name(now.instance_of)
                after = after._replace(symbol=was.name, why=after.why if is_same else _declared_as(now))
            yield from _of_failure(use, after, old)
        if after.works is None and _is_new_doubt(use, before, after):
            yield Consequence(after.symbol, "unsure", after.why)
        if now and before.works is not False and after.works is not False:
            yield from _of_changes(use, was, now, old, new)


def _declared_as(target: UseTarget) -> str:
    return f"is not there: the object is now declared as `{last_name(target.instance_of)}`"


def _ends_deprecation(member: str, old: Environment, new: Environment) -> bool:
    """Tell whether a deprecated member is left to a catch-all `__getattr__` that is not meant for it."""
    was, now = old.state(member), new.state(member)
    if not (was and was.deprecation and now and now.doubt and now.doubt.kind == "getattr"):
        return False
    owner = old.state(member.rpartition(".")[0])
    had_hook = owner is not None and owner.what == "class" and owner.doubt is not None
    return had_hook and new.ask(refusals.may_pass_on, member) is False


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
        if was or failure.raises == "TypeError" or old.may_inject(failure.symbol)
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


def _of_callers(use: Use, was: str, now: str, old: Environment, new: Environment) -> Iterator[Consequence]:
    """Yield what it means for an override that its base calls the method otherwise, or no longer."""
    if not (after := new.ask(bodies.callers, now)):
        return
    unfit = [one for one in after.calls if calls.misfit(one.call, use.parameters)]
    if not (before := old.ask(bodies.callers, was) if unfit or not after.is_named else None):
        return
    if before.calls and not after.is_named:
        yield Consequence(
            was, "unsure", "is no longer called by its class, so this override may have no effect"
        )
    elif unfit and not any(calls.misfit(one.call, use.parameters) for one in before.calls):
        sure = [one for one in unfit if one.is_certain and one.caller not in use.members]
        first = (sure or unfit)[0]
        how = f"by `{first.caller}` with {calls.described(first.call)}"
        why = f"is now called {how}, which this override cannot take"
        yield Consequence(was, "breaking" if sure else "unsure", why)


def _of_callbacks(
    use: Use, was: Callee, now: Callee, old: Environment, new: Environment
) -> Iterator[Consequence]:
    """Yield each function that is passed, and that the callee now calls in a way that it cannot take."""

    def unfit(callee: Callee, environment: Environment, callback: Callback) -> list[Call] | None:
        made = environment.ask(bodies.callback_calls, callee.symbol)
        inner = (made or {}).get(calls.parameter_at(callback.place, callee.state.parameters or ()), [])
        return (
            None
            if made is None
            else [one.call for one in inner if calls.misfit(one.call, callback.parameters)]
        )

    for callback in use.callbacks if now.call == use.target.call else ():
        if (found := unfit(now, new, callback)) and unfit(was, old, callback) == []:
            why = f"now calls its callback with {calls.described(found[0])}, which this one cannot take"
            yield Consequence(now.symbol, "unsure", why)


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
        yield from _of_callbacks(use, earlier, callee, old, new)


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
