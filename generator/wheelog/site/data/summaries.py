"""The data behind the summary of a range, and behind the search's histories of names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wheelog.cache.package import PackageCache
from wheelog.model.releases import Pair
from wheelog.model.tree import ReleaseTree
from wheelog.site.data.documents import document, sharded
from wheelog.site.data.ranges.documents import summary_documents, symbol_tracks
from wheelog.site.data.ranges.names import LazyReplay, Signatures
from wheelog.site.data.ranges.tracks import Judged

RELEASES_IN_SEGMENT = 256


class HistoryUntil(NamedTuple):
    """A history up to one of its releases, as an argument of `derive`."""

    cache_key: str
    release: int
    replay: LazyReplay


@dataclass(frozen=True)
class Summaries:
    """The documents `summary` and `names` of a whole history. Old tracks lie in segments of their own."""

    pairs: tuple[Pair, ...]

    def files(self, cache: PackageCache) -> dict[str, bytes]:
        comparisons, ignore = cache.comparisons(self.pairs), cache.settings.ignore
        # In version order and across forks, so that a track's last step gives any release its state.
        deltas = list(map(cache.delta, ReleaseTree.straight([new for _, new in self.pairs]).pairs))
        replay = LazyReplay(comparisons, deltas, ignore)
        ends = [HistoryUntil(key, at, replay) for at, key in enumerate(cache.history_keys(comparisons))]
        *full, last = (ends[at : at + RELEASES_IN_SEGMENT] for at in range(0, len(ends), RELEASES_IN_SEGMENT))
        segments = {f"summary-{number}": some for number, some in enumerate(full)}
        files: dict[str, bytes] = {}
        for name, some in segments.items():
            files |= cache.derive(_segment_document, cache, name, *some)
        signatures = [cache.derive(_signatures, end) for end in ends]
        summary, names = summary_documents(comparisons, deltas, signatures, ignore)
        summary |= {"segments": list(segments), "symbols": _tracks(cache, last)}
        return files | document("summary", summary) | sharded("names", names)


def _segment_document(cache: PackageCache, name: str, *ends: HistoryUntil) -> dict[str, bytes]:
    return document(name, _tracks(cache, ends))


def _tracks(cache: PackageCache, ends: Sequence[HistoryUntil]) -> list[Judged]:
    return symbol_tracks(cache.derive(_stretches, end) for end in ends)


def _stretches(end: HistoryUntil) -> list[Judged]:
    return end.replay.covering(end.release).stretches[end.release]


def _signatures(end: HistoryUntil) -> Signatures:
    return end.replay.covering(end.release).signatures[end.release]
