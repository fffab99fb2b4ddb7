"""Calls that nobody has to wait for. Python joins an executor's threads at exit, even after Ctrl-C."""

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
    """One future per item. A future that is cancelled before its turn is passed over."""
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
    """It waits in short turns, since on Windows Ctrl-C interrupts no wait."""
    deadline = time.monotonic() + timeout
    while not future.done() and (left := deadline - time.monotonic()) > 0:
        wait([future], min(left, 0.2))
    return future.result(0)
