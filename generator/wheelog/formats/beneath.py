"""What `diff --symbol` and `diff --traceback` print, as text and as Markdown."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from wheelog.formats.markdown.escaping import code, diff_fence, prose
from wheelog.formats.text.lines import BOLD, FAINT, Line, Styled, as_text, counts, diff_lines
from wheelog.model.definitions import Beneath, ChangeBeneath
from wheelog.model.errors import UsageError
from wheelog.model.files import lines_with
from wheelog.model.text import count, visible
from wheelog.wording.beneath import lead, limits


def beneath_text(
    title: str,
    beneath: Beneath,
    notices: Sequence[str],
    with_hunks: bool,
    max_chars: int | None,
    coloured: bool,
) -> str:
    def entry(number: int, change: ChangeBeneath) -> Iterator[Line]:
        yield from [""] * (with_hunks or number == 1)
        yield [Styled(visible(f"{number}. {change.location.name}"), BOLD), visible(f"  {_facts(change)}")]
        if change.chain[1:]:
            yield Styled(visible(f"   via {' → '.join(change.chain)}"), FAINT)
        for hunk in change.hunks if with_hunks else ():
            yield from diff_lines((hunk.header, *hunk.lines))

    head = as_text([Styled(visible(title), BOLD), "", visible(lead(beneath)), *notices], coloured)
    entries = [as_text(entry(*one), coloured) for one in enumerate(beneath.changes, 1)]
    return _fit(
        head, entries, lambda said: as_text(["", visible(said + limits(beneath))], coloured), max_chars
    )


def beneath_markdown(
    title: str,
    beneath: Beneath,
    notices: Sequence[str],
    with_hunks: bool,
    max_chars: int | None,
    line_limit: int,
) -> str:
    def entry(number: int, change: ChangeBeneath) -> Iterator[str]:
        yield f"## {number}. {code(change.location.name)}"
        yield prose(_facts(change)) + f", via {' → '.join(map(code, change.chain))}" * bool(change.chain[1:])
        if with_hunks and change.hunks:
            yield diff_fence(change.hunks, line_limit)

    head = f"# {prose(title)}\n" + "".join(f"\n{prose(said)}\n" for said in (lead(beneath), *notices))
    entries = ["".join(f"\n{part}\n" for part in entry(*one)) for one in enumerate(beneath.changes, 1)]
    return _fit(head, entries, lambda said: f"\n{prose(said + limits(beneath))}\n", max_chars)


def _facts(change: ChangeBeneath) -> str:
    location = change.location
    status = f"moved from {change.old.name}" if change.old and change.status == "moved" else change.status
    churn = counts(*(len(lines_with(sign, change.hunks)) for sign in "+-"))
    return f"{status}, {churn}, {location.path}:{location.lines[0][0]}"


def _fit(head: str, entries: list[str], foot: Callable[[str], str], max_chars: int | None) -> str:
    """Join the parts, without as many of the last entries as it takes to stay within `max_chars`."""

    def text(kept: int) -> str:
        gone = count(len(entries) - kept, "definition")
        said = f"Left out to fit {max_chars:,} characters: the farthest {gone}. " if entries[kept:] else ""
        return "".join([head, *entries[:kept], foot(said)])

    whole = text(len(entries))
    if not max_chars or len(whole) <= max_chars:
        return whole
    fitting = bisect_right(range(len(entries)), max_chars, key=lambda kept: len(text(kept)))
    if not fitting:
        raise UsageError(f"--max-chars is too small: the title and remarks alone take {len(text(0)):,}.")
    return text(fitting - 1)
