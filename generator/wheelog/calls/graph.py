"""One release's functions, methods and classes, and the ones that each may call."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from wheelog.api.inputs import Inputs
from wheelog.api.namespaces import Target
from wheelog.api.resolver import Resolver
from wheelog.calls.following import Dispatch, Follower, find_member
from wheelog.compare.definitions.source import excerpts
from wheelog.model.definitions import Lines, Location
from wheelog.model.files import Contents, Member
from wheelog.python.calls import FileCalls
from wheelog.python.reader import is_python, reading_of
from wheelog.python.routes import Route
from wheelog.python.shapes import Block


class Node(NamedTuple):
    """A definition in one release. A class stands for its own lines, without its members."""

    module: str
    file: Member
    block: Block

    @property
    def code(self) -> int:
        """Return a hash that annotations, docstrings, comments and formatting do not change."""
        return (self.block.without_members or self.block.fingerprint).code


class CallGraph:
    """Works out a definition's calls when they are first asked for."""

    def __init__(self, inputs: Inputs, contents: Contents, read: Callable[[Member], FileCalls]) -> None:
        self.resolver = Resolver(inputs)
        self._contents = contents
        self._follower = Follower(self.resolver, read)
        self._recall = inputs.results.recall
        self._overrides: dict[Dispatch, list[str]] = {}
        self.nodes: dict[str, Node] = {}  # by dotted name
        self.unread: set[str] = set()  # the paths of modules whose definitions cannot be told
        for module in inputs.modules():
            if (files := inputs.files(module)) and is_python(files.file):
                blocks = reading_of(files.file, contents).blocks
                self.nodes |= {f"{module}.{one.name}": Node(module, files.file, one) for one in blocks or ()}
                self.unread.update([files.file.path] * (blocks is None))

    def calls(self, name: str) -> list[str]:
        """List what the definition may call, in the order of its text. For a class, list its bases."""
        node = self.nodes[name]
        found, dispatched = self._recall(
            ("calls", node.module, node.block.name), lambda: self._reached_by(node)
        )
        overrides = [
            override for one in dispatched for override in self._overrides_of(one) if override != name
        ]
        return list(dict.fromkeys(found + overrides)) if overrides else found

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

    def _reached_by(self, node: Node) -> tuple[list[str], list[Dispatch]]:
        """Return the definitions that it names, and the methods that may be overridden."""
        if node.block.kind == "class":
            return [base.dotted for base in self._lineage(node)[1:] if base.dotted in self.nodes], []
        reached = self._follower.reached_by(node.module, node.block.name)
        own = f"{node.module}.{node.block.name}"
        named = [one for one in reached if isinstance(one, str) and one in self.nodes and one != own]
        return named, [one for one in reached if isinstance(one, Dispatch)]

    def _lineage(self, node: Node) -> list[Target]:
        resolver, place = self.resolver, (node.module, node.block.name)
        return self._recall(
            ("bases", *place), lambda: resolver.classes.lineage(resolver.spaces.evaluate(*place))
        )

    @cached_property
    def _subclasses(self) -> dict[str, list[list[Target]]]:
        """Map each class's name to the lineages of its subclasses."""
        found = defaultdict(list)
        for _, node in sorted((name, one) for name, one in self.nodes.items() if one.block.kind == "class"):
            lineage = self._lineage(node)
            for base in lineage[1:]:
                found[base.dotted].append(lineage)
        return dict(found)

    def _overrides_of(self, dispatch: Dispatch) -> list[str]:
        if dispatch not in self._overrides:
            members = (find_member(one, dispatch.name) for one in self._subclasses.get(dispatch.owner, ()))
            self._overrides[dispatch] = [one.dotted for one in members if one and one.dotted in self.nodes]
        return self._overrides[dispatch]
