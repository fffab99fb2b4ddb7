"""A class with its inheritance resolved: its bases, its members and its constructor."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from wheelog.api.namespaces import Namespaces, Target
from wheelog.model.api import Doubt, Parameter, State
from wheelog.python import stdlib
from wheelog.python.deprecations import names_deprecation
from wheelog.python.expressions import last_name
from wheelog.python.shapes import Definition, Import, Served

MOST_ANCESTORS = 100
# Bases that add nothing which a caller uses.
_MARKER = re.compile(r"(typing(_extensions)?\.(Generic|Protocol)|abc\.ABC|builtins\.object)")
_INERT_DECORATORS = {
    "dataclass",
    "final",
    "runtime_checkable",
    "total_ordering",
    "unique",
    "dataclass_transform",
}
# They write special methods, and add no other name.
_ATTRS = re.compile(r"attrs?\.")


class Classes:
    def __init__(self, spaces: Namespaces) -> None:
        self._spaces = spaces
        self._recall = spaces.inputs.results.recall

    def lineage(self, target: Target) -> list[Target]:
        """Return the class and its bases, nearest first. One that cannot be read has no definition."""
        module, name, definition, _ = target
        if not (definition and definition.what == "class"):
            return [Target(module, name)]

        def trace() -> list[Target]:
            unread = self._spaces.inputs.results.meanwhile([Target(module, name)])
            written = [base for base in definition.bases[:MOST_ANCESTORS] if base != "object"]
            bases = [self._spaces.evaluate_beside(target, base) for base in written]
            found = self._spaces.deeper(module, lambda: _merged([self.lineage(base) for base in bases]))
            if found is None or len(found) >= MOST_ANCESTORS:
                self._spaces.inputs.give_up(module)
                found = unread
            return [Target(module, name, definition), *found]

        return self._recall(("lineage", module, name, definition), trace)

    def member(self, target: Target, name: str) -> tuple[Target, bool] | None:
        """Return where the member is defined, and whether that is in a base."""
        if name == "__init__":
            return self.constructor(target)
        found = [
            (Target(owner.module, f"{owner.name}.{name}", owner.definition.members[name]), bool(index))
            for index, owner in enumerate(self.lineage(target))
            if owner.definition and name in owner.definition.members
        ]
        return max(found, key=lambda one: precedence(one[0].definition), default=None)

    def constructor(self, target: Target) -> tuple[Target, bool]:
        """Return the `__init__` or `__new__` that takes a call's arguments, and whether it is inherited.

        It has no definition where reading cannot tell.
        """
        return self._constructor(self.lineage(target))

    def forwarded_to(self, method: Target) -> Target:
        """Return the method that gets the arguments in the end. It has no definition if that is not known."""
        for _ in range(MOST_ANCESTORS):
            if not (method.definition and (base := method.definition.forwards_to)):
                return method
            owner, _, name = method.name.rpartition(".")
            lineage = self.lineage(self._spaces.evaluate(method.module, owner if base == "super" else base))
            lineage = lineage[base == "super" :]
            # A mixin's `super()`, or a base that is not read, may lead anywhere.
            ends = (one for one in lineage if not one.definition or name in one.definition.members)
            end = next(ends, None)
            if name == "__init__" and lineage:
                method = self._constructor(lineage)[0]
            elif end and end.definition and end.definition.members[name].what == "function":
                method = Target(end.module, f"{end.name}.{name}", end.definition.members[name])
            else:
                break
        return Target(method.module, method.name)

    def outside_bases(self, target: Target, member: str) -> tuple[list[str], bool]:
        """List the bases from other packages, and tell whether the member can come from nowhere else."""
        bases, is_complete = [], True
        inputs = self._spaces.inputs
        for one in self.lineage(target) if target.definition else ():
            if definition := one.definition:
                makers = definition.possible_fields, definition.metaclass, definition.decorators
                is_made = definition.fields is not None or any(makers) or "__new__" in definition.members
                is_complete &= member not in definition.members and not any(self._doubts(one, definition))
                is_complete &= not (member == "__init__" and is_made)
            elif not (inputs.has(one.module) or stdlib.is_standard(one.module, inputs.pythons)):
                bases.append(one.dotted)
            elif not _MARKER.fullmatch(one.dotted):
                is_standard = self._standard_class(one) is not None
                is_complete &= is_standard and member not in stdlib.member_names(one.dotted, inputs.pythons)
        return bases, is_complete

    def _constructor(self, lineage: list[Target]) -> tuple[Target, bool]:
        unknown = Target(lineage[0].module, f"{lineage[0].name}.__init__")
        for index, owner in enumerate(lineage):
            definition = owner.definition
            if definition and ("__init__" in definition.members or self._fields(owner) is not None):
                made = definition.members.get("__init__") or self._from_fields(lineage[index:])
                return Target(owner.module, f"{owner.name}.__init__", made), bool(index)
            # It may return an instance of another class, so a base's `__init__` says nothing.
            if definition and (new := definition.members.get("__new__")):
                if new.what != "function" or any("*" in one.kind for one in new.parameters):
                    return unknown, False
                return Target(owner.module, f"{owner.name}.__new__", new), bool(index)
            if not definition and not _MARKER.fullmatch(owner.dotted):
                return unknown, False
            if definition and not all(map(_is_inert, definition.decorators)):
                return unknown, False
        for definition in filter(None, (one.definition for one in lineage)):
            if last_name(definition.metaclass) not in ("", "ABCMeta"):
                return unknown, False
        return unknown._replace(definition=self._from_fields(lineage)), False

    def _fields(self, target: Target) -> tuple[Parameter, ...] | None:
        """Return the class's own fields, or None if no constructor is made from them."""
        definition = target.definition
        if not (definition and definition.possible_fields):
            return definition.fields if definition else None
        lineage = self.lineage(target)
        makers = [self._spaces.evaluate(target.module, one) for one in definition.decorators] + lineage[1:]
        for one in lineage:
            if one.definition and one.definition.metaclass:
                makers += self.lineage(self._spaces.evaluate(one.module, one.definition.metaclass))
        traits = {trait for one in makers if one.definition for trait in one.definition.traits}
        if "keyword-fields" in traits:
            return tuple(one._replace(kind="keyword") for one in definition.possible_fields)
        return definition.possible_fields if "transform" in traits else None

    def _from_fields(self, lineage: list[Target]) -> Definition:
        fields = {field.name: field for one in reversed(lineage) for field in self._fields(one) or ()}
        ordered = sorted(fields.values(), key=lambda field: field.kind == "keyword")
        first = next((one.definition for one in lineage if one.definition), Definition("class", 0, 0))
        last_line = max([first.line, *(first.members[name].line for name in fields if name in first.members)])
        return Definition(
            "function", first.line, last_line, parameters=(Parameter("self", "either"), *ordered)
        )

    def describe(self, target: Target, definition: Definition, public: bool, listed: bool) -> State:
        lineage = self.lineage(target)
        ancestors: list[str] = []
        former: list[str] = []
        from_stdlib: list[str] = []
        doubts: list[Doubt] = []
        for index, one in enumerate(lineage):
            if one.definition:
                doubts += self._doubts(one, one.definition)
                if index:
                    (ancestors if self._is_offered(one) else former).append(last_name(one.name))
            elif _MARKER.fullmatch(one.dotted):
                continue
            elif standard := self._standard_class(one):
                from_stdlib.append(one.dotted)
                ancestors += standard.ancestors
                former += standard.other_ancestors
            else:
                doubts.insert(0, self._doubt_of_base(one))
                is_named = not self._spaces.inputs.has(one.module) and "(" not in one.name
                ancestors += [last_name(one.name)] * is_named
        uncertain = self._uncertain_bases(lineage)
        former += (*uncertain, *self._other_names(lineage))
        return State(
            "class",
            public,
            target.dotted,
            bases=tuple(last_name(base) for base in definition.bases if base != "object"),
            ancestors=tuple(dict.fromkeys(name for name in ancestors if name not in uncertain)),
            former_bases=tuple(sorted(set(former))),
            stdlib_bases=tuple(from_stdlib),
            stdlib_pythons=stdlib.covered(self._spaces.inputs.pythons) if from_stdlib else (),
            listed=listed,
            # Of several doubts, "setattr" explains the least.
            doubt=min(doubts, key=lambda doubt: doubt.kind == "setattr", default=None),
            deprecations=definition.deprecations,
        )

    def enforces_abstract(self, target: Target) -> bool:
        """Return whether the class may refuse to be instantiated while it has an abstract method."""
        for one in self.lineage(target):
            if one.definition and one.definition.metaclass:
                return True
            if (standard := self._standard_class(one)) and standard.enforces_abstract:
                return True
        return False

    def _standard_class(self, target: Target) -> stdlib.StandardClass | None:
        inputs = self._spaces.inputs
        if target.definition or inputs.has(target.module):
            return None
        return stdlib.find_class(target.dotted, inputs.pythons)

    def _doubt_of_base(self, base: Target) -> Doubt:
        theirs = self._spaces.namespace(base.module).doubt if self._spaces.inputs.has(base.module) else None
        if theirs and theirs.kind in ("unparsed", "limit"):
            return theirs
        return Doubt("base", base.dotted.removeprefix("builtins."))

    def _doubts(self, target: Target, definition: Definition) -> Iterator[Doubt]:
        if definition.doubt:
            yield Doubt(definition.doubt, target.dotted)
        for written in definition.decorators:
            maker = self._spaces.evaluate(target.module, written)
            if not (_is_inert(written) or _ATTRS.match(maker.dotted) or _adds_nothing(maker.definition)):
                yield Doubt("decorator", written)
        if definition.metaclass:
            for one in self.lineage(self._spaces.evaluate(target.module, definition.metaclass)):
                if one.definition.doubt if one.definition else not self._standard_class(one):
                    yield Doubt("decorator", definition.metaclass)

    def _is_offered(self, target: Target) -> bool:
        """Return whether the class is a public name of its module, or of a package above that."""
        module = target.module
        while module and ("._" in f".{module}" or target.name not in self._spaces.namespace(module).public):
            module = module.rpartition(".")[0]
        return bool(module)

    def _uncertain_bases(self, lineage: list[Target]) -> set[str]:
        """Return the short names of the bases that depend on a branch, as after `except ImportError`."""
        found: set[str] = set()
        for one in lineage:
            for written in one.definition.bases[:MOST_ANCESTORS] if one.definition else ():
                if fallback := self._spaces.fallback_of(one.module, written):
                    main = self._spaces.evaluate(one.module, written)
                    found |= self._short_names(main) ^ self._short_names(fallback)
        return found

    def _short_names(self, target: Target) -> set[str]:
        lineage = self.lineage(target)
        standard = filter(None, map(self._standard_class, lineage))
        return {last_name(one.name) for one in lineage}.union(*(one.ancestors for one in standard))

    def _other_names(self, lineage: list[Target]) -> Iterator[str]:
        """Yield the names that may stand for these classes in their modules: aliases and deprecated names."""
        for module in {one.module for one in lineage if one.definition}:
            aliases = self._aliases(module)
            for name in ("", *(last_name(one.name) for one in lineage)) if aliases else ():
                yield from aliases.get(name, [])[:MOST_ANCESTORS]

    def _aliases(self, module: str) -> dict[str, list[str]]:
        """Map short names to their aliases in the module, and "" to the deprecated names that it serves."""

        def gather() -> dict[str, list[str]]:
            found = defaultdict(list)
            for name, one in self._spaces.namespace(module).names.items():
                if isinstance(one, Served) and one.deprecation:
                    found[""].append(name)
                elif isinstance(one, Definition) and one.alias_of:
                    found[last_name(one.alias_of)].append(name)
                elif isinstance(one, Import) and one.name and one.name != name:
                    found[one.name].append(name)
            return found

        return self._recall(("aliases", module), gather)


