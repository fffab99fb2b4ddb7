"""What `releases` and `log` print."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from wheelog.formats.text.lines import BOLD, Line, Styled, columns, counts, diff_lines, file_diff
from wheelog.history.words import Hit, Presence, earliest, query_terms
from wheelog.model.answers import DefinitionLog
from wheelog.model.comparison import Comparison, Event, FinalRange
from wheelog.model.files import Diff
from wheelog.model.releases import Release
from wheelog.model.text import count, split_lines, visible
from wheelog.model.tree import ReleaseTree
from wheelog.wording import change_name, plain, release_labels, undiffed
from wheelog.wording.lines import comings_and_goings, in_each_line, lead_in, on_line
from wheelog.wording.notes import first_point

NAMES_SHOWN = 8


def releases_text(releases: Sequence[Release]) -> Iterator[Line]:
    def remarks(release: Release) -> str:
        reasons = {"yanked": release.artifact.yank_reason, "skipped": release.gap}
        labels = release_labels(release)
        return ", ".join(f"{label} ({reasons[label]})" if reasons.get(label) else label for label in labels)

    return columns(
        (release.version, release.date, release.artifact.filename, remarks(release)) for release in releases
    )


def headlines_text(
    rows: Iterable[tuple[Release, str]],
    ranges: Mapping[str, FinalRange],
    summarised: Mapping[str, Comparison],
) -> Iterator[Line]:
    """Yield each release's headline, and below it the first point of its notes."""
    cells = []
    for release, headline in rows:
        cells.append((release.version, release.date, lead_in(ranges.get(release.version)) + headline))
        if release.version in summarised and (point := first_point(summarised[release.version])):
            cells.append(("", "", f"| {plain(point)}"))
    return columns(cells)


def events_text(events: Sequence[Event], diff: Diff | None) -> Iterator[Line]:
    """Yield the lines of a file's history. With `diff`, each event is followed by its hunks."""
    rows = columns(
        (
            event.version,
            event.date,
            event.change.status,
            undiffed(event.change) or counts(event.change.added, event.change.removed),
            change_name(event.change),
            on_line(event.line),
        )
        for event in events
    )
    for event, row in zip(events, rows, strict=True):
        yield from _entry(row, diff and file_diff(event.change, diff))


def hits_text(
    query: str,
    hits: Sequence[Hit],
    tree: ReleaseTree,
    answer: Sequence[Presence] | None,
    unseen: str,
    longer: Sequence[str],
    diff: Diff | None,
) -> Iterator[Line]:
    """Yield the lines of a word's history.

    `answer` is None for a query of several words. `unseen` is what the search could not see.
    `longer` has the words that contain a query which was not found.
    """
    yield visible(query + _finding(hits, tree, answer, unseen))
    if unseen:
        yield f"Not searched: {unseen}."
    if longer:
        more = f" and {count(len(longer) - NAMES_SHOWN, 'other')}" * (len(longer) > NAMES_SHOWN)
        yield visible(f"Names that contain it: {', '.join(longer[:NAMES_SHOWN])}{more}.")
    if answer == [] and "." in query:
        yield visible(f"That is as literal text. For a definition, try --symbol {query}")
    elif answer is None and hits:
        yield visible(f"The counts are of the lines that hold {query_terms(query)[0]}.")
    elif answer and not hits:
        yield "None of its changes is in the given path."
    rows = columns(
        (
            hit.version,
            counts(hit.added, hit.removed),
            change_name(hit.change),
            on_line(tree.line_of(hit.version).name),
        )
        for hit in hits
    )
    for hit, row in zip(hits, rows, strict=True):
        yield from _entry(row, diff and file_diff(hit.change, diff))


def _finding(hits: Sequence[Hit], tree: ReleaseTree, answer: Sequence[Presence] | None, unseen: str) -> str:
    if answer is None:
        together = ": the first change to one file that holds them all is"
        return (
            f"{together} {in_each_line(earliest(hits, tree), tree)}"
            if hits
            else ": no change holds all of these"
        )
    if not answer:
        return " is not found as a whole word" if unseen else " is not a whole word here"
    return f": {comings_and_goings(answer)}"


def symbol_text(history: DefinitionLog, first_releases: Collection[str]) -> Iterator[Line]:
    yield Styled(visible(f"{history.what} {history.symbol}"), BOLD)
    yield from map(visible, history.details)
    yield ""
    rows = columns(
        (
            event.version,
            event.date,
            "present" if event.version in first_releases else "cosmetic" if event.cosmetic else event.status,
            counts(event.added, event.removed),
            f"{event.path}:{event.line}",
            "; ".join(event.details),
        )
        for event in history.events
    )
    for event, row in zip(history.events, rows, strict=True):
        yield from _entry(row, diff_lines(split_lines(event.patch)) if event.patch else None)


def _entry(row: str, patch: Iterable[Line] | None) -> list[Line]:
    return [row] if patch is None else [Styled(row, BOLD), "", *patch, ""]
