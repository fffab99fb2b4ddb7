"""The authors' notes as Markdown and HTML. Only wheelog's own marks are markup; their words stay text."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import accumulate, groupby

import pyromark

from wheelog.formats import urls
from wheelog.formats.markdown.escaping import JOINER, fence, phrase
from wheelog.model.comparison import Comparison
from wheelog.model.files import Place
from wheelog.model.notes import Block, Run
from wheelog.wording.notes import place_finder

# Turns a run, and its Markdown, into a link or leaves it as it is.
Linker = Callable[[Run, str], str]
SHOWN_CHARACTERS = 1000
_BLOCK_CHARACTERS = 50  # what a block takes of that besides its text
_LONGEST_LINE = 2000


def link_to(url: str, markdown: str) -> str:
    return f"[{markdown}]({url.replace('&', '&amp;')})" if url else markdown


def web_link(run: Run, markdown: str) -> str:
    return link_to(run.url, markdown)


def change_linker(comparison: Comparison, link: Callable[[str, Place], str]) -> Linker:
    """Return a linker that follows the authors' links, and leads from a name to its change by `link`."""
    find = cache(partial(place_finder, comparison))  # most releases of most packages have no notes
    return lambda run, text: link(text, place) if (place := find()(run)) else web_link(run, text)


def page_linker(comparison: Comparison, places: urls.Places, page: str, root: str = "") -> Linker:
    """Return a `change_linker` for notes that are shown elsewhere than on the comparison's page."""
    return change_linker(comparison, lambda text, place: link_to(places.url(place, page, root) or "", text))


def no_link(run: Run, markdown: str) -> str:
    """Leave the run unlinked. In a comment, a link to an issue would leave a trace in that issue."""
    return markdown


def notes_markdown(blocks: Sequence[Block], link: Linker) -> str:
    """Return the blocks as a quotation."""
    lines: list[str] = []
    for before, block in zip([None, *blocks], blocks, strict=False):
        if before and not (before.kind == block.kind == "item" and block.number <= 1 + before.number):
            lines.append("")
        indent = "    " * block.depth
        if block.kind == "code":
            lines += [
                indent + line for line in fence(block.text.split("\n"), "text", _LONGEST_LINE).split("\n")
            ]
        elif block.kind == "item":
            marker = f"{block.number}." if 0 < block.number < 100 else "-"
            lines.append(f"{indent[4:]}{marker:4}{_line(block.runs, link)}")
        else:
            line = _line(block.runs, link)
            lines.append(indent + (f"**{line}**" if block.kind == "heading" else line))
    return "\n".join(f"> {line}".rstrip(" ") for line in lines)


def notes_html(blocks: Sequence[Block], link: Linker) -> str:
    return pyromark.html(notes_markdown(blocks, link)).replace(JOINER, "")


def split_long(blocks: Sequence[Block]) -> tuple[Sequence[Block], Sequence[Block]]:
    """Split the blocks into those that a page shows at once and those that it folds, between two points."""
    sizes = list(accumulate(len(block.text) + _BLOCK_CHARACTERS for block in blocks))
    for at in range(1, len(blocks)):
        starts_a_point = blocks[at].depth == (blocks[at].kind == "item") and blocks[at - 1].kind != "heading"
        if (
            starts_a_point
            and sizes[at] > SHOWN_CHARACTERS
            and sizes[-1] - sizes[at - 1] > SHOWN_CHARACTERS / 2
        ):
            return blocks[:at], blocks[at:]
    return blocks, ()


def _line(runs: Iterable[Run], link: Linker) -> str:
    line = ""
    # Runs without a link are escaped together, since two harmless halves can make markup.
    for is_linked, alike in groupby(runs, key=lambda run: bool(link(run, ""))):
        if is_linked:
            line += "".join(link(run, phrase([run[:2]])) for run in alike)
        else:
            line += phrase(run[:2] for run in alike)
    # On the site, an item that starts with "was" or "now" would be taken for a signature.
    return JOINER * line.startswith(("was ", "now ")) + line or JOINER
