"""What any dotted name refers to in one release, be it public, private or merely imported."""

import re

from msgspec.structs import replace

from wheelog.api.callables import describe_attribute, describe_function
from wheelog.api.classes import Classes
from wheelog.api.inputs import Inputs
from wheelog.api.namespaces import Namespaces, Target
from wheelog.api.verdicts import unlisted_member
from wheelog.model.api import Doubt, State
from wheelog.model.files import Place
from wheelog.python.deprecations import merged
from wheelog.python.expressions import last_name

_VERSION = re.compile(r"__\w+__|_*(version|release)(_?(info|tuple|string))?|commit_id|git_revision", re.I)


class Resolver:
    """Resolves dotted names, and reads only the modules that each one needs."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.spaces = Namespaces(inputs)
        self.classes = Classes(self.spaces)

    def resolve(self, dotted: str) -> State | None:
        """Return the name's state: None if it is surely absent, and "unknown" if it only may resolve."""
        target, inherited, rest = self.walk(dotted)
        if not target:
            return None
        state = self.describe(target, listed=bool(rest))
        if not rest:
            return replace(state, inherited=inherited)
        if state.what in ("module", "class") and not (
            state.what == "module" and not self.inputs.has(target.module)
        ):
            member = unlisted_member(state, rest[0])
            if not (member and rest[1:]):
                return member and replace(member, public=True)
        return State("unknown", doubt=Doubt("object", target.dotted))

    def place(self, dotted: str) -> Place | None:
        target, _, rest = self.walk(dotted)
        return self.place_of(target) if target and not rest else None

    def place_of(self, target: Target) -> Place | None:
        files = self.inputs.files(target.module)
        if not files or (target.name and not target.definition):
            return None
        return Place(files.file.path, target.definition.line if target.definition else 0)

    def abstract_members(self, dotted: str) -> frozenset[str]:
        """Return what a subclass of this class must define before it can be instantiated."""
        target, _, rest = self.walk(dotted)
        if not target or rest or not self.classes.enforces_abstract(target):
            return frozenset()
        owners = (owner.definition for owner in self.classes.lineage(target) if owner.definition)
        names = {name for owner in owners for name, member in owner.members.items() if member.decorators}
        return frozenset(name for name in names if (one := self.resolve(f"{dotted}.{name}")) and one.abstract)

    def walk(self, dotted: str) -> tuple[Target | None, bool, list[str]]:
        """Return the last thing found along the name, whether it is inherited, and the parts left over."""
        first, *parts = dotted.split(".")
        if not self.inputs.has(first):
            return None, False, parts
        target, inherited = Target(first), False
        for index, name in enumerate(parts):
            if not self.inputs.has(target.module):
                return Target(target.module, ".".join(filter(None, [target.name, *parts[index:]]))), False, []
            found = self._step(target, name)
            child = Target(f"{target.dotted}.{name}")
            # A package may export a function under the name of the module that defines it.
            if parts[index + 1 :] and not target.name and self.inputs.has(child.module):
                is_shadowed = found and found[0].name and self._step(found[0], parts[index + 1])
                found = found if is_shadowed else (child, False)
            if not found:
                return target, inherited, parts[index:]
            target, inherited = found
        return target, inherited, []

    def _step(self, target: Target, name: str) -> tuple[Target, bool] | None:
        if not target.name:
            found = self.spaces.look_up(target.module, name)
            return (found, False) if found else None
        is_class = target.definition and target.definition.what == "class"
        return self.classes.member(target, name) if is_class else None

    def describe(self, target: Target, public: bool = True, listed: bool = False) -> State:
        state = self._describe(target, public, listed)
        if target.deprecation:
            return replace(state, deprecations=merged([target.deprecation], state.deprecations))
        return state

    def _describe(self, target: Target, public: bool, listed: bool) -> State:
        definition = target.definition
        if not target.name and self.inputs.has(target.module):
            outline = self.spaces.outline(target.module)
            found = (outline.deprecation,) if outline and outline.deprecation else ()
            doubt = self.spaces.namespace(target.module).doubt
            return State("module", public, target.module, listed=listed, doubt=doubt, deprecations=found)
        if not definition:
            return State("name", public, target.dotted)
        if definition.what == "class":
            return self.inputs.results.recall(
                ("class", target, public, listed),
                lambda: self.classes.describe(target, definition, public, listed),
            )
        if definition.what == "function":
            state = describe_function(self.spaces, target, definition, public)
            if definition.forwards_to and state.what == "method":
                base = self.classes.forwarded_to(target)
                theirs = base.definition and describe_function(self.spaces, base, base.definition, public)
                is_known = theirs and not theirs.wrapper
                return replace(state, parameters=theirs.parameters if theirs and is_known else None)
            return state
        state = describe_attribute(target, definition, public)
        files = self.inputs.files(target.module) if state.binding == "declared" else None
        if files and (files.file.path.endswith(".pyi") or "." not in target.name):
            return replace(state, binding="object")  # the annotation speaks for code that is not read
        is_version = state.value and self._is_version(last_name(target.name), state.value.text)
        return replace(state, value=None) if is_version else state

    def _is_version(self, name: str, value: str) -> bool:
        return bool(_VERSION.fullmatch(name)) or self.inputs.restates_version(value)
