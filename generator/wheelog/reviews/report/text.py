"""A review for the terminal. Every line passes `visible`, so no lock or release can send escapes."""

import re
from collections.abc import Iterable, Iterator

from wheelog.model.text import visible
from wheelog.reviews.report import content as words
from wheelog.reviews.report.breaks import Group
from wheelog.reviews.report.content import Report, fitted
from wheelog.reviews.results import PackageFinding, Review

BOLD, _FAINT = "1", "2"
_COLOURS = {"breaking": "1;31", "unsure": "33", "deprecated": "35", "behaviour": "36"}
_STYLE = re.compile("\x1b\\[[\\d;]*m")


def review_text(review: Review, coloured: bool, max_chars: int | None, unfolded: bool = False) -> str:
    """Return the review as text for the terminal, within `max_chars` if that is given."""

    def draw(report: Report) -> str:
        text = "".join(f"{line}\n" for line in _lines(report, unfolded))
        return text if coloured else unstyled(text)

    return f"{visible(words.unchanged(review))}\n" if review.same else fitted(review, draw, max_chars)


def _lines(report: Report, unfolded: bool) -> Iterator[str]:
    review = report.review
    yield styled(f"Review of {review.old} → {review.new}", BOLD)
    yield words.lead(review)
    sections: dict[str, Iterable[str]] = {
        "In your code": impact_lines(report.own),
        "In locked packages": _broken(report),
        "Other impacts": impact_lines(report.rest)
        if unfolded or not report.fold
        else [f"  {report.fold}: --all lists them"],
        "Findings": finding_lines(report.other_findings),
        "Beneath your calls": _beneath(report, unfolded),
        "Packages": _changes(report),
        "Not reviewed": (
            visible(f"  {one.package or words.OWN_CODE}: {one.reason}") for one in report.not_reviewed
        ),
    }
    for title, section in sections.items():
        if lines := list(section):
            yield from ("", styled(f"{title}:", BOLD), *lines)
    yield ""
    yield from map(visible, filter(None, (*report.limits, words.ADVICE, report.left_out)))


def impact_lines(groups: Iterable[Group], indent: str = "  ") -> Iterator[str]:
    for first, places, left_out in groups:
        label = styled(f"[{first.category}]", _COLOURS[first.category])
        said = visible(f"{first.message} ({words.cause(first)})")
        yield f"{indent}{label} {styled(first.symbol, BOLD)} {said}"
        if advice := words.advice(first):
            yield f"{indent}  {visible(advice)}"
        for impact in places:
            yield visible(f"{indent}  {words.place(impact)} ({impact.user or words.OWN_CODE})")
            yield f"{indent}    {styled(impact.code, _FAINT)}"
        if left_out:
            yield f"{indent}  and {left_out:,} more"


def _broken(report: Report) -> Iterator[str]:
    for package, tally, unmet, groups, remedies in report.broken:
        yield f"  {styled(package, BOLD)}" + (tally and f" has {tally}")
        yield from finding_lines(unmet, "    ")
        yield from impact_lines(groups, "    ")
        yield from (f"    → {visible(remedy)}" for remedy in remedies)


def finding_lines(findings: Iterable[PackageFinding], indent: str = "  ") -> Iterator[str]:
    for found in findings:
        subject = ", ".join(filter(None, (f"{found.package} {found.version}".strip(), words.place(found))))
        label = styled(f"[{found.kind}]", _COLOURS["unsure"])
        yield f"{indent}{label} " + visible(f"{subject}: {found.message}")


def _beneath(report: Report, unfolded: bool) -> Iterator[str]:
    if report.beneath:
        yield f"  {words.beneath_title(report.review)}" + (":" if unfolded else ": --all lists them")
        yield from (visible(f"    {line}") for line in words.beneath_lines(report) if unfolded)


def _changes(report: Report) -> Iterator[str]:
    for change in report.changes:
        remarks = ", ".join(
            filter(None, (change.status * (change.status != "upgraded"), words.asked_by(change)))
        )
        yield f"  {styled(change.package, BOLD)} {visible(words.versions(change))}" + (
            remarks and f" ({remarks})"
        )
        if change.new:
            yield visible(f"      {change.headline}")
        if change.advisories:
            yield f"      {words.advisories(change)}"


def styled(text: str, style: str) -> str:
    return f"\x1b[{style}m{visible(text)}\x1b[0m"


def unstyled(text: str) -> str:
    return _STYLE.sub("", text)
