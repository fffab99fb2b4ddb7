"""The work on one locked package. Each function is a task for a worker, and may fail by itself."""

from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from wheelog import wording
from wheelog.api.inputs import Inputs
from wheelog.api.resolver import Resolver
from wheelog.cache.opening import with_store
from wheelog.changelog import Changelog, with_changelog
from wheelog.config.settings import Settings
from wheelog.findings.native import unread_native_code
from wheelog.findings.rules import added_findings
from wheelog.model.api import State
from wheelog.model.errors import WheelogError
from wheelog.model.files import Member, Snapshot
from wheelog.model.findings import Finding
from wheelog.model.pythons import Pythons
from wheelog.model.releases import Release
from wheelog.model.text import count
from wheelog.python.modules import find_modules
from wheelog.reviews.locks.pins import Pin
from wheelog.reviews.trust import fetch_locked
from wheelog.reviews.uses.code import MOST_SOURCE, Usage, find_uses
from wheelog.sources.archive import read_entries
from wheelog.sources.layout import Layout
from wheelog.sources.metadata import read_metadata

_METADATA = ("/METADATA", "PKG-INFO", "/requires.txt")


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


class Compared(NamedTuple):
    headline: str
    findings: tuple[Finding, ...]
    unanalysed: tuple[str, ...]
    native: bool = False  # its native code changed


class Resolved(NamedTuple):
    states: dict[str, State | None]
    abstract: dict[str, frozenset[str]]  # of each class, what a subclass must implement


def fetch(pin: Pin, settings: Settings) -> Archive:
    def download(store: Path) -> tuple[Release, Path]:
        # Under the store's lock, but without opening it, which waits for the disk.
        with closing(Changelog(pin.name, settings, store)) as changelog:
            return fetch_locked(changelog, pin)

    release, file = with_store(settings.cache, pin.name, download)
    snapshot, texts = _skim(pin.name, release, file, settings, lambda name: name.endswith(_METADATA))
    metadata = read_metadata(snapshot, lambda path: texts.get(path, b""))
    required = frozenset(
        key.name for key in metadata.values if key.field == "Requires-Dist" and "extra" not in key.scope
    )
    modules = frozenset(find_modules(snapshot))
    return Archive(pin.name, pin.version, release, file, settings, modules, required, metadata.pythons)


def compare(old: Archive | None, new: Archive) -> Compared:
    """Return what a report says of the upgrade, or of a package that is new to the lock."""

    def work(changelog: Changelog) -> Compared:
        comparison = changelog.compare(old.release if old else None, new.release)
        summary = comparison.summary
        if old:
            native = bool(unread_native_code(comparison.files))
            return Compared(wording.headline(comparison), summary.findings, summary.unanalysed, native)
        marks = changelog.cache.facts(comparison.new.release).marks
        findings = tuple(dict.fromkeys((*added_findings(marks), *summary.findings)))
        return Compared(f"new to the lock, with {count(comparison.new.file_count, 'file')}", findings, ())

    return with_changelog(new.package, new.settings, work)


def search(archive: Archive, watched: Collection[str]) -> Usage:
    """Find the release's uses of the watched import names. Nothing of it is stored."""
    snapshot, texts = _skim(
        archive.package, archive.release, archive.file, archive.settings, lambda name: name.endswith(".py")
    )
    sources, shipped, large = {}, {}, []
    for module, member in find_modules(snapshot).items():
        path = module.replace(".", "/") + ("/__init__.py" if member.path.endswith("/__init__.py") else ".py")
        if member.path in texts:
            sources[path], shipped[path] = texts[member.path], member.path
        elif member.path.endswith(".py"):
            large.append(member.path)
    usage = find_uses(sources, watched, archive.settings.platform, installed=True)
    uses = [use._replace(path=shipped[use.path]) for use in usage.uses]
    return Usage(uses, [*large, *(shipped[path] for path in usage.unread)])


def resolve(archive: Archive, names: Iterable[str], pythons: Pythons) -> Resolved:
    def work(changelog: Changelog) -> Resolved:
        [release] = changelog.sync([archive.release])
        if release.gap:
            raise WheelogError(f"{archive.version} cannot be read: {release.gap}.")
        snapshot = changelog.cache.snapshot(release)
        resolver = Resolver(Inputs(snapshot, changelog.cache, release.version, pythons))
        states = {name: resolver.resolve(name) for name in names}
        abstract = {
            name: resolver.abstract_members(name)
            for name, state in states.items()
            if state and state.what == "class"
        }
        return Resolved(states, abstract)

    return with_changelog(archive.package, archive.settings, work)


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
