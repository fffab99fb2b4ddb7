"""The diffs of one page as HTML, within the page's size budget."""

from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from wheelog.config.settings import Settings
from wheelog.model.files import Diff, FileChange, Hunk, Member
from wheelog.model.text import count, visible
from wheelog.render.highlight import Coloured, plain_html

Colours = Callable[[Member | None], Coloured]
# No line takes fewer bytes, so a diff can be deferred without being rendered first.
LEAST_BYTES_PER_LINE = 40


class Rendered(NamedTuple):
    html: str
    note: str | None


def render_diffs(
    changes: Sequence[FileChange], diff: Diff, colours: Colours, settings: Settings
) -> dict[str, Rendered]:
    """By path. Open files get the budget first; a file that does not fit is left for the browser."""
    rendered = {}
    budget = settings.page_budget
    for change in sorted(changes, key=lambda change: bool(change.fold)):
        if 0 < (change.added + change.removed) * LEAST_BYTES_PER_LINE <= budget:
            old = colours(change.old if change.removed else None)
            new = colours(change.new)
            html = _lines_html(diff(change.old, change.new), old.lines, new.lines, settings.max_line_length)
            if len(html) <= budget:
                budget -= len(html)
                rendered[change.path] = Rendered(html, new.note or old.note)
    return rendered


def _lines_html(hunks: Sequence[Hunk], old: Sequence[str], new: Sequence[str], limit: int) -> str:
    """One div per line: table rows take ten times as long to lay out. CSS draws numbers and signs."""
    parts = []
    for hunk in hunks:
        parts.append(f"<div class=h>{escape(visible(hunk.header))}</div>")
        for sign, old_number, new_number, text in hunk.numbered():
            if len(text) > limit:
                more = count(len(text) - limit, "more character")
                html = f"{plain_html(text[:limit])}<b class=m>… {more}</b>"
            else:
                html = (old[old_number - 1] if sign == "-" else new[new_number - 1]) or "\n"
            if sign == "+":
                parts.append(f"<div class=a data-n={new_number}><ins>{html}</ins></div>")
            elif sign == "-":
                parts.append(f"<div class=d data-o={old_number}><del>{html}</del></div>")
            else:
                parts.append(f"<div data-o={old_number} data-n={new_number}><span>{html}</span></div>")
    return "".join(parts)
