"""A limit on processor time. Some lexers take exponential time, and only a signal stops a running regex."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """Not an Exception, so that no lexer swallows it."""


def enable_time_limits() -> None:
    """For whoever owns the process: the command line, or a worker. Windows has no such timer."""
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGVTALRM, _give_up)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    enabled = hasattr(signal, "setitimer") and signal.getsignal(signal.SIGVTALRM) is _give_up
    if not enabled or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.05)  # again, in case a finalizer swallowed the first
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _give_up(*_: object) -> None:
    raise OutOfTime
