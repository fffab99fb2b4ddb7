"""A comparison as Markdown to paste elsewhere: its page, without the links to other pages."""

from collections.abc import Sequence
from functools import cache, partial

from wheelog import wording
from wheelog.config.settings import Settings
from wheelog.formats import urls
from wheelog.formats.fitting import Parts, fit
from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.diff_html import Rendered
from wheelog.formats.markdown.escaping import diff_fence
from wheelog.formats.markdown.notes import no_link
from wheelog.formats.markdown.templating import render_text
from wheelog.model.comparison import Comparison
from wheelog.model.files import Diff


def pair_markdown(
    comparison: Comparison,
    parts: Parts,
    diff: Diff,
    settings: Settings,
    notices: Sequence[str] = (),
    max_chars: int | None = None,
) -> str:
    files = {change.path: change for change in comparison.files}
    headline = wording.headline_parts(comparison)

    @cache
    def fence(path: str) -> Rendered:
        return Rendered(diff_fence(diff(files[path].old, files[path].new), settings.max_line_length), "-")

    def draw(kept: Parts, left_out: str) -> str:
        undiffed = files.keys() - {change.path for change in kept.diffed}
        body = render_text(
            Templates(settings.templates_dir),
            "pages/pair.md",
            pasted=True,
            title=comparison.title,
            root="",
            comparison=comparison,
            whole=None,
            summarised=comparison,
            headline=headline,
            sections=kept.sections,
            authors_notes=kept.notes,
            note_link=no_link,
            link=partial(urls.Places(comparison, undiffed).link, root=None),
            line_limit=settings.max_line_length,
            rendered={one.path: fence(one.path) for one in kept.diffed if one.added + one.removed},
            left_out=undiffed,
            shown=["record"] * bool(kept.listed) + ["diffs"] * bool(kept.diffed),
        )
        return (
            "\n\n".join([body.rstrip("\n"), *(f"*{said}*" for said in (*notices, left_out) if said)]) + "\n"
        )

    # The table has a line of totals, so it comes whole or not at all.
    table = [[change for run in parts.listed for change in run]] if parts.listed else []
    return fit(parts._replace(listed=table), max_chars, draw)
