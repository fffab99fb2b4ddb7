"""Untrusted text inside Markdown, so that it stays text on GitHub and in any MkDocs build.

Dialects disagree on backslashes, but all leave a code span alone. So whatever could be markup, a
link or a mention goes into one.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import groupby
from typing import Any

from wheelog.model.files import Hunk, Place
from wheelog.model.text import shorten, visible, visible_block

# Draws nothing, and never stands for a release's own: `visible` spells those out.
JOINER = "\u2060"
_MARKUP = re.compile(
    r"[\\`*\[\]<|~^$#{}@]|&\S|\S==|==\S|\+\+|://|(?i:www\.|\bgh-\d)|:[\w+-]+:|(?<!\w)_|_(?!\w)"
)
# Harmless inside a line, but a list, a quote or a rule at its start, or an image before a link.
_AT_THE_ENDS = re.compile(r"\A *(?:>|(?:-+|\+|\d+[.)])(?!\S))|!\Z")


def prose(text: str) -> str:
    shown = visible(text)
    if _MARKUP.search(shown):
        shown = " ".join(map(_guarded, shown.split(" ")))
    return _AT_THE_ENDS.sub(lambda mark: f"{JOINER}{mark[0]}{JOINER}", shown)


def _guarded(word: str) -> str:
    """Put a word that Markdown would interpret in backticks; punctuation and lone brackets stay outside."""
    if not _MARKUP.search(word):
        return word
    core = word.strip("\"'“”,.;")
    if core.count("(") != core.count(")"):
        core = core.strip("()")
    before, _, after = word.partition(core)
    return before + code(core) + after


def code(text: str) -> str:
    shown = visible(text)
    if "``" in shown:  # parsers limit how many backticks may open a span
        spelled = re.sub(r"[^\w ]|_", lambda mark: f"&#{ord(mark[0])};", shown)
        return f"<code>{spelled.replace('&#64;', f'&#64;{JOINER}')}</code>"  # GitHub would link an address
    # Even in a span, Python-Markdown completes `&#6`, and `]:` can make a link a definition.
    shown = shown.replace("&#", f"&{JOINER}#").replace("]:", f"]{JOINER}:")
    ticks = "``" if "`" in shown else "`"
    # pymdownx.inlinehilite takes the last two for the name of a language.
    padded = shown.strip(" ") and (shown.startswith(("`", " ", "#!", ":::")) or shown.endswith(("`", " ")))
    return shown and (f"{ticks} {shown} {ticks}" if padded else ticks + shown + ticks)


def cell(markdown: str) -> str:
    """Escape Markdown for a table's cell, where even a code span ends at a pipe."""
    return markdown.replace("|", r"\|")


def phrase(parts: Iterable[Sequence[Any]], link: Callable[[str, Place], str] | None = None) -> str:
    """Return a phrase of prose and code as Markdown.

    Parts are (text, is_code) or (text, is_code, place); `link` wraps those that have a place.
    """
    line = ""
    # Neighbours are joined first, since two harmless halves can make markup.
    for (is_code, *place), run in groupby((part for part in parts if part[0]), key=lambda part: part[1:]):
        piece = (code if is_code else prose)("".join(part[0] for part in run))
        if link and any(place):
            piece = link(piece, *place)
        line += JOINER * (line.endswith("`") and piece.startswith("`")) + piece
    return line


def quoted(value: str) -> str:
    """Quote text as the value of an attribute, in the quotes that need no entities."""
    text = escape(value, quote=False)
    return f"'{text}'" if '"' in text and "'" not in text else '"' + text.replace('"', "&quot;") + '"'


def fence(lines: Iterable[str], language: str, limit: int) -> str:
    text = visible_block("\n".join([shorten(line, limit + 1) for line in lines]))
    # pymdownx.snippets obeys its marker even inside a fence, and no fence can outgrow 255 backticks.
    text = text.replace("-8<-", f"-8{JOINER}<-").replace("`" * 16, "`" * 16 + JOINER)
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall(r"```+", text))])
    return f"{ticks}{language}\n{text}\n{ticks}"


def diff_fence(hunks: Iterable[Hunk], limit: int) -> str:
    return fence((line for hunk in hunks for line in (hunk.header, *hunk.lines)), "diff", limit)
