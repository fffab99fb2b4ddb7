"""Where things lie in the cache, and how a store is opened by one run at a time."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from wheelog.model.errors import DamagedStore
from wheelog.model.keys import key_of
from wheelog.runtime.locks import exclusive
from wheelog.runtime.progress import warn

T = TypeVar("T")
STORE_SUFFIX = ".1.sqlite"  # with the format's number


def store_path(cache: Path, name: str) -> Path:
    return cache / "stores" / f"{name}{STORE_SUFFIX}"


def pages_folder(cache: Path, site: Path) -> Path:
    """Return the folder for the Markdown of the site in `site`. A build of that site holds its lock."""
    return cache / "pages" / key_of(site.resolve())


def lock_of(path: Path) -> Path:
    """Return the lock file of a store, or of a folder of pages."""
    return path.with_suffix(".lock")


def store_files(store: Path) -> list[Path]:
    return [Path(f"{store}{suffix}") for suffix in ("", "-wal", "-shm")]


def with_store(cache: Path, name: str, work: Callable[[Path], T]) -> T:
    """Run `work` as the only user of the store. A damaged one is rebuilt, once."""
    path = store_path(cache, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with exclusive(lock_of(path), f"the cache of {name}"):
        path.touch()  # tells `cache prune` when it was last used
        try:
            return work(path)
        except DamagedStore as damage:
            warn(f"{damage}, so it is rebuilt")
            for file in store_files(path):
                file.unlink(missing_ok=True)
        return work(path)
