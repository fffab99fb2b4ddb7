"""The authors' notes as text for the terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from wheelog.formats.text.lines import BOLD, Line, Styled
from wheelog.model.notes import AuthorNote, Block, Notes
from wheelog.model.text import visible
from wheelog.wording import notes as wording

WIDTH = 100


def titled_note(note: AuthorNote) -> Iterator[Line]:
    yield Styled(visible(f"{wording.NOTES_TITLE} on {note.version} ({note.path}):"), BOLD)
    yield from (f"  | {line}".rstrip() for line in _lines(note.blocks))
    yield from filter(None, [wording.omission(note.omitted)])


def lack_lines(notes: Notes) -> list[Line]:
    """Return the lines that say which notes are missing, and where the authors keep them."""
    said = wording.lack_of_notes(notes)
    link = notes.changelog_url and f" {wording.CHANGELOG_LINK}: {notes.changelog_url}"
    return ["", visible(said + link)] if said else []


def _lines(blocks: Sequence[Block]) -> Iterator[str]:
    for at, block in enumerate(blocks):
        if at and (block.kind != "item" or blocks[at - 1].kind == "code"):
            yield ""
        indent = first = "  " * block.depth
        if block.kind == "code":
            yield from (f"{indent}    {line}" for line in block.text.split("\n"))
            continue
        if block.kind == "item":
            first = indent[2:] + (f"{block.number}. " if block.number else "- ")
        text = visible("".join(f"`{run.text}`" if run.is_code else run.text for run in block.runs))
        yield from textwrap.wrap(
            text,
            WIDTH,
            initial_indent=first,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
