"""Results on stdout; progress and warnings on stderr."""

import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO, TypeVar

from wheelog.model.text import visible_block
from wheelog.runtime.progress import display, log

T = TypeVar("T")


@contextmanager
def reader_may_leave(stream: TextIO) -> Iterator[None]:
    """A reader such as `head` closes its pipe early. The run goes on, and further output is dropped."""
    try:
        yield
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say(message: str) -> None:
    with reader_may_leave(sys.stderr):
        print(visible_block(message), file=sys.stderr)


def tell(result: str) -> None:
    with reader_may_leave(sys.stdout):
        print(visible_block(result))


def listen_to_the_core() -> None:
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    log.propagate = False
    display.set(_progress)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        say(level + record.getMessage())


def _progress(items: Iterable[T], total: int, title: str) -> Iterator[T]:
    """Pass the items through: with a bar on a terminal, with a line per quarter in a log."""
    if total > 2 and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(items, title, total, console=Console(stderr=True))
        return
    for done, item in enumerate(items, 1):
        yield item
        if total > 2 and (done == total or (total >= 100 and done * 4 % total < 4)):
            say(f"{title}: {done}/{total}")
