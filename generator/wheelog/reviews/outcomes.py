"""What happens when a piece of code runs in one environment."""

from typing import NamedTuple

from wheelog.model.api import Fact, State
from wheelog.python.modules import prefixes
from wheelog.reviews import calls
from wheelog.reviews.environments import Environment
from wheelog.reviews.uses.shapes import Call, Guard, UseTarget
from wheelog.wording.facts import fact_parts
from wheelog.wording.items import plain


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
        outcomes = {outcome_of(target, environment).works for target in targets}
        answers.add(not test.working if False in outcomes else None if None in outcomes else test.working)
    return False if False in answers else None if None in answers else True


def through_bases(target: UseTarget, environment: Environment) -> UseTarget | None:
    """Point the target at the first base that has its member, or leave it as it is if none does.

    Return None if a base that is not known comes first, since that one may have the member.
    """
    for name in (target.name, *target.later_bases):
        if not name:
            return None
        if environment.state(name):
            return target._replace(name=name)
    return target


def outcome_of(target: UseTarget, environment: Environment) -> Outcome:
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
    return Outcome(False, callee.symbol, "TypeError", why) if why else Outcome(True)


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
                state = None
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
