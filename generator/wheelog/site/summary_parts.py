"""The data behind the summary of a range, behind the search's histories and the feed."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from wheelog.cache.package import PackageCache
from wheelog.compare.deltas import Delta
from wheelog.model.comparison import Comparison
from wheelog.model.keys import key_of
from wheelog.render.assets import Templates
from wheelog.render.documents import document, sharded
from wheelog.render.feed import FeedEntry, feed_entry, in_feed
from wheelog.render.verdicts.documents import summary_documents
from wheelog.render.verdicts.symbols import Replay, SymbolNews, symbol_news
from wheelog.site.parts import History, PartWriter, describe


def write_summaries(history: History, writer: PartWriter) -> list[str]:
    """Return the names of the files."""
    cache, comparisons = writer.changelog.cache, history.comparisons
    deltas = [cache.delta(comparison.pair) for comparison in comparisons]
    news = _symbol_news(cache, comparisons, deltas)
    summary, names = summary_documents(comparisons, deltas, news, cache.settings.ignore)
    files = document("summary", summary) | sharded("names", names)
    writer.write_files("summaries", files)
    return list(files)


def feed_entries(history: History, cache: PackageCache, templates: Templates) -> list[FeedEntry]:
    shared = history.base_url, cache.settings.values("summary"), templates.version

    def entry(comparison: Comparison) -> FeedEntry:
        listed = [release and describe(release) for release in comparison.pair]
        identity = cache.pair_key(comparison.pair), listed, comparison.summary.deprecation_dates, shared
        return cache.derive(feed_entry, identity, lambda: (comparison, history.base_url, templates))

    return list(map(entry, in_feed(history.comparisons)))


def _symbol_news(
    cache: PackageCache, comparisons: Sequence[Comparison], deltas: Sequence[Delta]
) -> list[SymbolNews]:
    """Each release's is stored under the whole history up to it, so an update judges only what is new."""
    ignore = cache.settings.ignore
    pairs = (cache.pair_key(comparison.pair) for comparison in comparisons)
    _, *keys = accumulate(pairs, key_of, initial=key_of(ignore))
    replay = None

    def arguments(release: int) -> tuple[Replay, int]:
        nonlocal replay
        replay = replay or Replay(comparisons, deltas, ignore, since=release)
        return replay, release

    return [cache.derive(symbol_news, key, partial(arguments, release)) for release, key in enumerate(keys)]
