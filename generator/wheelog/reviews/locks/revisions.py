"""The locks of a review: two files, or each changed file against its state in a git revision."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wheelog.model.errors import UsageError, WheelogError
from wheelog.model.pythons import Pythons
from wheelog.reviews.locks.declared import declared_pythons
from wheelog.reviews.locks.git import Revision
from wheelog.reviews.locks.pins import Lock, NoPinsError
from wheelog.reviews.locks.reading import KNOWN, read_lock
from wheelog.reviews.results import NotReviewed
from wheelog.runtime.progress import warn

# Exports come last: they repeat another lock, with less detail.
USUAL_NAMES = (
    *("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml", "pylock.*.toml"),
    *("*requirements*.txt", "requirements*.lock", "requirements/*.txt", "*constraints*.txt"),
)
_SUFFIXES = ".lock", ".toml", ".txt"
_INSTALLED = {"site-packages", "node_modules"}


class Locks(NamedTuple):
    old: Lock
    new: Lock
    old_label: str
    path: Path  # of the new one
    source: Path  # the folder of the code that runs with it


class Chosen(NamedTuple):
    """The pairs of locks to review, of which there is at least one, and the changed locks that have none."""

    pairs: list[Locks]
    not_reviewed: Sequence[NotReviewed] = ()
    hides_changes: bool = False  # some of those may have pinned other versions


def given_locks(old: Path, new: Path, source: Path | None) -> Chosen:
    return Chosen([Locks(_from_disk(old), _from_disk(new), old.as_posix(), new, source or _folder_of(new))])


def lone_lock(path: Path | None, source: Path | None) -> Locks:
    """Pair a lock with itself: the one at `path`, or else the first in this folder with a usual name."""
    usual = (one for name in USUAL_NAMES for one in sorted(Path().glob(name)) if one.is_file())
    if not (path := path or next(filter(_working, usual), None)):
        raise UsageError(f"this folder holds no lock file. Name a {KNOWN}.")
    lock = _from_disk(path)
    return Locks(lock, lock, path.as_posix(), path, source or _folder_of(path))


def pythons_beside(lock: Path) -> Pythons | None:
    """Return the Pythons that the pyproject.toml of a lock's project names."""
    return declared_pythons(partial(_beside, _folder_of(lock)))


def _folder_of(lock: Path) -> Path:
    return lock.parent.parent if lock.parent.name == "requirements" else lock.parent


def changed_locks(base: Revision, named: Path | None, source: Path | None) -> Chosen:
    """Pair the `named` lock, or else each changed one of this project, with its state in `base`."""
    folders = {path: _project_folder(path, base) for path in _usual(base.working_files) if path.is_file()}
    if named:
        _from_disk(named)  # a lock that the user names has to be one
        named = named.parent.resolve() / named.name
        folders[named] = _project_folder(named, base)
    here = (source or Path()).resolve()
    near = [path for path, one in folders.items() if one.is_relative_to(here) or here.is_relative_to(one)]
    wanted = [named] if named else near or list(folders)
    gone = sorted(path for path in base.files if path.suffix in _SUFFIXES and not path.exists())
    if not (wanted or _usual(frozenset(gone))):
        raise WheelogError(f"{base.top} holds no lock file. Name a {KNOWN}.")

    def code_of(path: Path) -> Path:
        # Of several projects in `source`, each keeps to its own code.
        is_shared = not named and len({folders[one] for one in wanted}) > 1
        is_part = is_shared and folders[path].is_relative_to(here)
        return source if source and not is_part else _shown(folders[path])

    pairs, notes, replaced = [], [], set()
    unpinned: list[NotReviewed] = []
    for path in folders:
        name = _shown(path).as_posix()
        try:
            if (
                path != named and path.resolve() not in base.working_files
            ):  # an error could quote a line of it
                raise WheelogError(f"{name} is a link to a file outside the repository. Name it to read it.")
            if not _has_changed(path, base):
                continue
            was = path if base.read(path) is not None else _renamed_from(path, gone, base) or path
            replaced.add(was)
            if path not in wanted:
                notes.append(NotReviewed(name, "this lock changed too, but another was asked for"))
                continue
            old, new = _at_base(was, base), _working(path)
        except WheelogError as error:
            notes.append(NotReviewed(name, str(error), failed=path in wanted))
            continue
        if not new:
            (notes if old else unpinned).append(NotReviewed(name, "it pins no package to one version"))
            continue
        if not old and base.read(was) is not None:
            notes.append(
                NotReviewed(name, f"it pinned nothing in {base.name}, so its packages count as added")
            )
        elif not old:
            warn(f"{base.name} has no {name}, so its packages count as added")
        old = old or _included_at_base(path, base) or Lock(new.format)
        pairs.append(Locks(old, new, f"{base.name}:{_shown(was).as_posix()}", _shown(path), code_of(path)))
    for path in _usual(frozenset(gone) - replaced):
        with suppress(WheelogError):
            if _at_base(path, base):
                notes.append(NotReviewed(_shown(path).as_posix(), "this lock is gone, and none replaces it"))
    if not pairs:
        path = _shown([*wanted, *_usual(frozenset(gone))][0])
        pairs = [Locks(Lock(""), Lock(""), f"{base.name}:{path.as_posix()}", path, source or Path())]
    return Chosen(pairs, notes + unpinned, bool(notes))


