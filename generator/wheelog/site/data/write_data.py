"""The data of a package's folder, which its scripts read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain

from wheelog.cache.package import PackageCache
from wheelog.cache.segments import Segment
from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.templating import Files
from wheelog.history.words import Postings, postings
from wheelog.model.files import FileChange
from wheelog.site.data import indexes
from wheelog.site.data.calls import CallSegment
from wheelog.site.data.definition_data import SymbolData
from wheelog.site.data.documents import id_of, manifest
from wheelog.site.data.notes import AuthorsNotes
from wheelog.site.data.summaries import summary_files
from wheelog.site.data.weaves import Weaves
from wheelog.site.history import History
from wheelog.site.outputs import OutputWriter


@contextmanager
def writing_data(history: History, writer: OutputWriter) -> Iterator[None]:
    """Start writing the data, let the block queue more work, and then write the data's manifest."""
    changelog, segments = writer.changelog, history.segments
    notes = AuthorsNotes(tuple((one.pair, one.notes) for one in history.upgrades.values()))
    # The largest first, so that the workers end together.
    calls, words = map(CallSegment, segments), map(WordSegment, segments)
    listed = writer.queue([*calls, SymbolData(tuple(segments)), notes, *words], "indexing")
    weaves = Weaves(history.groups)
    woven = writer.queue(weaves.outputs, "file histories")
    yield

    # What needs the briefs is made here, where they are loaded, while the workers do the rest.
    files = (
        summary_files(changelog.cache, history.briefs)
        | indexes.releases_documents(changelog.package, history, changelog.settings)
        | indexes.paths_document(changelog.package, history.groups)
    )
    ids = {output: id_of(name) for output, [name] in zip(weaves.outputs, writer.names(woven), strict=True)}
    tracks = [track for group in history.groups for track in group.tracks]
    files |= indexes.tracks_documents(tracks, weaves.of_tracks(ids))
    assets = Templates(changelog.settings.templates_dir).assets_folder
    writer.write_files("data", files | manifest([*chain(*writer.names(listed)), *files], assets))


@dataclass(frozen=True)
class WordSegment:
    """The word index of a run of releases."""

    segment: Segment

    def files(self, cache: PackageCache) -> Files:
        steps = (indexes.indexed_changes(cache.compare(pair).files) for pair in self.segment.pairs)
        indexed = ((changes, cache.derive(_postings, cache, changes)) for changes in steps)
        return indexes.words_documents(self.segment.versions[0], indexed)


def _postings(cache: PackageCache, changes: Sequence[FileChange]) -> Postings:
    return postings(changes, cache.diff)
