"""Resolve a use in the old environment and in the new one, and say what that means for it."""

from collections.abc import Iterator
from typing import NamedTuple

from wheelog.compare.api.verdicts import judge
from wheelog.model.api import Category, Fact, State
from wheelog.render.wording.facts import fact_parts
from wheelog.render.wording.items import plain
from wheelog.upgrades import calls
from wheelog.upgrades.environments import Environment
from wheelog.upgrades.uses.shapes import Call, Guard, Target, Use, prefixes


class Verdict(NamedTuple):
    symbol: str
    category: Category
    message: str


class Outcome(NamedTuple):
    works: bool | None  # None where reading cannot tell
    symbol: str = ""  # where it fails, or where reading ends
    raises: str = ""
    why: str = ""


class Callee(NamedTuple):
    symbol: str
    state: State
    call: Call  # without `self`


def judge_use(use: Use, old: Environment, new: Environment) -> Iterator[Verdict]:
    runs = _runs(use.guard, new)
    owner = use.target.instance_of and old.state(use.target.instance_of)
    if runs is False or (use.target.instance_of and not (owner and owner.what == "class")):
        return
    was, now = _through_bases(use.target, old), _through_bases(use.target, new)
    if not was:
        return
    before = _outcome(was, old)
    after = (
        _outcome(now, new) if now else Outcome(None, was.name, why="is gone, but another base may have it")
    )
    if (
        after.works is not True
        and use.how != "import"
        and after.raises != "TypeError"
        and after.symbol in prefixes(use.named_before)
    ):
        return  # the line that named it has the verdict
    if use.how == "override":
        verdicts = (
            _of_override(use, was.name, old.state(was.name), now and new.state(now.name))
            if before.works
            else iter(())
        )
    elif after.works is False:
        # A fallback may never have worked, and never have been needed before.
        is_news = before.works is not False or _runs(use.guard, old) is False
        verdicts = _of_failure(use, after, old) if is_news else iter(())
    elif after.works is None:
        verdicts = iter(
            [Verdict(after.symbol, "unsure", after.why)] if _is_new_doubt(use, before, after) else []
        )
    else:
        verdicts = iter(())
    if now and use.how != "override" and before.works is not False and after.works is not False:
        verdicts = iter([*verdicts, *_of_changes(use, was, now, old, new)])
    for verdict in verdicts:
        if verdict.category == "breaking" and runs is None:
            yield Verdict(
                verdict.symbol, "unsure", f"{verdict.message}, but a check may keep this line from running"
            )
        else:
            yield verdict


def _runs(guard: Guard, environment: Environment) -> bool | None:
    answers: set[bool | None] = {None} if guard.unsettled else set()
    for test in guard.tests:
        outcomes = {
            _outcome(_through_bases(target, environment) or target, environment).works
            for target in test.targets
        }
        answers.add(not test.working if False in outcomes else None if None in outcomes else test.working)
    return False if False in answers else None if None in answers else True


def _through_bases(target: Target, environment: Environment) -> Target | None:
    """The first base that has the member. None if that may be one which is not known."""
    for name in (target.name, *target.later_bases):
        if not name:
            return None
        if environment.state(name):
            return target._replace(name=name)
    return target


def _outcome(target: Target, environment: Environment) -> Outcome:
    for name in prefixes(target.name):
        state = environment.state(name)
        if len(name) <= len(target.module) and not environment.is_module(name):
            # No `__getattr__` is asked for a module, but a package may put one in sys.modules.
            if state and not (state.doubt and state.doubt.kind == "getattr" and state.what == "unknown"):
                return Outcome(None, name, "ModuleNotFoundError", "is no longer a file of its own")
            state = None
        raises = (
            "ModuleNotFoundError"
            if len(name) <= len(target.module)
            else "ImportError"
            if target.module
            else "AttributeError"
        )
        if not state:
            return Outcome(False, name, raises, "is gone")
        if state.what == "unknown":
            doubt = state.doubt and Fact("unsure", "unsure", state.doubt.subject, new=state.doubt.kind)
            return Outcome(None, name, raises, _worded(doubt) if doubt else "is no longer defined")
    callee = _callee(target, environment) if target.call or target.parameter else None
    parameters = callee and callee.state.parameters
    if target.parameter:
        return Outcome(None if parameters is None else target.parameter in (one.name for one in parameters))
    if callee and parameters is not None and (why := calls.misfit(callee.call, parameters)):
        if wrapper := callee.state.wrapper:
            return Outcome(None, callee.symbol, "TypeError", f"{why}, unless `@{wrapper}` changes that")
        return Outcome(False, callee.symbol, "TypeError", why)
    return Outcome(True)


