"""The parts of a package's folder that are made, and reused, one at a time. Workers run these."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wheelog.fingerprint import key_of
from wheelog.history.events import Family
from wheelog.library import Library
from wheelog.model import FileChange, Member, Pair, Release
from wheelog.render import data, pages, records
from wheelog.render.highlight import Coloured, colour, language_of
from wheelog.render.pages import Position
from wheelog.render.patch import render_patch
from wheelog.render.templating import Files
from wheelog.site.writer import Digests, write_staged


@dataclass(frozen=True)
class FamilyUnit:
    """The history pages and the weave of one file, under all its names."""

    family: Family

    def inputs(self) -> object:
        return self.family.tracks

    def files(self, library: Library) -> Files:
        files = data.weave_files(self.family, library.diff, partial(_colours, library))
        for path, events in self.family.histories.items():
            files |= pages.history_page(library.package, path, events)
        return files


@dataclass(frozen=True)
class ReleaseUnit:
    """The page of one pair, with its patch and JSON; or the page of a first release or a gap."""

    pair: Pair
    position: Position

    def inputs(self) -> object:
        position = self.position
        releases = [release and describe(release) for release in (*self.pair, *position.skipped)]
        return releases, position.folder, position.previous, position.next

    def files(self, library: Library) -> Files:
        old, new = self.pair
        if new.gap:
            return pages.gap_page(library.package, new, self.position)
        comparison = library.compare(self.pair)
        if not old:
            return pages.first_page(comparison, self.position)
        colours = partial(_colours, library)
        record = records.dumps(library.package, records.diff_record(comparison))
        return pages.pair_page(comparison, self.position, library.diff, colours, library.settings) | {
            f"{self.position.folder}changes.diff": render_patch(comparison.files, library.diff_body),
            f"{self.position.folder}changes.json": record.encode(),
        }


def describe(release: Release) -> object:
    """All that output may depend on. Where the file was found is not part of it."""
    artifact = release.artifact
    listed = (artifact.uploaded, artifact.yanked, artifact.yank_reason, artifact.provenance)
    content = release.gap or artifact.identity
    return release.version, release.prerelease, release.flavor, artifact.filename, content, listed


def write_unit(target: Path, stage: Path, library: Library, unit: FamilyUnit | ReleaseUnit) -> Digests:
    return write_staged(target, stage, unit.files(library))


def postings_key(changes: list[tuple[int, FileChange]]) -> str:
    sides = [
        (number, change.old and change.old[:2], change.new and change.new[:2]) for number, change in changes
    ]
    return key_of("postings", sides, [change.added + change.removed for _, change in changes])


def postings(library: Library, changes: list[tuple[int, FileChange]]) -> dict[str, str]:
    return library.store.derive(postings_key(changes), lambda: data.postings(changes, library.diff))


def store_postings(library: Library, changes: list[tuple[int, FileChange]]) -> None:
    postings(library, changes)


def _colours(library: Library, member: Member | None) -> Coloured:
    if not member or not member.readable:
        return Coloured([], None)
    settings, language = library.settings, language_of(member)
    inputs = ("colours", member.digest, language, settings.max_highlight_size, settings.max_highlight_seconds)
    return library.derive(inputs, lambda: colour(library.read(member), language, settings))
