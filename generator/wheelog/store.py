"""The cache database of one package: file contents by hash, snapshots, and results derived from them."""

import json
import pickle
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TypeVar, cast

from zstandard import ZstdCompressor, ZstdDecompressor, ZstdError

from wheelog.errors import DamagedStore, WheelogError
from wheelog.fingerprint import code_fingerprint
from wheelog.model import Member, Snapshot

T = TypeVar("T")
SCHEMA = 1
PENDING_BYTES = 8 * 2**20
_TABLES = ("blobs", "snapshots", "derived")


def store_path(cache: Path, package: str) -> Path:
    return cache / "stores" / f"{package}.{SCHEMA}.sqlite"


def delete_store(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


class Store:
    """Writes wait in memory and land in order, so a snapshot never lands before its contents.

    Every value is compressed with a checksum, so damage cannot pass for content.
    """

    def __init__(self, path: Path | None) -> None:
        """Without a path, the store is temporary."""
        self._path = path
        self._pending: dict[tuple[str, str], bytes] = {}
        self._pending_bytes = 0
        self._compress = ZstdCompressor(level=1, write_checksum=True).compress
        self._decompress = ZstdDecompressor().decompress
        with self._explained():
            self._db = sqlite3.connect(path or "", timeout=600)
            self._db.execute("PRAGMA synchronous = NORMAL")

    def prepare(self) -> None:
        """Call once per run, before any worker opens the store."""
        with self._explained(), self._db:
            self._db.execute("PRAGMA journal_mode = WAL")
            for table in _TABLES:
                self._db.execute(f"CREATE TABLE IF NOT EXISTS {table} (key TEXT PRIMARY KEY, value BLOB)")
            # Derived results are pickles, which only the code that wrote them may read.
            if self._path and not self._has("derived", code_fingerprint()):
                self._db.execute("DELETE FROM derived")
                self._db.execute("INSERT INTO derived VALUES (?, '')", (code_fingerprint(),))

    def close(self) -> None:
        self._db.close()

    def keep_blob(self, digest: str, data: bytes) -> None:
        if not self._has("blobs", digest):
            self._put("blobs", digest, data)

    def read_blob(self, digest: str) -> bytes:
        return self._require("blobs", digest)

    def has_snapshot(self, key: str) -> bool:
        return self._has("snapshots", key)

    def keep_snapshot(self, key: str, snapshot: Snapshot) -> None:
        saved = {field.name: getattr(snapshot, field.name) for field in fields(snapshot)}
        self._put("snapshots", key, json.dumps(saved | {"members": [*snapshot.members.values()]}).encode())

    def read_snapshot(self, key: str) -> Snapshot:
        saved = json.loads(self._require("snapshots", key))
        saved["members"] = {row[0]: Member._make([*row[:-1], tuple(row[-1])]) for row in saved["members"]}
        saved["conflicts"] = tuple(saved["conflicts"])
        saved["mismatches"] = tuple(map(tuple, saved["mismatches"]))
        return Snapshot(**saved)

    def has_derived(self, key: str) -> bool:
        return self._has("derived", key)

    def derive(self, key: str, compute: Callable[[], T]) -> T:
        """The result stored under the key; `compute` makes it the first time."""
        if (saved := self._get("derived", key)) is not None:
            return cast(T, pickle.loads(saved))
        result = compute()
        self._put("derived", key, pickle.dumps(result, pickle.HIGHEST_PROTOCOL))
        return result

    def commit(self) -> None:
        with self._explained(), self._db:
            for (table, key), value in self._pending.items():
                self._db.execute(f"INSERT OR IGNORE INTO {table} VALUES (?, ?)", (key, value))
        self._pending.clear()
        self._pending_bytes = 0

    def _put(self, table: str, key: str, value: bytes) -> None:
        self._pending[table, key] = packed = self._compress(value)
        self._pending_bytes += len(packed)
        if self._pending_bytes > PENDING_BYTES:
            self.commit()

    def _has(self, table: str, key: str) -> bool:
        with self._explained():
            query = f"SELECT 1 FROM {table} WHERE key = ?"
            return (table, key) in self._pending or bool(self._db.execute(query, (key,)).fetchone())

    def _get(self, table: str, key: str) -> bytes | None:
        with self._explained():
            if packed := self._pending.get((table, key)):
                return self._decompress(packed)
            row = self._db.execute(
                f"SELECT CAST(value AS BLOB) FROM {table} WHERE key = ?", (key,)
            ).fetchone()
            return self._decompress(row[0] or b"") if row else None

    def _require(self, table: str, key: str) -> bytes:
        value = self._get(table, key)
        if value is None:
            raise DamagedStore(f"the cache file {self._path} is damaged (an entry is missing)")
        return value

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, ZstdError, UnicodeDecodeError) as error:
            environment = ("FULL", "IOERR", "CANTOPEN", "READONLY", "PERM", "BUSY", "NOMEM")
            if any(cause in getattr(error, "sqlite_errorname", "") for cause in environment):
                raise WheelogError(
                    f"cannot write the cache file {self._path}: {error}. "
                    "Free some disk space, or choose another --cache-dir."
                ) from None
            raise DamagedStore(f"the cache file {self._path} is damaged ({error})") from None
