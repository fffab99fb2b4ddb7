"""The changed definitions that some others can reach. The browser's `lib/calls.js` has the same rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from wheelog.calls.graph import CallGraph

Chain = tuple[str, ...]


class Reached(NamedTuple):
    """A changed definition, under its name in each release that has it."""

    old: str | None
    new: str | None
    via: Chain  # from a starting point to the definition itself

    @property
    def status(self) -> Literal["added", "removed", "modified", "moved"]:
        if self.old and self.new:
            return "modified" if self.old == self.new else "moved"
        return "added" if self.new else "removed"


def changed_beneath(starts: Sequence[str], old: CallGraph, new: CallGraph) -> list[Reached]:
    """List the changed definitions that the starting points are or can reach, nearest first.

    Each chain holds in one release: the older for what was removed, and the newer for the rest.
    """
    origins = moved_from(old, new)
    moved = {origin: name for name, origin in origins.items()}
    found = changed_in_newer([moved.get(name, name) for name in starts], old, new, origins)
    for via in chains([origins.get(name, name) for name in starts], old):
        name = via[-1]
        if not (name in new.nodes or name in moved or old.nodes[name].file.path in new.unread):
            found.append(Reached(name, None, via))
    return sorted(found, key=lambda one: len(one.via))


def changed_in_newer(
    starts: Sequence[str], old: CallGraph, new: CallGraph, origins: dict[str, str], longest: int | None = None
) -> list[Reached]:
    """List what the newer release adds or modifies beneath the starting points, by chains up to `longest`."""
    found = []
    for via in chains(starts, new, longest):
        name, node = via[-1], new.nodes[via[-1]]
        origin = origins.get(name, name)
        if origin not in old.nodes:
            found += [Reached(None, name, via)] * (node.file.path not in old.unread)
        elif old.nodes[origin].code != node.code:
            found.append(Reached(origin, name, via))
    return found


def chains(starts: Sequence[str], graph: CallGraph, longest: int | None = None) -> Iterator[Chain]:
    """Yield the shortest chain to each definition that can be reached, breadth first."""
    seen = dict.fromkeys(name for name in starts if name in graph.nodes)
    queue: list[Chain] = [(name,) for name in seen]
    for chain in queue:
        yield chain
        for name in graph.calls(chain[-1]) if len(chain) != longest else ():
            if name not in seen:
                seen[name] = None
                queue.append((*chain, name))


def moved_from(old: CallGraph, new: CallGraph) -> dict[str, str]:
    """Map new names to old ones, where one went and one came with the same short name, or else code."""
    origins: dict[str, str] = {}
    for key in map(attrgetter, ("block.name", "code")):
        gone: dict[object, list[str]] = defaultdict(list)
        come: dict[object, list[str]] = defaultdict(list)
        for one, other, alone in ((old, new, gone), (new, old, come)):
            for name in one.nodes.keys() - other.nodes.keys() - {*origins, *origins.values()}:
                alone[key(one.nodes[name])].append(name)
        origins |= {
            names[0]: gone[same][0] for same, names in come.items() if len(names) == 1 == len(gone[same])
        }
    return origins


def members_of(name: str, graph: CallGraph) -> list[str]:
    """List what a class defines or inherits. Anything else has no members."""
    members: dict[str, str] = {}
    if name in graph.nodes and graph.nodes[name].block.kind == "class":
        for owner in (name, *graph.calls(name)):
            for one in sorted(one for one in graph.nodes if one.rpartition(".")[0] == owner):
                members.setdefault(one.rpartition(".")[2], one)
    return list(members.values())
