"""`wheelog review`."""

from argparse import Namespace

from wheelog.cli.arguments import given_options
from wheelog.cli.console import say, show, wants_colour
from wheelog.cli.fail_on import UNMENTIONED, exit_status
from wheelog.model.errors import UsageError, WheelogError
from wheelog.reviews.examine import Examined, examine
from wheelog.reviews.report.machine import review_annotations, review_json
from wheelog.reviews.report.text import review_text


def review(arguments: Namespace) -> int:
    if arguments.max_chars and arguments.format not in ("text", "markdown"):
        raise UsageError("--max-chars goes with --format text or markdown.")
    if UNMENTIONED in arguments.fail_on:
        raise UsageError(f"--fail-on {UNMENTIONED} checks one package's notes. Give it to `wheelog diff`.")
    flags = given_options(arguments)
    examined = examine(
        arguments.locks,
        arguments.base,
        arguments.source,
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
    found = [*(impact.category for impact in result.impacts), *(finding.kind for finding in result.findings)]
    status = exit_status(
        arguments.fail_on,
        found,
        (path for one in result.not_reviewed for path in one.may_hide_impacts),
        (path for one in result.not_reviewed for path in one.may_hide_findings),
    )
    if failed := dict.fromkeys(one.package or "your code" for one in result.not_reviewed if one.failed):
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
