"""The classes of the values along a path such as `lib.jar.().put`, as far as the release declares them.

Nothing is inferred from a function's body, and type arguments are dropped.
"""

import ast
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from wheelog.api.namespaces import Target
from wheelog.python import stdlib
from wheelog.python.expressions import callee, dotted_name, keywords, last_name
from wheelog.python.modules import absolute_name, is_package, prefixes
from wheelog.python.parsing import parse_annotation
from wheelog.python.shapes import Definition, Import, Outline
from wheelog.python.signatures import unquoted
from wheelog.reviews.topics.inspection import Inspection
from wheelog.reviews.uses.shapes import AWAITED, CALLED, ENTERED, ENTERED_ASYNC, STEPS

DEEPEST_TYPE = 8
MOST_CLASSES = 8
# In a path that goes on in another package, after a class: an instance of it, or of a subclass from here.
_INSTANCE, _HEIR = "<instance>", "<heir>"
_SAYS_NOTHING = {"Any", "object", "type", "Type", "Callable", "Literal", "NoReturn", "Never"}
_QUALIFIERS = {"Annotated", "ClassVar", "Final"}
# The step that unwraps each of these types, and the argument that it then gives.
_WRAPPERS = {
    "Awaitable": (AWAITED, 0),
    "Coroutine": (AWAITED, -1),
    **dict.fromkeys(("ContextManager", "AbstractContextManager"), (ENTERED, 0)),
    **dict.fromkeys(("AsyncContextManager", "AbstractAsyncContextManager"), (ENTERED_ASYNC, 0)),
}
_MANAGERS = {"contextmanager": ENTERED, "asynccontextmanager": ENTERED_ASYNC}


class Typed(NamedTuple):
    """The classes of which a value is an instance, None aside."""

    classes: tuple[str, ...]
    is_exact: bool = False  # it was constructed, so it is of no subclass
    origins: tuple[str, ...] = ()  # the same classes, by the modules that define them


class Trail(NamedTuple):
    typed: dict[int, Typed]  # by the number of parts that follow the value in the path
    onward: str = ""  # the path as it goes on in another package, with the same last parts

    def names(self, path: str) -> Iterator[str]:
        """Yield the names that the path asks of these classes."""
        parts = path.split(".")
        for left, typed in self.typed.items():
            members = list(takewhile(str.isidentifier, parts[len(parts) - left :]))
            for owner in typed.classes if members else ():
                yield from prefixes(".".join([owner, *members]))


class _Named(NamedTuple):
    """A module, class or function."""

    target: Target
    receiver: "_Instance | None" = None  # what `Self` stands for


class _Instance(NamedTuple):
    classes: tuple[Target, ...]
    is_exact: bool = False


class _Wrapped(NamedTuple):
    """What gives `inner` when it is awaited or entered."""

    step: str
    inner: "_Value"


_Value = _Named | _Instance | _Wrapped | None


class _Place(NamedTuple):
    """Where an annotation stands."""

    module: str
    outline: Outline | None
    receiver: _Instance | None = None
    own_type: str = ""  # the annotation of `self`, which then means `Self`


def trail(release: Inspection, path: str) -> Trail:
    """Follow the path, and return the declared classes of its values."""
    first, *parts = path.split(".")
    types = _Types(release)
    value: _Value = _Named(Target(first))
    typed: dict[int, Typed] = {}
    for at, part in enumerate(parts):
        if onward := types.onward(value, part):
            return Trail(typed, ".".join([onward, *parts[at:]]))
        if not (value := types.step(value, part)):
            break
        if isinstance(value, _Instance):
            names = tuple(map(release.shortest_name, value.classes))
            typed[len(parts) - at - 1] = Typed(
                names, value.is_exact, tuple(one.dotted for one in value.classes)
            )
    return Trail(typed)


