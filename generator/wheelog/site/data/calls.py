"""What each release changes in the graph of calls. Only the `symbols/` page loads it; see `lib/calls.js`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from wheelog.cache.call_graphs import call_graph
from wheelog.cache.package import PackageCache
from wheelog.calls.graph import CallGraph
from wheelog.formats.urls import path_id
from wheelog.model.releases import Pair, Release
from wheelog.site.data.documents import document

T = TypeVar("T")
Definition = tuple[str, int, bool, int]  # its file's id, the classes around it, whether it is one, its code


class _Tables(NamedTuple):
    definitions: dict[str, Definition]
    calls: dict[str, list[str]]
    unread: list[str]  # ids of files


class _Changes(NamedTuple):
    """The entries that differ from those of the previous release, with None for one that is gone."""

    definitions: dict[str, Definition | None]
    calls: dict[str, list[str] | None]
    unread: list[str]  # all of them


@dataclass(frozen=True)
class CallSegment:
    """The changes of a run of releases."""

    pairs: tuple[Pair, ...]

    def files(self, cache: PackageCache) -> dict[str, bytes]:
        reader = _Reader(cache)
        changes = {
            new.version: cache.derive(_changes, _Side(reader, old), _Side(reader, new))
            for old, new in self.pairs
        }
        return document(f"calls-{path_id(self.pairs[0][1].version)}", changes)


class _Reader:
    """Reads one release after another, each with what still holds of the last."""

    def __init__(self, cache: PackageCache) -> None:
        self.cache = cache
        self._graph: CallGraph | None = None
        self._last: tuple[Release, _Tables] | None = None

    def tables(self, release: Release) -> _Tables:
        if not self._last or self._last[0] != release:
            graph = self._graph = call_graph(self.cache, release, self._graph)
            ids = {path: path_id(path) for path in {node.file.path for node in graph.nodes.values()}}
            definitions = {
                name: (ids[node.file.path], node.block.name.count("."), node.block.kind == "class", node.code)
                for name, node in graph.nodes.items()
            }
            calls = {name: called for name in graph.nodes if (called := graph.calls(name))}
            self._last = release, _Tables(definitions, calls, sorted(map(path_id, graph.unread)))
        return self._last[1]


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


def _differing(old: Mapping[str, T], new: Mapping[str, T]) -> dict[str, T | None]:
    return {name: new.get(name) for name in {**old, **new} if old.get(name) != new.get(name)}
