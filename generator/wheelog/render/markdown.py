"""Untrusted text inside Markdown, so that it stays text on GitHub and in any MkDocs build."""

import re
from collections.abc import Iterable

from wheelog.model.files import Hunk
from wheelog.model.text import shorten, visible, visible_block

# An underscore inside a word is no markup.
_MARKUP = re.compile(r"[\\`*\[\]<>&|~^$#{}@=:]|\+\+|(?<!\w)_++|(?<!_)_++(?![^\W_])")
_SAFE_IN_BACKTICKS = re.compile(r"[^`|\\{<\s]([^`|\\{<]*[^`|\\{<\s])?")


def prose(text: str) -> str:
    return _MARKUP.sub(lambda match: "".join(f"&#{ord(mark)};" for mark in match[0]), visible(text))


def code(text: str) -> str:
    """Backticks cannot hold a pipe alike in every dialect's tables, so odd text gets entities."""
    if _SAFE_IN_BACKTICKS.fullmatch(shown := visible(text)) and not shown.startswith(("#!", ":::")):
        return f"`{shown}`"
    return f"<code>{prose(text)}</code>"


def fence(lines: Iterable[str], language: str, limit: int) -> str:
    text = visible_block("\n".join(shorten(line, limit + 1) for line in lines))
    # pymdownx.snippets obeys its marker even inside a fence; a word joiner disarms it unseen.
    text = text.replace("-8<-", "-8\u2060<-")
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall(r"```+", text))])
    return f"{ticks}{language}\n{text}\n{ticks}"


def diff_fence(hunks: Iterable[Hunk], limit: int) -> str:
    return fence((line for hunk in hunks for line in (hunk.header, *hunk.lines)), "diff", limit)