def _usual(files: frozenset[Path]) -> list[Path]:
    """List the files that are named like a lock."""
    likely = sorted(
        (file for file in files if file.suffix in _SUFFIXES),
        key=lambda file: (len(file.parts), file),
    )
    found = (file for name in USUAL_NAMES for file in likely if file.match(name))
    return [file for file in dict.fromkeys(found) if _INSTALLED.isdisjoint(file.parts)]


def _project_folder(lock: Path, base: Revision) -> Path:
    """Return the nearest folder around a lock that has Python code, other than one for requirements."""
    for folder in lock.parents:
        if folder == base.top or (folder.name != "requirements" and folder in base.python_folders):
            return folder
    return lock.parent


def _shown(path: Path) -> Path:
    return Path(os.path.relpath(path))


def _has_changed(path: Path, base: Revision) -> bool:
    if (data := base.read(path)) is None or data.split() != _content(_shown(path)).split():  # CRLF aside
        return True
    if not (included := _included(path)):
        return False
    return any(
        (base.read(one) or b"").split() != (_beside(base.top, str(one)) or b"").split() for one in included
    )


def _included(path: Path) -> list[Path]:
    """List the files that a requirements file includes, as far as it can be read."""
    names = []

    def beside(name: str) -> bytes | None:
        names.append(name)
        return _beside(path.parent, name)

    if path.suffix != ".toml" and (path.suffix != ".lock" or path.name.startswith("requirements")):
        with suppress(WheelogError):
            read_lock(_content(path), path.name, beside)
    return [path.parent / name for name in names if name not in ("pyproject.toml", "Pipfile")]


def _included_at_base(path: Path, base: Revision) -> Lock | None:
    """Return what a new requirements file takes from files that were there before."""
    known = (os.path.relpath(one, path.parent) for one in _included(path) if base.read(one) is not None)
    lines = "".join(f'-r "{Path(name).as_posix()}"\n' for name in known)
    with suppress(WheelogError):
        return read_lock(lines.encode(), path.name, lambda name: base.read(path.parent / name))
    return None


def _renamed_from(path: Path, gone: Sequence[Path], base: Revision) -> Path | None:
    """Return the lock that is gone and shares most packages with this new one, in any format."""
    names = (_working(path) or Lock("")).named().keys()
    likeness = {}
    for other in {*_usual(frozenset(gone)), *(one for one in gone if one.suffix == path.suffix)}:
        with suppress(WheelogError):
            theirs = (_at_base(other, base) or Lock("")).named().keys()
            if shared := len(names & theirs):
                likeness[other] = (
                    other.parent == path.parent,
                    shared / len(names | theirs),
                    other.name == path.name,
                )
    return max(sorted(likeness), key=likeness.__getitem__, default=None)


def _at_base(path: Path, base: Revision) -> Lock | None:
    """Read the lock as `base` has it. Return None if it is absent or pins nothing."""
    label = f"{base.name}:{_shown(path).as_posix()}"
    with _may_pin_nothing(path):
        if (data := base.read(path)) is not None:
            return read_lock(data, label, lambda name: base.read(path.parent / name))
    return None


def _working(path: Path) -> Lock | None:
    """Read the lock of the working copy. Return None if it pins nothing."""
    with _may_pin_nothing(path):
        return _from_disk(_shown(path))
    return None


def _may_pin_nothing(path: Path) -> AbstractContextManager[None]:
    # Requirements are often unpinned. Any other lock without pins is damaged.
    return suppress(NoPinsError) if path.suffix == ".txt" else nullcontext()


def _from_disk(path: Path) -> Lock:
    return read_lock(_content(path), path.as_posix(), partial(_beside, path.parent))


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise WheelogError(f"cannot read the lock file {path}: {error.strerror}. Check its path.") from None


def _beside(folder: Path, name: str) -> bytes | None:
    """Read a file that a lock names, or return None.

    It must lie in the project, since an error message could quote one of its lines.
    """
    path = Path(os.path.realpath(folder / name))
    roots = [root for root in (folder.resolve(), Path.cwd()) if path.is_relative_to(root)]
    hidden = any(part.startswith(".") for root in roots[:1] for part in path.relative_to(root).parts)
    return path.read_bytes() if roots and not hidden and path.is_file() else None
