"""The lock files in TOML and JSON. Each shape is declared, so that a damaged file is refused by its key."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from posixpath import basename
from typing import Any
from urllib.parse import unquote

from msgspec import Struct, convert, field
from packaging.utils import canonicalize_name

from wheelog.model.addresses import origin
from wheelog.model.pythons import pythons_of_poetry_range, pythons_of_range
from wheelog.reviews.locks.declared import has_pdm_sources, pdm_sources
from wheelog.reviews.locks.markers import Targets, targets_of
from wheelog.reviews.locks.pins import Beside, Kind, Lock, Pin, address, make_pin, merged

Table = dict[str, Any]
# The public index files each archive under its BLAKE2 hash.
_PUBLIC_FILE = re.compile(r"https://[^/]+/packages/[\da-f]{2}/[\da-f]{2}/[\da-f]{60}/[^/]+")


class _File(Struct):
    name: str = ""
    file: str = ""
    filename: str = ""
    url: str = ""
    path: str = ""
    hash: str = ""
    hashes: dict[str, str] = field(default_factory=dict)

    def pairs(self) -> list[tuple[str, str]]:
        name = self.name or self.file or self.filename or basename(unquote(address(self.url)) or self.path)
        return [(name, digest) for digest in (self.hash, *map(":".join, self.hashes.items()))]


def _hashes(*files: _File | None) -> list[tuple[str, str]]:
    return [pair for file in files if file for pair in file.pairs()]


def _host(*files: _File | None) -> str:
    """Return the private host or folder of the files, or "" if they are public. Some locks name no index."""
    places = (file.url or file.path for file in files if file)
    private = next((place for place in places if place and not _PUBLIC_FILE.fullmatch(place)), "")
    return "://".join(origin(private)) if private.startswith("http") else private.rpartition("/")[0]


class _Edge(Struct):
    name: str = ""
    version: str = ""  # where the name is locked at several
    marker: str = ""


class _UvPackage(Struct, rename="kebab"):
    name: str
    source: dict[str, str]
    version: str = ""
    resolution_markers: tuple[str, ...] = ()
    dependencies: tuple[_Edge, ...] = ()
    optional_dependencies: dict[str, list[_Edge]] = field(default_factory=dict)
    dev_dependencies: dict[str, list[_Edge]] = field(default_factory=dict)
    sdist: _File | None = None
    wheels: tuple[_File, ...] = ()

    def edges(self) -> list[_Edge]:
        groups = self.dependencies, *self.optional_dependencies.values(), *self.dev_dependencies.values()
        return [edge for group in groups for edge in group]


class _UvManifest(Struct, rename="kebab"):
    members: tuple[str, ...] = ()
    requirements: tuple[_Edge, ...] = ()
    dependency_groups: dict[str, list[_Edge]] = field(default_factory=dict)


class _Uv(Struct, rename="kebab"):
    requires_python: str = ""
    manifest: _UvManifest = field(default_factory=_UvManifest)
    package: tuple[_UvPackage, ...] = ()


def read_uv(data: Table, _: Beside) -> Lock:
    lock = convert(data, _Uv)
    kinds: dict[str, Kind] = {"registry": "index", "git": "git", "url": "url"}
    pins = []
    for entry in lock.package:
        key, source = next(iter(entry.source.items()), ("registry", ""))
        kind = kinds.get(key, "own" if source == "." or entry.name in lock.manifest.members else "path")
        version = source.partition("#")[2] if kind == "git" else entry.version
        hashes, requires = _hashes(entry.sdist, *entry.wheels), [edge.name for edge in entry.edges()]
        pins.append(make_pin(entry.name, version, kind, source, hashes, requires, entry.resolution_markers))
    groups = lock.manifest.requirements, *lock.manifest.dependency_groups.values()
    asked = [edge for group in groups for edge in group]
    pins = _narrowed_by_edges(pins, lock.package, asked)
    direct = {edge.name for edge in asked}
    direct.update(*(pin.requires for pin in pins if pin.kind == "own"))
    return Lock("uv", merged(pins), frozenset(direct), pythons_of_range(lock.requires_python))


def _narrowed_by_edges(pins: list[Pin], entries: tuple[_UvPackage, ...], asked: list[_Edge]) -> list[Pin]:
    """Narrow each entry's pin to where some chain of edges leads. uv keeps a marker only on the edge."""
    numbers: dict[str, list[int]] = {}
    for number, entry in enumerate(entries):
        numbers.setdefault(entry.name, []).append(number)
    required = {edge.name for entry in entries for edge in entry.edges()} | {edge.name for edge in asked}
    roots = [
        _Edge(one.name)
        for one, pin in zip(entries, pins, strict=True)
        if pin.kind == "own" or one.name not in required
    ]
    reached: list[Targets] = [frozenset()] * len(pins)
    waiting = [(edge, targets_of(())) for edge in (*roots, *asked)]
    for edge, targets in waiting:
        for number in numbers.get(edge.name, ()):
            more = (targets & targets_of([edge.marker]) & pins[number].targets) - reached[number]
            if more and edge.version in ("", entries[number].version):
                reached[number] |= more
                waiting += [(onward, more) for onward in entries[number].edges()]
    return [replace(pin, targets=targets or pin.targets) for pin, targets in zip(pins, reached, strict=True)]


