"""Follow routes through one release: what each step gives, and which definitions run on the way."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from wheelog.api.namespaces import Target
from wheelog.api.resolver import Resolver
from wheelog.model.files import Member
from wheelog.python import routes
from wheelog.python.calls import MOST_ROUTES, FileCalls
from wheelog.python.modules import absolute_name, is_package
from wheelog.python.routes import Route, route_of, written_type
from wheelog.python.shapes import Import, Outline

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
    target: Target
    receiver: "Value | None" = None  # of a method


class Dispatch(NamedTuple):
    """A method that is asked of an instance, which a subclass may override."""

    owner: str  # the class's dotted name
    name: str


class Followed(NamedTuple):
    values: tuple[Value, ...] = ()
    reached: tuple[str | Dispatch, ...] = ()  # a string is a definition's dotted name


class Follower:
    """Follows routes. A result depends only on its arguments, and not on what was followed before."""

    def __init__(self, resolver: Resolver, read: Callable[[Member], FileCalls]) -> None:
        self._inputs, self._spaces, self._classes = resolver.inputs, resolver.spaces, resolver.classes
        self._recall = resolver.inputs.results.recall
        self._read = read

    def calls_in(self, module: str) -> FileCalls:
        def read() -> FileCalls:
            files = self._inputs.files(module)
            return self._read(files.file) if files else FileCalls()

        return self._recall(("file calls", module), read)

    def reached_by(self, module: str, function: str) -> list[str | Dispatch]:
        """List what a function or method of the module uses, in the order of its text."""
        owner, within = function.rpartition(".")[0], self._roots_within(module)
        uses = self.calls_in(module).uses.get(function, ())
        followed = (self.follow(module, owner, one) for one in uses if one.partition(" ")[0] in within)
        return list(dict.fromkeys(one for found in followed for one in found.reached))

    def called(self, callee: Route) -> Iterator[str]:
        """Yield the dotted names of what runs when another package calls the end of this route."""
        for value in self.follow("", "", callee).values:
            if value.kind == "function":
                yield value.target.dotted
            else:
                reached = self._step(value, routes.CALL, DEEPEST_INFERENCE).reached
                yield from (one for one in reached if isinstance(one, str))

    def _roots_within(self, module: str) -> set[str]:
        """Return the roots that may lead to the release's own code: no builtin or foreign name."""

        def find() -> set[str]:
            outline = self._spaces.outline(module) or Outline()
            names = outline.declared | self._spaces.namespace(module).names
            imports = {name: one.module for name, one in names.items() if isinstance(one, Import)}
            foreign = {name for name, one in imports.items() if one[:1] != "." and not self._inputs.has(one)}
            return {*routes.ROOTS, *outline.fallbacks, *(names.keys() - foreign)}

        return self._recall(("roots", module), find)

    def follow(self, module: str, owner: str, route: Route, depth: int = DEEPEST_INFERENCE) -> Followed:
        """Follow a route that is written in the module, in a method of the class `owner` if there is one."""
        root, *steps = route.split(" ")
        if root == routes.IMPORT:
            found = Followed(self._module(module, steps.pop(0)))
        elif root in (routes.SELF, routes.OWN_CLASS, routes.SUPER):
            kind: Kind = "instance" if root == routes.SELF else "super" if root == routes.SUPER else "class"
            own = self._recall(("owner", module, owner), lambda: self._spaces.evaluate(module, owner))
            found = Followed((Value(kind, own),) if owner else ())
        else:
            found = self._step(Value("module", Target(module)), root, depth)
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

    def _module(self, importer: str, written: str) -> tuple[Value, ...]:
        files = self._inputs.files(importer)
        name = absolute_name(written, importer, bool(files and is_package(files.file.path)))
        return (Value("module", Target(name)),) if self._inputs.has(name) else ()

    def _step(self, value: Value, step: str, depth: int) -> Followed:
        if kind := _STEPS.get((value.kind, step)):
            return Followed((Value(kind, value.target),))
        return self._recall(("step", value, step, depth), lambda: self._take(value, step, depth))

    def _take(self, value: Value, step: str, depth: int) -> Followed:
        match value.kind, step:
            case "module", _:
                return self._global(value.target.module, step, depth)
            case "function", routes.CALL:
                return Followed(self._returned(value, depth))
            case "class", routes.CALL:
                made = (self._find_member(value, name) for name in _CONSTRUCTORS)
                reached = (*(one.dotted for one in made if one), value.target.dotted)
                return Followed((Value("exact", value.target),), reached)
            case "instance" | "exact", routes.CALL:
                method = self._step(value, "__call__", depth)
                called = (self._step(one, step, depth) for one in method.values if one.kind == "function")
                return _joined([Followed((), method.reached), *called])
            case "mapping", "values":  # calling it changes nothing more
                return Followed((Value("sequence", value.target),))
            case "sequence", routes.CALL:
                return Followed((value,))
            case "class" | "instance" | "exact" | "super", _ if step.isidentifier():
                return self._member(value, step, depth)
        return Followed()

    def _global(self, module: str, name: str, depth: int) -> Followed:
        if target := self._spaces.look_up(module, name):
            return self._value_of(target, None, depth)
        outline = self._spaces.outline(module)
        declared = outline.declared.get(name) if outline else None
        if isinstance(declared, Import) and depth:  # under `if TYPE_CHECKING`
            route = f"{routes.IMPORT} {declared.module} {declared.name or ''}".rstrip()
            return self.follow(module, "", route, depth - 1)
        return Followed()

    def _find_member(self, value: Value, name: str) -> Target | None:
        return find_member(self._classes.lineage(value.target)[value.kind == "super" :], name)

    def _member(self, value: Value, name: str, depth: int) -> Followed:
        member = self._find_member(value, name)
        found = [self._value_of(member, value, depth)] if member else []
        if value.kind == "instance":
            found.append(Followed((), (Dispatch(value.target.dotted, name),)))
        for owner in self._classes.lineage(value.target) if value.kind != "class" else ():
            if owner.definition:
                assigned = self.calls_in(owner.module).attributes.get(f"{owner.name}.{name}", ())
                found.append(Followed(self._values(owner.module, owner.name, assigned, depth)))
        return _joined(found)

    def _value_of(self, target: Target, receiver: Value | None, depth: int) -> Followed:
        """Return what a name holds. To name a function counts as a call, since it may be a callback."""
        target, definition = target._replace(deprecation=None), target.definition
        if not definition:
            is_module = not target.name and self._inputs.has(target.module)
            return Followed((Value("module", target),) * is_module)
        if definition.what == "class":
            return Followed((Value("class", target),))
        function = Value("function", target, receiver)
        owner = target.name.rpartition(".")[0]
        if owner and target.name in self.calls_in(target.module).properties:
            return Followed(self._returned(function, depth), (target.dotted,))
        if definition.what == "function":
            return Followed((function,), (target.dotted,))
        if not depth:
            return Followed()
        written = written_type(definition.annotation)
        if definition.made_by:
            written = [*written, f"{route_of(definition.made_by)} {routes.CALL}"]
        found = [Followed(self._values(target.module, owner, written, depth))]
        if definition.alias_of:
            beside = [f"{routes.OWN_CLASS} "] * bool(owner)  # as in `__call__ = send`
            aliases = (start + route_of(definition.alias_of) for start in (*beside, ""))
            found += [self.follow(target.module, owner, alias, depth - 1) for alias in aliases]
        return _joined(found)

    def _returned(self, function: Value, depth: int) -> tuple[Value, ...]:
        module, name, *_ = function.target
        returns = self.calls_in(module).returns.get(name, [])
        receiver = function.receiver
        if routes.SELF in returns and receiver and receiver.kind in ("instance", "exact"):
            return (receiver,)
        return self._values(module, name.rpartition(".")[0], returns, depth)

    def _values(self, module: str, owner: str, some: Iterable[Route], depth: int) -> tuple[Value, ...]:
        return _joined(self.follow(module, owner, route, depth - 1) for route in some if depth).values


def find_member(lineage: Iterable[Target], name: str) -> Target | None:
    """Return the first member of this name. One that only a method assigns gives way to any other."""
    found = list(_members(lineage, name))
    own = (one for one in found if one.definition and one.definition.binding != "instance")
    return next(own, found[0] if found else None)


def _members(lineage: Iterable[Target], name: str) -> Iterator[Target]:
    for owner in lineage:
        members = owner.definition.members if owner.definition else {}
        if member := members.get(name):
            # After `shut = open`, both names have the function, and its own comes first.
            same = (key for key, one in members.items() if (one.what, one.line) == ("function", member.line))
            defined = next(same) if member.what == "function" else name
            yield Target(owner.module, f"{owner.name}.{defined}", member)


def _joined(parts: Iterable[Followed]) -> Followed:
    values: list[Value] = []
    reached: list[str | Dispatch] = []
    for part in parts:
        values += part.values
        reached += part.reached
    return Followed(tuple(dict.fromkeys(values))[:MOST_ROUTES], tuple(reached))
