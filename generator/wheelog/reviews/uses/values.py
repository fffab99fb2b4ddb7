"""What an expression stands for, as far as that leads to another package."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wheelog.reviews.uses.shapes import ALWAYS, AWAITED, UNSETTLED, Call, Guard, UseTarget

# Bases that add no member which another package could have had.
_BARE_BASES = {
    "builtins.object",
    "abc.ABC",
    "typing.Generic",
    "typing.Protocol",
    "typing_extensions.Protocol",
}
MOST_BASES = 50


class Foreign(NamedTuple):
    """Something of another package, or of the standard library."""

    target: UseTarget
    named_before: str = ""
    guard: Guard = ALWAYS  # when the name was bound to it

    @property
    def is_starred(self) -> bool:
        """Tell whether a star import bound it, so that no line has asked for its last part yet."""
        return self.target.name.rpartition(".")[0] == self.named_before != ""

    def member(self, name: str) -> "Foreign":
        target = self.target
        later = tuple(base and f"{base}.{name}" for base in target.later_bases)
        return self._replace(
            target=UseTarget(f"{target.name}.{name}", "", target.instance_of, later, starred=target.starred)
        )

    def instance(self) -> "Foreign":
        name = self.target.name
        return self._replace(target=UseTarget(name, instance_of=name), named_before=name)

    def after(self, step: str) -> "Foreign":
        """Return what calling, awaiting or entering it gives. The releases are asked later what that is."""
        target = self.member(step).target
        return self._replace(target=target._replace(instance_of=target.name), named_before=target.name)


class OwnModule(NamedTuple):
    stem: str  # its path, without .py or /__init__.py


class OwnName(NamedTuple):
    """A name in another module of the same code, which is read only when it matters."""

    module: str
    name: str


class Forwarder(NamedTuple):
    """A method that hands its **kwargs to the method that it overrides."""

    keeps: frozenset[str]  # the keywords that it may take for itself


class OwnFunction(NamedTuple):
    header: ast.Lambda | None  # its parameters, without its body; None if a decorator may change them
    is_method: bool = False
    returns: Foreign | None = None  # as it is declared
    step: str = ""  # what its result needs to give that, such as being awaited
    forwards_to: Foreign | None = None  # what gets its **kwargs
    keeps: frozenset[str] = frozenset()  # the keywords that do not get there


class Pending(NamedTuple):
    """The result of an own function, which gives `value` when it is awaited or entered."""

    step: str
    value: Foreign


@dataclass(eq=False)
class OwnClass:
    find_bases: Callable[[], list["Value"]]  # asked late, since that may read further modules
    members: dict[str, "Value"] = field(default_factory=dict)
    _bases: list["Value"] | None = None

    @property
    def bases(self) -> list["Value"]:
        if self._bases is None:
            self._bases = [None]  # while they are sought, in case they lead back here
            self._bases = self.find_bases()
        return self._bases

    def lineage(self) -> list["OwnClass | Foreign | None"]:
        """List itself and its ancestors, nearest first. None is a base that is not known."""
        order: list[OwnClass | Foreign | None] = []
        waiting: list[Value] = [self]
        while waiting and len(order) < MOST_BASES:
            base = waiting.pop()
            if isinstance(base, OwnClass):
                waiting += reversed(base.bases)
            elif isinstance(base, Foreign) and base.target.name in _BARE_BASES:
                continue
            order.append(base if isinstance(base, OwnClass | Foreign) else None)
        # A base that is shared comes after all who derive from it.
        return [base for at, base in enumerate(order) if base is None or base not in order[at + 1 :]]

    def own_members(self) -> frozenset[str]:
        """Return all that it and its ancestors in the same code define."""
        return frozenset(name for one in self.lineage() if isinstance(one, OwnClass) for name in one.members)

    def look_up(self, name: str, inherited: bool = False, call: Call | None = None) -> "Value":
        """Return a member as an instance has it; with `call`, also the call that reaches another package."""
        lineage = self.lineage()
        for at, base in list(enumerate(lineage))[inherited:]:
            if isinstance(base, Foreign):
                later = tuple(_later_bases(lineage[at + 1 :], name))
                if any(isinstance(own, OwnClass) and "__getattr__" in own.members for own in lineage):
                    later += ("",)
                member = base.instance().member(name)
                return member._replace(target=member.target._replace(later_bases=later, call=call))
            if base is None:
                return None
            if name in base.members:
                own = base.members[name]
                if not (call and isinstance(own, Forwarder)):
                    return own
                call = Call(0, tuple(word for word in call.keywords if word not in own.keeps), True, True)
        return None


def _later_bases(bases: list[OwnClass | Foreign | None], name: str) -> Iterator[str]:
    for base in bases:
        if isinstance(base, Foreign):
            yield f"{base.target.name}.{name}"
        elif base is None or name in base.members:
            yield ""


class Instance(NamedTuple):
    of: OwnClass
    inherited: bool = False  # as `super()` sees it


class SignatureOf(NamedTuple):
    """What `inspect.signature` gives, or the parameters of that."""

    target: UseTarget


class Flag(NamedTuple):
    """A truth value, as the guards of the two branches that it chooses between."""

    true: Guard
    false: Guard


class Either(NamedTuple):
    """A name that different environments bind differently."""

    values: tuple["Value", ...]


_Own = OwnModule | OwnName | OwnClass | OwnFunction | Forwarder | Pending | Instance
Value = Foreign | _Own | SignatureOf | Flag | Either | None


def each(value: Value) -> tuple[Value, ...]:
    return value.values if isinstance(value, Either) else (value,)


def after_step(value: Value, step: str) -> Value:
    """Return what awaiting or entering a value gives. By custom, an own instance enters as itself."""

    def result(one: Value) -> Value:
        if isinstance(one, Pending):
            return one.value if one.step == step else None
        return one.after(step) if isinstance(one, Foreign) else None if step == AWAITED else one

    return either([result(one) for one in each(value)])


def instance_of(annotation: Value) -> Value:
    """Return the value that has this annotation."""
    if isinstance(annotation, Foreign) and not annotation.target.instance_of:
        # The import may be for type checkers alone, while the instance is real.
        return annotation.instance()._replace(guard=annotation.guard if annotation.guard.pythons else ALWAYS)
    return Instance(annotation) if isinstance(annotation, OwnClass) else None


def starred(stars: list[Foreign | OwnModule], name: str, watches: Callable[[str], bool]) -> Value:
    """Return what the star imports from watched packages would bind the name to."""
    watched = [star for star in stars if isinstance(star, Foreign) and watches(star.target.name)]
    doubt = UNSETTLED if len(stars) > 1 else ALWAYS  # another may supply it
    return either([star.member(name)._replace(guard=star.guard.within(doubt)) for star in watched])


def either(values: list[Value]) -> Value:
    if len(values) == 1 and not isinstance(values[0], Either):  # nearly always
        return values[0]
    known = tuple(one for value in values for one in each(value) if one is not None)[-8:]
    return Either(known) if len(known) > 1 else known[0] if known else None
