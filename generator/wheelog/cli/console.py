"""Results on stdout; progress and warnings on stderr."""

import errno
import io
import logging
import os
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO, TypeVar

from wheelog.model.text import visible_block
from wheelog.runtime.progress import display, log

T = TypeVar("T")
_NO_SUCH_PROGRAM = (126, 127) if os.name == "posix" else (1, 9009)  # as the shell says it


@contextmanager
def reader_may_leave(stream: TextIO) -> Iterator[None]:
    """Drop further output, and go on, if a reader such as `head` closes its pipe early."""
    try:
        yield
        stream.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is how Windows says it
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say(message: str) -> None:
    with reader_may_leave(sys.stderr):
        print(visible_block(message), file=sys.stderr)


def tell(result: str) -> None:
    with reader_may_leave(sys.stdout):
        print(visible_block(result))


def wants_colour(arguments: Namespace) -> bool:
    on_terminal = sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
    return bool(arguments.color == "always" or (arguments.color == "auto" and on_terminal))


def show(output: bytes, arguments: Namespace) -> None:
    """Write a command's answer as it is: through the pager on a terminal, as git does."""
    # A CI job can have a terminal with nobody at it.
    attended = os.isatty(0) and os.getenv("TERM") != "dumb" and not os.getenv("CI")
    usual = "less" if attended and shutil.which("less") else ""
    pager = os.getenv("WHEELOG_PAGER", os.getenv("PAGER", usual)).strip()
    if output and pager and sys.stdout.isatty() and not arguments.no_pager and _page(output, pager):
        return
    with reader_may_leave(sys.stdout):
        sys.stdout.buffer.write(output)


def _page(output: bytes, pager: str) -> bool:
    """Send the output to the pager, a shell command as in git. Return False if it cannot be started."""
    import signal
    import subprocess

    # Less then shows colours, and leaves at once if the text fits the screen.
    process = subprocess.Popen(pager, shell=True, stdin=subprocess.PIPE, env={"LESS": "FRX", **os.environ})
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C now belongs to the pager
    process.communicate(output)
    signal.signal(signal.SIGINT, handler)
    return process.returncode not in _NO_SUCH_PROGRAM


def listen_to_the_core() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a file or pipe is not in UTF-8
        sys.stdout.reconfigure(errors="backslashreplace")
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
