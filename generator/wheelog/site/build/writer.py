"""Change a folder all at once: no half-written state, and no harm to files that are not ours."""

import json
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from wheelog.model.errors import WheelogError
from wheelog.site.build.known_files import KnownFiles
from wheelog.site.build.staging import Digests, Staging, staging_path, walk
from wheelog.site.build.swap import BACKUP_SUFFIX, Swap

PRIVATE = ".wheelog"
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
        self._staging = staging_path(self.target)
        self._swap = Swap(self.target, self._staging)
        self._manifest = f"{PRIVATE}/{kind}.json"
        if Path.cwd().is_relative_to(self.target) or os.path.ismount(self.target):
            raise WheelogError(f"{target} cannot be replaced as a whole. Give --out a folder inside it.")
        if self._swap.backup.exists():
            self._recover(disposable)
        for leftover in (self._staging, self._swap.backup):
            _remove(leftover)
        self._previous = self._read_manifest(disposable)

    def is_current(self, key: str, known: KnownFiles) -> bool:
        """Return whether the folder was made from this key, and none of its files has changed since."""
        top = f"{self.target}/"
        files = (entry for digests in self._previous.outputs.values() for entry in digests.items())
        if key != self._previous.key or any(known.digest(top + name) != digest for name, digest in files):
            return False
        known.save()
        return True

    @contextmanager
    def replacing(self, known: KnownFiles, key: str = "") -> Iterator[tuple[Staging, dict[str, Digests]]]:
        """Yield a staging area, and a manifest to list all files in. They count if the block succeeds."""
        staging = Staging(self.target, known)
        outputs: dict[str, Digests] = {}
        staging.path.mkdir(parents=True)
        try:
            if self.target.exists():  # first, so that a private site is never open to others
                _copy_access(self.target, staging.path)
            yield staging, outputs
            manifest = json.dumps({"format": FORMAT, "key": key, "units": outputs}, sort_keys=True).encode()
            staging.place(self._manifest, manifest)
            ours = {name for digests in self._previous.outputs.values() for name in digests}
            self._swap.run({self._manifest, *ours}, ours.difference(*outputs.values()))
        finally:
            if not self._swap.backup.exists():  # or the next run needs it to put the folder back
                _remove(staging.path)
        top = f"{self.target}/"
        for name, digest in staging.digests.items():
            known.note(top + name, digest)
        known.save()

    def remove(self, last: str) -> None:
        """Delete the files that wheelog wrote, and the folders that this empties.

        The file `last` stays until the end, for a killed run's successor to tell whose the rest are.
        """
        ours = {name for digests in self._previous.outputs.values() for name in digests}
        for name in (*ours - {last}, last, self._manifest):
            path = self.target / name
            if path.parent.resolve().is_relative_to(self.target):
                path.unlink(missing_ok=True)
                with suppress(OSError):
                    for folder in path.parents[: name.count("/") + 1]:
                        folder.rmdir()

    def _recover(self, disposable: bool) -> None:
        """Put the folder back as it was, if a run was killed during its swap."""
        self._swap.undo()
        with suppress(OSError):
            self.target.rmdir()  # only if it is empty
        if not self.target.exists():
            self._swap.backup.rename(self.target)
        elif not disposable:
            raise WheelogError(
                f"a run was killed and left the earlier {self.target} in {self._swap.backup}, with any files "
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


def _copy_access(old: Path, new: Path) -> None:
    """Give the staging area the group and the mode of its target, and let its owner write there."""
    before = old.stat()
    if before.st_gid != new.stat().st_gid:
        with suppress(PermissionError):  # only a member may choose a group
            shutil.chown(new, group=before.st_gid)
    if before.st_mode | stat.S_IRWXU != new.stat().st_mode:
        new.chmod(stat.S_IMODE(before.st_mode) | stat.S_IRWXU)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        # A read-only folder keeps its files. On Windows, so does a read-only file, such as git's objects.
        for inner, names in walk(folder):
            for name in (inner, *(names if os.name == "nt" else ())):
                with suppress(OSError):
                    (folder / name).chmod(stat.S_IRWXU)
        shutil.rmtree(folder, ignore_errors=True)
