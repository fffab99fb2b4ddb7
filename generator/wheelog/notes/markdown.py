"""Markdown and plain text as blocks. HTML stays text, and an image is its description."""

import re
from typing import Any

import pyromark

from wheelog.model.notes import Block, Run
from wheelog.notes.prose import Blocks, role_run, web_address

_ROLE = re.compile(r"\{([\w:-]{1,40})}$")
# Comments, and the tags that only lay text out. Any other may be a placeholder, such as <name>.
_LAYOUT = re.compile(
    r"<!--.*?(?:-->|\Z)|</?(?:a|b|br|code|details|div|em|i|img|kbd|li|p|span|strong|su[bp]|summary|ul)\b[^<>]*>",
    re.DOTALL | re.IGNORECASE,
)
_INLINE = {"Emphasis", "Strong", "Link", "Image", "TableCell"}


def parse_markdown(text: str) -> list[Block]:
    reader = _Reader(text.encode())
    for event, span in pyromark.events_with_range(text, options=pyromark.Options.ENABLE_TABLES):
        kind, value = _unpacked(event)
        if kind in ("Start", "End"):
            (reader.start if kind == "Start" else reader.end)(*_unpacked(value), span)
        else:
            reader.add(kind, value)
    return reader.blocks.found


def _unpacked(event: Any) -> tuple[str, Any]:
    """Return the name and the value of one of pyromark's events or tags."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


class _Reader:
    def __init__(self, source: bytes) -> None:
        self.blocks = Blocks()
        self._source = source
        self._runs: list[Run] = []
        self._url = ""
        self._numbers: list[int] = []  # of the next item in each open list; 0 for bullets
        self._emphasised = -1  # the length in bytes of the last emphasis

    def add(self, kind: str, value: Any) -> None:
        if kind == "Code" and self._runs and (role := _ROLE.search(self._runs[-1].text)):
            self._runs[-1] = self._runs[-1]._replace(text=self._runs[-1].text[: role.start()])
            self._runs.append(role_run(role[1], value)._replace(url=self._url))
        else:
            text = _LAYOUT.sub(_spacing, value) if kind == "InlineHtml" else value or " "
            self._runs.append(Run(text, kind == "Code", self._url))

    def start(self, tag: str, value: Any, span: Any) -> None:
        if tag not in _INLINE:
            self.blocks.add_text("paragraph", self._taken())  # an item of a tight list has no paragraph
        if tag == "List":
            self._numbers.append(value or 0)
        elif tag == "Item":
            self.blocks.open_item(self._numbers[-1])
            self._numbers[-1] += bool(self._numbers[-1])
        elif tag == "Link":
            self._url = web_address(value["dest_url"])
        elif tag == "TableCell" and self._runs:
            self.add("Text", " · ")
        elif tag == "Strong":
            self._keep_underscores(span)

    def end(self, tag: str, _: Any, span: Any) -> None:
        if tag == "Link":
            self._url = ""
        elif tag in ("Strong", "Emphasis"):
            self._emphasised = span["end"] - span["start"]
            self._keep_underscores(span)
        elif tag == "CodeBlock":
            self.blocks.add_code("".join(run.text for run in self._taken()))
        elif tag == "HtmlBlock":
            html = "".join(run.text for run in self._taken())
            self.blocks.add_text("paragraph", [Run(_LAYOUT.sub(_spacing, html))])
        elif tag not in _INLINE:
            is_all_bold = tag == "Paragraph" and len(self._written(span).strip()) == self._emphasised
            self.blocks.add_text("heading" if tag == "Heading" or is_all_bold else "paragraph", self._taken())
        if tag == "List":
            self._numbers.pop()
        elif tag == "Item":
            self.blocks.close_item()

    def _keep_underscores(self, span: Any) -> None:
        """Keep `__init__` whole where its author forgot the backticks."""
        if re.fullmatch(rb"__[a-z_]+__", self._written(span)):
            self.add("Text", "__")

    def _written(self, span: Any) -> bytes:
        return self._source[span["start"] : span["end"]]

    def _taken(self) -> list[Run]:
        runs, self._runs, self._emphasised = self._runs, [], -1
        return runs


def _spacing(tag: re.Match[str]) -> str:
    return " " if tag[0].lower().startswith(("<br", "<li", "<p", "</summary")) else ""
