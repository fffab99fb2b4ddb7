"""The digests of files on disk, remembered as git's index does: a file is read again only once it changes."""

import json
import os
from contextlib import suppress
from functools import cached_property

from wheelog.cache.store import Store
from wheelog.model.errors import WheelogError
from wheelog.model.keys import digest_of


class KnownFiles:
    """Each file's digest, beside the size and times that it had then. Only the last run's files are kept."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._now: dict[str, str] = {}

    @cached_property
    def _before(self) -> dict[str, str]:
        return dict(json.loads(self._store.read_stamps() or "{}"))

    def digest(self, path: str) -> str | None:
        """Return the digest of the file's bytes, or None if it cannot be read."""
        if not (stamp := _stamp(path)):
            return None
        entry = self._before.get(path, "")
        if not entry.startswith(stamp):
            if (data := read_file(path)) is None:
                return None
            entry = stamp + digest_of(data)
        self._now[path] = entry
        return entry[len(stamp) :]

    def note(self, path: str, digest: str) -> None:
        """Record the digest of a file that this run has written, or has found to be right."""
        if not self._now.get(path, "").endswith(digest) and (stamp := _stamp(path)):
            self._now[path] = stamp + digest

    def save(self) -> None:
        if self._now != self._before:
            with suppress(WheelogError):  # the output is in place, and without these it is only read again
                self._store.replace_stamps(json.dumps(self._now).encode())


def read_file(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return None


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} "
