"""`diff --symbol` and `diff --traceback`: the changed definitions that one, or some frames, can reach."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wheelog.cache.call_graphs import call_graph
from wheelog.cache.package import PackageCache
from wheelog.calls.beneath import Reached, changed_beneath, members_of, moved_from
from wheelog.calls.graph import CallGraph
from wheelog.calls.tracebacks import definitions_of, read_frames
from wheelog.compare.definitions.hunks import definition_hunks
from wheelog.compare.definitions.public_names import public_names
from wheelog.history.symbols import find_symbol
from wheelog.model.comparison import Comparison
from wheelog.model.definitions import Beneath, ChangeBeneath
from wheelog.model.errors import UsageError, WheelogError
from wheelog.model.releases import Release


@dataclass(frozen=True)
class BeneathQuery:
    """Where to start. Wrong usage is refused here, before anything is fetched."""

    symbol: str | None
    traceback: str | None  # its text

    def __post_init__(self) -> None:
        if self.symbol is not None and self.traceback is not None:
            raise UsageError("--symbol does not go with --traceback. Drop one.")
        if self.symbol is not None and not self.symbol.strip():
            raise UsageError("--symbol takes a name, such as Client.get.")
        if self.traceback is not None and not read_frames(self.traceback):
            raise UsageError(
                "the traceback has no frames. Give one as Python, Rich or `pytest --tb=short` prints it."
            )

    def find(self, comparison: Comparison, cache: PackageCache, context: int, ignore_space: bool) -> Beneath:
        assert comparison.old, "a first release has no diff"
        releases = comparison.old.release, comparison.new.release
        old, new = graphs = [call_graph(cache, release) for release in releases]
        if self.symbol:
            subject = find_symbol(self.symbol, _named(cache, releases, graphs), comparison.package).name
            former = moved_from(old, new).get(subject, subject)
            starts = [subject, *members_of(subject, new), *members_of(former, old)]
        else:
            subject, starts = None, definitions_of(read_frames(self.traceback or ""), graphs, cache)
            if not starts:
                raise WheelogError(f"no frame of the traceback is in a function of {comparison.title}.")

        def described(reached: Reached) -> ChangeBeneath:
            sides = (old, reached.old), (new, reached.new)
            was, now = (graph.location(name) if name else None for graph, name in sides)
            before, after = (cache.read(graph.nodes[name].file) if name else b"" for graph, name in sides)
            hunks = definition_hunks(was, before, now, after, context, ignore_space)
            # The lines of a class lie in several runs, and some of those hold only context.
            hunks = [hunk for hunk in hunks if any(line[0] in "+-" for line in hunk.lines)]
            short = [(new if now else old).nodes[name].block.name for name in reached.via]
            return ChangeBeneath(was, now, reached.status, reached.via, short, hunks)

        changes = list(map(described, changed_beneath(starts, old, new)))
        return Beneath(subject, changes, sorted(old.unread | new.unread))


class _Named(NamedTuple):
    """A definition of either release, with the names that find it."""

    name: str
    names: tuple[list[str], list[str]]  # in the newer release, and in the older one
    is_gone: bool


def _named(cache: PackageCache, releases: Sequence[Release], graphs: Sequence[CallGraph]) -> list[_Named]:
    old, new = graphs
    moved = {origin: name for name, origin in moved_from(old, new).items()}
    names: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for release, graph in zip(releases, graphs, strict=True):
        aliases = public_names(cache.facts(release).api).aliases
        for name in graph.nodes:
            # A member, even a private one, also goes by each name of its class.
            owner, _, member = name.rpartition(".")
            through_class = (f"{alias}.{member}" for alias in aliases.get(owner, ()))
            names[moved.get(name, name)][graph is old].extend([name, *aliases.get(name, ()), *through_class])
    return [_Named(name, both, name not in new.nodes) for name, both in names.items()]
