"""The Python API: each function takes its command's arguments, with settings as keywords."""

import os
from pathlib import Path
from typing import Any, overload

from packaging.version import Version

from wheelog.config.keywords import parse_keywords
from wheelog.formats.answering import releases_answer
from wheelog.model.answers import (
    Answer,
    DefinitionLog,
    FileLog,
    ReleaseDiff,
    ReleaseList,
    ReleaseLog,
    WordLog,
)
from wheelog.model.errors import UsageError
from wheelog.queries.diffs import View, with_comparison
from wheelog.queries.logs import LogQuery
from wheelog.queries.source import Source
from wheelog.reviews.outdated.results import Outdated
from wheelog.reviews.results import Review
from wheelog.runtime.failures import expected_failures

Operand = str | os.PathLike[str]


@expected_failures()
def releases(package: str, **settings: Any) -> ReleaseList:
    """List the selected releases, oldest first, with the file chosen for each."""
    return _source(settings).ask(
        _text(package),
        lambda changelog: releases_answer(changelog.package, changelog.listed(), changelog.status),
    )


@expected_failures()
def diff(
    package: Operand,
    old: Operand,
    new: Operand | None = None,
    *paths: Operand,
    ignore_all_space: bool = False,
    symbol: str | None = None,
    traceback: str | None = None,
    **settings: Any,
) -> ReleaseDiff:
    """Compare two releases: `diff("flyte", "2.0.0", "latest")`, or `diff("a.whl", "b.whl")`.

    Either side may be a version, `latest` or a local archive. `paths` narrow the answer to some files.
    `symbol`, or the text of a `traceback`, narrows it to the changed definitions that it can reach.
    """
    return with_comparison(
        [_text(operand) for operand in (package, old, new, *paths) if operand is not None],
        _source(settings),
        View.answer,
        ignore_space=ignore_all_space,
        symbol=None if symbol is None else _text(symbol),
        traceback=None if traceback is None else _text(traceback),
    )


@overload
def log(package: str, *, symbol: str, patch: bool = ..., **settings: Any) -> DefinitionLog: ...
@overload
def log(
    package: str, path: str | None = ..., *, word: str, patch: bool = ..., **settings: Any
) -> WordLog: ...
@overload
def log(package: str, path: str, *, patch: bool = ..., **settings: Any) -> FileLog: ...
@overload
def log(package: str, **settings: Any) -> ReleaseLog: ...
@expected_failures()
def log(
    package: str,
    path: str | None = None,
    *,
    word: str | None = None,
    symbol: str | None = None,
    patch: bool = False,
    **settings: Any,
) -> Answer:
    """Return a headline for each release, or the history of a file, a word (`-S`) or a definition."""
    path, word, symbol = (None if one is None else _text(one) for one in (path, word, symbol))
    query = LogQuery(path, word, symbol, patch)
    return _source(settings).ask(_text(package), lambda changelog: query.reply(changelog).answer)


@expected_failures()
def review(
    old: Operand | None = None,
    new: Operand | None = None,
    *,
    base: str | None = None,
    source: Operand | None = None,
    out: Operand | None = None,
    **settings: Any,
) -> Review:
    """Report what a lock-file upgrade changes and breaks: `review(old, new)`, or `review(base="main")`."""
    from wheelog.reviews.examine import examine

    files = [Path(_text(file)) for file in (old, new) if file is not None]
    examined = examine(
        files,
        base,
        None if source is None else Path(_text(source)),
        *_source(settings),
    )
    if out is not None:
        from wheelog.site.review_site import build_review_site

        build_review_site(examined, Path(_text(out)))
    return examined.review


@expected_failures()
def outdated(lock: Operand | None = None, *, out: Operand | None = None, **settings: Any) -> Outdated:
    """Report what is newer than each pin of a lock file, and what taking it would mean."""
    from wheelog.reviews.outdated.survey import open_lock, survey

    surveyed = survey(open_lock(None if lock is None else Path(_text(lock)), *_source(settings)))
    if out is not None:
        from wheelog.site.locks.building import build_standalone

        build_standalone(surveyed, Path(_text(out)))
    return surveyed.outdated


def _source(settings: dict[str, object]) -> Source:
    config_file = settings.pop("config_file", None)
    # A worker process imports the caller's script again, which only a script with a main guard survives.
    flags = {"jobs": 1} | parse_keywords(settings)
    return Source(None if config_file is None else Path(_text(config_file)), flags)


def _text(operand: object) -> str:
    if isinstance(operand, str | os.PathLike):
        return os.fsdecode(operand)
    if isinstance(operand, Version):
        return str(operand)
    raise UsageError(f"expected text or a path, not {operand!r}. Put it in quotes.")
