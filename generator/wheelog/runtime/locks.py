"""File locks that make runs take turns. The system frees a dead process's lock, so none goes stale."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wheelog.runtime.progress import say


@contextmanager
def exclusive(path: Path, what: str) -> Iterator[None]:
    """Hold the lock file `path`. If another run has it, say that `what` is in use, and wait."""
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
