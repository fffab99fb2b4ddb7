"""Every name in the public modules of a release, with what a caller can rely on behind it."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from wheelog.api.classes import precedence
from wheelog.api.inputs import Inputs
from wheelog.api.namespaces import LONGEST_CHAIN, Target
from wheelog.api.resolver import Resolver
from wheelog.model.api import Doubt, Span, State
from wheelog.model.files import Contents, Place, Snapshot
from wheelog.model.pythons import ANY_PYTHON, Pythons
from wheelog.python.shapes import Binding, Definition, Served

DEEPEST_CLASS = 3
MOST_IN_MODULE = 100_000
MOST_IN_RELEASE = 2_000_000
_PRIVATE_MODULE = re.compile(r"(^|\.)(_|(tests|test_\w+|conftest)(\.|$))")
# Special methods, but for those that every object has or that only a framework calls.
_FOR_CALLERS = re.compile(
    r"__(?!(new|repr|str|unicode|del|eq|ne|hash|dir|\w*post_init|init_subclass|[gs]etstate|(get|set|del)attr|"
    r"reduce\w*|rich\w*|\w*pydantic\w*)__)\w+__"
)
_PRIVATE = State("name")
Table = dict[str, State]


class _Listed(NamedTuple):
    owner: str
    table: Table
    of_module: bool  # it may share its name with a class, whose members then stay


class States(Mapping[str, State]):
    """The state of each dotted name, in a table per module or class, so that tables compare at once."""

    def __init__(self) -> None:
        self.tables: dict[str, Table] = {"": {}}

    def __getitem__(self, name: str) -> State:
        owner, _, member = name.rpartition(".")
        return self.tables[owner][member]

    def __iter__(self) -> Iterator[str]:
        return (_join(owner, member) for owner, table in self.tables.items() for member in table)

    def __len__(self) -> int:
        return sum(map(len, self.tables.values()))


class Surface:
    def __init__(self, resolver: Resolver, states: States) -> None:
        self.states = states
        self.unparsed = frozenset(resolver.inputs.unread)  # paths that the API needs, and we cannot read
        self._resolver = resolver

    def span(self, name: str) -> Span:
        target, _, rest = self._resolver.walk(name)
        if not target or rest:
            return Span()
        last_line = target.definition.last_line if target.definition else 0
        return Span(self._resolver.place_of(target), last_line, self._exported(name))

    def _exported(self, name: str) -> Place | None:
        spaces = self._resolver.spaces
        while name:
            name, _, member = name.rpartition(".")
            owner = self.states.get(name)
            module = owner.origin if owner and owner.what == "module" else name
            if files := spaces.inputs.files(module):
                space = spaces.namespace(module)
                binding = space.names.get(member)
                line = (space.listed or {}).get(member) or (binding.line if binding else 0)
                return Place(files.file.path, line) if binding else None
        return None


class SurfaceReader:
    """Reads the releases of one package. What it keeps from the last one saves work, and changes nothing."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._last: Inputs | None = None

    def read(self, snapshot: Snapshot, version: str = "", pythons: Pythons = ANY_PYTHON) -> Surface:
        """Return the release's public API. A value that only restates `version` is left out."""
        earlier, self._last = self._last, None
        inputs = Inputs(snapshot, self._contents, version, pythons)
        if earlier:
            inputs.keep_results_of(earlier)
        surface = _read_surface(inputs)
        # Where a limit cuts in depends on what was worked out before, so such a release is read afresh.
        if inputs.met_limit or inputs.results.longest_chain >= LONGEST_CHAIN:
            return self.read(snapshot, version, pythons) if earlier else surface
        self._last = inputs
        return surface


def _read_surface(inputs: Inputs) -> Surface:
    resolver = Resolver(inputs)
    lister = _Lister(resolver)
    for module in inputs.modules():
        if not _PRIVATE_MODULE.search(module):
            lister.add_public_module(module)
    return Surface(resolver, lister.states)


def changed_names(old: Surface | None, new: Surface) -> Iterator[str]:
    """Yield the names whose entries differ."""
    old_tables, new_tables = old.states.tables if old else {}, new.states.tables
    for owner in old_tables | new_tables:
        before, after = old_tables.get(owner, {}), new_tables.get(owner, {})
        if before is not after and before != after:
            yield from (_join(owner, name) for name in before | after if before.get(name) != after.get(name))


def _join(owner: str, member: str) -> str:
    return f"{owner}.{member}" if owner else member


