"""A section's text as blocks, which hold nothing but text and web addresses."""

import re

from wheelog.model.notes import Block, Markup, Run

# docutils takes quadratic time over a paragraph full of marks that never close.
LONGEST_PARAGRAPH = 10_000


def parse_notes(text: str, targets: str, markup: Markup) -> tuple[Block, ...]:
    """Return the blocks of a section. Text that is too much for its parser is one block of code."""
    source = f"{text}\n\n{targets}\n"
    if markup == "markdown":
        from wheelog.notes.markdown import parse_markdown

        return tuple(parse_markdown(source))
    as_code = (Block("code", (Run(text, is_code=True),)),)
    if max(map(len, re.split(r"\n\n|\n *[-*+] ", text))) > LONGEST_PARAGRAPH:
        return as_code
    from wheelog.notes.rst import parse_rst  # docutils is slow to import

    try:
        return tuple(parse_rst(source))
    except RecursionError:
        return as_code
