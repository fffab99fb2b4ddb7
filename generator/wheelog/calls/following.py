"""Follow routes through one release: what each step gives, and which definitions run on the way."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from wheelog.calls.lookups import Found, Lookups, Name, Slot
from wheelog.python import routes
from wheelog.python.calls import MOST_ROUTES
from wheelog.python.routes import Route

DEEPEST_INFERENCE = 3  # returns and attributes that one type is taken through
_CONSTRUCTORS = ("__new__", "__init__", "__post_init__")
Kind = Literal["module", "class", "instance", "exact", "super", "function", "sequence", "mapping", "giver"]
# What a step does to a class's instances, or to a collection of them. A giver gives one when it is called.
_STEPS: dict[tuple[Kind, str], Kind] = {
    ("class", routes.INSTANCE): "instance",
    ("class", routes.INDEX): "class",
    ("instance", routes.SEQUENCE): "sequence",
    ("instance", routes.MAPPING): "mapping",
    ("sequence", routes.EACH): "instance",
    ("sequence", routes.INDEX): "instance",
    ("sequence", "pop"): "giver",
    ("sequence", "__enter__"): "giver",  # a generator that is a context manager
    ("sequence", "__aenter__"): "giver",
    ("mapping", routes.INDEX): "instance",
    ("mapping", "get"): "giver",
    ("mapping", "pop"): "giver",
    ("giver", routes.CALL): "instance",
}


class Value(NamedTuple):
    """What an expression holds. An "instance" may be of a subclass, and an "exact" one may not."""

    kind: Kind
    name: Name
    receiver: "Value | None" = None  # of a method


class Dispatch(NamedTuple):
    """A method that is asked of an instance, which a subclass may override."""

    owner: Name
    method: str


class Followed(NamedTuple):
    values: tuple[Value, ...] = ()
    reached: tuple[str | Dispatch, ...] = ()  # a string is a definition's dotted name


class Follower:
    """Follows routes. A result depends only on its arguments, and not on what was followed before."""

    def __init__(self, lookups: Lookups) -> None:
        self._ask, self._entry = lookups.ask, lookups.entry
        self._recall = lookups.results.recall

    def reached_by(self, function: Name) -> list[str | Dispatch]:
        """List what a function or method uses, in the order of its text."""
        module, owner = function.module, function.owner
        uses = self._entry(Lookups.uses, module, function.within) or ()
        followed = (self.follow(module, owner, route) for route in uses)
        return list(dict.fromkeys(one for found in followed for one in found.reached))

    def overrides(self, dispatch: Dispatch) -> list[str]:
        """List what each subclass runs in the method's place."""

        def find() -> list[str]:
            subclasses = self._entry(Lookups.subclasses, None, dispatch.owner.dotted) or ()
            members = (_first_member(self._slots(one, dispatch.method)) for one in subclasses)
            return list(dict.fromkeys(node for member in members if member for node in member.nodes))

        return self._recall(("overrides", dispatch), find)

    def called(self, callee: Route) -> Iterator[str]:
        """Yield the dotted names of what runs when another package calls the end of this route."""
        for value in self.follow("", "", callee).values:
            if value.kind == "function":
                yield value.name.dotted
            else:
                reached = self._step(value, routes.CALL, DEEPEST_INFERENCE).reached
                yield from (one for one in reached if isinstance(one, str))

    def follow(self, module: str, owner: str, route: Route, depth: int = DEEPEST_INFERENCE) -> Followed:
        """Follow a route that is written in the module, in a method of the class `owner` if there is one."""
        root, *steps = route.split(" ")
        if root == routes.IMPORT:
            imported = self._ask(Lookups.imported, module, steps.pop(0))
            found = Followed((Value("module", imported),) if imported else ())
        elif root in (routes.SELF, routes.OWN_CLASS, routes.SUPER):
            kind: Kind = "instance" if root == routes.SELF else "super" if root == routes.SUPER else "class"
            found = Followed(
                (Value(kind, self._ask(Lookups.evaluated, Name(module, owner))),) if owner else ()
            )
        else:
            found = self._global(module, root, depth)
        reached = found.reached
        for step in steps:
            match found.values:
                case ():
                    break
                case (value,):
                    found = self._step(value, step, depth)
                case values:
                    found = _joined(self._step(value, step, depth) for value in values)
            reached += found.reached
        return Followed(found.values, reached)

    def _step(self, value: Value, step: str, depth: int) -> Followed:
        if value.kind == "module":
            return self._global(value.name.module, step, depth)
        if kind := _STEPS.get((value.kind, step)):
            return Followed((Value(kind, value.name),))
        return self._recall(("step", value, step, depth), lambda: self._take(value, step, depth))

    def _take(self, value: Value, step: str, depth: int) -> Followed:
        match value.kind, step:
            case "function", routes.CALL:
                return Followed(self._returned(value, depth))
            case "class", routes.CALL:
                return Followed((Value("exact", value.name),), self._constructors(value.name))
            case "instance" | "exact", routes.CALL:
                method = self._step(value, "__call__", depth)
                called = (self._step(one, step, depth) for one in method.values if one.kind == "function")
                return _joined([Followed((), method.reached), *called])
            case "mapping", "values":  # calling it changes nothing more
                return Followed((Value("sequence", value.name),))
            case "sequence", routes.CALL:
                return Followed((value,))
            case "class" | "instance" | "exact" | "super", _ if step.isidentifier():
                return self._member(value, step, depth)
        return Followed()

    def _global(self, module: str, name: str, depth: int) -> Followed:
        def find() -> Followed:
            bound = self._ask(Lookups.bound, module, name)
            if isinstance(bound, Found):
                return self._value_of(bound, None, depth)
            return self.follow(module, "", bound, depth - 1) if bound and depth else Followed()

        return self._recall(("global", module, name, depth), find)

    def _member(self, value: Value, name: str, depth: int) -> Followed:
        slots = self._slots(value.name, name)
        member = _first_member([one for one in slots if value.kind != "super" or one[0] != value.name])
        found = [self._value_of(member, value, depth)] if member else []
        if value.kind == "instance":
            found.append(Followed((), (Dispatch(value.name, name),)))
        for owner, slot in slots if value.kind != "class" else ():
            if slot.assigned:
                found.append(Followed(self._values(*owner, slot.assigned, depth)))
        return _joined(found)

    def _slots(self, owner: Name, name: str) -> list[tuple[Name, Slot]]:
        """List what the class and each of its bases says of an attribute, nearest first."""
        lineage = self._ask(Lookups.lineage, owner)
        return [(one, slot) for one in lineage if (slot := self._entry(Lookups.slots, one, name))]

    def _constructors(self, owner: Name) -> tuple[str, ...]:
        """Return the nodes that calling a class reaches, with the class itself."""
        methods = filter(None, (_first_member(self._slots(owner, name)) for name in _CONSTRUCTORS))
        itself = [owner.dotted] * self._ask(Lookups.is_node, owner)
        return *(node for method in methods for node in method.nodes), *itself

    def _value_of(self, found: Found, receiver: Value | None, depth: int) -> Followed:
        """Return what a name holds. To name a function counts as a call, since it may be a callback."""
        name = found.name
        match found.what:
            case "module" | "class":
                return Followed((Value("module" if found.what == "module" else "class", name),))
            case "function":
                return Followed((Value("function", name, receiver),), found.nodes)
            case "property":
                return Followed(self._returned(Value("function", name, receiver), depth), found.nodes)
            case "attribute" if depth:
                held = Followed(self._values(name.module, name.owner, found.holds, depth))
                beside = [f"{routes.OWN_CLASS} "] * bool(name.owner)  # as in `__call__ = send`
                aliases = (start + found.alias_of for start in (*beside, "") if found.alias_of)
                return _joined(
                    [held, *(self.follow(name.module, name.owner, one, depth - 1) for one in aliases)]
                )
        return Followed()

    def _returned(self, function: Value, depth: int) -> tuple[Value, ...]:
        _, name, receiver = function
        returns = self._entry(Lookups.returns, name.module, name.within) or ()
        if routes.SELF in returns and receiver and receiver.kind in ("instance", "exact"):
            return (receiver,)
        return self._values(name.module, name.owner, returns, depth)

    def _values(self, module: str, owner: str, some: Iterable[Route], depth: int) -> tuple[Value, ...]:
        return _joined(self.follow(module, owner, route, depth - 1) for route in some if depth).values


def _first_member(slots: Iterable[tuple[Name, Slot]]) -> Found | None:
    """Return the nearest member. One that only a method assigns gives way to any other."""
    assigned = None
    for _, (member, is_set_on_self, _) in slots:
        if member and not is_set_on_self:
            return member
        assigned = assigned or member
    return assigned


def _joined(parts: Iterable[Followed]) -> Followed:
    values: list[Value] = []
    reached: list[str | Dispatch] = []
    for part in parts:
        values += part.values
        reached += part.reached
    return Followed(tuple(dict.fromkeys(values))[:MOST_ROUTES], tuple(reached))
