"""A comparison's summary, ordered by what a reader must act on."""

from collections.abc import Iterator
from dataclasses import replace

from wheelog.model.comparison import Comparison
from wheelog.model.summary import Summary
from wheelog.notes.naming import terms_of_notes
from wheelog.wording import notes, packaging
from wheelog.wording.api import api_rows
from wheelog.wording.definitions import definition_rows
from wheelog.wording.interface import interface_row
from wheelog.wording.items import Section
from wheelog.wording.rows import Row, as_sections

# What the timeline can be filtered by.
TOPICS = {
    "security": "an advisory in the notes",
    "breaking": "breaking changes",
    "unsure": "possibly breaking changes",
    "deprecated": "deprecations",
    "behaviour": "changed defaults or values",
    "added": "additions",
    "dependencies": "dependency changes",
    "findings": "findings",
}


def sections(comparison: Comparison, for_page: bool = False) -> list[Section]:
    """Return the summary's sections. For a page, long ones are folded and the definitions are limited."""
    rows = [*summary_rows(comparison.summary), *definition_rows(comparison.definitions, for_page)]
    return list(as_sections(rows, for_page))


def summary_rows(summary: Summary) -> Iterator[Row]:
    """Yield the rows for everything in a summary except its changed definitions."""
    dates = {(date.symbol, date.parameter): date.version for date in summary.deprecation_dates}
    yield from map(packaging.finding_row, summary.findings)
    terms = terms_of_notes(summary.notes)
    for row in (row for change in summary.api for row in api_rows(change, dates)):
        is_unnamed = summary.notes.are_whole and row.terms and terms.isdisjoint(row.terms)
        yield row._replace(item=replace(row.item, unnamed=True)) if is_unnamed else row
    pins = [change for change in summary.metadata if change.field == "Requires-Dist"]
    rescoped = {pin.name for pin in pins if not pin.old} & {pin.name for pin in pins if not pin.new}
    yield from (packaging.metadata_row(change, change.name in rescoped) for change in summary.metadata)
    yield from map(interface_row, summary.interface)
    yield from map(packaging.mode_row, summary.modes)
    yield from map(packaging.remark_row, summary.remarks)
    yield from map(packaging.unanalysed_row, summary.unanalysed)
    if summary.ignored:
        yield packaging.ignored_row(f"{summary.ignored:,}")


def topics(comparison: Comparison) -> list[str]:
    """List the timeline's topics that apply to this release."""
    summary = comparison.summary
    found: set[str] = {change.category for change in summary.api}
    found |= {fact.category for change in summary.api for fact in change.facts}
    if any(change.field.startswith("Requires") and not change.lockstep for change in summary.metadata):
        found.add("dependencies")
    if summary.findings:
        found.add("findings")
    if notes.advisories(summary):
        found.add("security")
    return [topic for topic in TOPICS if topic in found]


def remarks(summary: Summary) -> tuple[str, ...]:
    """Return the summary's remarks on what was not compared as sentences, for the JSON."""
    return tuple(map(packaging.remark_text, summary.remarks))
