"""The pieces of a summary, which pages, feeds and the terminal each draw in their own way."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wheelog.model.files import Place
from wheelog.model.text import count


class Part(NamedTuple):
    """A run of text. It may come from a release, so it is never markup."""

    text: str
    is_code: bool = False
    place: Place | None = None  # the line that it links to


@dataclass(frozen=True)
class Item:
    """One entry of a summary: a label, a subject, and the words that follow it."""

    tag: str  # its label; may be empty
    subject: Part
    parts: tuple[Part, ...]
    place: Place | None  # where the subject links to
    before: str | None = None  # a signature, already shortened
    after: str | None = None
    quoted: tuple[str, ...] = ()  # the authors' advice
    members: tuple[Part, ...] = ()  # for one change made in many places: each of them
    symbol: str = ""  # a definition that has a history
    importance: int = 0  # 0 is the most important
    unnamed: bool = False  # the authors' notes leave it out


class Fold(NamedTuple):
    """Items that start hidden. The title counts them."""

    title: str
    items: list[Item]


class Section(NamedTuple):
    """A summary's heading, with its open items and its folded ones."""

    title: str
    items: list[Item]
    folds: tuple[Fold, ...] = ()


def code(text: str, place: Place | None = None) -> Part:
    """Return a part that is shown as code, and links to `place` if there is one."""
    return Part(text, True, place)


def plain(parts: Iterable[Part]) -> str:
    """Join the parts into one text, with code in backticks."""
    return "".join(f"`{part.text}`" if part.is_code else part.text for part in parts)


def say(pattern: str, *values: str | Part) -> tuple[Part, ...]:
    """Fill each `{}` of the pattern with a value, as code unless it is a Part already."""
    first, *rest = pattern.split("{}")
    parts = [Part(first)]
    for value, text in zip(values, rest, strict=True):
        parts += [value if isinstance(value, Part) else code(value), Part(text)]
    return tuple(part for part in parts if part.text)


def joined(phrases: Iterable[Iterable[Part]], separator: str) -> tuple[Part, ...]:
    """Join the phrases into one, with the separator between them."""
    return tuple(part for phrase in phrases for part in (Part(separator), *phrase))[1:]


def first_few(names: Sequence[Part], most: int, noun: str = "") -> tuple[Part, ...]:
    """List the first `most` names and count the rest: "`a`, `b` and 3 more"."""
    if len(names) > most + (not noun):  # "1 more" is no shorter than the name
        rest = count(len(names) - most, f"more {noun}") if noun else f"{len(names) - most:,} more"
        names = [*names[:most], Part(rest)]
    return joined(filter(None, [joined(zip(names[:-1]), ", "), names[-1:]]), " and ")


def inflected(pattern: str, plural: bool) -> str:
    """Replace each `[singular|plural]` in the pattern, such as `[is|are]`, with the form that applies."""
    return re.sub(r"\[(.*?)\|(.*?)]", lambda match: match[1 + plural], pattern)
