"""How the core tells what it is doing. It prints nothing: the command line listens and does that."""

import logging
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
Display = Callable[[Iterable[Any], int, str], Iterable[Any]]

log = logging.getLogger("wheelog")
log.addHandler(logging.NullHandler())
say, warn = log.info, log.warning
display: ContextVar[Display | None] = ContextVar("display", default=None)


def progress(items: Iterable[T], total: int, title: str) -> Iterable[T]:
    """Return the same items, counted on the current `display` if there is one."""
    show = display.get()
    return show(items, total, title) if show else items
