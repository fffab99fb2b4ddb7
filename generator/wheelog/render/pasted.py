"""A comparison as Markdown to paste elsewhere: its page, without the links to other pages."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial

from wheelog.config.settings import Settings
from wheelog.model.comparison import Comparison
from wheelog.model.errors import UsageError
from wheelog.model.files import Diff
from wheelog.model.text import count
from wheelog.render import urls, wording
from wheelog.render.assets import Templates
from wheelog.render.diff_html import Rendered
from wheelog.render.markdown import diff_fence
from wheelog.render.templating import render_text
from wheelog.render.wording import Item, Section


def pair_markdown(
    comparison: Comparison,
    diff: Diff,
    settings: Settings,
    summary_only: bool = False,
    max_chars: int | None = None,
) -> str:
    """Past `max_chars`, large diffs go first, then the RECORD summary, then the least important items."""
    sections = wording.sections(comparison)
    items = [item for section in sections for item in section.items]
    items.sort(key=lambda item: item.importance)
    items += [item for section in sections for fold in section.folds for item in fold.items]
    changes = [change for change in comparison.files if not change.recompressed]
    changes.sort(key=lambda change: (bool(change.fold), change.added + change.removed))
    # No line is shorter than two characters, so most diffs of a huge upgrade need never be computed.
    rendered = {
        change.path: Rendered(diff_fence(diff(change.old, change.new), settings.max_line_length), "-")
        for change in changes
        if not summary_only and 0 < change.added + change.removed <= (max_chars or float("inf")) / 2
    }
    showable = [one.path for one in changes if one.path in rendered or not one.added + one.removed]
    most = len(items) + (0 if summary_only else 1 + len(showable))

    def text(pieces: int) -> str:
        record = pieces > len(items)
        left_out = {change.path for change in changes} - set(showable[: max(pieces - len(items) - 1, 0)])
        places = urls.Places(comparison, left_out)
        body = render_text(
            Templates(settings.templates_dir),
            "pages/pair.md",
            pasted=True,
            title=comparison.title,
            root="",
            comparison=comparison,
            sections=_only(sections, {id(item) for item in items[:pieces]}),
            link=partial(places.link, root=None),
            line_limit=settings.max_line_length,
            rendered=rendered,
            left_out=left_out,
            shown=["record"] * record
            + ["diffs"] * (record and (len(left_out) < len(changes) or not changes)),
        )
        missing = [_tally(items[pieces:])]
        if not summary_only:
            missing += ["the RECORD summary" * (not record), left_out and count(len(left_out), "diff")]
        said = "; ".join(part for part in missing if part)
        return body.rstrip("\n") + (
            f"\n\n*Left out to fit {max_chars:,} characters: {said}.*\n" if said else "\n"
        )

    if not max_chars or len(whole := text(most)) <= max_chars:
        return whole if max_chars else text(most)
    fitting = bisect_right(range(min(most, max_chars)), max_chars, key=lambda pieces: len(text(pieces)))
    if not fitting:
        raise UsageError(f"--max-chars is too small: the title and headline alone take {len(text(0)):,}.")
    return text(fitting - 1)


def _only(sections: Sequence[Section], kept: Collection[int]) -> list[Section]:
    def among(items: list[Item]) -> list[Item]:
        return [item for item in items if id(item) in kept]

    found = []
    for title, items, folds in sections:
        cut = [
            fold._replace(
                title=fold.title + f" ({len(some)} shown)" * (len(some) < len(fold.items)), items=some
            )
            for fold in folds
            if (some := among(fold.items))
        ]
        found.append(Section(title, among(items), tuple(cut)))
    return [section for section in found if section.items or section.folds]


def _tally(items: Sequence[Item]) -> str:
    tags = ", ".join(
        f"{number:,} {tag or 'other'}" for tag, number in Counter(item.tag for item in items).items()
    )
    return tags and f"{count(len(items), 'item')} of the summary ({tags})"