def _merged(lineages: list[list[Target]]) -> list[Target]:
    """Merge the lineages of bases in Python's order (C3), up to the limit. In a conflict, the first wins."""
    if len(lineages) == 1:
        return lineages[0]
    rows = [row for row in (*lineages, [row[0] for row in lineages]) if row]
    waiting = Counter(one for row in rows for one in row[1:])
    queues = [deque(row) for row in rows]
    merged: dict[Target, None] = {}
    while queues and len(merged) < MOST_ANCESTORS:
        merged[next((queue[0] for queue in queues if not waiting[queue[0]]), queues[0][0])] = None
        for queue in queues:
            while queue and queue[0] in merged:
                queue.popleft()
                if queue:
                    waiting[queue[0]] -= 1
        queues = [queue for queue in queues if queue]
    return list(merged)


def precedence(member: Definition | None) -> int:
    """Rank a member: the class's own (2), set by its constructor (1), or set by another method (0)."""
    if member and member.binding == "instance":
        return 0 if member.traits else 1
    return 2


def _is_inert(decorator: str) -> bool:
    return (
        last_name(decorator) in _INERT_DECORATORS
        or names_deprecation(decorator)
        or "repr" in re.split("[._]", decorator)
    )


def _adds_nothing(decorator: Definition | None) -> bool:
    return bool(decorator and decorator.what == "function" and "sets-attributes" not in decorator.traits)
