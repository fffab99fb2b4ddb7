"""A review as Markdown: the home page of its site, or a comment on a pull request."""

from collections.abc import Mapping

from wheelog.formats.markdown import escaping
from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.templating import Files, render_page, render_text
from wheelog.reviews.report import content as words
from wheelog.reviews.report.content import Report, fitted, whole_report
from wheelog.reviews.results import Impact, Review

TITLE = "Review of a dependency upgrade"
# GitHub takes 65,536 characters. The rest is for what a bot adds.
COMMENT_CHARS = 65_000
# The page of each change, by its package and its old and new version.
Pages = dict[tuple[str, str | None, str | None], str]


def review_markdown(review: Review, templates: Templates, max_chars: int | None) -> str:
    """Return the review as Markdown, by default short enough for a comment on a pull request."""

    def draw(report: Report) -> str:
        return render_text(
            templates, "pages/review.md", True, title=TITLE, report=report, words=words, pages={}, causes={}
        )

    if review.same:
        return f"{escaping.phrase(words.parts(words.unchanged(review)))}\n"
    return fitted(review, draw, max_chars or COMMENT_CHARS)


def review_page(review: Review, templates: Templates, pages: Pages, causes: Mapping[Impact, str]) -> Files:
    """Return the files of the review site's home page, with its scripts and styles.

    `causes` has the link to the changed line behind each impact.
    """
    folder = f"home.{templates.assets_folder}"  # no package's normalised name has a dot
    return {folder + name: data for name, data in templates.assets.items()} | render_page(
        templates,
        "review",
        "",
        TITLE,
        words.lead(review),
        data={"assets": folder},
        report=whole_report(review),
        words=words,
        pages=pages,
        causes=causes,
    )
