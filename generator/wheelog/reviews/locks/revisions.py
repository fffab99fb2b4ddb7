"""The two locks of a review: two files, or one file against its state in a git revision."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pygit2

from wheelog.model.errors import UsageError, WheelogError
from wheelog.reviews.locks.pins import Lock
from wheelog.reviews.locks.reading import KNOWN, read_lock
from wheelog.runtime.progress import warn

# Exports come last: they repeat another lock, with less detail.
_USUAL_NAMES = (
    *("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml", "pylock.*.toml"),
    *("requirements.txt", "*requirements*.txt", "requirements*.lock", "requirements/*.txt"),
)


class Locks(NamedTuple):
    old: Lock
    new: Lock
    old_label: str
    path: Path  # of the new one


def read_locks(files: Sequence[Path], base: str | None, folder: Path) -> Locks:
    """Read the old and the new lock. With `base` and no file, the lock is sought in `folder`."""
    if len(files) not in ((2,) if base is None else (0, 1)):
        raise UsageError("give two lock files, OLD NEW; or --base REF, with at most one.")
    if base is None:
        return Locks(_from_disk(files[0]), _from_disk(files[1]), files[0].as_posix(), files[1])
    revision = _Revision(base, files[0].parent if files else folder)
    path = files[0] if files else _find_lock(folder, revision)
    new, label = _from_disk(path), f"{base}:{path.as_posix()}"
    if (data := revision.read(path.parent, path.name)) is None:
        warn(f"{base} has no {path}, so every package counts as added")
        return Locks(Lock(new.format), new, label, path)
    return Locks(read_lock(data, label, partial(revision.read, path.parent)), new, label, path)


class _Revision:
    def __init__(self, name: str, folder: Path) -> None:
        try:
            repository = pygit2.Repository(str(folder))
        except (pygit2.GitError, KeyError):
            repository = None
        if not repository or not repository.workdir:
            raise WheelogError(
                f"--base needs a git work tree, and {folder.resolve()} is in none. Give OLD and NEW."
            )
        try:
            self._tree = repository.revparse_single(name).peel(pygit2.Tree)
        except (pygit2.GitError, KeyError, ValueError):
            raise WheelogError(
                f"git knows no revision {name!r} here. Check the name; in a shallow clone, fetch it first."
            ) from None
        self._top = Path(repository.workdir).resolve()

    def read(self, folder: Path, name: str) -> bytes | None:
        try:
            entry = self._tree[(folder / name).resolve().relative_to(self._top).as_posix()]
        except (KeyError, ValueError):
            return None
        return entry.data if isinstance(entry, pygit2.Blob) else None


def _find_lock(folder: Path, revision: _Revision) -> Path:
    found = list(
        dict.fromkeys(path for name in _USUAL_NAMES for path in sorted(folder.glob(name)) if path.is_file())
    )
    if not found:
        raise WheelogError(f"{folder.resolve()} holds no lock file. Name a {KNOWN}.")
    changed = [
        path
        for path in found
        if (revision.read(path.parent, path.name) or b"").split() != path.read_bytes().split()  # CRLF aside
    ]
    for other in changed[1:]:
        warn(f"{other} has changed too, but only {changed[0]} is reviewed. Name a lock file to choose it.")
    return (changed or found)[0]


def _from_disk(path: Path) -> Lock:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise WheelogError(f"cannot read the lock file {path}: {error.strerror}. Check its path.") from None
    return read_lock(data, path.as_posix(), partial(_beside, path.parent))


def _beside(folder: Path, name: str) -> bytes | None:
    """Read a file that a lock names, or return None.

    It must lie in the project, since an error message could quote one of its lines.
    """
    path = Path(os.path.realpath(folder / name))
    roots = [root for root in (folder.resolve(), Path.cwd()) if path.is_relative_to(root)]
    hidden = any(part.startswith(".") for root in roots[:1] for part in path.relative_to(root).parts)
    return path.read_bytes() if roots and not hidden and path.is_file() else None