def _callee(target: Target, environment: Environment) -> Callee | None:
    symbol, call = target.name, target.call or Call()
    state = environment.state(symbol)
    if state and state.what == "class":
        symbol = f"{symbol}.__init__"
        state = environment.state(symbol)
    elif state and state.what == "method" and state.binding == "instance" and not target.instance_of:
        owner = environment.state(symbol.rpartition(".")[0])
        if owner and owner.what == "class":  # called on the class, so `self` is passed too
            call = call._replace(positional=max(call.positional - 1, 0))
    return Callee(symbol, state, call) if state and state.what in ("function", "method") else None


def _of_failure(use: Use, failure: Outcome, old: Environment) -> Iterator[Verdict]:
    if failure.raises in use.handlers.caught:
        return
    was = old.state(failure.symbol)
    why = failure.why if was else "does not exist, and this fallback is now needed"
    if failure.raises in use.handlers.replaced:
        yield Verdict(failure.symbol, "unsure", f"{why}; a handler expects that, and raises another error")
    elif was and was.what == "attribute" and was.binding == "instance":
        yield Verdict(failure.symbol, "unsure", "is no longer set where it was, but other code may set it")
    else:
        yield Verdict(failure.symbol, "breaking", why)


def _is_new_doubt(use: Use, before: Outcome, after: Outcome) -> bool:
    further = before.works is None and len(before.symbol) > len(after.symbol)
    return (before.works is True or further) and after.raises not in use.handlers.caught


def _of_override(use: Use, symbol: str, before: State | None, after: State | None) -> Iterator[Verdict]:
    if not before or before.what != "method":
        return
    if not after:
        yield Verdict(symbol, "unsure", "is gone, so this override may no longer be called")
    elif (
        before.parameters is not None
        and after.parameters is not None
        and calls.can_stand_in(use.parameters, before.parameters)
    ):
        untaken = calls.untaken(use.parameters, before.parameters, after.parameters)
        why = f"gains `{untaken[0].name}`, which this override does not take" if untaken else ""
        if not calls.can_stand_in(use.parameters, after.parameters):
            yield Verdict(
                symbol,
                "unsure" if after.wrapper else "breaking",
                why or "is no longer called as this override expects",
            )
        elif untaken:
            yield Verdict(symbol, "unsure", f"{why}; it is optional, but callers may pass it")


def _of_changes(use: Use, was: Target, now: Target, old: Environment, new: Environment) -> Iterator[Verdict]:
    """For a use that still resolves: what is deprecated, has another value, or is called differently."""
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
                yield Verdict(name, fact.category, _worded(fact))
    if now.call and (earlier := _callee(was, old)) and (callee := _callee(now, new)):
        yield from _of_call(earlier, callee, is_constructor=callee.symbol != now.name)


def _of_call(was: Callee, now: Callee, is_constructor: bool) -> Iterator[Verdict]:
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
            yield Verdict(now.symbol, fact.category, _worded(fact))
    if why := calls.shifted(call, before, after):
        yield Verdict(now.symbol, "unsure" if now.state.wrapper else "breaking", why)
    lost = set(call.keywords) & set(calls.keyword_names(before)) - set(calls.keyword_names(after))
    if lost and calls.takes(after, "**") and not any(one.parameter in lost for one in now.state.deprecations):
        yield Verdict(now.symbol, "unsure", f"no longer names `{min(lost)}`, but takes any keyword")


def _facts(name: str, before: State, after: State) -> list[Fact]:
    change = judge(name, before, after) if before != after and before.what != "unknown" else None
    return [fact for fact in change.facts if fact.category not in ("minor", "added")] if change else []


def _worded(fact: Fact) -> str:
    return plain(fact_parts(fact))
