"""The diffs of one page: a fence for its Markdown, and the finished HTML that the site shows for it."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from wheelog.config.settings import Settings
from wheelog.model.files import Diff, FileChange, Hunk, Member
from wheelog.model.text import count, visible
from wheelog.render.highlight import Coloured, plain_html
from wheelog.render.markdown import diff_fence

Colours = Callable[[Member | None], Coloured]
# A line costs the browser about as much as this many bytes, however short it is.
BYTES_PER_LINE = 40
_RUNS = {"+": "<ins><p>{}</p></ins>", "-": "<del><p>{}</p></del>", " ": "<p>{}</p>"}


class Rendered(NamedTuple):
    fence: str
    html: str = ""  # none, for a file that is left to the browser
    note: str | None = None


def render_diffs(
    changes: Sequence[FileChange], diff: Diff, colours: Colours, settings: Settings
) -> dict[str, Rendered]:
    """By path, for the files that have lines. Open files get the page's budget first."""
    rendered = {}
    budget, limit = settings.page_budget, settings.max_line_length
    for change in sorted(changes, key=lambda change: bool(change.fold)):
        if not change.added + change.removed:
            continue
        hunks = diff(change.old, change.new)
        rendered[change.path] = plain = Rendered(diff_fence(hunks, limit))
        overhead = sum(len(hunk.lines) for hunk in hunks) * BYTES_PER_LINE
        if overhead <= budget:
            old = colours(change.old if change.removed else None)
            new = colours(change.new)
            html = _lines_html(hunks, old.lines, new.lines, limit)
            if overhead + len(html) <= budget:
                budget -= overhead + len(html)
                rendered[change.path] = Rendered(plain.fence, html, new.note or old.note)
    return rendered


def _lines_html(hunks: Sequence[Hunk], old: Sequence[str], new: Sequence[str], limit: int) -> str:
    """A bare `<p>` per line: table rows take ten times as long to lay out. CSS counts the lines."""
    parts = []
    for hunk in hunks:
        counters = f"counter-set:o {hunk.old_start - 1} n {hunk.new_start - 1}"
        parts.append(f'<div class=h style="{counters}">{escape(visible(hunk.header), quote=False)}</div>')
        for sign, run in groupby(hunk.numbered(), key=itemgetter(0)):
            lines = [
                _shortened(text, limit)
                if len(text) > limit
                else old[was - 1]
                if sign == "-"
                else new[now - 1]
                for _, was, now, text in run
            ]
            parts.append(_RUNS[sign].format("<p>".join(lines)))
    return "".join(parts)


def _shortened(text: str, limit: int) -> str:
    return f"{plain_html(text[:limit])}<b class=m>… {count(len(text) - limit, 'more character')}</b>"
