"""Every public name of a release, with what a caller can rely on behind it."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from wheelog.compare.api.modules import Modules, Target
from wheelog.compare.api.outline import Definition
from wheelog.compare.api.signatures import Parameter, format_parameters
from wheelog.model.files import Contents, Place, Snapshot

DEEPEST_CLASS = 3
MOST_ANCESTORS = 50
_PRIVATE_MODULE = re.compile(r"(^|\.)(_|(tests|test_\w+|conftest)(\.|$))")
_MARKER_BASES = {"typing.Generic", "typing.Protocol", "typing_extensions.Protocol", "abc.ABC"}
# Special methods that every object has, or that only a framework calls.
_NOT_FOR_CALLERS = re.compile(
    r"__(repr|str|unicode|del|eq|ne|hash|dir|post_init|init_subclass|[gs]etstate|setattr|reduce\w*|"
    r"rich\w*|\w*pydantic\w*)__"
)


class Shape(NamedTuple):
    what: str  # module, class, function, method, attribute, or "name" for what we cannot look into
    signature: str = ""  # what follows the name
    parameters: tuple[Parameter, ...] = ()
    annotation: str = ""
    is_async: bool = False
    ancestors: tuple[str, ...] = ()  # every public name of every base, nearest first
    open_ended: bool = False  # we cannot see all that it holds


class Symbol(NamedTuple):
    shape: Shape
    origin: str  # where it is really defined
    defined: Place | None = None
    last_line: int = 0
    exported: Place | None = None


class Surface(NamedTuple):
    symbols: Mapping[str, Symbol]
    unparsed: frozenset[str]  # paths of modules that the API needs and that do not parse


def read_surface(snapshot: Snapshot, contents: Contents) -> Surface:
    modules = Modules(snapshot, contents)
    reader = _Reader(modules)
    for module in sorted(modules.names):
        if not _PRIVATE_MODULE.search(module):
            reader.collect(module, module)
    return Surface(reader.describe(), frozenset(modules.unparsed))


class _Reader:
    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._symbols: dict[str, Symbol] = {}
        self._exported: dict[str, tuple[Target, Place]] = {}
        self._public_names: dict[str, list[str]] = defaultdict(list)

    def collect(self, public: str, module: str) -> None:
        names, open_ended = self._modules.exports(module)
        file = self._modules.files.get(module)
        place = Place(file.path) if file else None
        self._symbols[public] = Symbol(Shape("module", open_ended=open_ended), module, place)
        for name, line in names.items():
            if not (name.isidentifier() and place):
                continue
            target = self._modules.resolve(module, name)
            if not target.name and public == module and _PRIVATE_MODULE.search(target.module):
                self.collect(f"{public}.{name}", target.module)
            elif target.dotted != f"{public}.{name}" or target.name:
                self._exported[f"{public}.{name}"] = target, place._replace(line=line)
                self._public_names[target.dotted].append(f"{public}.{name}")

    def describe(self) -> dict[str, Symbol]:
        """Only now are all public names known, which a class needs to tell public bases from private."""
        for name, (target, exported) in self._exported.items():
            if target.definition:
                self._add(name, target, exported, depth=0)
            elif name not in self._symbols:
                what = "module" if not target.name and target.module in self._modules.names else "name"
                self._symbols[name] = Symbol(Shape(what, open_ended=True), target.dotted, exported=exported)
        return self._symbols

    def _add(self, name: str, target: Target, exported: Place, depth: int) -> None:
        definition = target.definition
        assert definition
        if definition.what == "class":
            shape = self._add_members(name, target, exported, depth)
        elif definition.what == "function":
            returns = f" -> {definition.annotation}" if definition.annotation else ""
            signature = f"({format_parameters(definition.parameters)}){returns}"
            what = "method" if depth else "function"
            shape = Shape(what, signature, definition.parameters, definition.annotation, definition.is_async)
        else:
            signature = f": {definition.annotation}" if definition.annotation else ""
            shape = Shape(
                "attribute", signature, annotation=definition.annotation, open_ended=definition.opaque
            )
        defined = Place(self._modules.files[target.module].path, definition.line)
        self._symbols[name] = Symbol(shape, target.dotted, defined, definition.last_line, exported)

    def _add_members(self, name: str, target: Target, exported: Place, depth: int) -> Shape:
        lineage = self._lineage(target)
        members: dict[str, Target] = {}
        for index, owner in reversed(list(enumerate(lineage))):
            for member_name, member in _members(owner, lineage[index:]).items():
                # What comes from a public base is reported there, once.
                if index and owner.dotted in self._public_names:
                    members.pop(member_name, None)
                else:
                    members[member_name] = Target(owner.module, f"{owner.name}.{member_name}", member)
        for member_name, member_target in members.items():
            if depth < DEEPEST_CLASS:
                self._add(f"{name}.{member_name}", member_target, exported, depth + 1)

        ancestors: list[str] = []
        for base in lineage[1:]:
            if base.definition:
                names = self._public_names.get(base.dotted, [])
                ancestors += sorted(names, key=lambda name: (name != base.dotted, len(name), name))
            elif base.module not in self._modules.names:
                ancestors.append(base.dotted)
            elif self._modules.outline(base.module):
                ancestors.append(base.name)  # bound nowhere in its module, so a builtin
        hidden = (
            base.module in self._modules.names and not self._modules.outline(base.module) for base in lineage
        )
        assert target.definition
        written = ", ".join(base.rpartition(".")[2] for base in target.definition.bases)
        signature = f"({written})" if written else ""
        return Shape("class", signature, ancestors=tuple(ancestors), open_ended=any(hidden))

    def _lineage(self, target: Target) -> list[Target]:
        """The class and its bases, nearest first."""
        lineage = [target]
        seen = {target.dotted, *_MARKER_BASES}
        for owner in lineage:
            for written in owner.definition.bases if owner.definition else ():
                base = self._modules.resolve(owner.module, written)
                if base.dotted not in seen and len(lineage) < MOST_ANCESTORS:
                    seen.add(base.dotted)
                    lineage.append(base)
        return lineage


def _members(owner: Target, lineage: list[Target]) -> dict[str, Definition]:
    """The public members that one class defines, with the constructor that Python would give it."""
    definition = owner.definition
    if not definition:
        return {}
    members = {
        name: member
        for name, member in definition.members.items()
        if not name.startswith("_")
        or (
            re.fullmatch(r"__\w+__", name)
            and member.what == "function"
            and not _NOT_FOR_CALLERS.fullmatch(name)
        )
    }
    if "__init__" not in members and (definition.fields is not None or definition.plain):
        inherited = (base.definition.fields or () for base in reversed(lineage) if base.definition)
        fields = {field.name: field for group in inherited for field in group}
        parameters = tuple(sorted(fields.values(), key=lambda field: field.kind == "keyword"))
        last_line = max([definition.line, *(members[name].line for name in fields if name in members)])
        members["__init__"] = Definition("function", definition.line, last_line, parameters=parameters)
    return members
