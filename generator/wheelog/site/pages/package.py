"""The pages of one package, and the home page over all of them."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from wheelog import wording
from wheelog.config.settings import Settings
from wheelog.formats import urls
from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.diff_html import Colours, render_diffs
from wheelog.formats.markdown.finished import finished_file, pack
from wheelog.formats.markdown.notes import change_linker
from wheelog.formats.markdown.templating import Files, render_page
from wheelog.history.events import FileGroup
from wheelog.model.comparison import Comparison, FinalRange
from wheelog.model.files import Diff, Place
from wheelog.model.releases import Release
from wheelog.model.text import count
from wheelog.site.data.moves import moves_data
from wheelog.site.pages.charts import churn_chart
from wheelog.site.pages.entries import TimelineEntry
from wheelog.site.pages.timeline import PinMark, RowShape
from wheelog.wording.lines import lead_in

HOME_ENTRIES = 20


class OtherLine(NamedTuple):
    """A line that parts from a release's own, at that release or at its previous one."""

    fork: str
    name: str  # empty for the main line
    first: str
    end: str  # "latest" for the main line, so that a new release changes no old page
    compared: tuple[str, str]  # that end and this release, the lower version first


@dataclass(frozen=True)
class Position:
    """Where a release's page stands among the others, and what the site's owner says on it."""

    folder: str
    previous: str | None = None
    next: str | None = None
    skipped: tuple[Release, ...] = ()  # gaps between the two sides
    notes: str = ""
    reversed: bool = False  # a pinned pair that goes from the newer release to the older
    previous_is_younger: bool = False
    other_lines: tuple[OtherLine, ...] = ()
    is_base: bool = False  # not selected, but another release is compared with it
    causes: tuple[tuple[str, Place], ...] = ()  # of a review's impacts, each with its symbol


def pair_page(
    comparison: Comparison,
    summarised: Comparison,
    whole: FinalRange | None,
    position: Position,
    diff: Diff,
    colours: Colours,
    settings: Settings,
) -> Files:
    """Render a pair's page. Its headline and summary are of `summarised`: the pair, or the `whole` range."""
    assert comparison.old
    headline = wording.headline_parts(summarised)
    rendered = render_diffs(comparison.files, diff, colours, settings)
    shown = [rendered[change.path] for change in comparison.files if change.path in rendered]
    name, finished = pack((one.fence, one.html) for one in shown)
    return {finished_file(name): finished} | _release_page(
        Templates(settings.templates_dir),
        "pair",
        comparison,
        position,
        f"{lead_in(whole)}{wording.totals(summarised)}. {wording.plain(headline)}",
        summarised,
        whole,
        data={
            "diffs": name,
            "from": comparison.old.release.version,
            "to": comparison.version,
            "moves": moves_data(comparison),
        },
        headline=headline,
        rendered=rendered,
        shown=("record", "diffs"),
        left_out=(),
        line_limit=settings.max_line_length,
    )


def first_page(comparison: Comparison, position: Position, settings: Settings) -> Files:
    return _release_page(
        Templates(settings.templates_dir),
        "first",
        comparison,
        position,
        wording.headline(comparison),
        comparison,
        None,
        data={"from": comparison.version},
        line_limit=settings.max_line_length,
    )


def gap_page(package: str, release: Release, position: Position, settings: Settings) -> Files:
    return render_page(
        Templates(settings.templates_dir),
        "gap",
        position.folder,
        f"{package} {release.version} (skipped)",
        f"This release is not compared: {release.gap}.",
        script="release",
        package=package,
        release=release,
        position=position,
    )


