"""`--max-chars`: which parts of a comparison to keep, in text and in Markdown alike."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from wheelog.model.api import CATEGORIES
from wheelog.model.errors import UsageError
from wheelog.model.files import FileChange
from wheelog.model.notes import AuthorNote
from wheelog.model.text import count
from wheelog.wording import Item, Section
from wheelog.wording.rows import RANKS, Heading


class Parts(NamedTuple):
    """The summary, file list and diffs that stand below the headline."""

    sections: Sequence[Section]
    listed: Sequence[Sequence[FileChange]]  # each file gets a row; a run of them is kept whole or not at all
    diffed: Sequence[FileChange]
    notes: Sequence[AuthorNote] = ()  # each is kept whole or not at all


def fit(parts: Parts, max_chars: int | None, draw: Callable[[Parts, str], str]) -> str:
    """Draw as much of the parts as fits in `max_chars`.

    Large diffs go first, then rows, then notes, then the least important items. `draw` also gets what went.
    """
    if not max_chars:
        return draw(parts, "")
    items = [item for section in parts.sections for item in section.items]
    items += [item for section in parts.sections for fold in section.folds for item in fold.items]
    items.sort(key=_importance)
    diffs = sorted(parts.diffed, key=lambda change: (bool(change.fold), change.added + change.removed))
    most = len(items) + len(parts.notes) + len(parts.listed) + len(diffs)

    def text(pieces: int) -> str:
        noted = max(pieces - len(items), 0)
        rows = max(noted - len(parts.notes), 0)
        paths = {change.path for change in diffs[: max(rows - len(parts.listed), 0)]}
        unlisted, undiffed = sum(map(len, parts.listed[rows:])), len(diffs) - len(paths)
        gone = [
            _tally(items[pieces:]),
            f"the notes of {count(len(parts.notes[noted:]), 'release')}" * bool(parts.notes[noted:]),
            f"the list of {count(unlisted, 'more file' if rows else 'file')}" * bool(unlisted),
            count(undiffed, "diff") * bool(undiffed),
        ]
        said = "; ".join(filter(None, gone))
        kept = Parts(
            _only(parts.sections, set(map(id, items[:pieces]))),
            parts.listed[:rows],
            [change for change in parts.diffed if change.path in paths],
            parts.notes[:noted],
        )
        return draw(kept, said and f"Left out to fit {max_chars:,} characters: {said}.")

    # Doubling, so that most diffs of a huge upgrade are never drawn.
    bound = 1
    while bound < most and len(text(bound)) <= 2 * max_chars:
        bound *= 2
    if bound >= most and len(whole := text(most)) <= max_chars:
        return whole
    fitting = bisect_right(range(min(bound, most)), max_chars, key=lambda pieces: len(text(pieces)))
    if not fitting:
        raise UsageError(f"--max-chars is too small: the title and headline alone take {len(text(0)):,}.")
    return text(fitting - 1)


def _importance(item: Item) -> int:
    """Rank an item, lowest first. A break comes before an addition even where it is folded away."""
    is_pressing = item.tag in CATEGORIES[: CATEGORIES.index("added")]
    return min(item.importance, RANKS[Heading.METADATA]) if is_pressing else item.importance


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
