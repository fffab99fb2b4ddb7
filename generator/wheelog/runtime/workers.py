"""Run tasks on all cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, pairwise
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from wheelog.model.errors import WheelogError
from wheelog.runtime.progress import display, log, progress
from wheelog.runtime.time_limit import enable_time_limits

Context = TypeVar("Context")
Item = TypeVar("Item")
Result = TypeVar("Result")

# Fewer tasks than this are not worth a pool, since each worker repeats the same first steps.
FEW_TASKS = 8
RUNS_PER_WORKER = 10
SHORT_RUN = 3
# Windows cannot wait for more processes at once.
MOST_WORKERS = 61
_worker_context: Any = None


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def relax_garbage_collector() -> None:
    """Collect garbage less often: syntax trees and diffs are millions of objects without cycles."""
    gc.set_threshold(100_000, 20, 20)


class Workers(Generic[Context]):
    """A pool of processes that run tasks. Until it is started, tasks run in this process.

    Each task gets its process's context: `context` here, and the result of `reopen` in a worker. `after_task`
    is called on that context after each batch of tasks. `before_start` must close whatever in our own context
    a forked process may not inherit.
    """

    def __init__(
        self,
        jobs: int,
        context: Context,
        reopen: Callable[[], Context],
        after_task: Callable[[Context], None],
        before_start: Callable[[], None] = lambda: None,
    ) -> None:
        self._jobs = min(jobs, MOST_WORKERS)
        self._context = context
        self._reopen = reopen
        self._after_task = after_task
        self._before_start = before_start
        self._pool: ProcessPoolExecutor | None = None

    def map(
        self,
        task: Callable[[Context, Item], Result],
        items: Sequence[Item],
        title: str,
        in_runs: bool = False,
    ) -> Iterator[Result]:
        """Run the task on each item with a progress display, and yield the results in the items' order.

        The pool is started if there are enough items. `in_runs` gives neighbouring items, which share work,
        to the same worker.
        """
        run = max(len(items) // (self._jobs * RUNS_PER_WORKER), 1) if in_runs else 1
        if len(items) >= FEW_TASKS:
            self.engage()
        return iter(progress(self.begin(task, items, run), len(items), title))

    def spread(self, task: Callable[[Context, Item], None], items: Sequence[Item], title: str) -> None:
        """Run the task on each item, and give each worker a long stretch of neighbours, which share work.

        A worker that has finished its stretch takes over the second half of the longest that is left.
        """
        if len(items) >= FEW_TASKS:
            self.engage()
        done = (
            self._in_stretches(self._pool, task, items) if self._pool else self.begin(task, items, SHORT_RUN)
        )
        for _ in progress(done, len(items), title):
            pass

    def _in_stretches(
        self, pool: ProcessPoolExecutor, task: Callable[[Context, Item], None], items: Sequence[Item]
    ) -> Iterator[None]:
        run = partial(_run_in_worker, self._reopen, task, self._after_task)
        ends = [len(items) * number // self._jobs for number in range(self._jobs + 1)]
        stretches = [list(items[start:end]) for start, end in pairwise(ends)]
        idle, running = stretches.copy(), {}
        with _deaths_explained():
            while idle:
                # Nothing waits in the pool's queue, so the worker that has just ended a run gets the next.
                for stretch in idle:
                    if not stretch:
                        longest = max(stretches, key=len)
                        half = len(longest) // 2
                        stretch[:], longest[half:] = longest[half:], []
                    if stretch:
                        with _interrupts_held():
                            running[pool.submit(run, stretch[:SHORT_RUN])] = stretch
                        del stretch[:SHORT_RUN]
                ended = wait(running, return_when=FIRST_COMPLETED).done
                idle = [running.pop(future) for future in ended]
                yield from chain.from_iterable(future.result() for future in ended)

    def begin(
        self, task: Callable[[Context, Item], Result], items: Sequence[Item], run: int = 1
    ) -> Iterator[Result]:
        """Run the task on each item, in batches of `run`, and yield the results in order.

        A started pool begins at once. Without one, a batch runs when its results are asked for.
        """
        runs = [items[start : start + run] for start in range(0, len(items), run)]
        if not self._pool:
            return chain.from_iterable(_run(task, self._after_task, some, self._context) for some in runs)
        with _interrupts_held(), _deaths_explained():
            results = self._pool.map(partial(_run_in_worker, self._reopen, task, self._after_task), runs)
        return _explained(chain.from_iterable(results))

    def engage(self, only_if_quick: bool = False) -> None:
        """Start the processes. With `only_if_quick`, do so only if they can be forked.

        A fork is ready at once, while a new interpreter takes most of a second.
        """
        # Elsewhere, and beside other threads, a fork can inherit a lock that nobody will release.
        forks = sys.platform == "linux" and threading.active_count() == 1
        if self._pool or self._jobs == 1 or (only_if_quick and not forks):
            return
        self._before_start()
        processes = multiprocessing.get_context("fork" if forks else "spawn")
        theirs, self._lifeline = processes.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(self._jobs, processes, _start_worker, (theirs, self._lifeline))
        with _interrupts_held():
            self._pool.submit(bool)  # the first task forks them all, before the context opens anything again

    def stop(self) -> None:
        if self._pool:
            self._lifeline.close()
            self._pool.shutdown(cancel_futures=True)
            self._pool = None


def _explained(results: Iterator[Result]) -> Iterator[Result]:
    with _deaths_explained():
        yield from results


@contextmanager
def _deaths_explained() -> Iterator[None]:
    try:
        yield
    except BrokenProcessPool:
        raise WheelogError(
            "a worker process was killed, perhaps for lack of memory. Run again, with fewer --jobs."
        ) from None


def _run(
    task: Callable[[Context, Item], Result],
    after: Callable[[Context], None],
    items: Sequence[Item],
    context: Context,
) -> list[Result]:
    results = [task(context, item) for item in items]
    after(context)
    return results


def _run_in_worker(
    reopen: Callable[[], Context],
    task: Callable[[Context, Item], Result],
    after: Callable[[Context], None],
    items: Sequence[Item],
) -> list[Result]:
    global _worker_context
    _worker_context = _worker_context or reopen()
    return _run(task, after, items, _worker_context)


def _start_worker(lifeline: Connection, parents_end: Connection) -> None:
    parents_end.close()
    log.disabled = True  # only the parent talks to the user
    display.set(None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    enable_time_limits()
    relax_garbage_collector()
    threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()


def _end_with(lifeline: Connection) -> None:
    """End this worker when the parent's end of the pipe closes.

    That happens even after `kill -9`, so no orphan goes on writing.
    """
    with suppress(OSError):
        lifeline.poll(None)
    os._exit(1)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Hold back Ctrl-C. Workers inherit this, so none prints a traceback while it starts."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
