"""What the graph of calls asks of a release. The answers are plain values, without line numbers.

An edit to a file voids all that the resolver took from it, but changes few of these answers. So the next
release asks again, and keeps every route that was followed through answers that are the same.
Where an answer is a table, such as a class's members, a route depends only on the entries that it read.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from wheelog.api.classes import Classes
from wheelog.api.inputs import Inputs
from wheelog.api.namespaces import LONGEST_CHAIN, Namespaces, Target
from wheelog.api.results import Results
from wheelog.model.files import Contents, Member
from wheelog.python import routes
from wheelog.python.calls import FileCalls
from wheelog.python.modules import absolute_name, is_package
from wheelog.python.reader import is_python, reading_of
from wheelog.python.routes import Route, route_of, written_type
from wheelog.python.shapes import Block, Import, Outline

P = ParamSpec("P")
T = TypeVar("T")
S = TypeVar("S")


class Name(NamedTuple):
    """A module, or something that is defined in it."""

    module: str
    within: str = ""

    @property
    def dotted(self) -> str:
        return f"{self.module}.{self.within}" if self.within else self.module

    @property
    def owner(self) -> str:
        """Return the class around it, if there is one."""
        return self.within.rpartition(".")[0]


class Node(NamedTuple):
    """A definition in one release. A class stands for its own lines, without its members."""

    module: str
    file: Member
    block: Block

    @property
    def code(self) -> int:
        """Return a hash that annotations, docstrings, comments and formatting do not change."""
        return (self.block.without_members or self.block.fingerprint).code


class Found(NamedTuple):
    """What a name refers to."""

    what: str  # "module", "class", "function", "property" or "attribute"; empty if that cannot be read
    name: Name
    nodes: tuple[str, ...] = ()  # its dotted name, if it is a node of the graph
    holds: Sequence[Route] = ()  # of an attribute
    alias_of: Route = ""


class Slot(NamedTuple):
    """What one class says of one attribute, apart from its bases."""

    member: Found | None
    is_set_on_self: bool  # and nowhere else, so that any other member of this name goes first
    assigned: Sequence[Route]  # by the class's methods


class Lookups:
    """Answers questions about one release, and notes in `results` which result asked each one."""

    def __init__(
        self,
        inputs: Inputs,
        contents: Contents,
        read: Callable[[Member], FileCalls],
        earlier: "Lookups | None" = None,
    ) -> None:
        """Start from what still holds of an `earlier` release, whose lookups are used up by that."""
        circular = earlier.inputs.results.from_circles() if earlier else set()
        void: list[Any] = inputs.take_results_of(earlier.inputs) if earlier else []
        self.inputs: Inputs = inputs
        self.results: Results = earlier.results if earlier else Results()
        self._answers: dict[Any, Any] = earlier._answers if earlier else {}
        self._read_entries: dict[Any, set[str]] = earlier._read_entries if earlier else {}  # by table
        self._contents = contents
        self._read = read
        self._spaces = Namespaces(inputs)
        self._classes = Classes(self._spaces)
        self._recall = inputs.results.recall
        # A circle's results depend on where it is entered, so its questions must come in their natural order.
        # For a whole graph, that starts with the subclasses, so those can be asked for again at once.
        if earlier:
            self.subclasses()
            inputs.results.met_circle = False
        changed = []
        for key in filter(self._answers.__contains__, void):
            if key in circular and key[0] is not Lookups.subclasses:
                del self._answers[key]
                changed += [key, *((*key, name) for name in self._read_entries.pop(key, ()))]
            else:
                changed += self._ask_again(key)
        self.results.forget(changed)

    @property
    def is_near_limit(self) -> bool:
        """Tell whether a limit has cut in, or might have had the questions come in another order."""
        return self.inputs.met_limit or self.inputs.results.longest_chain >= LONGEST_CHAIN

    def ask(self, question: Callable[Concatenate["Lookups", P], T], /, *subject: P.args, **_: P.kwargs) -> T:
        """Return the answer of one of the methods below. Whatever is kept in `results` must ask this way."""
        key = question, *subject
        self.results.note_read(key)
        if key not in self._answers:
            self._answers[key] = self._answer(key)
        answer: T = self._answers[key]
        return answer

    def entry(self, question: Callable[["Lookups", S], Mapping[str, T]], subject: S, name: str) -> T | None:
        """Return one entry of an answer that is a table. A change to any other voids nothing."""
        key = question, subject
        self.results.note_read((question, subject, name))
        if key not in self._answers:
            self._answers[key], self._read_entries[key] = self._answer(key), set()
        self._read_entries[key].add(name)
        found: T | None = self._answers[key].get(name)
        return found

    def _answer(self, key: Any) -> Any:
        return self._recall(key, lambda: key[0](self, *key[1:]))

    def _ask_again(self, key: Any) -> list[Any]:
        """Renew an answer, and list the keys of what differs in it."""
        old, new = self._answers[key], self._answer(key)
        self._answers[key] = new
        if old == new:
            return []
        if key not in self._read_entries:
            del self._answers[key]  # it may never be asked for again
            return [key]
        return [(*key, name) for name in self._read_entries[key] if old.get(name) != new.get(name)]

    def nodes_in(self, module: str) -> dict[str, Node] | None:
        """Return the module's definitions by their dotted names, or None if they cannot be told."""

        def read() -> dict[str, Node] | None:
            files = self.inputs.files(module)
            if not (files and is_python(files.file)):
                return {}
            if (blocks := reading_of(files.file, self._contents).blocks) is None:
                return None
            return {f"{module}.{block.name}": Node(module, files.file, block) for block in blocks}

        return self._recall(("nodes", module), read)

    def definitions(self, module: str) -> list[tuple[str, bool]]:
        """List the names of the module's definitions, each with whether it is a class."""
        return [(block.name, block.kind == "class") for _, _, block in (self.nodes_in(module) or {}).values()]

    def uses(self, module: str) -> dict[str, list[Route]]:
        """Map the module's functions to the routes in their text that may lead to the release's own code."""
        within = self._roots_within(module)
        return {
            function: [route for route in uses if route.partition(" ")[0] in within]
            for function, uses in self._calls_in(module).uses.items()
        }

    def returns(self, module: str) -> dict[str, list[Route]]:
        return self._calls_in(module).returns

    def imported(self, importer: str, written: str) -> Name | None:
        """Return the module that an import names, if it is the release's own."""
        files = self.inputs.files(importer)
        module = absolute_name(written, importer, bool(files and is_package(files.file.path)))
        return Name(module) if self.inputs.has(module) else None

    def evaluated(self, name: Name) -> Name:
        return Name(*self._spaces.evaluate(*name)[:2])

    def bound(self, module: str, name: str) -> Found | Route | None:
        """Return what a module's name refers to or, if only type checkers import it, that import's route."""
        if target := self._spaces.look_up(module, name):
            return self._found(target, self.nodes_in(target.module) or ())
        outline = self._spaces.outline(module)
        declared = outline.declared.get(name) if outline else None
        if isinstance(declared, Import):
            return f"{routes.IMPORT} {declared.module} {declared.name or ''}".rstrip()
        return None

    def lineage(self, owner: Name) -> list[Name]:
        """List the class and its bases, nearest first."""
        return [Name(one.module, one.name) for one in self._classes.lineage(self._spaces.evaluate(*owner))]

    def slots(self, owner: Name) -> dict[str, Slot]:
        """Map the names of the class's own members, and of what its methods assign to `self`."""
        module, within, definition, _ = self._spaces.evaluate(*owner)
        if not definition:
            return {}
        calls, nodes = self._calls_in(module), self.nodes_in(module) or ()
        assigned = calls.attributes.get(within, {})
        slots = {name: Slot(None, False, values) for name, values in assigned.items()}
        first_names: dict[int, str] = {}  # after `shut = open`, both have the function, and its own is first
        for name, member in definition.members.items():
            defined = first_names.setdefault(member.line, name) if member.what == "function" else name
            found = self._found(Target(module, f"{within}.{defined}", member), nodes)
            if member.what != "class" and found.name.within in calls.properties:
                found = Found("property", found.name, found.nodes)
            slots[name] = Slot(found, member.binding == "instance", assigned.get(name, ()))
        return slots

    def is_node(self, name: Name) -> bool:
        return name.dotted in (self.nodes_in(name.module) or ())

    def subclasses(self, _: None = None) -> dict[str, list[Name]]:
        """Map each class's dotted name to its subclasses. Whoever reads a whole graph calls this first."""

        def find() -> dict[str, list[Name]]:
            found = defaultdict(list)
            below = (entry for module in self.inputs.modules() for entry in self._derived_in(module))
            for _, subclass, base in sorted(below):
                found[base].append(subclass)
            return found

        return self._recall("subclasses", find)

    def _derived_in(self, module: str) -> list[tuple[str, Name, str]]:
        """List the module's classes with each of their bases. The dotted name comes first, to sort by."""

        def find() -> list[tuple[str, Name, str]]:
            classes = (Name(module, name) for name, is_class in self.definitions(module) if is_class)
            return [(one.dotted, one, base.dotted) for one in classes for base in self.lineage(one)[1:]]

        return self._recall(("derived", module), find)

    def _found(self, target: Target, nodes_there: Container[str]) -> Found:
        name, definition = Name(target.module, target.name), target.definition
        if not definition:
            return Found("module" if not name.within and self.inputs.has(name.module) else "", name)
        dotted = name.dotted
        nodes = (dotted,) if dotted in nodes_there else ()
        if definition.what != "attribute":
            return Found(definition.what, name, nodes)
        made = [f"{route_of(definition.made_by)} {routes.CALL}"] if definition.made_by else []
        holds = (*written_type(definition.annotation), *made)
        return Found("attribute", name, nodes, holds, route_of(definition.alias_of))

    def _calls_in(self, module: str) -> FileCalls:
        def read() -> FileCalls:
            files = self.inputs.files(module)
            return self._read(files.file) if files else FileCalls()

        return self._recall(("file calls", module), read)

    def _roots_within(self, module: str) -> set[str]:
        """Return the roots that may lead to the release's own code: no builtin or foreign name."""

        def find() -> set[str]:
            outline = self._spaces.outline(module) or Outline()
            names = outline.declared | self._spaces.namespace(module).names
            imports = {name: one.module for name, one in names.items() if isinstance(one, Import)}
            foreign = {name for name, one in imports.items() if one[:1] != "." and not self.inputs.has(one)}
            return {*routes.ROOTS, *outline.fallbacks, *(names.keys() - foreign)}

        return self._recall(("roots", module), find)
