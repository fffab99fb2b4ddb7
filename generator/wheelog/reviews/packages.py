"""The work on one locked package. Each function is a task for a worker, and may fail by itself."""

import gc
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from wheelog import wording
from wheelog.cache.opening import with_store
from wheelog.changelog import Changelog, with_changelog
from wheelog.compare.destinations import destinations
from wheelog.config.settings import Settings
from wheelog.findings.native import unread_native_code
from wheelog.findings.rules import added_findings
from wheelog.model.files import Member, Snapshot
from wheelog.model.findings import Finding
from wheelog.model.pythons import Pythons
from wheelog.model.releases import Listing, ProjectStatus, Release
from wheelog.model.text import count
from wheelog.notes.advisories import advisories_in
from wheelog.python.modules import find_modules
from wheelog.release_notes import ReleaseNotes
from wheelog.reviews.locks.pins import Pin
from wheelog.reviews.trust import fetch_locked
from wheelog.reviews.uses.code import MOST_SOURCE, Usage, find_uses
from wheelog.reviews.uses.files import SourceFile
from wheelog.sources.archive import read_entries
from wheelog.sources.layout import Layout
from wheelog.sources.metadata import read_metadata

_METADATA = ("/METADATA", "PKG-INFO", "/requires.txt")
_EXTRA = re.compile(r"extra ([\w.-]+)")
MANY_USES = 50


@dataclass(frozen=True)
class Archive:
    """A locked release on this machine, of which only the list of files and the metadata have been read."""

    package: str
    version: str
    release: Release = field(compare=False)
    file: Path = field(compare=False)
    settings: Settings = field(compare=False)
    modules: frozenset[str] = field(compare=False)
    requires: frozenset[str] = field(compare=False)  # without its extras
    pythons: Pythons = field(compare=False)  # those that it can be installed for
    status: ProjectStatus | None = field(compare=False, default=None)
    # Each is a name, a marker and the requirement, without those of extras. None if only a build would tell.
    requirements: tuple[tuple[str, str, str], ...] | None = field(compare=False, default=())
    # Of each package that only an extra requires, that extra.
    extras: Mapping[str, str] = field(compare=False, default_factory=dict)


class Compared(NamedTuple):
    headline: str
    findings: tuple[Finding, ...]
    unanalysed: tuple[str, ...]
    may_hide_impacts: tuple[str, ...]
    may_hide_findings: tuple[str, ...]
    native: bool = False  # its native code changed
    advisories: tuple[str, ...] = ()  # that the notes of the passed releases name
    unread_notes: str = ""  # says which notes may lie in an sdist that could not be had
    moved: Mapping[str, str] = {}  # names that are gone, and those that their definitions now have


class Importable(NamedTuple):
    names: frozenset[str]  # far more than it imports
    unread: list[str]


def fetch(pin: Pin, settings: Settings, listing: Listing | None = None) -> Archive:
    """Fetch a pin's archive. With a `listing`, the source is not asked for one."""

    def download(store: Path) -> tuple[Release, Path, ProjectStatus | None]:
        # Under the store's lock, but without opening it, which waits for the disk.
        with closing(Changelog(pin.name, settings, store)) as changelog:
            changelog.listing = listing or changelog.listing
            return *fetch_locked(changelog, pin), changelog.status

    release, file, status = with_store(settings.cache, pin.name, download)
    snapshot, texts = _skim(pin.name, release, file, settings, lambda name: name.endswith(_METADATA))
    metadata = read_metadata(snapshot, lambda path: texts.get(path, b""))
    needs = tuple(
        (key.name, key.scope, text)
        for key, declared in metadata.values.items()
        if key.field == "Requires-Dist" and "extra" not in key.scope
        for text in declared.value.split("\n")
    )
    required = frozenset(name for name, _, _ in needs)
    stated = None if "Requires-Dist" in metadata.unstated else needs
    extras = {
        key.name: extra[1]
        for key in metadata.values
        if key.field == "Requires-Dist" and key.name not in required and (extra := _EXTRA.match(key.scope))
    }
    modules = frozenset(find_modules(snapshot))
    return Archive(
        pin.name,
        pin.version,
        release,
        file,
        settings,
        modules,
        required,
        metadata.pythons,
        status,
        stated,
        extras,
    )


def published(archive: Archive) -> list[Release]:
    """List every release of the package, oldest first, at the source that this one came from."""
    return with_changelog(archive.package, archive.settings, lambda changelog: changelog.published)


