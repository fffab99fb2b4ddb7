"""Replace a folder as a whole: no half-written state, and no harm to files that are not ours."""

import ctypes
import hashlib
import json
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from wheelog.model.errors import WheelogError

PRIVATE = ".wheelog"
FORMAT = 1
Digests = dict[str, str]  # path → SHA-256


def is_leftover(path: Path) -> bool:
    return path.name.startswith(".") and path.name.endswith((".wheelog-new", ".wheelog-old"))


def refuse_foreign(folder: Path) -> WheelogError:
    return WheelogError(
        f"{folder} is not empty, and wheelog did not write it for this purpose. "
        "Choose another --out, or move the folder away."
    )


class Folder:
    """The manifest lists our files in units. A unit's key stands for everything it was made from."""

    def __init__(self, target: Path, kind: str) -> None:
        self.target = target.resolve()
        self.stage = self.target.with_name(f".{self.target.name}.wheelog-new")
        self._backup = self.target.with_name(f".{self.target.name}.wheelog-old")
        self._manifest = f"{PRIVATE}/{kind}.json"
        self._units: dict[str, Digests] = {}
        if Path.cwd().is_relative_to(self.target) or self.target.is_mount():
            raise WheelogError(f"{target} cannot be replaced as a whole. Give --out a folder inside it.")
        if self._backup.exists() and not self.target.exists():
            self._backup.rename(self.target)  # a run was killed between its two renames
        for leftover in (self.stage, self._backup):
            shutil.rmtree(leftover, ignore_errors=True)
        self._key, self._previous = self._read_manifest()

    def is_current(self, key: str) -> bool:
        return key == self._key and all(map(self._is_intact, self._previous.values()))

    @contextmanager
    def replacing(self, key: str = "") -> Iterator[None]:
        """Fill `stage` inside the block. It takes the folder's place only if the block succeeds."""
        self.stage.mkdir(parents=True)
        try:
            yield
            manifest = {"format": FORMAT, "key": key, "units": self._units}
            self.write({self._manifest: json.dumps(manifest, sort_keys=True, indent=0).encode()})
            self._carry_foreign_files()
            self._swap()
        finally:
            shutil.rmtree(self.stage, ignore_errors=True)

    def reuse(self, key: str) -> bool:
        """Take a unit over from the previous output, if it is there and whole."""
        digests = self._previous.get(key)
        if digests is None or not self._is_intact(digests):
            return False
        for name in digests:
            _link(self.target / name, self.stage / name)
        self._units[key] = digests
        return True

    def record(self, key: str, digests: Digests) -> None:
        self._units[key] = digests

    def names(self, key: str) -> list[str]:
        return sorted(self._units[key])

    def write(self, files: Mapping[str, bytes]) -> Digests:
        return write_staged(self.target, self.stage, files)

    def _read_manifest(self) -> tuple[str | None, dict[str, Digests]]:
        if not self.target.exists() or (self.target.is_dir() and not any(self.target.iterdir())):
            return None, {}
        try:
            manifest = json.loads((self.target / self._manifest).read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValueError):
            raise refuse_foreign(self.target) from None
        if manifest["format"] > FORMAT:
            raise WheelogError(f"a newer wheelog wrote {self.target}. Upgrade, or choose another --out.")
        return manifest["key"], manifest["units"]

    def _is_intact(self, digests: Digests) -> bool:
        try:
            return all(
                _digest((self.target / name).read_bytes()) == digest for name, digest in digests.items()
            )
        except OSError:
            return False

    def _carry_foreign_files(self) -> None:
        ours = {self._manifest, *(name for digests in self._previous.values() for name in digests)}
        our_folders = {parent for name in ours for parent in PurePosixPath(name).parents[:-1]}
        for parent, _, _ in os.walk(self.target):
            # Empty ones too: a git repository is broken without them.
            folder = PurePosixPath(Path(parent).relative_to(self.target))
            if folder not in our_folders:
                (self.stage / folder).mkdir(parents=True, exist_ok=True)
                shutil.copymode(parent, self.stage / folder)
        for name in list_files(self.target):
            if name in ours:
                continue
            theirs, staged = self.target / name, self.stage / name
            if not staged.exists():
                _link(theirs, staged)
            elif not (theirs.is_file() and staged.is_file() and theirs.read_bytes() == staged.read_bytes()):
                raise WheelogError(
                    f"wheelog did not write {theirs} and will not overwrite it. "
                    f"Move it away or, if `mkdocs build` wrote it, delete {self.target}."
                )

    def _swap(self) -> None:
        if not self.target.exists():
            self.stage.rename(self.target)
        elif not _exchange(self.stage, self.target):
            self.target.rename(self._backup)
            self.stage.rename(self.target)
            shutil.rmtree(self._backup)


def write_staged(target: Path, stage: Path, files: Mapping[str, bytes]) -> Digests:
    """A file whose bytes are unchanged is linked, not rewritten, and so keeps its time stamp."""
    for name, data in files.items():
        previous, staged = target / name, stage / name
        if previous.is_file() and previous.stat().st_size == len(data) and previous.read_bytes() == data:
            _link(previous, staged)
        else:
            staged.parent.mkdir(parents=True, exist_ok=True)
            staged.write_bytes(data)
    return {name: _digest(data) for name, data in files.items()}


def list_files(folder: Path) -> Iterator[str]:
    """Every file and symbolic link below the folder, as a relative POSIX path."""
    for parent, folders, names in os.walk(folder):
        prefix = Path(parent).relative_to(folder).as_posix() + "/"
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        yield from ((prefix + name).removeprefix("./") for name in names + links)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _link(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, destination, follow_symlinks=False)
    except (OSError, NotImplementedError):  # a file system without hard links
        shutil.copy2(source, destination, follow_symlinks=False)


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step, where the system can, so that not even `kill -9` falls between."""
    current_folder, rename_exchange = -100, 2
    renameat2 = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if not renameat2:
        return False
    return not renameat2(current_folder, bytes(one), current_folder, bytes(other), rename_exchange)
