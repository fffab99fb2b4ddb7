"""`wheelog review` and `wheelog outdated`."""

from argparse import Namespace
from collections.abc import Sequence

from wheelog.cli.arguments import given_options
from wheelog.cli.console import say, show, wants_colour
from wheelog.cli.fail_on import UNMENTIONED, exit_status
from wheelog.config.settings import Settings
from wheelog.model.errors import UsageError, WheelogError
from wheelog.reviews.examine import Examined, examine
from wheelog.reviews.outdated.results import Outdated
from wheelog.reviews.report.machine import review_annotations, review_json
from wheelog.reviews.report.text import review_text
from wheelog.reviews.results import Impact, NotReviewed, PackageFinding


def review(arguments: Namespace) -> int:
    _check_usage(arguments)
    flags = given_options(arguments)
    examined = examine(
        arguments.locks,
        arguments.base,
        arguments.own_code,
        arguments.config_file,
        flags,
    )
    report = _report(examined, arguments).encode()
    try:
        if arguments.out:
            from wheelog.site.review_site import build_review_site  # slow to import

            build_review_site(examined, arguments.out)
            say(f"Built {arguments.out}")
    finally:  # a site that cannot be built does not cost the report
        show(report, arguments)

    result = examined.review
    return _status(arguments, result.impacts, result.findings, result.not_reviewed)


def outdated(arguments: Namespace) -> int:
    from wheelog.reviews.outdated.survey import open_lock, survey

    _check_usage(arguments)
    surveyed = survey(open_lock(arguments.lock_file, arguments.config_file, given_options(arguments)))
    result = surveyed.outdated
    report = _outdated_report(result, surveyed.project.settings, arguments).encode()
    try:
        if arguments.out:
            from wheelog.site.locks.building import build_standalone  # slow to import

            failed = build_standalone(surveyed, arguments.out)
            say(f"Built {arguments.out}")
            if failed:
                raise WheelogError(f"the site is incomplete: {', '.join(failed)} failed (see above).")
    finally:
        show(report, arguments)

    impacts = [one for row in result.packages for one in row.impacts]
    findings = [*result.findings, *(one for row in result.packages for one in row.findings)]
    return _status(arguments, impacts, findings, result.not_reviewed)


def _check_usage(arguments: Namespace) -> None:
    if arguments.max_chars and arguments.format not in ("text", "markdown"):
        raise UsageError("--max-chars goes with --format text or markdown.")
    if UNMENTIONED in arguments.fail_on:
        raise UsageError(f"--fail-on {UNMENTIONED} checks one package's notes. Give it to `wheelog diff`.")


def _status(
    arguments: Namespace,
    impacts: Sequence[Impact],
    findings: Sequence[PackageFinding],
    not_reviewed: Sequence[NotReviewed],
) -> int:
    """Return the exit status that `--fail-on` asks for. Raise an error if a package could not be read."""
    found = [*(impact.category for impact in impacts), *(finding.kind for finding in findings)]
    status = exit_status(
        arguments.fail_on,
        found,
        (path for one in not_reviewed for path in one.may_hide_impacts),
        (path for one in not_reviewed for path in one.may_hide_findings),
    )
    if failed := dict.fromkeys(one.package or "your code" for one in not_reviewed if one.failed):
        raise WheelogError(
            f"the review is incomplete: {', '.join(failed)} could not be read. The report says why."
        )
    return status


def _report(examined: Examined, arguments: Namespace) -> str:
    if arguments.format == "json":
        return review_json(examined.review)
    if arguments.format == "github":
        return review_annotations(examined.review)
    if arguments.format == "markdown":
        from wheelog.formats.markdown.assets import Templates
        from wheelog.reviews.report.markdown import review_markdown  # Jinja is slow to import

        return review_markdown(
            examined.review, Templates(examined.settings.templates_dir), arguments.max_chars
        )
    return review_text(examined.review, wants_colour(arguments), arguments.max_chars, arguments.all)


def _outdated_report(result: Outdated, settings: Settings, arguments: Namespace) -> str:
    from wheelog.formats.markdown.assets import Templates
    from wheelog.reviews.outdated import formats

    if arguments.format == "json":
        return review_json(result)
    if arguments.format == "github":
        return formats.outdated_annotations(result)
    if arguments.format == "markdown":
        return formats.outdated_markdown(result, Templates(settings.templates_dir), arguments.max_chars)
    return formats.outdated_text(result, wants_colour(arguments), arguments.max_chars, arguments.all)
