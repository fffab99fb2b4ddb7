"""The work on one locked package. Each function is a task for a worker, and may fail by itself."""

import gc
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from wheelog import wording
from wheelog.api.inputs import Inputs
from wheelog.api.namespaces import Target
from wheelog.api.resolver import Resolver
from wheelog.cache.opening import with_store
from wheelog.changelog import Changelog, with_changelog
from wheelog.compare.destinations import destinations
from wheelog.config.settings import Settings
from wheelog.findings.native import unread_native_code
from wheelog.findings.rules import added_findings
from wheelog.model.api import State
from wheelog.model.errors import WheelogError
from wheelog.model.files import Contents, Member, Snapshot
from wheelog.model.findings import Finding
from wheelog.model.pythons import Pythons
from wheelog.model.releases import Listing, ProjectStatus, Release
from wheelog.model.text import count
from wheelog.notes.advisories import advisories_in
from wheelog.python.modules import absolute_name, find_modules, is_package, prefixes
from wheelog.python.reader import is_python, reading_of
from wheelog.python.shapes import Import
from wheelog.release_notes import ReleaseNotes
from wheelog.reviews.locks.pins import Pin
from wheelog.reviews.topics.inspection import Inspection, Question
from wheelog.reviews.topics.refusals import refusal
from wheelog.reviews.topics.types import trail
from wheelog.reviews.trust import fetch_locked
from wheelog.reviews.uses.code import MOST_SOURCE, Usage, find_uses
from wheelog.reviews.uses.files import SourceFile
from wheelog.reviews.uses.shapes import parts_after_step
from wheelog.sources.archive import read_entries
from wheelog.sources.layout import Layout
from wheelog.sources.metadata import read_metadata

_METADATA = ("/METADATA", "PKG-INFO", "/requires.txt")
_EXTRA = re.compile(r"extra ([\w.-]+)")
MANY_USES = 50
Asked = str | Question  # a dotted name asks for its state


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


class Lead(NamedTuple):
    """Where in other packages a name may be defined."""

    names: tuple[str, ...]
    imported: tuple[str, ...]  # of each name, the start that the import must hand over
    is_starred: bool = False
    is_complete: bool = False  # it can come from nowhere else


class Resolved(NamedTuple):
    states: dict[str, State | None]
    abstract: dict[str, frozenset[str]]  # of each class, what a subclass must implement
    leads: dict[str, Lead]
    unstarred: frozenset[str]  # the names that a star import of their module leaves out
    injectable: frozenset[str]  # those that seem absent, in a module that may be replaced as it is imported
    details: dict[Question, Any]

    def joined(self, other: "Resolved | None") -> "Resolved":
        if not other:
            return self
        return Resolved(
            self.states | other.states,
            self.abstract | other.abstract,
            self.leads | other.leads,
            self.unstarred | other.unstarred,
            self.injectable | other.injectable,
            self.details | other.details,
        )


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

    def read(store: Path) -> Listing:
        with closing(Changelog(archive.package, archive.settings, store)) as changelog:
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


def resolve(archive: Archive, asked: Iterable[Asked], pythons: Pythons) -> Resolved:
    """Answer what is asked of the release, and what is sure to be asked next."""

    def work(changelog: Changelog) -> Resolved:
        [release] = changelog.sync([archive.release])
        if release.gap:
            raise WheelogError(f"{archive.version} cannot be read: {release.gap}.")
        snapshot = changelog.cache.snapshot(release)
        resolver = Resolver(Inputs(snapshot, changelog.cache, release.version, pythons))
        inspection = Inspection(resolver, changelog.cache)
        states: dict[str, State | None] = {}
        details: dict[Question, Any] = {}
        waiting = sorted(asked, key=str)
        for one in waiting:
            if isinstance(one, str) and one not in states:
                states[one] = resolver.resolve(one)
                waiting += _questions_after(one, states[one])
            elif isinstance(one, Question) and one not in details:
                details[one] = one.topic(inspection, one.name)
                if one.topic is trail:
                    waiting += (name for name in details[one].names(one.name) if _is_in(archive, name))
        abstract = {
            name: resolver.abstract_members(name)
            for name, state in states.items()
            if state and state.what == "class"
        }
        leads = {name: lead for name in states if (lead := _lead(resolver, name))}
        unstarred = frozenset(name for name in states if _is_unstarred(resolver, name))
        injectable = frozenset(
            name
            for name, state in states.items()
            if not state and _may_inject(resolver, changelog.cache, name)
        )
        return Resolved(states, abstract, leads, unstarred, injectable, details)

    return with_changelog(archive.package, archive.settings, work)


