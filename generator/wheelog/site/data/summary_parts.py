"""The data behind the summary of a range, behind the search's histories and the feed."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, product

from wheelog.cache.package import PackageCache
from wheelog.compare.deltas import Delta
from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.templating import Files
from wheelog.model.comparison import Comparison
from wheelog.model.keys import key_of
from wheelog.site.data.documents import document, sharded
from wheelog.site.data.ranges.documents import summary_documents, symbol_tracks
from wheelog.site.data.ranges.names import Replay, signatures_of, stretches_of
from wheelog.site.pages.feed import FeedEntry, feed_entry, in_feed
from wheelog.site.parts import History, OfWholeHistory, describe

RELEASES_IN_VOLUME = 256


class Summaries(OfWholeHistory):
    def files(self, cache: PackageCache) -> Files:
        comparisons = cache.comparisons(self.pairs)
        deltas = list(map(cache.delta, self.pairs))
        keys = _judge_symbols(cache, comparisons, deltas)
        *full, last = (keys[at : at + RELEASES_IN_VOLUME] for at in range(0, len(keys), RELEASES_IN_VOLUME))
        volumes = {f"summary-{number}": some for number, some in enumerate(full)}
        files: Files = {}
        for name, some in volumes.items():
            files |= cache.derive(_volume, (name, some[-1]), partial(tuple, (cache, name, some)))
        signatures = [cache.derive(signatures_of, key, tuple) for key in keys]
        summary, names = summary_documents(comparisons, deltas, signatures, cache.settings.ignore)
        summary |= {"volumes": list(volumes), "symbols": _tracks(cache, last)}
        return files | document("summary", summary) | sharded("names", names)


def _volume(cache: PackageCache, name: str, keys: Sequence[str]) -> dict[str, bytes]:
    """The symbols' tracks over a run of old releases, which an update leaves alone."""
    return document(name, _tracks(cache, keys))


def feed_entries(history: History, cache: PackageCache, templates: Templates) -> list[FeedEntry]:
    shared = history.base_url, cache.settings.values("summary"), templates.version

    def entry(comparison: Comparison) -> FeedEntry:
        listed = [release and describe(release) for release in comparison.pair]
        identity = cache.pair_key(comparison.pair), listed, comparison.summary.deprecation_dates, shared
        return cache.derive(feed_entry, identity, lambda: (comparison, history.base_url, templates))

    return list(map(entry, in_feed(history.comparisons)))


def _judge_symbols(
    cache: PackageCache, comparisons: Sequence[Comparison], deltas: Sequence[Delta]
) -> list[str]:
    """Store what each release adds, under a key for the whole history up to it. Return those keys."""
    ignore = cache.settings.ignore
    pairs = (cache.pair_key(comparison.pair) for comparison in comparisons)
    _, *keys = accumulate(pairs, key_of, initial=key_of(ignore))
    replay = None
    for (release, key), stage in product(enumerate(keys), (stretches_of, signatures_of)):
        if not cache.has_derived(stage, key):
            replay = replay or Replay(comparisons, deltas, ignore, since=release)
            cache.derive(stage, key, partial(tuple, (replay, release)))
    return keys


def _tracks(cache: PackageCache, keys: Sequence[str]) -> object:
    # All is stored by now, so no arguments are needed.
    return symbol_tracks(cache.derive(stretches_of, key, tuple) for key in keys)
