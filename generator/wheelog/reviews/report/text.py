"""A review for the terminal. Every line passes `visible`, so no lock or release can send escapes."""

import re
from collections.abc import Iterator

from wheelog.model.text import visible
from wheelog.reviews.report import content as words
from wheelog.reviews.report.content import Report, fitted
from wheelog.reviews.results import Review

_BOLD, _FAINT = "1", "2"
_COLOURS = {"breaking": "1;31", "unsure": "33", "deprecated": "35", "behaviour": "36"}
_STYLE = re.compile("\x1b\\[[\\d;]*m")


def review_text(review: Review, coloured: bool, max_chars: int | None) -> str:
    """Return the review as text for the terminal, within `max_chars` if that is given."""

    def draw(report: Report) -> str:
        text = "".join(f"{line}\n" for line in _lines(report))
        return text if coloured else _STYLE.sub("", text)

    return f"{visible(words.unchanged(review))}\n" if review.same else fitted(review, draw, max_chars)


def _lines(report: Report) -> Iterator[str]:
    review = report.review
    yield _styled(f"Review of {review.old} → {review.new}", _BOLD)
    yield words.lead(review)
    sections = {
        "Impacts": _impacts(report),
        "Findings": _findings(report),
        "Packages": _changes(report),
        "Not reviewed": (
            visible(f"  {one.package or words.OWN_CODE}: {one.reason}") for one in report.not_reviewed
        ),
    }
    for title, section in sections.items():
        if lines := list(section):
            yield from ("", _styled(f"{title}:", _BOLD), *lines)
    yield ""
    yield from map(visible, filter(None, (*report.limits, words.ADVICE, report.left_out)))


def _impacts(report: Report) -> Iterator[str]:
    for first, places, left_out in report.groups:
        label = _styled(f"[{first.category}]", _COLOURS[first.category])
        yield f"  {label} {_styled(first.symbol, _BOLD)} " + visible(
            f"{first.message} ({words.cause(first)})"
        )
        for impact in places:
            yield visible(f"    {words.place(impact)} ({impact.user or words.OWN_CODE})")
            yield f"      {_styled(impact.code, _FAINT)}"
        if left_out:
            yield f"    and {left_out:,} more"


def _findings(report: Report) -> Iterator[str]:
    for found in report.findings:
        subject = ", ".join(filter(None, (f"{found.package} {found.version}".strip(), words.place(found))))
        yield f"  {_styled(f'[{found.kind}]', _COLOURS['unsure'])} " + visible(f"{subject}: {found.message}")


def _changes(report: Report) -> Iterator[str]:
    for change in report.changes:
        remarks = ", ".join(
            filter(None, (change.status * (change.status != "upgraded"), words.asked_by(change)))
        )
        yield f"  {_styled(change.package, _BOLD)} {visible(words.versions(change))}" + (
            remarks and f" ({remarks})"
        )
        if change.new:
            yield visible(f"      {change.headline}")
        if change.advisories:
            yield f"      {words.advisories(change)}"


def _styled(text: str, style: str) -> str:
    return f"\x1b[{style}m{visible(text)}\x1b[0m"
