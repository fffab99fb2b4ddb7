"""Replace a folder as a whole: no half-written state, and no harm to files that are not ours."""

import json
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

import msgspec

from wheelog.model.errors import WheelogError
from wheelog.site.build.staging import Digests, Staging, walk

PRIVATE = ".wheelog"
BACKUP_SUFFIX = ".wheelog-old"
FORMAT = 1


class Manifest(msgspec.Struct):
    """The files that wheelog wrote in a folder. A key stands for all that the folder or an output is from."""

    format: int
    key: str
    outputs: dict[str, Digests] = msgspec.field(name="units")  # the name in stored folders


def is_leftover(path: Path) -> bool:
    return path.name.startswith(".") and path.name.endswith((".wheelog-new", BACKUP_SUFFIX))


def refuse_foreign(folder: Path) -> WheelogError:
    return WheelogError(
        f"{folder} is not empty, and wheelog did not write it for this purpose. "
        "Choose another --out, or move the folder away."
    )


class Folder:
    """A folder that wheelog writes. A disposable one holds nobody else's files, so damage renews it."""

    def __init__(self, target: Path, kind: str, disposable: bool) -> None:
        self.target = target.resolve()
        self.staging = Staging(self.target)
        self._backup = self.target.with_name(f".{self.target.name}{BACKUP_SUFFIX}")
        self._manifest = f"{PRIVATE}/{kind}.json"
        if Path.cwd().is_relative_to(self.target) or os.path.ismount(self.target):
            raise WheelogError(f"{target} cannot be replaced as a whole. Give --out a folder inside it.")
        if self._backup.exists():
            self._recover(disposable)
        for leftover in (self.staging.path, self._backup):
            _remove(leftover)
        self._previous = self._read_manifest(disposable)

    def is_current(self, key: str) -> bool:
        """Return whether the folder was made from this key, and none of its files has changed since."""
        files = (entry for digests in self._previous.outputs.values() for entry in digests.items())
        return key == self._previous.key and all(self.staging.holds(*entry) for entry in files)

    @contextmanager
    def replacing(self, key: str = "") -> Iterator[dict[str, Digests]]:
        """Replace the folder by `staging` if the block succeeds. List the staged files in what is yielded."""
        self.staging.path.mkdir(parents=True)
        try:
            if self.target.exists():  # first, so that a private site is never open to others
                _copy_access(self.target, self.staging.path, stat.S_IRWXU)
            outputs: dict[str, Digests] = {}
            yield outputs
            manifest = json.dumps({"format": FORMAT, "key": key, "units": outputs}, sort_keys=True).encode()
            self.staging.write({self._manifest: manifest})
            self._carry_foreign_files()
            self._swap()
        finally:
            _remove(self.staging.path)

    def _recover(self, disposable: bool) -> None:
        """Put the folder back if a run was killed between its two renames."""
        with suppress(OSError):
            self.target.rmdir()  # only if it is empty
        if not self.target.exists():
            self._backup.rename(self.target)
        elif not disposable and (self.staging.path.exists() or not (self.target / self._manifest).exists()):
            raise WheelogError(
                f"a run was killed and left the earlier {self.target} in {self._backup}, with any files "
                "of yours. Both hold files now. Move one of the two away."
            )

    def _read_manifest(self, disposable: bool) -> Manifest:
        path = self.target / self._manifest
        if not self.target.exists() or (self.target.is_dir() and not any(self.target.iterdir())):
            return Manifest(FORMAT, "", {})
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] > FORMAT:
                raise WheelogError(f"a newer wheelog wrote {self.target}. Upgrade, or choose another --out.")
            return msgspec.convert(saved, Manifest)
        except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
            if disposable:
                shutil.rmtree(self.target)
                return Manifest(FORMAT, "", {})
            if not path.exists():
                raise refuse_foreign(self.target) from None
            raise WheelogError(
                f"{path} is damaged, so wheelog cannot tell its own files from yours. "
                f"Restore it, or take out what you added and delete {self.target}."
            ) from None

    def _carry_foreign_files(self) -> None:
        ours = {self._manifest, *(name for digests in self._previous.outputs.values() for name in digests)}
        last_folders = {name.rpartition("/")[0] for name in ours}
        our_folders = last_folders | {str(up) for name in last_folders for up in PurePosixPath(name).parents}
        folders = list(walk(self.target))
        for folder, names in folders:
            if folder and folder not in our_folders:  # empty ones too: a git repository needs them
                (self.staging.path / folder).mkdir(parents=True, exist_ok=True)
            for name in names:
                if name not in ours:
                    self._carry(name)
        for folder, _ in folders:
            if os.path.isdir(staged := f"{self.staging.path}/{folder}"):
                _copy_access(f"{self.target}/{folder}", staged)

    def _carry(self, name: str) -> None:
        theirs, staged = self.target / name, self.staging.path / name
        if not staged.exists():
            self.staging.take_over(name)
        elif not (theirs.is_file() and staged.is_file() and theirs.read_bytes() == staged.read_bytes()):
            raise WheelogError(
                f"wheelog did not write {theirs} and will not overwrite it. "
                f"Move it away or, if `mkdocs build` wrote it, delete {self.target}."
            )

    def _swap(self) -> None:
        try:
            if self.target.exists():
                self.target.rename(self._backup)
            self.staging.path.rename(self.target)
        finally:
            if not self.target.exists():
                self._backup.rename(self.target)
        _remove(self._backup)


def _copy_access(old: Path | str, new: Path | str, further_mode: int = 0) -> None:
    """Give a folder the group and the mode of the one that it replaces."""
    before = os.stat(old)
    if before.st_gid != os.stat(new).st_gid:
        with suppress(PermissionError):  # only a member may choose a group
            shutil.chown(new, group=before.st_gid)
    if before.st_mode | further_mode != os.stat(new).st_mode:
        os.chmod(new, stat.S_IMODE(before.st_mode) | further_mode)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        # A read-only folder keeps its files. On Windows, so does a read-only file, such as git's objects.
        for inner, names in walk(folder):
            for name in (inner, *(names if os.name == "nt" else ())):
                with suppress(OSError):
                    (folder / name).chmod(stat.S_IRWXU)
        shutil.rmtree(folder, ignore_errors=True)
