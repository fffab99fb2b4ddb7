"""The work of a review, spread over threads and cores. One package's failure never stops another."""

import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar

from wheelog.config.installers import InstallerIndex
from wheelog.config.settings import Settings
from wheelog.model.addresses import without_credentials
from wheelog.model.errors import WheelogError
from wheelog.model.pythons import Pythons
from wheelog.reviews import packages
from wheelog.reviews.locks.pins import Pin
from wheelog.reviews.packages import Archive
from wheelog.reviews.resolving import Asked, Resolved, resolve
from wheelog.reviews.results import NotReviewed
from wheelog.reviews.trust import settings_for
from wheelog.runtime.progress import log, progress
from wheelog.runtime.workers import Workers, available_cores
from wheelog.sources.background import in_background

Key = TypeVar("Key")
PACKAGES_FETCHED_AT_ONCE = 4
ANSWERS_KEPT = 64


class _Failure(NamedTuple):
    unreviewed: NotReviewed
    trace: str = ""  # a bug's traceback, for the parent to log, since a worker cannot


class Tasks:
    """Runs a review's tasks, and collects those that fail in `failures`."""

    def __init__(self, settings: Settings, indexes: Sequence[InstallerIndex]) -> None:
        self._indexes = indexes
        self.failures: list[NotReviewed] = []
        self._answers: dict[tuple[Archive, frozenset[Asked], Pythons], Resolved] = {}
        self._workers = Workers(settings.jobs or available_cores(), (), _no_context, _nothing)

    def close(self) -> None:
        """Stop the workers. Further tasks would start new ones."""
        self._workers.stop()

    def fetch(
        self,
        wanted: Mapping[str, Sequence[Pin]],
        locked: Mapping[str, Sequence[Pin]],
        settings: Mapping[str, Settings],
    ) -> dict[Pin, Archive]:
        """Fetch the `wanted` pins on threads, and return the archives of those that succeed.

        `locked` has each name's pins from both locks, which decide the index to ask.
        """

        def fetch_package(name: str) -> list[Archive | _Failure]:
            def fetch_pin(pin: Pin) -> Archive:
                return packages.fetch(pin, settings_for(locked[name], settings[name], self._indexes))

            return [_attempt((), (name, partial(fetch_pin, pin))) for pin in wanted[name]]

        futures = in_background(fetch_package, list(wanted), PACKAGES_FETCHED_AT_ONCE)
        try:
            outcomes = [
                one for future in progress(futures, len(futures), "fetching") for one in future.result()
            ]
        finally:
            for future in futures:
                future.cancel()
        return self._succeeded([pin for pins in wanted.values() for pin in pins], outcomes)

    def run(self, tasks: Mapping[Key, tuple[str | None, Callable[[], Any]]], title: str) -> dict[Key, Any]:
        """Run the tasks on the workers, in order, and return the results of those that succeed.

        Each task comes with the package to name if it fails.
        """
        return self._succeeded(list(tasks), list(self._workers.map(_attempt, list(tasks.values()), title)))

    def resolve(self, asked: Mapping[Archive, tuple[Set[Asked], Pythons]]) -> dict[Archive, Resolved]:
        """Answer what is asked of each release on some Pythons, and return the answers of those that succeed.

        Trying one release after another asks the same of all that stay, so the latest answers are kept.
        """
        keys = {one: (one, frozenset(questions), pythons) for one, (questions, pythons) in asked.items()}
        answers = {key: self._answers.pop(key) for key in keys.values() if key in self._answers}
        work = {key: (one.package, partial(resolve, *key)) for one, key in keys.items() if key not in answers}
        answers |= self.run(work, "resolving")
        self._answers = dict([*self._answers.items(), *answers.items()][-ANSWERS_KEPT:])
        return {one: answers[key] for one, key in keys.items() if key in answers}

    @contextmanager
    def all_or_none(self) -> Iterator[None]:
        """Raise an error at the end of the block if a task in it failed, and keep that out of `failures`."""
        kept, self.failures = self.failures, []
        try:
            yield
        finally:
            failed, self.failures = self.failures, kept
        if failed:
            raise WheelogError(failed[0].reason)

    def _succeeded(self, keys: Sequence[Key], outcomes: Sequence[Any]) -> dict[Key, Any]:
        for failure in (outcome for outcome in outcomes if isinstance(outcome, _Failure)):
            self.failures.append(failure.unreviewed)
            if failure.trace:
                log.error(f"{failure.unreviewed.package}: {failure.trace}")
        return {key: one for key, one in zip(keys, outcomes, strict=True) if not isinstance(one, _Failure)}


def _attempt(_: object, task: tuple[str | None, Callable[[], Any]]) -> Any:
    """Return a task's result, or a `_Failure` if the error concerns only its package."""
    package, work = task
    try:
        return work()
    except WheelogError as error:
        return _Failure(NotReviewed(package, without_credentials(str(error)), failed=True))
    except (OSError, MemoryError):  # such as a full disk, which would fail every package
        raise
    except Exception:
        # Not even a bug in wheelog takes the other packages down; it does keep its traceback.
        stopped = NotReviewed(package, "a bug in wheelog stopped its reading", failed=True)
        return _Failure(stopped, traceback.format_exc())


def _no_context() -> tuple[()]:
    return ()


def _nothing(_: object) -> None:
    pass
