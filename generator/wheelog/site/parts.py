"""A package's folder is made of parts, each of which is written again only when its inputs change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from wheelog.cache.package import PackageCache
from wheelog.changelog import Changelog
from wheelog.formats.markdown.templating import Files
from wheelog.history.events import FileGroup
from wheelog.model.comparison import Comparison
from wheelog.model.keys import key_of
from wheelog.model.releases import Pair, Release
from wheelog.site.build.staging import Digests, Staging, Units
from wheelog.site.build.writer import Folder


class Part(Protocol):
    """It travels to a worker, so it holds only values."""

    def inputs(self) -> object:
        """All that its files depend on, besides wheelog's code, the templates and the settings."""

    def files(self, cache: PackageCache) -> Files: ...


@dataclass(frozen=True)
class History:
    """What a package's folder shows."""

    releases: Sequence[Release]  # oldest first, with the gaps
    comparisons: Sequence[Comparison]  # one per readable release
    groups: Sequence[FileGroup]
    pinned: Sequence[tuple[Release, Release]]
    left_out: int  # releases that the settings do not select
    base_url: str  # the folder's public address, if it is known


@dataclass(frozen=True)
class OfWholeHistory:
    """The base of a part that every release shapes. Its worker reads the comparisons from the store."""

    pairs: tuple[Pair, ...]

    def inputs(self) -> object:
        return [describe(new) for _, new in self.pairs]


class PartWriter:
    def __init__(
        self, folder: Folder, manifest: dict[str, Digests], changelog: Changelog, style: str
    ) -> None:
        """`style` stands for wheelog's code, the templates and the settings."""
        self.changelog = changelog
        self._folder = folder
        self._manifest = manifest
        self._units = Units(folder.staging, changelog.cache.store)
        self._style = style
        self._queued: list[Iterator[tuple[str, Digests]]] = []

    def queue(self, parts: Sequence[Part], title: str) -> list[str]:
        """The workers begin on the parts, and the caller goes on. Return the parts' keys."""
        keys = [key_of(self._style, type(part).__name__, part.inputs()) for part in parts]
        stale = [(key, part) for key, part in zip(keys, parts, strict=True) if not self._units.reuse(key)]
        task = partial(_write_part, self._folder.target)
        title = f"{self.changelog.package}: {title}"
        self._queued.append(self.changelog.workers.map(task, stale, title, in_runs=True))
        return keys

    def names(self, keys: Sequence[str]) -> list[list[str]]:
        """Wait for these parts, and return the names of each one's files."""
        while any(key not in self._units.used for key in keys):
            self._units.used.update(self._queued.pop(0))
        return [sorted(self._units.used[key]) for key in keys]

    def write_files(self, name: str, files: Files) -> None:
        """For what is made afresh whenever anything has changed."""
        self._manifest[name] = self._folder.staging.write(files)

    def finish(self) -> None:
        while self._queued:
            self._units.used.update(self._queued.pop(0))
        self._units.forget_others()
        self._manifest |= self._units.used


def describe(release: Release) -> object:
    """All that output may depend on. Where the file was found is not part of it."""
    artifact = release.artifact
    listed = (artifact.uploaded, artifact.yanked, artifact.yank_reason, artifact.provenance)
    content = release.gap or artifact.identity
    return release.version, release.prerelease, release.flavor, artifact.filename, content, listed


def _write_part(target: Path, cache: PackageCache, keyed: tuple[str, Part]) -> tuple[str, Digests]:
    key, part = keyed
    return key, Units(Staging(target), cache.store).write(key, part.files(cache))
