"""The data behind the summary of a range, and behind the search's histories of names."""

from collections.abc import Sequence
from typing import NamedTuple

from wheelog.cache.package import PackageCache
from wheelog.model.comparison import Comparison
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


def summary_files(cache: PackageCache, comparisons: Sequence[Comparison]) -> dict[str, bytes]:
    """Return the documents `summary` and `names` of a whole history. Old tracks lie in segments."""
    ignore, keys = cache.settings.ignore, cache.history_keys(comparisons)
    # In version order and across forks, so that a track's last step gives any release its state.
    deltas = list(map(cache.delta, ReleaseTree.straight([one.new.release for one in comparisons]).pairs))
    files: dict[str, bytes] = {}
    segments: list[str] = []
    signatures: list[Signatures] = []
    for start in range(0, len(keys), RELEASES_IN_SEGMENT):
        # One segment at a time, since the verdicts of all would take more memory than the history itself.
        stop = min(start + RELEASES_IN_SEGMENT, len(keys))
        replay = LazyReplay(comparisons[:stop], deltas[:stop], ignore)
        ends = [HistoryUntil(keys[at], at, replay) for at in range(start, stop)]
        if stop < len(keys):
            segments.append(f"summary-{len(segments)}")
            files |= cache.derive(_segment_document, cache, segments[-1], *ends)
            signatures += cache.derive(_segment_signatures, cache, *ends)
        else:
            signatures += _segment_signatures(cache, *ends)
    summary, names = summary_documents(comparisons, deltas, signatures, ignore)
    summary |= {"segments": segments, "symbols": _tracks(cache, ends)}
    return files | document("summary", summary) | sharded("names", names)


def _segment_signatures(cache: PackageCache, *ends: HistoryUntil) -> list[Signatures]:
    return [cache.derive(_signatures, end) for end in ends]


def _segment_document(cache: PackageCache, name: str, *ends: HistoryUntil) -> dict[str, bytes]:
    return document(name, _tracks(cache, ends))


def _tracks(cache: PackageCache, ends: Sequence[HistoryUntil]) -> list[Judged]:
    return symbol_tracks(cache.derive(_stretches, end) for end in ends)


def _stretches(end: HistoryUntil) -> list[Judged]:
    return end.replay.covering(end.release).stretches[end.release]


def _signatures(end: HistoryUntil) -> Signatures:
    return end.replay.covering(end.release).signatures[end.release]
