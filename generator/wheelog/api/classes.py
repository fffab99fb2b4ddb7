"""A class with its inheritance resolved: its bases, its members and its constructor."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from wheelog.api.namespaces import Namespaces, Target
from wheelog.model.api import Doubt, Parameter, State
from wheelog.python import stdlib
from wheelog.python.deprecations import names_deprecation
from wheelog.python.expressions import last_name
from wheelog.python.shapes import Definition, Served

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
        """Return the `__init__` that Python would call or make, and whether it is inherited.

        It has no definition where reading cannot tell.
        """
        lineage = self.lineage(target)
        unknown = Target(target.module, f"{target.name}.__init__")
        for index, owner in enumerate(lineage):
            definition = owner.definition
            if definition and ("__init__" in definition.members or definition.fields is not None):
                made = definition.members.get("__init__") or _from_fields(lineage[index:])
                return Target(owner.module, f"{owner.name}.__init__", made), bool(index)
            if not definition and not _MARKER.fullmatch(owner.dotted):
                return unknown, False
            if definition and not all(map(_is_inert, definition.decorators)):
                return unknown, False
        for definition in filter(None, (one.definition for one in lineage)):
            if "__new__" in definition.members or last_name(definition.metaclass) not in ("", "ABCMeta"):
                return unknown, False
        return unknown._replace(definition=_from_fields(lineage)), False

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
                former += self._other_names(one)
            elif _MARKER.fullmatch(one.dotted):
                continue
            elif standard := self._standard_class(one):
                from_stdlib.append(one.dotted)
                ancestors += standard.ancestors
                former += standard.other_ancestors
            else:
                doubts.insert(0, self._doubt_of_base(one))
                ancestors += [last_name(one.name)] * (
                    not self._spaces.inputs.has(one.module) and "(" not in one.name
                )
        return State(
            "class",
            public,
            target.dotted,
            bases=tuple(last_name(base) for base in definition.bases if base != "object"),
            ancestors=tuple(dict.fromkeys(ancestors)),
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

    def _other_names(self, target: Target) -> list[str]:
        """Return the class's aliases, and its module's deprecated names, which may stand in for it."""

        def gather() -> dict[str, list[str]]:
            found = defaultdict(list)
            for name, one in self._spaces.namespace(target.module).names.items():
                if isinstance(one, Served) and one.deprecation:
                    found[""].append(name)
                elif isinstance(one, Definition) and one.alias_of:
                    found[one.alias_of].append(name)
            return found

        aliases = self._recall(("aliases", target.module), gather)
        return aliases[target.name][:MOST_ANCESTORS] + aliases[""][:MOST_ANCESTORS]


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


def _from_fields(lineage: list[Target]) -> Definition:
    classes = [one.definition for one in lineage if one.definition]
    fields = {field.name: field for one in reversed(classes) for field in one.fields or ()}
    ordered = sorted(fields.values(), key=lambda field: field.kind == "keyword")
    first = classes[0]
    last_line = max([first.line, *(first.members[name].line for name in fields if name in first.members)])
    return Definition("function", first.line, last_line, parameters=(Parameter("self", "either"), *ordered))
