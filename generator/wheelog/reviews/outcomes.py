"""What happens when a piece of code runs in one environment."""

from collections.abc import Sequence
from typing import NamedTuple

from wheelog.model.api import Fact, State
from wheelog.python.modules import prefixes
from wheelog.reviews import calls
from wheelog.reviews.environments import Environment
from wheelog.reviews.topics.bodies import forward
from wheelog.reviews.topics.members import heir_defines
from wheelog.reviews.topics.refusals import refusal
from wheelog.reviews.uses.shapes import Call, Guard, UseTarget, parts_after_step
from wheelog.wording.facts import fact_parts
from wheelog.wording.items import plain

MOST_FORWARDS = 3


class Outcome(NamedTuple):
    """Whether a use works and, if it may not, what it raises and why."""

    works: bool | None  # None where reading cannot tell
    symbol: str = ""  # where it fails, or where reading ends
    raises: str = ""
    why: str = ""


class Callee(NamedTuple):
    """The function that a call reaches, and the arguments that it gets."""

    symbol: str
    state: State
    call: Call  # without `self`
    lacks_self: bool = False


def runs(guard: Guard, environment: Environment) -> bool | None:
    """Tell whether the code behind a guard runs in this environment, or None if reading cannot tell."""
    answers: set[bool | None] = {None} if guard.unsettled else set()
    for test in guard.tests:
        targets = (through_bases(target, environment) or target for target in test.targets)
        outcomes = {_works(target, environment) for target in targets}
        answers.add(not test.working if False in outcomes else None if None in outcomes else test.working)
    return False if False in answers else None if None in answers else True


def _works(target: UseTarget, environment: Environment) -> bool | None:
    left = parts_after_step(target.name)
    if left is None:
        return outcome_of(target, environment).works
    typed = environment.types_along(target.name).get(left)
    if not left or not typed or typed.classes[1:] or environment.is_standard(typed.classes[0]):
        return None
    member = member_target(target, typed.classes[0], target.name.split(".")[-left:])
    outcome = outcome_of(member, environment)
    is_sure = outcome.works or typed.is_exact or environment.ask(heir_defines, outcome.symbol) is False
    return outcome.works if is_sure else None


def member_target(target: UseTarget, owner: str, members: Sequence[str]) -> UseTarget:
    """Return what the target asks of its last members, as those of an instance of the class `owner`."""
    return UseTarget(".".join([owner, *members]), "", owner, call=target.call, parameter=target.parameter)


def through_bases(target: UseTarget, environment: Environment) -> UseTarget | None:
    """Point the target at the first base that has its member, or leave it as it is if none does.

    Return None if a base that is not known comes first, since that one may have the member.
    """
    for name in (target.name, *target.later_bases) if target.later_bases else ():
        if not name:
            return None
        if environment.state(name):
            return target._replace(name=name)
    return target


def outcome_of(target: UseTarget, environment: Environment, forwards: int = 0) -> Outcome:
    """Work out whether the target's name resolves and, if it is called, whether the call fits."""
    if failure := _name_failure(target, environment):
        return failure
    callee = callee_of(target, environment) if target.call or target.parameter else None
    parameters = callee and callee.state.parameters
    if target.parameter:
        return Outcome(None if parameters is None else target.parameter in (one.name for one in parameters))
    if not callee or parameters is None:
        return Outcome(True)
    why = "now needs an instance" if callee.lacks_self else calls.misfit(callee.call, parameters)
    if why and (wrapper := callee.state.wrapper):
        return Outcome(None, callee.symbol, "TypeError", f"{why}, unless `@{wrapper}` changes that")
    if why:
        return Outcome(False, callee.symbol, "TypeError", why)
    return _forwarded(callee, environment, forwards) if forwards < MOST_FORWARDS else Outcome(True)


def _forwarded(callee: Callee, environment: Environment, forwards: int) -> Outcome:
    """Work out whether the keywords that the callee only hands on are taken where they arrive."""
    unnamed = [
        one for one in callee.call.keywords if one not in calls.keyword_names(callee.state.parameters or ())
    ]
    onward = environment.ask(forward, callee.symbol) if unnamed else None
    if not onward:
        return Outcome(True)
    call = Call(0, tuple(one for one in unnamed if one not in onward.keeps), True, True)
    outcome = outcome_of(UseTarget(onward.name, call=call), environment, forwards + 1)
    if outcome.raises != "TypeError":
        return Outcome(True)
    why = outcome.why if forwards else f"{outcome.why}, and gets it from `{callee.symbol}`"
    return outcome._replace(works=None if callee.state.wrapper else outcome.works, why=why)


def _name_failure(target: UseTarget, environment: Environment) -> Outcome | None:
    """Return where the target's name fails or becomes unsure, or None if every part of it resolves."""
    for name in prefixes(target.name):
        state = environment.state(name)
        raises = "ImportError" if target.module else "AttributeError"
        if name == target.starred:
            raises = "NameError"
            if state and environment.is_unstarred(name):
                return Outcome(False, name, raises, "is no longer handed over by `import *`")
        if len(name) <= len(target.module):
            raises = "ModuleNotFoundError"
            if not environment.is_module(name):
                # No `__getattr__` is asked for a module, but a package may put one in sys.modules.
                if state and not (state.what == "unknown" and state.doubt and state.doubt.kind == "getattr"):
                    return Outcome(None, name, raises, "is no longer a file of its own")
                return Outcome(False, name, raises, "is gone")
        is_left_to_hook = not state or (
            state.what == "unknown" and state.doubt and state.doubt.kind == "getattr"
        )
        if is_left_to_hook and (refused := environment.ask(refusal, name)):
            why = (
                f"is gone, and raises `{refused.error}`: “{refused.message}”"
                if refused.message
                else "is gone"
            )
            return Outcome(
                False, name, "ImportError" if refused.error.endswith("ImportError") else raises, why
            )
        if not state:
            return Outcome(False, name, raises, "is gone")
        if state.what == "unknown":
            doubt = state.doubt and Fact("unsure", "unsure", state.doubt.subject, new=state.doubt.kind)
            return Outcome(None, name, raises, worded(doubt) if doubt else "is no longer defined")
    return None


def callee_of(target: UseTarget, environment: Environment) -> Callee | None:
    """Return the function, method or constructor that calling the target reaches, if it is known."""
    symbol, call = target.name, target.call or Call()
    state = environment.state(symbol)
    if state and state.what == "class":
        symbol = f"{symbol}.__init__"
        state = environment.state(symbol)
    elif state and state.what == "method" and state.binding == "instance" and not target.instance_of:
        owner = environment.state(symbol.rpartition(".")[0])
        if owner and owner.what == "class":  # called on the class, so `self` is passed too
            lacks_self = not (call.positional or call.more_positional or "self" in call.keywords)
            return Callee(symbol, state, call._replace(positional=max(call.positional - 1, 0)), lacks_self)
    return Callee(symbol, state, call) if state and state.what in ("function", "method") else None


def worded(fact: Fact) -> str:
    """Return the plain words for a fact, to follow the symbol's name."""
    return plain(fact_parts(fact))
