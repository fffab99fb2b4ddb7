"""The authors' notes for the browser: each release's for a range, and their words for the search."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from wheelog.cache.package import PackageCache
from wheelog.formats import urls
from wheelog.formats.markdown.notes import notes_html, page_linker, split_long
from wheelog.history.words import words_in
from wheelog.model.comparison import Comparison
from wheelog.model.notes import Notes
from wheelog.model.releases import Pair
from wheelog.notes.naming import needs_notes, terms_of_notes
from wheelog.release_notes import with_notes
from wheelog.site.data.documents import sharded
from wheelog.wording import notes as wording


class Quoted(NamedTuple):
    version: str
    path: str
    title: str  # of the fold that holds it, unless it comes first
    open: str  # HTML, whose links to changes start at the package's folder
    folded: str


class ReleaseEntry(NamedTuple):
    """What one release's page has of notes, as `lib/notes.js` reads it."""

    sections: list[Quoted]
    terms: list[str]  # as in `notes/naming.py`
    lacking: list[str]  # the versions whose lack of notes matters in a range that only passes them
    words: list[str]


@dataclass(frozen=True)
class AuthorsNotes:
    """The documents `notes`, by version, and `note-words`. A history without notes has neither."""

    releases: tuple[tuple[Pair, Notes], ...]

    def files(self, cache: PackageCache) -> dict[str, bytes]:
        if not any(notes.sections for _, notes in self.releases):
            return {}
        entries, versions = {}, defaultdict(list)
        for pair, notes in self.releases:
            entry = cache.derive(_entry, cache, pair, notes)
            entries[pair[1].version] = entry[:-1]
            for word in entry.words:
                versions[word].append(pair[1].version)
        return sharded("notes", entries) | sharded("note-words", versions)


def _entry(cache: PackageCache, pair: Pair, notes: Notes) -> ReleaseEntry:
    new = pair[1]
    lacking = [version for version in notes.lacking if version != new.version or needs_notes(new)]
    if not notes.sections:
        return ReleaseEntry([], sorted(terms_of_notes(notes)), lacking, [])
    comparison = with_notes(cache, cache.compare(pair), notes)
    blocks = (block for note in comparison.summary.notes.sections for block in note.blocks)
    words = {word for block in blocks for line in block.text.split("\n") for word in words_in(line)}
    return ReleaseEntry(_quoted(comparison), sorted(terms_of_notes(notes)), lacking, sorted(words))


def _quoted(comparison: Comparison) -> list[Quoted]:
    link = page_linker(comparison, urls.Places(comparison), urls.release_url(comparison.version))
    return [
        Quoted(
            note.version,
            note.path,
            wording.earlier_title(note),
            *(notes_html(blocks, link) for blocks in split_long(note.blocks)),
        )
        for note in comparison.summary.notes.sections
    ]
