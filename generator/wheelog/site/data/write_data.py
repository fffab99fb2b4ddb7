"""The data of a package's folder, which its scripts read."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, pairwise

from wheelog.cache.package import PackageCache
from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.templating import Files
from wheelog.history.words import Postings, postings
from wheelog.model.comparison import Comparison
from wheelog.model.files import FileChange
from wheelog.model.releases import Pair
from wheelog.site.data import indexes
from wheelog.site.data.calls import CallSegment
from wheelog.site.data.definition_data import symbol_documents
from wheelog.site.data.documents import id_of, manifest
from wheelog.site.data.notes import AuthorsNotes
from wheelog.site.data.summaries import summary_files
from wheelog.site.data.weaves import Weaves
from wheelog.site.outputs import History, OutputWriter

SEGMENT_RARITIES = (8, 64, 512)


@contextmanager
def writing_data(history: History, writer: OutputWriter) -> Iterator[None]:
    """Start writing the data, let the block queue more work, and then write the data's manifest."""
    changelog, comparisons = writer.changelog, history.comparisons
    tracks = [track for group in history.groups for track in group.tracks]
    weaves = Weaves(history.groups)
    segments = _segments(comparisons, sliding=bool(changelog.settings.last))
    pairs = tuple(comparison.pair for comparison in comparisons)
    notes = AuthorsNotes(tuple((pair, history.notes.of(pair)) for pair in pairs))
    calls = [CallSegment(segment.pairs) for segment in segments]
    # The largest first, so that the workers end together.
    listed = writer.queue([*calls, notes, *segments], "indexing")
    woven = writer.queue(weaves.outputs, "file histories")
    yield

    # What spans the whole history is made here, where that is loaded, while the workers do the rest.
    spanning = summary_files(changelog.cache, comparisons) | symbol_documents(changelog.cache, comparisons)
    ids = {output: id_of(name) for output, [name] in zip(weaves.outputs, writer.names(woven), strict=True)}
    spans = [[new.version for _, new in segment.pairs] for segment in segments]
    files = (
        spanning
        | indexes.releases_documents(history.tree, comparisons, spans, changelog.settings)
        | indexes.paths_document(changelog.package, history.groups)
        | indexes.tracks_documents(tracks, weaves.of_tracks(ids))
    )
    assets = Templates(changelog.settings.templates_dir).assets_folder
    writer.write_files("data", files | manifest([*chain(*writer.names(listed)), *files], assets))


@dataclass(frozen=True)
class WordSegment:
    """The word index of a run of releases."""

    pairs: tuple[Pair, ...]

    def files(self, cache: PackageCache) -> Files:
        steps = (indexes.indexed_changes(cache.compare(pair).files) for pair in self.pairs)
        indexed = ((changes, cache.derive(_postings, cache, changes)) for changes in steps)
        return indexes.words_documents(self.pairs[0][1].version, indexed)


def _postings(cache: PackageCache, changes: Sequence[FileChange]) -> Postings:
    return postings(changes, cache.diff)


def _segments(comparisons: Sequence[Comparison], sliding: bool) -> list[WordSegment]:
    """Cut the history into segments: short ones where it changes, and long ones elsewhere.

    A search asks every segment, so there are few.
    A segment ends at the last version of each rarity, which the version's own hash decides, and in a
    sliding window at the first too. So a new or a dropped release seldom changes more than a short one.
    """
    hashes = [zlib.crc32(comparison.version.encode()) for comparison in comparisons]
    ends = {0, len(comparisons)}
    for rarity in SEGMENT_RARITIES:
        rare = [position + 1 for position, value in enumerate(hashes) if value % rarity == 0]
        ends.update(rare[:1] if sliding else (), rare[-1:])
    return [
        WordSegment(tuple(comparison.pair for comparison in comparisons[start:end]))
        for start, end in pairwise(sorted(ends))
    ]
