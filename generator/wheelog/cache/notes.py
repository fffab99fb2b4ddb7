"""The stored results behind the authors' notes: what an archive holds, and each section once parsed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from wheelog.cache.package import PackageCache, StoredRelease
from wheelog.model.notes import AuthorNote
from wheelog.notes.files import LARGEST_FILE, ArchiveNotes, may_hold_notes, read_notes, read_sdist
from wheelog.notes.parsing import parse_notes
from wheelog.notes.titles import version_key


@dataclass(frozen=True)
class Sdist:
    """An sdist as an argument of `derive`. It is fetched only if its notes are not stored."""

    cache_key: str
    fetch: Callable[[], Path]
    cache: PackageCache


def sdist_sections(sdist: Sdist) -> dict[str, AuthorNote]:
    return read_sdist(sdist.fetch(), sdist.cache.package, sdist.cache.settings)


def shipped_notes(stored: StoredRelease) -> ArchiveNotes:
    """Return the notes of all versions in the archive that stands for a release."""
    snapshot, cache = stored.snapshot, stored.contents
    files = {
        path: cache.read(member)
        for path, member in snapshot.members.items()
        if member.content == "text"
        and member.size <= LARGEST_FILE
        and may_hold_notes(path, cache.package, snapshot.is_wheel)
    }
    return read_notes(files, cache.package)


def own_notes(stored: StoredRelease) -> ArchiveNotes:
    """Return `shipped_notes` without the other versions' sections, which every release would repeat."""
    notes, own = shipped_notes(stored), version_key(stored.release.version)
    return notes._replace(sections={key: note for key, note in notes.sections.items() if key == own})


def parsed(cache: PackageCache, note: AuthorNote) -> AuthorNote:
    return replace(note, blocks=cache.derive(parse_notes, note.text, note.targets, note.markup))
