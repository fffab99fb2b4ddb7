"""Progress and warnings, on stderr."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from wheelog.text import visible_block

T = TypeVar("T")


def say(message: str) -> None:
    print(visible_block(message), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    say(f"warning: {message}")


def progress(items: Iterable[T], total: int, title: str) -> Iterator[T]:
    """Pass the items through: with a bar on a terminal, with a line per quarter in a log."""
    if total > 1 and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(items, title, total, console=Console(stderr=True))
        return
    for done, item in enumerate(items, 1):
        yield item
        if total > 1 and (done == total or (total >= 100 and done * 4 % total < 4)):
            say(f"{title}: {done}/{total}")
