"""The pages of one package."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wheelog.config.settings import Settings
from wheelog.model.comparison import Comparison, Event
from wheelog.model.files import Diff
from wheelog.model.releases import Release
from wheelog.model.text import count
from wheelog.render import urls, wording
from wheelog.render.charts import churn_chart
from wheelog.render.diff_html import Colours, render_diffs
from wheelog.render.templating import Files, render, render_page


@dataclass(frozen=True)
class Position:
    """Where a release's page stands among the others."""

    folder: str
    previous: str | None = None
    next: str | None = None
    skipped: tuple[Release, ...] = ()  # gaps between the two sides


def pair_page(
    comparison: Comparison, position: Position, diff: Diff, colours: Colours, settings: Settings
) -> Files:
    context = _pair_context(comparison, diff, settings)
    anchors: dict[str, set[str]] = {}
    for section in context["sections"]:
        for item in section.items:
            if item.place and item.place.line and (anchor := context["places"].anchor(item.place)):
                anchors.setdefault(anchor.rpartition("-")[0], set()).add(anchor)
    return render_page(
        "pair",
        position.folder,
        comparison.title,
        f"{wording.totals(comparison)}. {wording.headline(comparison)}",
        position=position,
        rendered=render_diffs(comparison.files, diff, colours, settings),
        line_anchors=anchors,
        **context,
    )


def pair_markdown(comparison: Comparison, diff: Diff, settings: Settings) -> str:
    """The page without links to other pages, to paste elsewhere."""
    context = _pair_context(comparison, diff, settings)
    return render("pages/pair.md", title=comparison.title, position=None, root="", **context)


def first_page(comparison: Comparison, position: Position) -> Files:
    description = wording.headline(comparison)
    context = _comparison_context(comparison)
    return render_page("first", position.folder, comparison.title, description, position=position, **context)


def gap_page(package: str, release: Release, position: Position) -> Files:
    title = f"{package} {release.version} (skipped)"
    description = f"This release is not compared: {release.gap}."
    return render_page(
        "gap", position.folder, title, description, package=package, release=release, position=position
    )


def history_page(package: str, path: str, events: Sequence[Event]) -> Files:
    changes = [event.change for event in events]
    sizes = [change.new.size if change.new else 0 for change in changes]
    return render_page(
        "history",
        urls.history_folder(path),
        path,
        f"{count(len(events), 'change')} to {path} in {package}, the last in {events[-1].version}.",
        searchable=True,
        package=package,
        events=events,
        largest=max(sizes),
        chart=churn_chart([(change.added, change.removed) for change in changes], sizes),
    )


def overview_pages(
    releases: Sequence[Release],
    comparisons: Sequence[Comparison],
    histories: dict[str, tuple[Event, ...]],
    pinned: Sequence[tuple[str, str]],
    left_out: int,
) -> Files:
    """The timeline, the file list, and the two pages that the browser fills."""
    package = comparisons[0].package
    by_version = {comparison.version: comparison for comparison in comparisons}
    rows = [(release, by_version.get(release.version)) for release in releases]
    churn = [(row.added, row.removed) if row and row.old else (0, 0) for _, row in rows]
    span = f"{count(len(releases), 'release')} of {package}, {releases[0].version} to {releases[-1].version}"

    def page(name: str, folder: str, title: str, description: str, **context: Any) -> Files:
        return render_page(name, folder, title, description, package=package, **context)

    return (
        page(
            "timeline", "", f"{package} releases", f"What really changed in {span}.",
            rows=rows, chart=churn_chart(churn), pinned=pinned, left_out=left_out,
        )
        | page("files", "files/", f"{package} files", f"Every path shipped in {span}.", histories=histories)
        | page("search", "search/", f"Search {package}", f"When a file or word changed in {span}.")
        | page("compare", "compare/", f"Compare {package} releases", f"Compare any two of {span}.")
    )  # fmt: skip


def _comparison_context(comparison: Comparison) -> dict[str, Any]:
    return {
        "package": comparison.package,
        "comparison": comparison,
        "sections": wording.sections(comparison),
        "places": urls.Places(comparison),
    }


def _pair_context(comparison: Comparison, diff: Diff, settings: Settings) -> dict[str, Any]:
    return _comparison_context(comparison) | {"diff": diff, "line_limit": settings.max_line_length}
