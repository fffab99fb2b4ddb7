"""Plain text for the terminal. Every line passes `visible`, so a release cannot send escapes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from wheelog.history.words import Answer, Hit
from wheelog.model.comparison import Comparison, Event
from wheelog.model.files import Diff, FileChange
from wheelog.model.releases import Release
from wheelog.model.text import visible, visible_block
from wheelog.render.wording import change_name, file_remark, release_labels, sections, shipped_name, totals

WHOLE_SIGNATURE = 100
_COLOURS = {"+": "32", "-": "31", "@": "36"}


def diff_text(comparison: Comparison, diff: Diff, coloured: bool) -> Iterator[str]:
    yield _styled(visible(comparison.title), "1", coloured)
    yield ""
    yield totals(comparison) + (" (version bump only)" if comparison.summary.bump_only else "")
    for section in sections(comparison):
        yield ""
        yield _styled(f"{section.title}:", "1", coloured)
        for item in section.items:
            words = [
                item.tag and f"[{item.tag}]",
                item.subject.text,
                "".join(part.text for part in item.parts),
            ]
            yield visible("  " + " ".join(filter(None, words)))
            if item.before and item.after:
                was, now = _differing_parts(item.before, item.after)
                yield from (visible(f"      was {was}"), visible(f"      now {now}"))
            yield from (visible_block(f"    | {line}") for line in item.quoted)
    for change in comparison.files:
        yield from ("", _styled(visible(shipped_name(comparison, change)), "1", coloured), "")
        yield from _hunks_text(change, diff, coloured)


def releases_text(releases: Sequence[Release]) -> Iterator[str]:
    def remarks(release: Release) -> str:
        reasons = {"yanked": release.artifact.yank_reason, "skipped": release.gap}
        labels = release_labels(release)
        return ", ".join(f"{label} ({reasons[label]})" if reasons.get(label) else label for label in labels)

    return _columns(
        [(release.version, release.date, release.artifact.filename, remarks(release)) for release in releases]
    )


def events_text(events: Sequence[Event], diff: Diff | None, coloured: bool) -> Iterator[str]:
    """With `diff`, each event is followed by its hunks."""
    rows = [
        (event.version, event.date, event.change.status, _counts(event.change), change_name(event.change))
        for event in events
    ]
    for event, row in zip(events, _columns(rows), strict=True):
        yield _styled(row, "1", coloured and bool(diff))
        if diff:
            yield from ("", *_hunks_text(event.change, diff, coloured), "")


def hits_text(
    query: str, hits: Sequence[Hit], answer: Answer | None, diff: Diff | None, coloured: bool
) -> Iterator[str]:
    """`answer` is None for a query of several words."""
    if not answer:
        together = "the first change to one file that holds them all is in"
        found = f"{together} {hits[0].version}" if hits else "no change holds all of these"
        yield visible(f"{query}: {found}")
    elif not answer.first_added:
        yield visible(f"{query} never occurred in these releases")
        if "." in query:
            yield visible(f"That is as literal text. For a definition, try -S {query.rpartition('.')[2]}")
    else:
        lead = "present since the first release shown," if answer.since_first_release else "first added in"
        gone = f"; gone since {answer.gone_since}" if answer.gone_since else ""
        yield visible(f"{query}: {lead} {answer.first_added}{gone}")
    rows = [(hit.version, _counts(hit), change_name(hit.change)) for hit in hits]
    for hit, row in zip(hits, _columns(rows), strict=True):
        yield row
        if diff:
            yield from ("", *_hunks_text(hit.change, diff, coloured), "")


def _differing_parts(old: str, new: str) -> list[str]:
    """Long signatures, with each run of parameters that both have cut to an ellipsis."""
    if max(len(old), len(new)) <= WHOLE_SIGNATURE:
        return [old, new]
    sides = old.split(", "), new.split(", ")
    shared = set(sides[0][1:-1]) & set(sides[1][1:-1])
    runs = (groupby("…" if part in shared else part for part in side) for side in sides)
    return [", ".join(part for part, _ in run) for run in runs]


def _hunks_text(change: FileChange, diff: Diff, coloured: bool) -> Iterator[str]:
    if remark := file_remark(change):
        yield remark
    if change.fold == "line endings only":
        yield "Only the line endings changed."
    for hunk in diff(change.old, change.new):
        for line in (hunk.header, *hunk.lines):
            yield _styled(visible_block(line), _COLOURS.get(line[0], ""), coloured)


def _styled(text: str, style: str, coloured: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if coloured and style else text


def _counts(change: FileChange | Hit) -> str:
    return f"+{change.added} -{change.removed}"


def _columns(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    cells = [list(map(visible, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width).rstrip()
