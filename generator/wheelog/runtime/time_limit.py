"""A limit on processor time. Some lexers take exponential time, and only a signal stops a running regex."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """Raised when a time limit runs out. It is not an Exception, so that no lexer swallows it."""


def enable_time_limits() -> None:
    """Install the signal handler that `time_limit` needs, unless the system has no such timer (Windows).

    Only the owner of the process may call this: the command line, or a worker.
    """
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGVTALRM, _give_up)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in the block once it has used this much processor time.

    There is no limit outside the main thread, or without `enable_time_limits`.
    """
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
