"""The names in each module of a release, and the definition that each one refers to."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from wheelog.api.inputs import Inputs
from wheelog.model.api import Deprecation, Doubt
from wheelog.python import stdlib
from wheelog.python.modules import absolute_name, is_extension, is_package
from wheelog.python.shapes import Binding, Definition, Import, Outline, Served

T = TypeVar("T")
LONGEST_CHAIN = 60
MOST_STARRED = 1_000_000
_ALWAYS_PUBLIC = ("__version__", "__version_info__")


class Target(NamedTuple):
    """A module (no name), a definition in one, or a name that we cannot look into (no definition)."""

    module: str
    name: str = ""
    definition: Definition | None = None
    deprecation: Deprecation | None = None  # given on the way to it, by a `__getattr__`

    @property
    def dotted(self) -> str:
        return f"{self.module}.{self.name}" if self.name else self.module


@dataclass(slots=True)
class Namespace:
    names: dict[str, Binding | Served] = field(default_factory=dict)
    public: set[str] = field(default_factory=set)
    listed: dict[str, int] | None = None  # `__all__`, where all of it can be read
    doubt: Doubt | None = None


class Namespaces:
    """Looks up names in the modules of one release. Each is worked out once, when it is first asked for."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self._recall = inputs.results.recall
        self._depth = 0

    def outline(self, module: str) -> Outline | None:
        """Return the module's outline, or None if it is not ours, is native code or does not parse."""

        def read() -> Outline | None:
            if files := self.inputs.files(module):
                return self.inputs.read(files.file)
            return Outline() if self.inputs.has(module) else None

        return self._recall(("outline", module), read)

    def namespace(self, module: str) -> Namespace:
        """Return the names that the module binds, with those of its star imports."""

        def fill() -> Namespace:
            # It is filled in place: as in Python, a circle of star imports sees what is there so far.
            space = self.inputs.results.meanwhile(Namespace())
            if not self.deeper(module, lambda: self._fill(module, space)):
                space.doubt = Doubt("limit", module)
            return space

        return self._recall(("namespace", module), fill)

    def look_up(self, module: str, name: str) -> Target | None:
        """Return what `module.name` refers to, or None if the module is ours and does not bind it."""

        def find() -> Target | None:
            here = Target(module, name)
            if not self.inputs.has(module):
                return here
            child = self.inputs.results.meanwhile(self._child(here))
            if binding := self.namespace(module).names.get(name):
                return self.deeper(module, lambda: self._choose(here, binding)) or here
            return child

        return self._recall(("target", module, name), find)

    def evaluate(self, module: str, dotted: str) -> Target:
        """Return what a dotted name in the module's code refers to."""
        first, *rest = dotted.split(".")
        may_be_own = self.namespace(module).doubt and not stdlib.is_builtin(first, self.inputs.pythons)
        unbound = Target(module if may_be_own else "builtins", first)
        return self._descend(self.look_up(module, first) or unbound, rest)

    def _descend(self, target: Target, attributes: list[str]) -> Target:
        for name in attributes:
            if target.name:
                member = target.definition.members.get(name) if target.definition else None
                target = Target(target.module, f"{target.name}.{name}", member)
            else:
                target = self.look_up(target.module, name) or Target(target.module, name)
        return target

    def evaluate_beside(self, user: Target, dotted: str) -> Target:
        """Return what a name in a definition's header refers to, looking first in the class around it."""
        owner = user.name.rpartition(".")[0]
        if owner and (sibling := self.evaluate(user.module, f"{owner}.{dotted}")).definition:
            return sibling if sibling.name != user.name else self.evaluate(user.module, dotted)
        return self.evaluate(user.module, dotted)

    def fallback_of(self, module: str, name: str) -> Target | None:
        """Return what another branch binds the name to, here or in a module that it is imported from."""
        for _ in range(LONGEST_CHAIN):
            if not (outline := self.outline(module)):
                break
            if name in outline.fallbacks:
                return self._follow(Target(module, name), outline.fallbacks[name])
            binding = self.namespace(module).names.get(name)
            if isinstance(binding, Import) and binding.name:
                module, name = self._absolute(module, binding.module), binding.name
            elif isinstance(binding, Definition) and binding.alias_of:
                name = binding.alias_of
            elif "." in name and not (owner := self.evaluate(module, name.rpartition(".")[0])).name:
                module, name = owner.module, name.rpartition(".")[2]
            else:
                break
        return None

    def deeper(self, module: str, step: Callable[[], T]) -> T | None:
        """Run one more step along a chain of imports or bases. Past the limit, give up and return None."""
        if self._depth >= LONGEST_CHAIN:
            self.inputs.give_up(module)
            return None
        self._depth += 1
        try:
            return step()
        finally:
            self._depth -= 1

    def _child(self, here: Target) -> Target | None:
        child = f"{here.module}.{here.name}"
        return Target(child) if self.inputs.has(child) else None

    def _choose(self, here: Target, binding: Binding | Served) -> Target:
        """Return what the binding refers to or, if that cannot be read, its fallback in Python."""
        target = self._follow(here, binding)
        outline = self.outline(here.module)
        if target.name and not target.definition and outline and here.name in outline.fallbacks:
            fallback = self._follow(here, outline.fallbacks[here.name])
            if fallback.definition and fallback.definition.what != "attribute":
                return fallback
        return target

    def _follow(self, here: Target, binding: Binding | Served) -> Target:
        if isinstance(binding, Served):
            target = self._follow(here, binding.binding) if binding.binding else self._guess(here, binding)
            return target._replace(deprecation=binding.deprecation or target.deprecation)
        if isinstance(binding, Import):
            source = self._absolute(here.module, binding.module)
            if not binding.name:
                return Target(source)
            return self.look_up(source, binding.name) or Target(source, binding.name)
        if binding.alias_of:
            aliased = self.evaluate(here.module, binding.alias_of)
            is_function = aliased.definition and aliased.definition.what != "attribute"
            # A method that is reached through its class takes other arguments.
            if (
                not self.inputs.has(aliased.module)
                or not aliased.name
                or (is_function and "." not in aliased.name)
            ):
                return aliased
        return here._replace(definition=binding)

    def _guess(self, here: Target, served: Served) -> Target:
        """Return what a lazily served name refers to, taking its hints for its module or its whole path."""
        for hint in served.hints:
            module, _, name = hint.replace(":", ".").rpartition(".")
            for source, wanted in ((hint, here.name), (f".{hint}", here.name), (module, name)):
                source = self._absolute(here.module, source)
                if self.inputs.has(source) and (target := self.look_up(source, wanted)):
                    return target
        return self._child(here) or here

    def _absolute(self, module: str, written: str) -> str:
        return absolute_name(written, module, self._is_package(module)) if written[:1] == "." else written

    def _is_package(self, module: str) -> bool:
        files = self.inputs.files(module)
        return not files or is_package(files.file.path)

    def _fill(self, module: str, space: Namespace) -> bool:
        outline, files = self.outline(module), self.inputs.files(module)
        if not outline:
            space.doubt = Doubt("native" if files and is_extension(files.file.path) else "unparsed", module)
        if not (outline and files):
            return True
        space.doubt = outline.doubt and Doubt(outline.doubt, module)
        if files.file.path.endswith(".pyi"):
            space.names.update(outline.declared)
            space.public.update(name for name in outline.declared if not (name[0] == "_" or outline.exports))
            if files.is_stub_of_native:
                space.doubt = Doubt("native", module)
        space.names.update(outline.served)
        space.names.update(outline.names)
        if not space.doubt and any(self._fills_caller(module, outline, name) for name in outline.called):
            space.doubt = Doubt("computed", module)
        starred = {name for star in outline.stars for name in self._take_star(module, space, star)}
        listed = self._read_exports(module, space, outline)
        vouched = self._take_declared(module, space, outline, listed)
        is_listed = outline.exports is not None and not outline.computed_exports
        offered = () if is_listed else (*starred, *self._offered(module, outline))
        offered += () if space.listed else (*vouched,)
        space.public.update(listed, _ALWAYS_PUBLIC)
        space.public.update(name for name in (*offered, *outline.served) if not name.startswith("_"))
        space.public.intersection_update(space.names)
        return True

    def _fills_caller(self, module: str, outline: Outline, called: str) -> bool:
        # Not through the module's own namespace: that would be a circle, and no release could keep it.
        first, *rest = called.split(".")
        binding = outline.names.get(first)
        function = binding and self._descend(self._choose(Target(module, first), binding), rest).definition
        return bool(function and "fills-caller" in function.traits)

    def _read_exports(self, module: str, space: Namespace, outline: Outline) -> dict[str, int]:
        """Return as much of `__all__` as can be read, and set `space.listed` if that is all of it."""
        listed = dict(outline.exports or {})
        complete = outline.exports is not None and not outline.computed_exports
        for written in outline.exports_from:
            source = self.evaluate(module, written).dotted
            theirs = self.namespace(source) if self.inputs.has(source) else Namespace()
            listed = (
                dict.fromkeys(sorted(theirs.public) if theirs.listed is None else theirs.listed, 0) | listed
            )
            complete = complete and theirs.listed is not None
        space.listed = listed if complete else None
        return listed

    def _take_declared(
        self, module: str, space: Namespace, outline: Outline, listed: dict[str, int]
    ) -> list[str]:
        """Bind and return the names declared for type checkers that something may serve at run time."""
        declared: Mapping[str, Binding | Served] = outline.declared
        vouched = []
        files = self.inputs.files(module)
        if space.doubt and files and files.stub and (stubbed := self.inputs.read(files.stub)):
            declared = stubbed.names | stubbed.declared | outline.declared
            # The lines of a stub are not the module's, so only its imports are kept whole.
            declared = {
                name: one if isinstance(one, Import) or name in outline.declared else Served(0)
                for name, one in declared.items()
            }
            space.doubt = None if outline.serves_stub else space.doubt
        for name, one in declared.items():
            known = space.names.get(name)
            if isinstance(known, Served) and not (known.binding or isinstance(one, Served)):
                space.names[name] = replace(known, binding=one)
            if name in listed or self._is_promised(module, space, outline, name, one):
                space.names.setdefault(name, one)
                vouched.append(name)
        for name, line in listed.items() if space.doubt else ():  # it must come from somewhere
            space.names.setdefault(name, Served(line))
        return vouched

    def _is_promised(
        self, module: str, space: Namespace, outline: Outline, name: str, one: Binding | Served
    ) -> bool:
        if not isinstance(one, Import):
            return isinstance(one, Served)
        if outline.serves_stub or not one.renamed_to_itself:
            return outline.serves_stub
        # To break a circle of imports, the module that defines a name may set it here.
        source = None if space.doubt else self.outline(self._absolute(module, one.module))
        return bool(space.doubt or (source and name in source.set_elsewhere))

    def _take_star(self, module: str, space: Namespace, star: Import) -> set[str]:
        """Bind the names of a star import, and return those that are public where they come from."""
        source = self._absolute(module, star.module)
        if self.inputs.has(source):
            theirs = self.namespace(source)
            names = list(theirs.listed or ())
            if theirs.listed is None:
                names = [name for name in theirs.names if name in theirs.public or not name.startswith("_")]
                if theirs.doubt and theirs.doubt.kind != "getattr":
                    space.doubt = space.doubt or theirs.doubt
            public = theirs.public
        else:
            known, public = stdlib.star_names(source, self.inputs.pythons), set()
            names = known or []
            space.doubt = space.doubt or (Doubt("star", source) if known is None else None)
        self.inputs.starred += len(names)
        if self.inputs.starred > MOST_STARRED:
            self.inputs.give_up(module)
            space.doubt = Doubt("limit", module)
            return set()
        for name in names:
            if name not in _ALWAYS_PUBLIC or not self.inputs.has(source) or self.namespace(source).listed:
                space.names.setdefault(name, Import(source, name, star.line))
        return public

    def _offered(self, module: str, outline: Outline) -> Iterator[str]:
        """Yield what a module without `__all__` offers: its definitions, and the imports that it gathers."""
        defined = {name: one for name, one in outline.names.items() if isinstance(one, Definition)}
        kinds = {one.what for name, one in defined.items() if name[:2] != "__"}
        is_package, has_code = self._is_package(module), bool(kinds - {"attribute"})
        # A package with code of its own also imports from elsewhere in the project, for its own use.
        within = module if has_code else module.partition(".")[0]
        called = {one.made_by for one in defined.values()}
        for name, binding in outline.names.items():
            if isinstance(binding, Definition):
                if "incidental" not in binding.traits:
                    yield name
            elif binding.renamed_to_itself:
                yield name
            elif binding.name and (is_package or not kinds):
                source = self._absolute(module, binding.module)
                is_standard = stdlib.is_standard(source, self.inputs.pythons)
                passed_on = is_package and not (has_code or name in called or is_standard)
                if passed_on or f"{source}.".startswith(f"{within}."):
                    yield name
