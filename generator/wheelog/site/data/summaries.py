"""The data behind the summary of a range, and behind the search's histories of names."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from wheelog.cache.package import PackageCache
from wheelog.model.comparison import Brief
from wheelog.site.data.documents import document, sharded
from wheelog.site.data.ranges.documents import summary_documents, symbol_tracks
from wheelog.site.data.ranges.names import LazyReplay, Signatures
from wheelog.site.data.ranges.releases import Releases
from wheelog.site.data.ranges.tracks import Judged

# Long runs bound the memory, since the verdicts of all releases would take more than the history itself.
# A short run holds the newest releases, and is all that most updates write again.
LONG_RUN, SHORT_RUN = 256, 16


class HistoryUntil(NamedTuple):
    """A history up to one of its releases, as an argument of `derive`."""

    cache_key: str
    release: int
    replay: LazyReplay


def summary_files(cache: PackageCache, briefs: Sequence[Brief]) -> dict[str, bytes]:
    """Return the documents `summary` and `names` of a whole history. Old tracks lie in `summary-N`."""
    releases, ignore = Releases(cache, briefs), cache.settings.ignore
    keys = cache.history_keys(brief.pair for brief in briefs)
    starts = {*range(0, len(keys), LONG_RUN), (len(keys) - 1) // SHORT_RUN * SHORT_RUN}
    files: dict[str, bytes] = {}
    signatures: list[Signatures] = []
    for number, (start, stop) in enumerate(pairwise([*sorted(starts), len(keys)])):
        replay = LazyReplay(releases, ignore, stop)
        ends = [HistoryUntil(keys[at], at, replay) for at in range(start, stop)]
        if stop < len(keys):
            files |= cache.derive(_run_document, cache, f"summary-{number}", *ends)
            signatures += cache.derive(_run_signatures, cache, *ends)
        else:
            signatures += _run_signatures(cache, *ends)
    summary, names = summary_documents(releases, signatures, ignore)
    return files | document("summary", summary | {"symbols": _tracks(cache, ends)}) | sharded("names", names)


def _run_signatures(cache: PackageCache, *ends: HistoryUntil) -> list[Signatures]:
    return [cache.derive(_signatures, end) for end in ends]


def _run_document(cache: PackageCache, name: str, *ends: HistoryUntil) -> dict[str, bytes]:
    return document(name, _tracks(cache, ends))


def _tracks(cache: PackageCache, ends: Sequence[HistoryUntil]) -> list[Judged]:
    return symbol_tracks(cache.derive(_stretches, end) for end in ends)


def _stretches(end: HistoryUntil) -> list[Judged]:
    return end.replay.covering(end.release).stretches[end.release]


def _signatures(end: HistoryUntil) -> Signatures:
    return end.replay.covering(end.release).signatures[end.release]
