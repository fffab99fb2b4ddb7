"""The next content of a folder, put together beside it from what is new and what was made before."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from wheelog.cache.store import Store
from wheelog.model.keys import digest_of

Digests = dict[str, str]  # path → SHA-256


class Staging:
    """A hidden folder beside the target, in which its next content is written.

    A file whose bytes are unchanged is linked from the old folder, and so keeps its time stamp.
    Paths are plain strings here: an update handles every file, and `Path` would be most of its time.
    """

    def __init__(self, target: Path) -> None:
        self.path = target.with_name(f".{target.name}.wheelog-new")
        self._old, self._new = f"{target}/", f"{self.path}/"

    def write(self, files: Mapping[str, bytes]) -> Digests:
        for name, data in files.items():
            self.place(name, data)
        return {name: digest_of(data) for name, data in files.items()}

    def place(self, name: str, data: bytes) -> None:
        if _read(self._old + name) == data:
            self.take_over(name)
        else:
            with open(self._room_for(name), "wb") as file:
                file.write(data)

    def take_out(self, name: str) -> bytes:
        with open(self._new + name, "rb") as file:
            data = file.read()
        os.unlink(self._new + name)
        return data

    def keep_old_if_equal(self, name: str) -> None:
        """Replace a file that another program wrote here by the old folder's, if the two are equal."""
        if _read(self._old + name) == _read(self._new + name):
            os.unlink(self._new + name)
            self.take_over(name)

    def size(self, name: str) -> int:
        return os.stat(self._new + name).st_size

    def holds(self, name: str, digest: str) -> bool:
        """Return whether the old folder has that content under that name."""
        data = _read(self._old + name)
        return data is not None and digest_of(data) == digest

    def take_over(self, name: str) -> None:
        destination = self._room_for(name)
        try:
            os.link(self._old + name, destination, follow_symlinks=False)
        except (OSError, NotImplementedError):  # a file system without hard links
            shutil.copy2(self._old + name, destination, follow_symlinks=False)

    def _room_for(self, name: str) -> str:
        folder = self._new + name.rpartition("/")[0]
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
        return self._new + name


class StoredOutputs:
    """Stages outputs by key, and keeps a copy in the cache: a workflow starts without the old folder."""

    def __init__(self, staging: Staging, store: Store) -> None:
        self.staging = staging
        self._store = store
        self.used: dict[str, Digests] = {}

    def reuse(self, key: str) -> bool:
        """Stage the files that were written under this key before. Return whether there were any."""
        if not self._store.has_output(key):
            return False
        self.used[key] = digests = json.loads(self._store.read_output(key))
        for name, digest in digests.items():
            if self.staging.holds(name, digest):
                self.staging.take_over(name)
            else:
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
    try:
        entries = list(os.scandir(f"{top}/{folder}"))
    except FileNotFoundError:
        return
    names = {f"{folder}/{entry.name}".lstrip("/"): entry.is_dir(follow_symlinks=False) for entry in entries}
    yield folder, [name for name, is_folder in names.items() if not is_folder]
    for name, is_folder in names.items():
        if is_folder:
            yield from walk(top, name)


def _read(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return None
