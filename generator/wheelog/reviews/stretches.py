"""Split a use at each value whose class is declared: `lib.jar.().lid.open` asks `Jar.lid` and `Lid.open`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wheelog.python import stdlib
from wheelog.python.modules import prefixes
from wheelog.reviews.environments import Environment
from wheelog.reviews.outcomes import member_target, through_bases
from wheelog.reviews.topics.types import Typed
from wheelog.reviews.uses.shapes import CALLED, STEPS, Use, UseTarget, parts_after_step


class Stretch(NamedTuple):
    """A part of a use that names no value but its first, as each environment has it."""

    use: Use
    was: UseTarget
    now: UseTarget | None  # None if a base that is not known may have it
    is_exact: bool = True  # no subclass can stand in for the class


def stretches(use: Use, old: Environment, new: Environment) -> Iterator[Stretch]:
    """Yield the parts of a use that no other use covers, in their order."""
    was, now = through_bases(use.target, old), through_bases(use.target, new)
    after_step = parts_after_step(use.target.name)
    if not was or after_step == 0:
        return
    after = new.types_along(now.name) if now and use.how in ("reference", "assignment", "string") else {}
    before = old.types_along(was.name) if after else {}
    cuts = sorted((left for left in after if left), reverse=True)
    if after_step is None:
        # What was a module or class, and is now an object, is judged as the name that it was.
        state = old.state(_without(was, cuts[0]).name) if cuts else None
        cuts = [] if state and state.what in ("module", "class") else cuts
        if not use.target.instance_of or _is_class(use.target.instance_of, old, new):
            left = cuts[0] if cuts else 0
            part = use._replace(how="reference") if left and use.how == "assignment" else use
            if not (left and _without(use.target, left).name in prefixes(use.named_before)):
                yield Stretch(part, _without(was, left), now and _without(now, left))
    else:
        cuts = [left for left in cuts if left < after_step]
        maker = _without(use.target, after_step).name.removesuffix(f".{CALLED}")
        is_made = after_step not in after or after[after_step].is_exact
        if is_made and STEPS.isdisjoint(maker.split(".")) and _is_class(maker, old, new):
            before[after_step] = after[after_step] = Typed((maker,), is_exact=True)
        if after_step not in after:
            return
        cuts.insert(0, after_step)
    parts = use.target.name.split(".")
    is_named = use.named_before in prefixes(use.target.name)
    unnamed = len(parts) - (use.named_before.count(".") + 1 if is_named else 0)
    for left, end in zip(cuts, [*cuts[1:], 0], strict=False):
        members = parts[-left:][: left - end]
        pair = _classes(members[0], before.get(left), after[left], old, new)
        if pair and not (end and end >= unnamed):
            whole = use.target._replace(call=None) if end else use.target
            part = use._replace(
                named_before=".".join([pair[1], *members[: max(left - unnamed, 0)]]),
                how="reference" if end and use.how == "assignment" else use.how,
            )
            earlier, later = (member_target(whole, owner, members) for owner in pair)
            yield Stretch(part, earlier, later, after[left].is_exact)


def _classes(
    member: str, before: Typed | None, after: Typed, old: Environment, new: Environment
) -> tuple[str, str] | None:
    """Choose the old class that had the member, and the new one that has it or should.

    Where only the new release declares a class, the old one is taken to have given the same.
    """
    if before == after and after.is_exact:
        return after.classes[0], after.classes[0]
    had = _having(member, (before or after).classes, old)
    if not (had or before) and (had := _having(member, after.origins, old)):
        after = Typed(after.origins)
    if len(had) != 1 or old.is_standard(had[0]):
        return None
    has = _having(member, after.classes, new)
    if has and (has[1:] or new.is_standard(has[0])):
        return None
    return had[0], has[0] if has else had[0] if had[0] in after.classes else after.classes[0]


def _having(member: str, classes: Sequence[str], environment: Environment) -> list[str]:
    def has(owner: str) -> bool:
        if environment.is_standard(owner):
            return member in stdlib.member_names(owner, environment.pythons)
        state = environment.state(f"{owner}.{member}")
        return state is not None and state.what != "unknown"

    return list(filter(has, classes))


def _without(target: UseTarget, count: int) -> UseTarget:
    """Return the target without its last parts."""
    return target._replace(name=target.name.rsplit(".", count)[0], call=None) if count else target


def _is_class(name: str, old: Environment, new: Environment) -> bool:
    """Tell whether the name was a class. Where reading the old release cannot tell, the new one decides."""
    state = old.state(name)
    if state and state.what in ("unknown", "name"):
        state = new.state(name)
    return state is not None and state.what == "class"
