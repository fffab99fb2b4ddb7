"""The pieces of a summary, which pages, feeds and the terminal each draw in their own way."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from wheelog.model.files import Place


class Part(NamedTuple):
    """A run of text. It may come from a release, so it is never markup."""

    text: str
    is_code: bool = False
    place: Place | None = None  # the line that it links to


@dataclass(frozen=True)
class Item:
    tag: str  # its label; may be empty
    subject: Part
    parts: tuple[Part, ...]
    place: Place | None  # where the subject links to
    before: str | None = None  # a signature, already shortened
    after: str | None = None
    quoted: tuple[str, ...] = ()
    members: tuple[Part, ...] = ()  # for one change made in many places: each of them
    symbol: str = ""  # a definition that has a history
    importance: int = 0  # 0 is the most important


class Fold(NamedTuple):
    """Items that start hidden. The title counts them."""

    title: str
    items: list[Item]


class Section(NamedTuple):
    title: str
    items: list[Item]
    folds: tuple[Fold, ...] = ()


def code(text: str, place: Place | None = None) -> Part:
    return Part(text, True, place)


def plain(parts: Iterable[Part]) -> str:
    """As one text, with code in backticks."""
    return "".join(f"`{part.text}`" if part.is_code else part.text for part in parts)
