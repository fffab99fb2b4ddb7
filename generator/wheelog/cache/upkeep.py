"""What the cache holds, and how it is trimmed. Only what lies where wheelog puts it is ever touched."""

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from wheelog.cache.opening import STORE_SUFFIX, lock_of, pages_folder, store_files, store_path
from wheelog.runtime.locks import exclusive

UNUSED_DAYS = 30
_KEY = "[0-9a-f]" * 32
# In the order in which they go: pages come back from the stores, and archives are read only once.
KINDS = ("pages", "archives", "stores", "listings")


class CacheItem(NamedTuple):
    kind: str
    package: str  # empty for what belongs to a site
    paths: list[Path]
    size: int
    used: float
    guard: Path | None  # the store or the folder of pages whose lock guards it


def prune(cache: Path, max_size: int) -> list[CacheItem]:
    """Drop what has long been unused, then what is cheapest to do without, until the rest fits."""
    # Wait for builds before looking, so that what they use counts as used.
    for lock in cache.glob(f"pages/{_KEY}.lock"):
        with exclusive(lock, "the cache of a site"):
            pass
    items = sorted(list_items(cache), key=lambda item: (KINDS.index(item.kind), item.used))
    long_ago = time.time() - UNUSED_DAYS * 24 * 3600
    dropped = [item for item in items if item.used < long_ago]
    recent = [item for item in items if item.used >= long_ago]
    excess = sum(item.size for item in recent) - max_size
    for item in recent:
        if excess > 0:
            dropped.append(item)
            excess -= item.size
    for item in dropped:
        _delete(item)
    return dropped


def list_items(cache: Path) -> Iterator[CacheItem]:
    def item(kind: str, name: str, paths: list[Path]) -> CacheItem:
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
        return CacheItem(
            kind, package, paths, sum(file.st_size for file in files), max(stamps, default=0), store
        )

    for folder in cache.glob(f"pages/{_KEY}"):
        yield item("pages", "", [folder])._replace(guard=folder)
    for folder in cache.glob(f"served/{_KEY}"):
        yield item("pages", "", [folder])._replace(guard=pages_folder(cache, folder))
    for folder in sorted(cache.glob(f"archives/*/{_KEY}")):
        yield item("archives", folder.parent.name, [folder])
    for store in sorted(cache.glob(f"stores/*{STORE_SUFFIX}")):
        yield item("stores", store.name.removesuffix(STORE_SUFFIX), store_files(store))
    for listing in sorted(cache.glob(f"listings/{_KEY}/*.json.gz")):
        yield item("listings", listing.name.removesuffix(".json.gz"), [listing])


def _delete(item: CacheItem) -> None:
    with ExitStack() as held:
        if item.guard:
            held.enter_context(exclusive(lock_of(item.guard), f"the cache of {item.package or 'a site'}"))
        for path in item.paths:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()  # if that was its last item
