"""What the cache holds, and how it is trimmed. Only what lies where wheelog puts it is ever touched."""

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from wheelog.cache.opening import STORE_SUFFIX, lock_of, store_files, store_path
from wheelog.runtime.locks import exclusive

UNUSED_DAYS = 30
_KEY = "[0-9a-f]" * 32
# In the order in which they go: pages come back from the stores, and archives are read only once.
KINDS = ("pages", "archives", "stores", "listings")


class Entry(NamedTuple):
    kind: str
    package: str  # empty for what belongs to a site
    paths: list[Path]
    size: int
    used: float
    store: Path | None  # whose lock guards it


def prune(cache: Path, max_size: int) -> list[Entry]:
    """Drop what has long been unused, then what is cheapest to do without, until the rest fits."""
    entries = sorted(list_entries(cache), key=lambda entry: (KINDS.index(entry.kind), entry.used))
    long_ago = time.time() - UNUSED_DAYS * 24 * 3600
    dropped = [entry for entry in entries if entry.used < long_ago]
    recent = [entry for entry in entries if entry.used >= long_ago]
    excess = sum(entry.size for entry in recent) - max_size
    for entry in recent:
        if excess > 0:
            dropped.append(entry)
            excess -= entry.size
    for entry in dropped:
        _delete(entry)
    return dropped


def list_entries(cache: Path) -> Iterator[Entry]:
    def entry(kind: str, name: str, paths: list[Path]) -> Entry:
        files = [
            file.lstat()
            for path in paths
            for file in (path.rglob("*") if path.is_dir() else [path])
            if file.is_file()
        ]
        store = store_path(cache, name) if name and (cache / "stores").is_dir() else None
        stamps = [file.st_mtime for file in files]
        if store and store.exists():
            stamps.append(store.stat().st_mtime)
        package = "" if name.startswith("_") else name
        return Entry(kind, package, paths, sum(file.st_size for file in files), max(stamps, default=0), store)

    for folder in (*cache.glob(f"pages/{_KEY}"), *cache.glob(f"served/{_KEY}")):
        yield entry("pages", "", [folder])
    for folder in sorted(cache.glob(f"archives/*/{_KEY}")):
        yield entry("archives", folder.parent.name, [folder])
    for store in sorted(cache.glob(f"stores/*{STORE_SUFFIX}")):
        yield entry("stores", store.name.removesuffix(STORE_SUFFIX), store_files(store))
    for listing in sorted(cache.glob(f"listings/{_KEY}/*.json.gz")):
        yield entry("listings", listing.name.removesuffix(".json.gz"), [listing])


def _delete(entry: Entry) -> None:
    with ExitStack() as held:
        if entry.store:
            held.enter_context(exclusive(lock_of(entry.store), f"the cache of {entry.package or 'a site'}"))
        for path in entry.paths:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()  # if that was its last entry
