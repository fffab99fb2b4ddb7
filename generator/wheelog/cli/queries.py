"""The commands that print an answer: releases, diff and log.

Each prints after the cache is released, so that a pager does not hold up other runs.
"""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from wheelog import wording
from wheelog.changelog import Changelog
from wheelog.cli.arguments import given_options
from wheelog.cli.console import say, show, wants_colour
from wheelog.cli.fail_on import UNMENTIONED, exit_status
from wheelog.formats.answering import releases_answer
from wheelog.formats.fitting import Parts
from wheelog.formats.json_text import answer_json
from wheelog.formats.patch import render_patch
from wheelog.formats.text.comparison import comparison_text, names_text
from wheelog.formats.text.lines import Line, as_text, diff_lines
from wheelog.model.errors import UsageError
from wheelog.model.text import count, decode, split_lines
from wheelog.notes.naming import is_expected
from wheelog.queries.diffs import View, with_comparison
from wheelog.queries.source import Source

# The flags of `diff` that mean nothing in a format.
_UNFIT = {
    "markdown": ("name_only",),
    "json": ("name_only", "max_chars"),
    "patch": ("name_only", "max_chars", "summary", "stat"),
}


def releases(arguments: Namespace) -> None:
    from wheelog.formats.text.logs import releases_text

    def work(changelog: Changelog) -> str:
        tree = changelog.listed()
        if arguments.format == "json":
            return answer_json(releases_answer(changelog.package, tree, changelog.status))
        return as_text(_with_status(releases_text(tree.shown), changelog), wants_colour(arguments))

    show(_source(arguments).ask(arguments.package, work).encode(), arguments)


def log(arguments: Namespace) -> None:
    from wheelog.queries.logs import LogQuery, changelog_document  # `diff` needs none of this code

    subject = (arguments.path, arguments.word, arguments.symbol)
    if arguments.format == "markdown" and (arguments.patch or subject != (None, None, None)):
        raise UsageError(
            "--format markdown writes the whole changelog, so it takes no PATH, -S, --symbol or --patch. "
            "Drop those, or choose --format text or json."
        )
    query = LogQuery(*subject, arguments.patch)

    def work(changelog: Changelog) -> str:
        if arguments.format == "markdown":
            return changelog_document(changelog)
        answer, lines = query.reply(changelog)
        if arguments.format == "json":
            return answer_json(answer)
        return as_text(_with_status(lines, changelog), wants_colour(arguments))

    show(_source(arguments).ask(arguments.package, work).encode(), arguments)


def _with_status(lines: Iterable[Line], changelog: Changelog) -> Iterator[Line]:
    """Yield the lines, and then the index's mark on the project, if it has one."""
    yield from lines
    if changelog.status:
        yield from ("", wording.status_text(changelog.package, changelog.status))


def diff(arguments: Namespace) -> int:
    for name in _UNFIT.get(arguments.format, ()):
        if getattr(arguments, name):
            raise UsageError(
                f"--{name.replace('_', '-')} does not go with --format {arguments.format}. Drop one."
            )
    if arguments.name_only and (arguments.summary or arguments.stat):
        raise UsageError("--name-only does not go with --summary or --stat. Drop one.")
    if arguments.symbol is not None or arguments.traceback is not None:
        _refuse_beneath_with_whole_files(arguments)
    output, gated, summary = with_comparison(
        arguments.operands,
        _source(arguments),
        lambda view: (_formatted(view, arguments), _gated(view), view.shown.summary),
        arguments.unified,
        arguments.ignore_all_space,
        with_notes=UNMENTIONED in arguments.fail_on
        or not (arguments.format == "patch" or arguments.name_only),
        symbol=arguments.symbol,
        traceback=None if arguments.traceback is None else _read_traceback(arguments.traceback),
    )
    show(output, arguments)
    if UNMENTIONED in arguments.fail_on and UNMENTIONED in gated and summary.notes.lacking:
        say(
            f"No notes were found for {', '.join(summary.notes.lacking)}. They belong under a heading "
            "with that version, in a changelog in the wheel or in the sdist beside it."
        )
    return exit_status(arguments.fail_on, gated, summary.may_hide_api, summary.may_hide_findings)


def _refuse_beneath_with_whole_files(arguments: Namespace) -> None:
    given = {
        "--format patch": arguments.format == "patch",
        "--name-only": arguments.name_only,
        "--fail-on": arguments.fail_on,
    }
    for flag in filter(given.get, given):
        raise UsageError(f"{flag} does not go with --symbol or --traceback. Drop one.")


def _read_traceback(name: str) -> str:
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read the traceback in {name}: {error.strerror}.") from None
    return data.decode("utf-8-sig", "replace")


def _formatted(view: View, arguments: Namespace) -> bytes:
    whole, shown = view.whole, view.shown
    if arguments.format == "json":
        return answer_json(view.answer()).encode()
    if view.beneath:
        from wheelog.formats.beneath import beneath_markdown, beneath_text

        with_hunks = not (arguments.summary or arguments.stat)
        asked = whole.title, view.beneath, view.notices, with_hunks, arguments.max_chars
        if arguments.format == "markdown":
            return beneath_markdown(*asked, view.settings.max_line_length).encode()
        return beneath_text(*asked, wants_colour(arguments)).encode()
    if arguments.format == "patch":
        patch = render_patch(shown.files, view.body)
        # Exact bytes for git, but never raw escapes for a terminal.
        if sys.stdout.isatty() or arguments.color == "always":
            return as_text(diff_lines(split_lines(decode(patch))), wants_colour(arguments)).encode()
        return patch

    files = [change for change in shown.files if not change.recompressed]
    everything = not (arguments.summary or arguments.stat or arguments.name_only)
    listed = arguments.stat or arguments.name_only or (everything and arguments.format == "markdown")
    parts = Parts(
        wording.sections(shown) if everything or arguments.summary else [],
        [[change] for change in files] if listed else [],
        files if everything else [],
        shown.summary.notes.sections if everything or arguments.summary else (),
    )
    if arguments.name_only:
        if recompressed := len(shown.files) - len(files):
            say(f"Not listed: {count(recompressed, 'gzip file')} with other bytes and the same content.")
        return names_text(parts, arguments.max_chars).encode()
    if arguments.format == "markdown":
        from wheelog.formats.markdown.pasted import pair_markdown  # Jinja and Pygments are slow to import

        return pair_markdown(
            shown, parts, view.diff, view.settings, view.notices, arguments.max_chars
        ).encode()
    coloured = wants_colour(arguments)
    return comparison_text(whole, parts, view.diff, view.notices, arguments.max_chars, coloured).encode()


def _gated(view: View) -> list[str]:
    """List what `--fail-on` can match: each finding's kind, and each category once per symbol.

    Without notes, no change is mentioned in them.
    """
    summary = view.shown.summary
    categories = ({change.category, *(fact.category for fact in change.facts)} for change in summary.api)
    named = zip(summary.api, wording.notes.in_notes(summary), strict=True)
    return [
        *(name for names in categories for name in names),
        *(UNMENTIONED for change, is_named in named if is_expected(change) and not is_named),
        *(finding.kind for finding in summary.findings),
        *(["project-status"] if view.status else []),
    ]


def _source(arguments: Namespace) -> Source:
    return Source(arguments.config_file, given_options(arguments))
