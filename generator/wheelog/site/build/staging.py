"""The next content of a folder: what it holds already, and what is written beside it."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from wheelog.cache.store import Store
from wheelog.model.keys import digest_of
from wheelog.site.build.known_files import KnownFiles, read_file
from wheelog.site.build.swap import entries_of

Digests = dict[str, str]  # path → SHA-256


def staging_path(target: Path) -> Path:
    return target.with_name(f".{target.name}.wheelog-new")


class Staging:
    """A hidden folder beside the target, for the files that are to change. All others stay where they are.

    Paths are plain strings here: an update checks every file, and `Path` would be most of its time.
    """

    def __init__(self, target: Path, known: KnownFiles) -> None:
        self.target = target
        self.known = known
        self.path = staging_path(target)
        self.digests: Digests = {}  # of the next content, as far as it has come through here
        self._old, self._new = f"{target}/", f"{self.path}/"
        self._kept: set[str] = set()

    def write(self, files: Mapping[str, bytes]) -> Digests:
        return {name: self.place(name, data) for name, data in files.items()}

    def place(self, name: str, data: bytes) -> str:
        """Give the next content this file, and return its digest."""
        if read_file(self._old + name) == data:
            self._kept.add(name)
        else:
            if not os.path.isdir(folder := self._new + name.rpartition("/")[0]):
                os.makedirs(folder, exist_ok=True)
            with open(self._new + name, "wb") as file:
                file.write(data)
        digest = self.digests[name] = digest_of(data)
        return digest

    def keep(self, name: str, digest: str) -> bool:
        """Keep the target's file if it has this digest. Return whether it does."""
        if self.known.digest(self._old + name) != digest:
            return False
        self._kept.add(name)
        self.digests[name] = digest
        return True

    def take_out(self, name: str) -> bytes:
        """Return a file of the next content, and leave it out of that."""
        with open(self._source_of(name), "rb") as file:
            data = file.read()
        with suppress(FileNotFoundError):
            os.unlink(self._new + name)
        self._kept.discard(name)
        self.digests.pop(name, None)
        return data

    def adopt(self, name: str) -> None:
        """Take in a file that another program wrote here. If the target has an equal one, that is kept."""
        if read_file(self._old + name) == read_file(self._new + name):
            os.unlink(self._new + name)
            self._kept.add(name)

    def size(self, name: str) -> int:
        return os.stat(self._source_of(name)).st_size

    def _source_of(self, name: str) -> str:
        return (self._old if name in self._kept else self._new) + name


class StoredOutputs:
    """Stages outputs by key, and keeps a copy in the cache: a workflow starts without the old folder."""

    def __init__(self, staging: Staging, store: Store) -> None:
        self.staging = staging
        self._store = store
        self.used: dict[str, Digests] = {}

    def reuse(self, key: str) -> bool:
        """Stage the files that were written under this key before. Return whether there were any."""
        if (listed := self._store.find_output(key)) is None:
            return False
        self.used[key] = digests = json.loads(listed)
        for name, digest in digests.items():
            if not self.staging.keep(name, digest):
                self.staging.place(name, self._store.read_output(digest))
        return True

    def write(self, key: str, files: Mapping[str, bytes]) -> Digests:
        self.used[key] = digests = self.staging.write(files)
        for name, data in files.items():
            self._store.keep_output(digests[name], data)
        self._store.keep_output(key, json.dumps(digests).encode())
        return digests

    def forget_others(self) -> None:
        self._store.drop_outputs_but(
            {*self.used, *(digest for digests in self.used.values() for digest in digests.values())}
        )


def list_files(folder: Path) -> Iterator[str]:
    return (name for _, names in walk(folder) for name in names)


def walk(top: Path, folder: str = "") -> Iterator[tuple[str, list[str]]]:
    """Yield each folder with its files and symbolic links, all as POSIX paths below the top."""
    names = entries_of(top, folder)
    yield folder, [name for name, is_folder in names.items() if not is_folder]
    for name, is_folder in names.items():
        if is_folder:
            yield from walk(top, name)
