"""The data behind the summary of a range, behind the search's histories and the feed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, product

from wheelog.cache.package import PackageCache
from wheelog.compare.deltas import Delta
from wheelog.model.comparison import Comparison
from wheelog.model.keys import key_of
from wheelog.render.assets import Templates
from wheelog.render.documents import document, sharded
from wheelog.render.feed import FeedEntry, feed_entry, in_feed
from wheelog.render.templating import Files
from wheelog.render.verdicts.documents import summary_documents, symbol_tracks
from wheelog.render.verdicts.symbols import Replay, signatures_of, stretches_of
from wheelog.site.parts import History, PartWriter, describe

RELEASES_IN_VOLUME = 256


def write_summaries(history: History, writer: PartWriter) -> list[str]:
    """Return the names of the files."""
    cache, comparisons = writer.changelog.cache, history.comparisons
    deltas = [cache.delta(comparison.pair) for comparison in comparisons]
    keys = _judge_symbols(cache, comparisons, deltas)
    *full, last = (keys[at : at + RELEASES_IN_VOLUME] for at in range(0, len(keys), RELEASES_IN_VOLUME))
    volumes = [Volume(f"summary-{number}", tuple(some)) for number, some in enumerate(full)]
    cache.commit()  # workers read what was just judged
    written = writer.write(volumes, "range summaries")
    signatures = [cache.derive(signatures_of, key, tuple) for key in keys]
    summary, names = summary_documents(comparisons, deltas, signatures, cache.settings.ignore)
    summary |= {"volumes": [volume.name for volume in volumes], "symbols": _tracks(cache, last)}
    files = document("summary", summary) | sharded("names", names)
    writer.write_files("summaries", files)
    return [*chain(*written), *files]


@dataclass(frozen=True)
class Volume:
    """The symbols' tracks over a run of old releases, which an update leaves alone."""

    name: str
    keys: tuple[str, ...]

    def inputs(self) -> object:
        return self.name, self.keys[-1]

    def files(self, cache: PackageCache) -> Files:
        return document(self.name, _tracks(cache, self.keys))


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
