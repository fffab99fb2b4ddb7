"""What a package's authors wrote about its releases."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Markup = Literal["markdown", "rst"]


class Run(NamedTuple):
    """A run of the authors' text. It is never markup."""

    text: str
    is_code: bool = False
    url: str = ""  # always http or https


class Block(NamedTuple):
    """A heading, a paragraph, a list item's first paragraph, or lines of code."""

    kind: Literal["heading", "paragraph", "item", "code"]
    runs: tuple[Run, ...]
    depth: int = 0  # how many list items it lies in; an item counts itself
    number: int = 0  # of an item in a numbered list

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(frozen=True, slots=True)
class AuthorNote:
    """One version's section of a changelog.

    It does not say which sdist it is from, so a newer sdist that repeats it changes no page.
    """

    version: str
    path: str
    markup: Markup
    heading: str  # as written, with any underline
    text: str  # as written, below the heading
    targets: str = ""  # the definitions, from anywhere in the file, of the links that the text uses
    omitted: int = 0  # lines past the limit on a section's size
    line: int = 0  # where it starts; 0 unless it is from the very archive that stands for the release
    blocks: tuple[Block, ...] = field(default=(), repr=False)  # the text, once it is parsed


@dataclass(frozen=True, slots=True)
class Notes:
    """The notes of the releases that an upgrade passes."""

    sections: tuple[AuthorNote, ...] = ()  # the newest first
    unshown: tuple[AuthorNote, ...] = ()  # these only count for naming a change, as of a deleted release
    lacking: tuple[str, ...] = ()  # the versions that should have a section, and have none
    unfetched: tuple[str, ...] = ()  # for each sdist that might have had those: its name and its problem
    changelog_url: str = ""  # from the metadata, where a section is lacking

    @property
    def are_whole(self) -> bool:
        """Return whether there are enough notes to say what they leave out."""
        return bool(self.sections or self.unshown) and not self.lacking
