"""The commands that print an answer: releases, diff and log."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from wheelog.cache.package import PackageCache
from wheelog.changelog import Changelog, compare_archives, with_changelog
from wheelog.cli.arguments import given_options
from wheelog.cli.console import reader_may_leave
from wheelog.config.project import load_project
from wheelog.history.events import find_path, match_paths, trace_files
from wheelog.history.words import LONGEST_WORD, answer, query_terms
from wheelog.model.comparison import Comparison
from wheelog.model.errors import UsageError
from wheelog.model.text import decode, visible_block
from wheelog.render import records, terminal
from wheelog.render.patch import render_patch


def releases(arguments: Namespace) -> None:
    def work(changelog: Changelog) -> bytes:
        selected = changelog.selected()
        if arguments.format == "json":
            return records.dumps(changelog.package, records.releases_record(selected)).encode()
        return _lines(terminal.releases_text(selected))

    _answer(arguments, arguments.package, work)


def diff(arguments: Namespace) -> None:
    operands = arguments.operands
    if len(operands) == 2 and any(
        Path(name).is_file() or name.endswith((".whl", ".gz", ".zip")) for name in operands
    ):
        flags = given_options(arguments) | {"index_url": None}  # whatever PIP_INDEX_URL holds
        settings = load_project(arguments.config_file, [], [], flags).settings
        with compare_archives(Path(operands[0]), Path(operands[1]), settings) as (comparison, cache):
            _print(_format_diff(comparison, cache, arguments.format))
        return
    versions = operands[1].split("...") if len(operands) == 2 else operands[1:]
    if len(versions) != 2:
        raise UsageError("give a package and two versions (flyte 2.0.0 2.0.1), or two archives.")

    def work(changelog: Changelog) -> bytes:
        comparison = changelog.compare(*map(changelog.find, versions))
        return _format_diff(comparison, changelog.cache, arguments.format)

    _answer(arguments, operands[0], work)


def log(arguments: Namespace) -> None:
    if arguments.word is None and not arguments.path:
        raise UsageError("give a PATH, or a word with -S.")
    if arguments.word is not None:
        terms = query_terms(arguments.word)
        if not terms or max(map(len, terms)) > LONGEST_WORD:
            raise UsageError(f"-S takes words of letters, digits and underscores, up to {LONGEST_WORD} long.")
    _answer(arguments, arguments.package, partial(_log_word if arguments.word else _log_path, arguments))


def _log_path(arguments: Namespace, changelog: Changelog) -> bytes:
    groups = trace_files(changelog.compare_all(changelog.history()))
    histories = {path: events for family in groups for path, events in family.histories.items()}
    path = find_path(arguments.path, histories, changelog.package)
    patch = changelog.cache.diff if arguments.patch else None
    if arguments.format == "json":
        return records.dumps(changelog.package, records.events_record(path, histories[path], patch)).encode()
    return _lines(terminal.events_text(histories[path], patch, _wants_colour()))


def _log_word(arguments: Namespace, changelog: Changelog) -> bytes:
    comparisons = changelog.compare_all(changelog.history())
    terms = query_terms(arguments.word)
    hits = changelog.search(comparisons, terms)
    # The answer is about the whole package; a path only narrows the list below it.
    lead = answer(hits, comparisons[0].version) if len(terms) == 1 else None
    if arguments.path:
        paths = {change.path for comparison in comparisons for change in comparison.files}
        wanted = match_paths(arguments.path, paths, changelog.package) or [
            find_path(arguments.path, paths, changelog.package)
        ]
        hits = [hit for hit in hits if hit.change.path in wanted]
    patch = changelog.cache.diff if arguments.patch else None
    if arguments.format == "json":
        return records.dumps(
            changelog.package, records.hits_record(arguments.word, hits, lead, patch)
        ).encode()
    return _lines(terminal.hits_text(arguments.word, hits, lead, patch, _wants_colour()))


def _answer(arguments: Namespace, typed: str, work: Callable[[Changelog], bytes]) -> None:
    """Print after the cache is released, so that a pager does not hold up other runs."""
    [(package, settings)] = load_project(
        arguments.config_file, [typed], [], given_options(arguments)
    ).packages.items()
    _print(with_changelog(package, settings, work))


def _format_diff(comparison: Comparison, cache: PackageCache, style: str) -> bytes:
    if style == "json":
        return records.dumps(comparison.package, records.diff_record(comparison)).encode()
    if style == "markdown":
        from wheelog.render.pages import pair_markdown  # Jinja and Pygments are slow to import

        return pair_markdown(comparison, cache.diff, cache.settings).encode()
    if style == "patch":
        patch = render_patch(comparison.files, cache.diff_body)
        # Exact bytes for git, but never raw escapes for a terminal.
        return visible_block(decode(patch)).encode() if sys.stdout.isatty() else patch
    return _lines(terminal.diff_text(comparison, cache.diff, _wants_colour()))


def _wants_colour() -> bool:
    return sys.stdout.isatty() and not os.getenv("NO_COLOR")


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _print(output: bytes) -> None:
    with reader_may_leave(sys.stdout):
        sys.stdout.buffer.write(output)