class _PoetrySource(Struct):
    type: str = "legacy"
    url: str = ""
    resolved_reference: str = ""


class _PoetryPackage(Struct):
    name: str
    version: str
    source: _PoetrySource = field(default_factory=_PoetrySource)
    files: tuple[_File, ...] = ()
    dependencies: Table = field(default_factory=dict)
    markers: str | dict[str, str] = ""


class _PoetryMetadata(Struct, rename="kebab"):
    python_versions: str = ""
    files: dict[str, list[_File]] = field(default_factory=dict)  # before version 2 of the format


class _Poetry(Struct):
    metadata: _PoetryMetadata
    package: tuple[_PoetryPackage, ...] = ()


def read_poetry(data: Table, _: Beside) -> Lock:
    lock = convert(data, _Poetry)
    kinds: dict[str, Kind] = {"legacy": "index", "git": "git", "url": "url"}
    listed = {canonicalize_name(name): files for name, files in lock.metadata.files.items()}
    pins = (
        make_pin(
            entry.name,
            entry.source.resolved_reference or entry.version,
            kinds.get(entry.source.type, "path"),
            entry.source.url,
            _hashes(*entry.files, *listed.get(canonicalize_name(entry.name), ())),
            entry.dependencies,
            [entry.markers] if isinstance(entry.markers, str) else entry.markers.values(),
        )
        for entry in lock.package
    )
    return Lock("poetry", merged(pins), pythons=pythons_of_poetry_range(lock.metadata.python_versions))


class _Elsewhere(Struct, kw_only=True):
    """The keys with which PDM and Pipenv mark an entry that is not on an index."""

    version: str = ""
    git: str = ""
    hg: str = ""
    svn: str = ""
    bzr: str = ""
    ref: str = ""
    revision: str = ""
    url: str = ""
    file: str = ""
    path: str = ""

    def place(self, index: str) -> tuple[str, Kind, str]:
        if repository := self.git or self.hg or self.svn or self.bzr:
            return self.revision or self.ref, "git", repository
        version, source = self.version.lstrip("="), self.url or self.file or self.path
        if not source:
            return version, "index", index
        return version, "own" if source in (".", "./") else "url" if "://" in source else "path", source


class _PdmPackage(_Elsewhere, kw_only=True):
    name: str
    marker: str = ""
    dependencies: tuple[str, ...] = ()
    files: tuple[_File, ...] = ()


class _PdmTarget(Struct):
    requires_python: str = ""


class _PdmMetadata(Struct):
    targets: tuple[_PdmTarget, ...] = ()
    files: dict[str, list[_File]] = field(default_factory=dict)  # in old locks, by "name version"