def _questions_after(name: str, state: State | None) -> Iterator[Question]:
    if may_pass_a_value(name, state):
        yield Question(trail, name)
    elif not state or state.what == "unknown":
        yield Question(refusal, name)


def may_pass_a_value(name: str, state: State | None) -> bool:
    """Tell whether the name goes on past an attribute or a step, so that only types can follow it."""
    return parts_after_step(name) is not None or bool(state and state.doubt and state.doubt.kind == "object")


def _is_in(archive: Archive, name: str) -> bool:
    return not archive.modules.isdisjoint(prefixes(name))


def _lead(resolver: Resolver, name: str) -> Lead | None:
    """Return where the name leads out of the release, by an import of it, a base, or star imports."""
    target, _, rest = resolver.walk(name)
    if target and not resolver.inputs.has(target.module):
        return Lead((target.dotted,), (Target(target.module, target.name.partition(".")[0]).dotted,))
    if target and target.name and (lead := _inherited(resolver, name)):
        return lead
    if not target or target.name or not rest:
        return None
    sources, is_complete = [target.module], True
    outside = []
    for module in sources:
        outline, files = resolver.spaces.outline(module), resolver.inputs.files(module)
        is_complete = is_complete and bool(outline and not outline.doubt and not outline.served)
        for star in reversed(outline.stars) if outline and files else ():
            source = absolute_name(star.module, module, bool(files and is_package(files.file.path)))
            if not resolver.inputs.has(source):
                outside.append(source)
            elif source not in sources and not _is_unstarred(resolver, f"{source}.{rest[0]}"):
                sources.append(source)
    names = tuple(".".join([source, *rest]) for source in outside)
    return (
        Lead(names, tuple(f"{source}.{rest[0]}" for source in outside), True, is_complete) if names else None
    )


def _inherited(resolver: Resolver, name: str) -> Lead | None:
    """Return the bases in other packages that may have a member which the class itself lacks."""
    owner, _, rest = resolver.walk(name.removesuffix(".__init__"))
    rest += ["__init__"] * name.endswith(".__init__")
    if not (owner and rest and rest[0].isidentifier()):
        return None
    bases, is_complete = resolver.classes.outside_bases(owner, rest[0])
    if not bases or (rest[0] == "__init__" and (bases[1:] or not is_complete)):
        return None
    names = tuple(".".join([base, *rest]) for base in bases)
    return Lead(names, tuple(f"{base}.{rest[0]}" for base in bases), is_complete=is_complete)


def _may_inject(resolver: Resolver, contents: Contents, name: str) -> bool:
    """Tell whether a module above the name, or one that it imports from, touches the import machinery."""
    modules = prefixes(name)[:-1]
    for module in prefixes(name)[:-1]:
        outline = resolver.spaces.outline(module)
        imported = (one for one, how in outline.names.items() if isinstance(how, Import)) if outline else ()
        modules += (target.module for one in imported if (target := resolver.spaces.look_up(module, one)))
    files = (found.file for found in map(resolver.inputs.files, set(modules)) if found)
    return any(reading_of(file, contents).may_serve_modules for file in files if is_python(file))


def _is_unstarred(resolver: Resolver, name: str) -> bool:
    module, _, last = name.rpartition(".")
    outline = resolver.spaces.outline(module)
    if not outline or (outline.exports is None and not outline.computed_exports):
        return last.startswith("_")
    listed = resolver.spaces.namespace(module).listed
    return listed is not None and last not in listed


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