def listing_of(archive: Archive) -> Listing:
    """Return all that the source of this release lists of its package."""
    # Fetching the release has just saved the listing, though without the tokens of signed addresses.
    is_signed = "?" in archive.release.artifact.location
    settings = archive.settings if is_signed else replace(archive.settings, offline=True)

    def read(store: Path) -> Listing:
        with closing(Changelog(archive.package, settings, store)) as changelog:
            return changelog.listing

    return with_store(archive.settings.cache, archive.package, read)


def compare(old: Archive | None, new: Archive) -> Compared:
    """Return what a report says of the upgrade, or of a package that is new to the lock."""

    def work(changelog: Changelog) -> Compared:
        comparison = changelog.compare(old.release if old else None, new.release)
        summary = comparison.summary
        if old:
            native = bool(unread_native_code(comparison.files))
            # Private modules count for impacts too.
            modules = (
                *summary.may_hide_api,
                *(one for one in summary.may_hide_findings if one != "setup.py"),
            )
            unread = summary.unanalysed, modules, summary.may_hide_findings
            notes = ReleaseNotes(changelog, [comparison.pair]).of(comparison.pair)
            noted = advisories_in(notes.sections), wording.notes.lack_of_notes(notes) * bool(notes.unfetched)
            moved = destinations(comparison)
            return Compared(wording.headline(comparison), summary.findings, *unread, native, *noted, moved)
        facts = changelog.cache.facts(comparison.new.release)
        findings = tuple(dict.fromkeys((*added_findings(facts.marks), *summary.findings)))
        headline = f"new to the lock, with {count(comparison.new.file_count, 'file')}"
        return Compared(headline, findings, (), (), tuple(sorted(facts.unread_code)))

    compared = with_changelog(new.package, new.settings, work)
    if not new.status:
        return compared
    marked = Finding("project-status", None, wording.status_text(new.package, new.status))
    return compared._replace(findings=(*compared.findings, marked))


def search(archive: Archive, watched: Collection[str]) -> Usage:
    """Find the release's uses of the watched import names. Nothing of it is stored."""
    sources, shipped, large = _sources(archive)
    usage = find_uses(sources, watched, archive.settings.platform, installed=True)
    if len(usage.uses) >= MANY_USES:
        gc.collect()  # the syntax trees lie in cycles, and those of one search after another would add up
    uses = [use._replace(path=shipped[use.path]) for use in usage.uses]
    return Usage(uses, [*large, *(shipped[path] for path in usage.unread)])


def importable(archive: Archive) -> Importable:
    """Return the names that a search of the release can find uses of, without parsing it."""
    sources, _, large = _sources(archive)
    names = (SourceFile(source).importable_names() for source in sources.values())
    return Importable(frozenset().union(*names), large)


def _sources(archive: Archive) -> tuple[dict[str, bytes], dict[str, str], list[str]]:
    """Return by import path the modules' texts and their paths in the archive, and the too large ones."""
    snapshot, texts = _skim(
        archive.package, archive.release, archive.file, archive.settings, lambda name: name.endswith(".py")
    )
    sources, shipped, large = {}, {}, []
    for module, member in find_modules(snapshot).items():
        path = module.replace(".", "/") + ("/__init__.py" if member.path.endswith("/__init__.py") else ".py")
        if member.path in texts:
            sources[path], shipped[path] = texts[member.path], member.path
        elif member.path.endswith(".py") and "tests" not in module.split("."):
            large.append(member.path)
    return sources, shipped, large


def _skim(
    package: str, release: Release, file: Path, settings: Settings, wanted: Callable[[str], bool]
) -> tuple[Snapshot, dict[str, bytes]]:
    """Return a snapshot with paths in place of hashes, and the wanted texts. Nothing else is inflated."""
    found: dict[str, bytes | None] = {}
    room = MOST_SOURCE
    for entry in read_entries(file, settings):
        found[entry.name] = None
        if wanted(entry.name) and not entry.is_link:
            text, limit = b"", min(settings.max_text_size, room)
            for chunk in entry.chunks:
                if len(text := text + chunk) > limit:
                    break
            else:
                found[entry.name], room = text, room - len(text)
    is_wheel = release.artifact.kind == "wheel"
    layout = Layout(found, package, release.artifact.version, is_wheel)
    texts = {layout.path_of(name): text for name, text in found.items() if text is not None}
    members = {path: Member(path, path, 0, "text", 0, ()) for path in sorted(map(layout.path_of, found))}
    return Snapshot(members, layout.stem, is_wheel, layout.folders, (), (), ""), texts
