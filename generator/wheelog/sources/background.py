"""Calls on daemon threads. An executor would not do: Python waits for its threads, even after Ctrl-C."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_background(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int
) -> list[Future[Result]]:
    """Start `work` on each item, and return their futures. One cancelled before its turn is skipped."""
    futures = [Future[Result]() for _ in items]
    waiting = deque(zip(items, futures, strict=True))

    def run() -> None:
        with suppress(IndexError):  # nothing is left
            while True:
                item, future = waiting.popleft()
                if future.set_running_or_notify_cancel():
                    try:
                        future.set_result(work(item))
                    except BaseException as error:
                        future.set_exception(error)

    for _ in range(min(threads, len(items))):
        threading.Thread(target=run, daemon=True).start()
    return futures


def result_of(future: Future[Result], timeout: float = math.inf) -> Result:
    """Wait for the future's result, in short turns because on Windows Ctrl-C cannot interrupt a wait."""
    deadline = time.monotonic() + timeout
    while not future.done() and (left := deadline - time.monotonic()) > 0:
        wait([future], min(left, 0.2))
    return future.result(0)
