"""The diffs of one page: a fence for its Markdown, and the finished HTML that the site shows for it."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import NamedTuple

from wheelog.config.settings import Settings
from wheelog.formats.markdown.escaping import diff_fence
from wheelog.formats.markdown.highlight import plain_html
from wheelog.history.weave import Step
from wheelog.model.files import Diff, FileChange, Hunk, Member
from wheelog.model.text import count, visible

# A line costs the browser about as much as this many bytes, however short it is.
BYTES_PER_LINE = 40
_RUNS = {"+": "<ins><p>{}</p></ins>", "-": "<del><p>{}</p></del>", " ": "<p>{}</p>"}


class ColouredStep(NamedTuple):
    step: Step
    old_note: str | None  # why that side has no colours
    new_note: str | None


Colours = Callable[[Member | None, Member | None], ColouredStep]


class Rendered(NamedTuple):
    fence: str
    html: str = ""  # none, for a file that is left to the browser
    note: str | None = None


def render_diffs(
    changes: Sequence[FileChange], diff: Diff, colours: Colours, settings: Settings
) -> dict[str, Rendered]:
    """Render the diff of each file that has lines, by path. Open files get the page's budget first."""
    rendered = {}
    budget, limit = settings.page_budget, settings.max_line_length
    for change in sorted(changes, key=lambda change: bool(change.fold)):
        if not change.added + change.removed:
            continue
        hunks = diff(change.old, change.new)
        rendered[change.path] = plain = Rendered(diff_fence(hunks, limit))
        overhead = sum(len(hunk.lines) for hunk in hunks) * BYTES_PER_LINE
        if overhead <= budget:
            step, old_note, new_note = colours(change.old, change.new)
            html = _lines_html(hunks, step, limit)
            if overhead + len(html) <= budget:
                budget -= overhead + len(html)
                note = new_note or (old_note if change.removed else None)
                rendered[change.path] = Rendered(plain.fence, html, note)
    return rendered


def _lines_html(hunks: Sequence[Hunk], step: Step, limit: int) -> str:
    """Return the hunks as HTML.

    Each line is a bare `<p>`: table rows take ten times as long to lay out. CSS counts the lines.
    """
    added, around = chain.from_iterable(edit.added for edit in step.edits), iter(step.around)
    parts = []
    for hunk in hunks:
        counters = f"counter-set:o {hunk.old_start - 1} n {hunk.new_start - 1}"
        parts.append(f'<div class=h style="{counters}">{escape(visible(hunk.header), quote=False)}</div>')
        for sign, run in groupby(hunk.lines, key=itemgetter(0)):
            if sign not in _RUNS:  # the remark on a missing newline
                continue
            texts = list(run)
            lines = list(islice(added if sign == "+" else around, len(texts)))
            if max(map(len, texts)) - 1 > limit:
                lines = [
                    _shortened(text[1:], limit) if len(text) - 1 > limit else line
                    for text, line in zip(texts, lines, strict=True)
                ]
            parts.append(_RUNS[sign].format("<p>".join(lines)))
    return "".join(parts)


def _shortened(text: str, limit: int) -> str:
    return f"{plain_html(text[:limit])}<b class=m>… {count(len(text) - limit, 'more character')}</b>"
