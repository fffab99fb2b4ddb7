"""Results that a process keeps while it works on one package, and drops before the next."""

import gc
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from functools import _lru_cache_wrapper

T = TypeVar("T")
_clearers: list[Callable[[], None]] = []


def remembered(most: int) -> "Callable[[Callable[..., T]], _lru_cache_wrapper[T]]":
    """Return a decorator like `lru_cache`, whose results `forget_package` drops."""

    def decorate(function: Callable[..., T]) -> "_lru_cache_wrapper[T]":
        cached = lru_cache(maxsize=most)(function)
        when_forgetting(cached.cache_clear)
        return cached

    return decorate


def when_forgetting(clear: Callable[[], None]) -> None:
    _clearers.append(clear)


def forget_package() -> None:
    """Free what the last package left, so that the memory of a site of many is that of its largest."""
    for clear in _clearers:
        clear()
    gc.collect()