class _Types:
    def __init__(self, release: Inspection) -> None:
        self._release = release
        self._is_heir = False

    def onward(self, value: _Value, part: str) -> str:
        """Return the value's name in another package, if the next part is to be found there."""
        match value:
            case _Named(target) if self._release.is_elsewhere(target):
                return target.dotted
            case _Instance([target]) if self._release.is_elsewhere(target):
                return f"{target.dotted}.{_INSTANCE}"
            case _Named(target) | _Instance([target]) if _is_class(target) and part.isidentifier():
                bases = list(filter(self._release.is_elsewhere, self._release.classes.lineage(target)))
                if len(bases) == 1 and not self._release.classes.member(target, part):
                    return f"{bases[0].dotted}.{_HEIR}"
        return ""

    def step(self, value: _Value, part: str) -> _Value:
        if isinstance(value, _Wrapped):
            return value.inner if value.step == part else None
        if isinstance(value, _Named):
            target = value.target
            if not target.name:
                found = self._release.spaces.look_up(target.module, part)
                return found and self._value_of(found, None)
            if not _is_class(target):
                return self._declared(target, value.receiver) if part == CALLED else None
            value = _Instance((target,), is_exact=part == CALLED)
            if part in (CALLED, _INSTANCE, _HEIR):
                self._is_heir = part == _HEIR
                return value
        if not value:
            return None
        return self._protocol(value, part) if part in STEPS else self._member(value, part)

    def _protocol(self, instance: _Instance, step: str) -> _Value:
        """Return what calling or entering the instance gives."""
        name = {CALLED: "__call__", ENTERED: "__enter__", ENTERED_ASYNC: "__aenter__"}.get(step)
        method = self._member(instance, name) if name else None
        is_declared = isinstance(method, _Named) and self._annotated(method.target)
        if step in (ENTERED, ENTERED_ASYNC) and not is_declared:  # by custom, it gives itself
            return instance if all(map(_is_class, instance.classes)) else None
        result = self.step(method, CALLED)
        return self.step(result, AWAITED) if step == ENTERED_ASYNC else result

    def _member(self, instance: _Instance, name: str) -> _Value:
        """Return the member of the one class, among those that the value may have, which defines it."""
        found = {
            member[0]: one for one in instance.classes if (member := self._release.classes.member(one, name))
        }
        if len(found) != 1:
            return None
        [(target, owner)] = found.items()
        receiver = None if self._is_heir else instance._replace(classes=(owner,))
        self._is_heir = False
        return self._value_of(target, receiver)

    def _value_of(self, target: Target, receiver: _Instance | None) -> _Value:
        definition = target.definition
        if not definition or self._release.resolver.describe(target).what != "attribute":
            return _Named(target, receiver)
        if definition.made_by and "." not in target.name and not self._annotated(target):
            maker = self._release.spaces.evaluate(target.module, definition.made_by)
            return self.step(_Named(maker), CALLED)
        value = self._declared(target, receiver)
        classes = value.classes if isinstance(value, _Instance) and definition.what == "attribute" else ()
        is_descriptor = any(self._release.classes.member(one, "__get__") for one in classes)
        return None if is_descriptor else value

    def _annotated(self, target: Target) -> tuple[Definition, Outline | None] | None:
        """Return the definition that has an annotation, from the source or its stub, and its outline."""
        if target.definition and target.definition.annotation:
            return target.definition, self._release.spaces.outline(target.module)
        files = self._release.inputs.files(target.module)
        if not (files and files.stub and (stub := self._release.inputs.read(files.stub))):
            return None
        first, *rest = target.name.split(".")
        found = stub.names.get(first) or stub.declared.get(first)
        for name in rest:
            found = found.members.get(name) if isinstance(found, Definition) else None
        return (found, stub) if isinstance(found, Definition) and found.annotation else None

    def _declared(self, target: Target, receiver: _Instance | None) -> _Value:
        """Return what a function is declared to return, or an attribute to be."""
        if not (annotated := self._annotated(target)):
            return None
        definition, outline = annotated
        marks = set(map(last_name, definition.decorators))
        if "overload" in marks:  # one of several, and only the arguments' types would tell which
            return None
        own_type = definition.parameters[0].annotation if receiver and definition.parameters else ""
        own_type = "" if "staticmethod" in marks else own_type.rpartition("[")[2].removesuffix("]")
        place = _Place(target.module, outline, receiver, own_type)
        node = parse_annotation(definition.annotation)
        if step := next((_MANAGERS[mark] for mark in marks if mark in _MANAGERS), None):
            yielded = _arguments(node)[0] if isinstance(node, ast.Subscript) else None
            return _Wrapped(step, self._type(yielded, place))
        value = self._type(node, place)
        return _Wrapped(AWAITED, value) if definition.is_async else value

    def _type(self, node: ast.expr | None, place: _Place, depth: int = 0) -> _Value:
        node = unquoted(node) if depth < DEEPEST_TYPE else None
        if isinstance(node, ast.BinOp):
            return self._union([node.left, node.right], place, depth)
        written = dotted_name(node.value if isinstance(node, ast.Subscript) else node)
        name = last_name(written)
        if not written or name in _SAYS_NOTHING:
            return None
        if name == "Self" or written == place.own_type:
            return place.receiver
        if isinstance(node, ast.Subscript):
            if name in ("Optional", "Union"):
                return self._union(_arguments(node), place, depth)
            if name in _QUALIFIERS:
                return self._type(_arguments(node)[0], place, depth + 1)
            if name in _WRAPPERS:
                step, position = _WRAPPERS[name]
                return _Wrapped(step, self._type(_arguments(node)[position], place, depth + 1))
        return self._named_type(self._evaluate(written, place), depth)

    def _named_type(self, target: Target, depth: int) -> _Value:
        """Return an instance of a class, of what an alias stands for, or of a type variable's bound."""
        release, definition = self._release, target.definition
        if not (definition and definition.what == "attribute"):
            is_standard = not definition and stdlib.find_class(target.dotted, release.inputs.pythons)
            is_class = _is_class(target) or is_standard or (target.name and release.is_elsewhere(target))
            return _Instance((target,)) if is_class else None
        statement = release.statement(target.module, (definition.line, definition.last_line))
        value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
        value = keywords(value).get("bound") if last_name(callee(value)) == "TypeVar" else value
        return self._type(value, _Place(target.module, release.spaces.outline(target.module)), depth + 1)

    def _union(self, nodes: Sequence[ast.expr], place: _Place, depth: int) -> _Value:
        present = (one for one in nodes if not (isinstance(one, ast.Constant) and one.value is None))
        values = []
        for node in present:
            if not (value := self._type(node, place, depth + 1)):
                return None
            values.append(value)
        if len(values) == 1:
            return values[0]
        instances = [one for one in values if isinstance(one, _Instance)]
        classes = tuple(dict.fromkeys(target for one in instances for target in one.classes))
        return _Instance(classes) if instances == values and 0 < len(classes) <= MOST_CLASSES else None

    def _evaluate(self, written: str, place: _Place) -> Target:
        """Return what a name in an annotation refers to. It may be imported for type checkers alone."""
        spaces, module, outline = self._release.spaces, place.module, place.outline
        first, _, rest = written.partition(".")
        binding = outline and (outline.declared.get(first) or outline.names.get(first))
        if not isinstance(binding, Import):
            return spaces.evaluate(module, written)
        files = self._release.inputs.files(module)
        source = absolute_name(binding.module, module, not files or is_package(files.file.path))
        name = ".".join(filter(None, (binding.name, rest)))
        return spaces.evaluate(source, name) if name and spaces.inputs.has(source) else Target(source, name)


def _is_class(target: Target) -> bool:
    return bool(target.definition and target.definition.what == "class")


def _arguments(node: ast.Subscript) -> list[ast.expr]:
    return (node.slice.elts if isinstance(node.slice, ast.Tuple) else []) or [node.slice]