class _Lister:
    """Fills `states` with the names of one public module after another."""

    def __init__(self, resolver: Resolver) -> None:
        self.states = States()
        self._resolver = resolver
        self._spaces = resolver.spaces
        self._inputs = resolver.inputs
        self._recall = resolver.inputs.results.recall
        self._total = 0
        # Of the public module that is being listed.
        self._tables: list[_Listed] = []
        self._count = 0
        self._allowed = 0

    def add_public_module(self, module: str) -> None:
        """Add the module and its names. Its package must have been added already."""
        state, tables = self._recall(("listing", module), lambda: self._list(module))
        for name, table, of_module in tables:
            self.states.tables[name] = self.states.tables.get(name, {}) | table if of_module else table
            self._total += len(table)
        if self._total > MOST_IN_RELEASE:
            self._inputs.give_up(module)
        owner, _, name = module.rpartition(".")
        siblings = self.states.tables[owner]
        shadow = siblings.get(name)
        if shadow and shadow.public and shadow.what not in ("module", "name"):
            state = replace(shadow, listed=True, doubt=shadow.doubt or state.doubt)
        siblings[name] = state

    def _list(self, module: str) -> tuple[State, list[_Listed]]:
        self._tables, self._count = [], 0
        self._allowed = min(MOST_IN_MODULE, MOST_IN_RELEASE - self._total)
        return self._add_module(module, Target(module)), self._tables

    def _add_module(self, name: str, module: Target) -> State:
        space = self._spaces.namespace(module.module)
        table = {}
        for member, binding in space.names.items():
            if member in space.public:
                table[member] = self._add_public(name, module.module, member, binding)
            elif member.startswith("_"):
                table[member] = _PRIVATE
            else:
                table[member] = self._resolver.describe(self._look_up(module.module, member, binding), False)
        self._tables.append(_Listed(name, table, of_module=True))
        self._count += len(table)
        state = self._resolver.describe(module, listed=True)
        if self._count > self._allowed:
            self._inputs.give_up(module.module)
            return replace(state, doubt=Doubt("limit", module.module))
        return state

    def _look_up(self, module: str, member: str, binding: Binding | Served) -> Target:
        if isinstance(binding, Definition) and not binding.alias_of:  # there is nothing to follow
            return Target(module, member, binding)
        return self._spaces.look_up(module, member) or Target(module, member)

    def _add_public(self, name: str, module: str, member: str, binding: Binding | Served) -> State:
        target = self._look_up(module, member, binding)
        dotted = f"{name}.{member}"
        if not member.isidentifier() or self._count > self._allowed:
            return self._resolver.describe(target)
        if not target.name and self._inputs.has(target.module):
            # A private module under a public name is public there.
            if name == module and not self._inputs.has(dotted) and _PRIVATE_MODULE.search(target.module):
                return self._add_module(dotted, target)
        # What a `__getattr__` serves with a warning is a stand-in, whose members promise nothing.
        elif target.definition and target.definition.what == "class" and not target.deprecation:
            self._add_class(dotted, target, depth=1)
            return self._resolver.describe(target, listed=True)
        return self._resolver.describe(target)

    def _add_class(self, name: str, target: Target, depth: int) -> None:
        table = self._recall(("members", target), lambda: self._members(target))
        self._tables.append(_Listed(name, table, of_module=False))
        self._count += len(table)
        for member, definition in target.definition.members.items() if target.definition else ():
            if (
                definition.what == "class"
                and member in table
                and depth < DEEPEST_CLASS
                and self._count <= self._allowed
            ):
                nested = Target(target.module, f"{target.name}.{member}", definition)
                self._add_class(f"{name}.{member}", nested, depth + 1)
                table[member] = self._resolver.describe(nested, listed=True)

    def _members(self, target: Target) -> Table:
        classes = self._resolver.classes
        owners = [one for one in classes.lineage(target)[1:] if one.definition]
        layers = [*(self._layers_of(one, True) for one in reversed(owners)), self._layers_of(target, False)]
        table: Table = {}
        for same_precedence in zip(*layers, strict=True):
            for layer in same_precedence:
                table.update(layer)
        constructor, inherited = classes.constructor(target)
        table["__init__"] = replace(self._resolver.describe(constructor), inherited=inherited)
        if not classes.enforces_abstract(target):
            table |= {name: replace(one, abstract=False) for name, one in table.items() if one.abstract}
        return table

    def _layers_of(self, owner: Target, inherited: bool) -> list[Table]:
        """Return the members that one class defines, in a table for each precedence."""
        return self._recall(("layers", owner, inherited), lambda: self._layers(owner, inherited))

    def _layers(self, owner: Target, inherited: bool) -> list[Table]:
        if inherited:
            own = self._layers_of(owner, False)
            return [{name: replace(one, inherited=True) for name, one in layer.items()} for layer in own]
        layers: list[Table] = [{}, {}, {}]
        for name, member in owner.definition.members.items() if owner.definition else ():
            is_special = name.startswith("_")
            if (
                name != "__init__"
                and name.isidentifier()
                and (not is_special or _FOR_CALLERS.fullmatch(name))
            ):
                public = member.what == "function" if is_special else "incidental" not in member.traits
                target = Target(owner.module, f"{owner.name}.{name}", member)
                layers[precedence(member)][name] = self._resolver.describe(target, public)
        return layers