def overview_pages(
    templates: Templates,
    package: str,
    rows: Sequence[tuple[Release, TimelineEntry | None]],
    shapes: Mapping[str, RowShape],
    groups: Sequence[FileGroup],
    pinned: Sequence[tuple[str, str]],
    left_out: int,
    status: str,
    is_dated: bool,
    pins: Sequence[PinMark],
) -> Files:
    """Render the timeline and the list of files. A skipped release has no entry."""
    releases = [release for release, _ in rows]
    churn = [(entry.added, entry.removed) if entry else (0, 0) for _, entry in rows]
    topics = Counter(topic for _, entry in rows if entry for topic in entry.topics)
    span = f"{count(len(releases), 'release')} of {package}, {releases[0].version} to {releases[-1].version}"
    page = partial(render_page, templates, package=package)
    facts: dict[str, Any] = {
        "rows": rows,
        "shapes": shapes,
        "lines": Counter(shapes[release.version].line for release in reversed(releases)),
        "chart": churn_chart(churn),
        "pinned": [pair for pair in pinned if pair not in {(pin.version, pin.latest) for pin in pins}],
        "left_out": left_out,
        "status": status,
        "is_dated": is_dated,
        "pins": pins,
    }
    timeline = page(
        "timeline", "", f"{package} releases", f"What really changed in {span}.", topics=topics, **facts
    )
    return timeline | page(
        "files",
        "files/",
        f"{package} files",
        f"Every path shipped in {span}.",
        histories={path: events for group in groups for path, events in group.histories.items()},
        own_events={path: events for group in groups for path, events in group.own_events.items()},
    )


def browser_pages(templates: Templates, package: str) -> Files:
    """Render the pages that scripts fill. They say nothing that a new release would change."""
    files: Files = {}
    for kind, title, description in (
        ("search", f"Search {package}", f"When a file or word changed in {package}."),
        ("compare", f"Compare {package} releases", f"Compare any two releases of {package}."),
        ("symbols", f"Definitions of {package}", f"When a function or class of {package} changed."),
    ):
        if f"{kind}.md" in templates.below("pages"):
            files |= render_page(templates, kind, f"{kind}/", title, description, package=package)
    title, description = f"A file of {package}", f"A file of {package} that no release shown here changed."
    return files | render_page(
        templates, "unchanged", urls.SHARED_FILE_PAGE, title, description, package=package
    )


def home_files(
    templates: Templates, overviews: Sequence[Mapping[str, Any]], failed: Sequence[str], built_on: str
) -> Files:
    packages = [overview["package"] for overview in overviews]
    latest = [entry | {"package": one["package"]} for one in overviews for entry in one["latest"]]
    if len(packages) > 1:
        latest.sort(key=lambda entry: entry["moment"], reverse=True)
    folder = f"home.{templates.assets_folder}"  # no package's normalised name has a dot
    assets = {folder + name: data for name, data in templates.assets.items()}
    return (
        assets
        | {"packages.json": json.dumps(packages).encode()}
        | render_page(
            templates,
            "home",
            "",
            "Release changes",
            f"What really changed between the releases of {', '.join(packages[:10])}.",
            data={"packages": " ".join(packages), "assets": folder},
            feed=len(packages) == 1 and f"{packages[0]}/feed.xml",
            overviews=overviews,
            latest=latest[:HOME_ENTRIES],
            failed=failed,
            built_on=built_on,
        )
    )


def _release_page(
    templates: Templates,
    kind: str,
    comparison: Comparison,
    position: Position,
    description: str,
    summarised: Comparison,
    whole: FinalRange | None,
    **more: Any,
) -> Files:
    link = partial(urls.places_of(summarised, whole).link, root="../" * position.folder.count("/"))
    return render_page(
        templates,
        kind,
        position.folder,
        comparison.title,
        description,
        script="release",
        package=comparison.package,
        comparison=comparison,
        position=position,
        summarised=summarised,
        whole=whole,
        has_histories=not whole or whole.is_in_history,
        sections=wording.sections(summarised, for_page=True),
        link=link,
        authors_notes=summarised.summary.notes.sections,
        note_link=change_linker(summarised, link),
        **more,
    )
