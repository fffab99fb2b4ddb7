"""One run at a time. The system frees a lock when its process dies, so none goes stale."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wheelog.runtime.progress import say


@contextmanager
def exclusive(path: Path, what: str) -> Iterator[None]:
    from filelock import FileLock, Timeout  # slow to import, and comparing two files needs no lock

    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say(f"waiting for another wheelog run that is using {what}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
