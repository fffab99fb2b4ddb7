"""One release's functions, methods and classes, and the ones that each may call."""

from functools import cached_property

from wheelog.calls.following import Dispatch, Follower
from wheelog.calls.lookups import Lookups, Name, Node
from wheelog.compare.definitions.source import excerpts
from wheelog.model.definitions import Lines, Location
from wheelog.model.files import Contents
from wheelog.python.reader import reading_of
from wheelog.python.routes import Route


class CallGraph:
    """Works out a definition's calls when they are first asked for."""

    def __init__(self, lookups: Lookups, contents: Contents) -> None:
        self.lookups = lookups
        self._contents = contents
        self._follower = Follower(lookups)
        self._ask, self._recall = lookups.ask, lookups.results.recall
        self.modules = lookups.inputs.modules()

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """By dotted name. Where a module is named like a class beside it, the module's definitions count."""
        return {
            name: node
            for module in self.modules
            for name, node in (self.lookups.nodes_in(module) or {}).items()
        }

    @cached_property
    def unread(self) -> set[str]:
        """The paths of modules whose definitions cannot be told."""
        untold = (module for module in self.modules if self.lookups.nodes_in(module) is None)
        return {files.file.path for files in map(self.lookups.inputs.files, untold) if files}

    def calls(self, name: str) -> list[str]:
        """List what the definition may call, in the order of its text. For a class, list its bases."""
        module, _, block = self.nodes[name]
        return self._calls(Name(module, block.name), block.kind == "class")

    def calls_in(self, module: str) -> dict[str, list[str]]:
        """Return `calls` of each definition in the module. Do not change the result."""

        def find() -> dict[str, list[str]]:
            defined = self._ask(Lookups.definitions, module)
            return {
                f"{module}.{name}": self._calls(Name(module, name), is_class) for name, is_class in defined
            }

        return self._recall(("calls in", module), find)

    def run_by(self, callee: Route) -> list[str]:
        """List what a call from outside the release runs first: a function, or constructors."""
        found = self._follower.called(callee)
        return [one for one in dict.fromkeys(found) if one in self.nodes]

    def location(self, name: str) -> Location:
        _, file, block = self.nodes[name]
        if block.kind != "class":
            return Location(name, file.path, block.lines)
        blocks = reading_of(file, self._contents).blocks or ()
        numbers, _ = excerpts(blocks, self._contents.read(file))[block.name].own_lines()
        lines: list[Lines] = [(number, number) for number in numbers]
        return Location(name, file.path, tuple(lines))

    def _calls(self, name: Name, is_class: bool) -> list[str]:
        if is_class:
            bases = self._ask(Lookups.lineage, name)[1:]
            return [base.dotted for base in bases if self._ask(Lookups.is_node, base)]

        def find() -> list[str]:
            reached = self._follower.reached_by(name)
            called = [one for one in reached if isinstance(one, str)]
            called += [
                other
                for one in reached
                if isinstance(one, Dispatch)
                for other in self._follower.overrides(one)
            ]
            return [one for one in dict.fromkeys(called) if one != name.dotted]

        return self._recall(("calls", name), find)
