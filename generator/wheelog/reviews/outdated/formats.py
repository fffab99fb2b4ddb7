"""The report of `outdated` as text, as Markdown and as annotations, from the parts of a review's."""

from collections.abc import Iterable, Iterator, Sequence

from wheelog.formats.markdown.assets import Templates
from wheelog.model.text import count, visible
from wheelog.reviews.outdated import report
from wheelog.reviews.outdated.results import Outdated, OutdatedPackage
from wheelog.reviews.report import breaks, content, machine, text
from wheelog.reviews.report.text import BOLD, styled
from wheelog.reviews.results import Review

_HEADS = "Package", "Pinned", "Latest", "Behind", "Clear to", "Impacts"


def outdated_text(outdated: Outdated, coloured: bool, max_chars: int | None, unfolded: bool) -> str:
    """Return the report for the terminal. Only if it is `unfolded` does it list every impact and finding."""

    def draw(shown: Outdated, left_out: str) -> str:
        head = styled(f"{report.TITLE} of {outdated.lock}", BOLD), report.lead(outdated)
        foot = map(visible, [left_out, content.ADVICE] if left_out else report.limits(outdated))
        drawn = "".join(f"{line}\n" for line in (*head, *_sections(shown, unfolded), "", *foot))
        return drawn if coloured else text.unstyled(drawn)

    return report.fitted(outdated, draw, max_chars)


def outdated_markdown(outdated: Outdated, templates: Templates, max_chars: int | None) -> str:
    """Return the report as Markdown, by default short enough for a comment or an issue."""
    from wheelog.formats.markdown.templating import render_text  # Jinja is slow to import
    from wheelog.reviews.report.markdown import COMMENT_CHARS

    def draw(shown: Outdated, left_out: str) -> str:
        notes = [left_out, content.ADVICE] if left_out else report.limits(outdated)
        facts = {"outdated": shown, "lead": report.lead(outdated), "limits": notes}
        return render_text(
            templates, "outdated.md", True, **facts, report=report, words=content, breaks=breaks
        )

    return report.fitted(outdated, draw, max_chars or COMMENT_CHARS)


def outdated_annotations(outdated: Outdated) -> str:
    """Return the annotations that a review would give the same impacts, and a notice for each row."""
    rows = outdated.packages
    review = Review(
        outdated.lock,
        outdated.lock,
        False,
        impacts=tuple(one for row in rows for one in row.impacts),
        findings=(*outdated.findings, *(one for row in rows for one in row.findings)),
        not_reviewed=outdated.not_reviewed,
        searched=outdated.searched,
    )

    def notice(row: OutdatedPackage) -> str:
        facts = f"{count(row.behind, 'release')} behind", f"clear to {row.clear_to}", *_notes(row)
        title = f"outdated: {row.package} {row.pinned} → {row.latest}"
        return machine.annotation("notice", title, "; ".join(facts), outdated.lock)

    lines = *map(notice, rows), *machine.annotations(review), report.lead(outdated)
    return "".join(f"{line}\n" for line in lines)


def _sections(outdated: Outdated, unfolded: bool) -> Iterator[str]:
    if outdated.packages:
        yield from ("", *_table(outdated.packages, unfolded))
    impacts = [one for row in outdated.packages for one in report.own(row) if one.category == "breaking"]
    held = (one for one in outdated.current if one.newest)
    sections: dict[str, Iterable[str]] = {
        "What would break in your code": text.impact_lines(breaks.groups(impacts, impacts) * (not unfolded)),
        "Findings about the pins": text.finding_lines(outdated.findings),
        "Held by Python": (
            visible(f"  {one.package} {one.pinned}: {report.for_other_pythons(one)}") for one in held
        ),
        "Not reviewed": (
            visible(f"  {one.package or content.OWN_CODE}: {one.reason}") for one in outdated.not_reviewed
        ),
    }
    for title, section in sections.items():
        if lines := list(section):
            yield from ("", styled(f"{title}:", BOLD), *lines)
    if not unfolded and any(row.impacts or report.other_findings(row) for row in outdated.packages):
        yield from ("", "--all lists each upgrade's headline, impacts and findings.")


def _table(rows: Sequence[OutdatedPackage], unfolded: bool) -> Iterator[str]:
    def cells(row: OutdatedPackage) -> list[str]:
        name = row.package + " (direct)" * bool(row.direct)
        figures = name, row.pinned, row.latest, f"{row.behind:,}", row.clear_to
        return list(map(visible, (*figures, report.impacts(row) or "none seen")))

    widths = [max(map(len, column)) for column in zip(_HEADS, *map(cells, rows), strict=True)]

    def line(texts: Sequence[str]) -> str:
        return "  ".join(map(str.ljust, texts, widths)).rstrip()

    yield styled(line(_HEADS), BOLD)
    for row in rows:
        yield line(cells(row))
        yield from (visible(f"    {note}") for note in [row.headline] * unfolded + _notes(row))
        if unfolded:
            yield from text.impact_lines(breaks.groups(row.impacts, set(row.impacts)), "    ")
            yield from text.finding_lines(report.other_findings(row), "    ")


def _notes(row: OutdatedPackage) -> list[str]:
    return [*filter(None, [content.advisories(row)]), *report.remarks(row)]
