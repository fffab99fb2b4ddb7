"""A package's folder is made of outputs: sets of files, each made again only when its fields change."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from wheelog.cache.package import PackageCache
from wheelog.changelog import Changelog
from wheelog.formats.markdown.templating import Files
from wheelog.model.keys import key_of
from wheelog.site.build.known_files import KnownFiles
from wheelog.site.build.staging import Digests, Staging, StoredOutputs


class Output(Protocol):
    """A dataclass of plain values, from which a worker makes some of the folder's files.

    Its `repr` is its key, so the files depend only on its fields, the code, the templates and the settings.
    """

    def files(self, cache: PackageCache) -> Files: ...


class OutputWriter:
    """Fills a folder's staging area: with stored outputs where it can, and through the workers otherwise."""

    def __init__(
        self, staging: Staging, manifest: dict[str, Digests], changelog: Changelog, style: str
    ) -> None:
        self.changelog = changelog
        self._staging = staging
        self._manifest = manifest
        self._stored = StoredOutputs(staging, changelog.cache.store)
        self._style = style  # stands for the code, the templates and the settings
        self._queued: list[Iterator[tuple[str, Digests]]] = []

    def queue(self, outputs: Sequence[Output], title: str) -> list[str]:
        """Start writing the outputs, and return their keys without waiting."""
        keys = [key_of(self._style, output) for output in outputs]
        stale = [(key, one) for key, one in zip(keys, outputs, strict=True) if not self._stored.reuse(key)]
        task = partial(_write_output, self._staging.target)
        title = f"{self.changelog.package}: {title}"
        self._queued.append(self.changelog.workers.map(task, stale, title, in_runs=True))
        return keys

    def names(self, keys: Sequence[str]) -> list[list[str]]:
        """Wait for these outputs, and return the names of each one's files."""
        while any(key not in self._stored.used for key in keys):
            self._stored.used.update(self._queued.pop(0))
        return [sorted(self._stored.used[key]) for key in keys]

    def write_files(self, name: str, files: Files) -> None:
        """Write files that are made afresh on every update, and list them under this name."""
        self._manifest[name] = self._staging.write(files)

    def finish(self) -> None:
        """Wait for all outputs, list them in the manifest, and drop all others from the store."""
        while self._queued:
            self._stored.used.update(self._queued.pop(0))
        self._stored.forget_others()
        self._manifest |= self._stored.used
        for digests in self._stored.used.values():  # with those that the workers wrote
            self._staging.digests |= digests


def _write_output(target: Path, cache: PackageCache, keyed: tuple[str, Output]) -> tuple[str, Digests]:
    key, output = keyed
    staging = Staging(target, KnownFiles(cache.store))
    return key, StoredOutputs(staging, cache.store).write(key, output.files(cache))