class _Pdm(Struct):
    metadata: _PdmMetadata
    package: tuple[_PdmPackage, ...] = ()


def read_pdm(data: Table, beside: Beside) -> Lock:
    lock = convert(data, _Pdm)
    sources = pdm_sources(beside)  # the lock itself does not say where a package is from
    pins = []
    for entry in lock.package:
        files = *entry.files, *lock.metadata.files.get(f"{entry.name} {entry.version}", ())
        name = canonicalize_name(entry.name)
        index = next((url for pattern, url in sources if fnmatchcase(name, pattern)), "") or _host(*files)
        pins.append(make_pin(name, *entry.place(index), _hashes(*files), entry.dependencies, [entry.marker]))
    targets = [pythons_of_range(target.requires_python) or frozenset() for target in lock.metadata.targets]
    pythons = frozenset().union(*targets) or None
    return Lock("pdm", merged(pins), pythons=pythons, has_extra_sources=has_pdm_sources(beside))


class _PipfilePackage(_Elsewhere, kw_only=True):
    index: str = ""
    markers: str = ""
    hashes: tuple[str, ...] = ()


class _PipfileSource(Struct):
    url: str
    name: str = ""


class _PipfileMeta(Struct):
    sources: tuple[_PipfileSource, ...] = ()
    requires: dict[str, str] = field(default_factory=dict)


def read_pipfile(data: Table, _: Beside) -> Lock:
    meta = convert(data["_meta"], _PipfileMeta)
    groups = convert({**data, "_meta": {}}, dict[str, dict[str, _PipfilePackage]])
    indexes = {source.name: source.url for source in meta.sources}
    first = meta.sources[0].url if meta.sources else ""
    pins = (
        make_pin(
            name,
            *entry.place(indexes.get(entry.index, entry.index) or first),
            [("", digest) for digest in entry.hashes],
            markers=[entry.markers],
        )
        for group in groups.values()
        for name, entry in group.items()
    )
    pythons = pythons_of_range(f"=={meta.requires.get('python_version')}.*")
    return Lock("pipenv", merged(pins), pythons=pythons, has_extra_sources=len(meta.sources) > 1)


class _Checkout(Struct, rename="kebab"):
    url: str = ""
    path: str = ""
    commit_id: str = ""


class _PylockPackage(Struct):
    name: str
    version: str = ""
    marker: str = ""
    index: str = ""
    dependencies: tuple[_Edge, ...] = ()
    vcs: _Checkout | None = None
    directory: _File | None = None
    archive: _File | None = None
    sdist: _File | None = None
    wheels: tuple[_File, ...] = ()


class _Pylock(Struct, rename="kebab"):
    """A pylock.toml. packaging's own reader would refuse the whole file over one odd file name."""

    lock_version: str
    packages: tuple[_PylockPackage, ...] = ()
    requires_python: str = ""


def read_pylock(data: Table, _: Beside) -> Lock:
    lock = convert(data, _Pylock)
    if lock.lock_version.partition(".")[0] != "1":
        raise ValueError(f"its lock-version is {lock.lock_version}, and this wheelog knows version 1")
    return Lock("pylock", merged(_pylock_pins(lock)), pythons=pythons_of_range(lock.requires_python))


def _pylock_pins(lock: _Pylock) -> Iterator[Pin]:
    for entry in lock.packages:
        files = entry.sdist, entry.archive, *entry.wheels
        place: tuple[str, Kind, str] = entry.version, "index", entry.index or _host(*files)
        if entry.vcs:
            place = entry.vcs.commit_id, "git", entry.vcs.url or entry.vcs.path
        elif local := entry.directory or entry.archive:
            place = _Elsewhere(version=entry.version, url=local.url, path=local.path or ".").place("")
        requires = [edge.name for edge in entry.dependencies]
        yield make_pin(entry.name, *place, _hashes(*files), requires, [entry.marker])
