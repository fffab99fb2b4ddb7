"""The cache database of one package: file contents by hash, each stage's results, and finished output."""

import sqlite3
from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from msgspec import DecodeError
from zstandard import ZstdCompressor, ZstdDecompressor, ZstdError

from wheelog.cache.stages import Stage, code_version, is_own_module
from wheelog.model.errors import DamagedStore, WheelogError

T = TypeVar("T")
PENDING_BYTES = 8 * 2**20
# Earlier releases kept these beside the contents. The cached archives yield them again.
_FORMER_TABLES = ("snapshots", "derived")


class Store:
    """One SQLite file of compressed values.

    Writes wait in memory and land in order, so a snapshot never lands before its contents.
    Every value is compressed with a checksum, so damage cannot pass for content.
    """

    def __init__(self, path: Path, temporary: bool = False) -> None:
        self._path = path
        self._temporary = temporary
        self._explained = _Explained(path)
        self._pending: dict[tuple[str, str], bytes] = {}
        self._pending_bytes = 0
        self._compress = ZstdCompressor(level=1, write_checksum=True).compress
        self._decompress = ZstdDecompressor().decompress

    @cached_property
    def _db(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, timeout=600)
        try:
            db.execute(f"PRAGMA synchronous = {'OFF' if self._temporary else 'NORMAL'}")
        except sqlite3.Error:
            db.close()  # or Windows could not delete a damaged file
            raise
        return db

    def prepare(self) -> None:
        """Create the tables and drop outdated results. Call it once, before any worker opens the store."""
        with self._explained, self._db:
            self._db.execute("PRAGMA journal_mode = WAL")
            for table in ("blobs", "results", "outputs", "stamps"):
                self._db.execute(f"CREATE TABLE IF NOT EXISTS {table} (key TEXT PRIMARY KEY, value BLOB)")
            for table in _FORMER_TABLES:
                self._db.execute(f"DROP TABLE IF EXISTS {table}")
            self._drop_outdated_results()

    def version_of(self, module: str) -> str:
        """Return the version of the module's stages. A temporary store ends with the run, and needs none."""
        return "" if self._temporary else code_version(module)[:12]

    def close(self) -> None:
        """Close the connection. The next use opens it again."""
        if db := vars(self).pop("_db", None):
            db.close()

    def keep_blob(self, digest: str, data: bytes) -> None:
        if not self._has("blobs", digest):
            self._put("blobs", digest, data)

    def read_blob(self, digest: str) -> bytes:
        return self._require("blobs", digest)

    def has(self, stage: Stage[Any], key: str) -> bool:
        return self._has("results", self._prefix(stage) + key)

    def keep(self, stage: Stage[T], key: str, result: T) -> None:
        self._put("results", self._prefix(stage) + key, stage.encode(result))

    def replace(self, stage: Stage[T], key: str, result: T) -> None:
        """Store the result at once, in place of the one that the key has."""
        with self._explained:
            self._db.execute("DELETE FROM results WHERE key = ?", (self._prefix(stage) + key,))
        self.keep(stage, key, result)
        self.commit()

    def read(self, stage: Stage[T], key: str) -> T:
        data = self._require("results", self._prefix(stage) + key)
        with self._explained:
            return stage.decode(data)

    def recall(self, stage: Stage[T], key: str, compute: Callable[[], T]) -> T:
        """Return the stored result, or else that of `compute`, which is then stored."""
        if (data := self._get("results", self._prefix(stage) + key)) is None:
            self.keep(stage, key, result := compute())
            return result
        with self._explained:
            return stage.decode(data)

    def find_output(self, key: str) -> bytes | None:
        return self._get("outputs", key)

    def keep_output(self, key: str, data: bytes) -> None:
        if not self._has("outputs", key):
            self._put("outputs", key, data)

    def read_output(self, key: str) -> bytes:
        return self._require("outputs", key)

    def drop_outputs_but(self, keys: Collection[str]) -> None:
        self.commit()
        with self._explained, self._db:
            unused = [row for row in self._db.execute("SELECT key FROM outputs") if row[0] not in keys]
            self._db.executemany("DELETE FROM outputs WHERE key = ?", unused)

    def read_stamps(self) -> bytes | None:
        """Return what the last run noted of the files that it wrote."""
        return self._get("stamps", "")

    def replace_stamps(self, data: bytes) -> None:
        with self._explained, self._db:
            self._db.execute("INSERT OR REPLACE INTO stamps VALUES ('', ?)", (self._compress(data),))

    def commit(self) -> None:
        with self._explained, self._db:
            for (table, key), value in self._pending.items():
                self._db.execute(f"INSERT OR IGNORE INTO {table} VALUES (?, ?)", (key, value))
        self._pending.clear()
        self._pending_bytes = 0

    def _prefix(self, stage: Stage[Any]) -> str:
        return f"{stage.name} {self.version_of(stage.module)} "

    def _drop_outdated_results(self) -> None:
        """Drop the results of each stage whose code has changed, moved or gone."""
        following, prefix = "SELECT rtrim(min(key), '0123456789abcdef') FROM results WHERE key > ?", ""
        while prefix := self._db.execute(following, (prefix and f"{prefix}g",)).fetchone()[0]:
            name, version, _ = str(prefix).split(" ")
            module = name.partition(":")[0]
            if not is_own_module(module) or version != self.version_of(module):
                self._db.execute("DELETE FROM results WHERE key BETWEEN ? AND ?", (prefix, f"{prefix}g"))

    def _put(self, table: str, key: str, value: bytes) -> None:
        self._pending[table, key] = packed = self._compress(value)
        self._pending_bytes += len(packed)
        if self._pending_bytes > PENDING_BYTES:
            self.commit()

    def _has(self, table: str, key: str) -> bool:
        with self._explained:
            query = f"SELECT 1 FROM {table} WHERE key = ?"
            return (table, key) in self._pending or bool(self._db.execute(query, (key,)).fetchone())

    def _require(self, table: str, key: str) -> bytes:
        if (data := self._get(table, key)) is None:
            raise DamagedStore(f"the cache file {self._path} is damaged (an entry is missing)")
        return data

    def _get(self, table: str, key: str) -> bytes | None:
        with self._explained:
            if packed := self._pending.get((table, key)):
                return self._decompress(packed)
            query = f"SELECT CAST(value AS BLOB) FROM {table} WHERE key = ?"
            if row := self._db.execute(query, (key,)).fetchone():
                return self._decompress(row[0] or b"")
        return None


class _Explained:
    """A context that turns a failure of the store into its message. As a class, it costs a read little."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error and isinstance(error, sqlite3.DatabaseError | ZstdError | DecodeError | ValueError):
            environment = ("FULL", "IOERR", "CANTOPEN", "READONLY", "PERM", "BUSY", "NOMEM")
            if any(cause in getattr(error, "sqlite_errorname", "") for cause in environment):
                raise WheelogError(
                    f"cannot write the cache file {self._path}: {error}. "
                    "Free some disk space, or choose another --cache-dir."
                ) from None
            raise DamagedStore(f"the cache file {self._path} is damaged ({error})") from None
