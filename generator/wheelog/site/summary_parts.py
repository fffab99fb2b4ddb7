"""The data behind the summary of a range, and behind the search's histories of symbols and pins."""

from wheelog.render.documents import document, sharded
from wheelog.render.verdicts.documents import summary_documents
from wheelog.site.parts import History, PartWriter


def write_summaries(history: History, writer: PartWriter) -> list[str]:
    """Return the names of the files."""
    cache = writer.changelog.cache
    deltas = [cache.delta(comparison.pair) for comparison in history.comparisons]
    summary, names = summary_documents(history.comparisons, deltas, cache.settings.ignore)
    files = document("summary", summary) | sharded("names", names)
    writer.write_files("summaries", files)
    return list(files)
