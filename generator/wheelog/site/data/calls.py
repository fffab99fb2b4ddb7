"""What each release changes in the graph of calls. Only the `symbols/` page loads it; see `lib/calls.js`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from wheelog.cache.call_graphs import call_graph
from wheelog.cache.package import PackageCache
from wheelog.cache.segments import Segment
from wheelog.calls.graph import CallGraph
from wheelog.calls.lookups import Node
from wheelog.formats.urls import path_id
from wheelog.model.releases import Release
from wheelog.python.modules import prefixes
from wheelog.site.data.documents import document

T = TypeVar("T")
Definition = tuple[str, int, bool, int]  # its file's id, the classes around it, whether it is one, its code


class _Tables(NamedTuple):
    """By module, and then by dotted name."""

    definitions: dict[str, dict[str, Definition]]
    calls: dict[str, dict[str, list[str]]]
    unread: list[str]  # ids of files


class _Changes(NamedTuple):
    """The entries that differ from those of the previous release, with None for one that is gone."""

    definitions: dict[str, Definition | None]
    calls: dict[str, list[str] | None]
    unread: list[str]  # all of them


@dataclass(frozen=True)
class CallSegment:
    """The changes of a run of releases."""

    segment: Segment

    def files(self, cache: PackageCache) -> dict[str, bytes]:
        reader = _Reader(cache)
        changes = {
            new.version: cache.derive(_changes, _Side(reader, old), _Side(reader, new))
            for old, new in self.segment.pairs
        }
        return document(f"calls-{path_id(self.segment.versions[0])}", changes)


class _Reader:
    """Reads one release after another, each with what still holds of the last."""

    def __init__(self, cache: PackageCache) -> None:
        self.cache = cache
        self._graph: CallGraph | None = None
        self._last: tuple[Release, _Tables] | None = None
        self._modules: dict[str, tuple[object, dict[str, Definition]]] = {}  # each with the nodes behind it

    def tables(self, release: Release) -> _Tables:
        if not self._last or self._last[0] != release:
            self._last = release, self._read(release)
        return self._last[1]

    def _read(self, release: Release) -> _Tables:
        earlier = self._graph
        graph = self._graph = call_graph(self.cache, release, earlier)
        graph.lookups.subclasses()  # first, so that a fresh graph enters circles where a kept one does
        tables = _Tables({}, {}, sorted(map(path_id, graph.unread)))
        for module in graph.modules:
            tables.definitions[module] = self._definitions(module, graph.lookups.nodes_in(module) or {})
            tables.calls[module] = graph.calls_in(module)
        if earlier and graph.lookups.is_near_limit:  # where that cuts in depends on the earlier graph
            self._graph = None
            return self._read(release)
        return tables

    def _definitions(self, module: str, nodes: Mapping[str, Node]) -> dict[str, Definition]:
        if module not in self._modules or self._modules[module][0] is not nodes:
            self._modules[module] = nodes, {name: _definition(node) for name, node in nodes.items()}
        return self._modules[module][1]


def _definition(node: Node) -> Definition:
    return path_id(node.file.path), node.block.name.count("."), node.block.kind == "class", node.code


class _Side(NamedTuple):
    """One side of a pair, as an argument of `derive`."""

    reader: _Reader
    release: Release | None

    @property
    def cache_key(self) -> str:
        return self.reader.cache.stored(self.release).cache_key if self.release else ""

    def tables(self) -> _Tables:
        return self.reader.tables(self.release) if self.release else _Tables({}, {}, [])


def _changes(old: _Side, new: _Side) -> _Changes:
    was, now = old.tables(), new.tables()
    return _Changes(
        _differing(was.definitions, now.definitions), _differing(was.calls, now.calls), now.unread
    )


def _differing(old: Mapping[str, dict[str, T]], new: Mapping[str, dict[str, T]]) -> dict[str, T | None]:
    """Return the entries that differ in the tables of two releases' modules. An empty one counts as none."""
    names: set[str] = set()
    for module in old.keys() | new.keys():
        if (was := old.get(module, {})) is not (now := new.get(module, {})):
            names.update(name for name in was | now if was.get(name) != now.get(name))
    return {name: entry for name in sorted(names) if (entry := _entry(new, name)) != _entry(old, name)}


def _entry(modules: Mapping[str, dict[str, T]], name: str) -> T | None:
    """Return what the innermost module has under this name, as in `CallGraph.nodes`."""
    tables = (modules.get(module, {}) for module in reversed(prefixes(name)))
    return next((table[name] or None for table in tables if name in table), None)
