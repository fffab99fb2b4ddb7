"""The Markdown extension: converts wheelog's pages itself.

It takes the page's Markdown before any other preprocessor runs, and puts the HTML in after every
postprocessor, so no other extension ever sees a release's text.
"""

import logging
import re
from functools import cache
from pathlib import Path
from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from wheelog.formats.markdown.finished import Finished, finished_file, unpack
from wheelog.site.pages.conversion import convert_page, markdown_html, read_frame

LOGGER = "mkdocs.wheelog"  # under this name a warning also fails `mkdocs build --strict`
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?:.*\n)*?---[ \t]*\n")
_OUTDATED_PAGE = re.compile(r"\s*<!-- wheelog:[0-9a-f]{32} -->")
_OUTDATED = "an earlier wheelog generated this changelog. Run `wheelog generate` to bring it up to date."
_PLAIN_DIFFS = (
    "the changelog's .wheelog folders are missing or stale, so its diffs are plain. "
    "Run `wheelog generate`, and copy its folders whole."
)


def page_html(page: Path, light: bool = False) -> str | None:
    """Return the HTML of this Markdown file, or None unless its first comment is wheelog's."""
    return _converted(_FRONT_MATTER.sub("", page.read_text("utf-8-sig")), page, light)


class WheelogExtension(Extension):
    def __init__(self, **options: Any) -> None:
        self.config = {"docs_dir": ["", "Has no effect; an existing mkdocs.yml may still set it"]}
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:
        put = _PutHtml(md)
        md.preprocessors.register(_TakeMarkdown(md, put), "wheelog", 1000)
        md.postprocessors.register(put, "wheelog", -1000)


class _PutHtml(Postprocessor):
    html: str | None = None

    def run(self, text: str) -> str:
        return text if self.html is None else self.html


class _TakeMarkdown(Preprocessor):
    def __init__(self, md: Markdown, put: _PutHtml) -> None:
        super().__init__(md)
        self._put = put

    def run(self, lines: list[str]) -> list[str]:
        text = "\n".join(lines).replace("\r\n", "\n")
        self._put.html = _converted(text, _page_file(self.md), light=False)
        return lines if self._put.html is None else ["wheelog"]


def _page_file(md: Markdown) -> Path:
    """Return the file that is being converted. Each builder tells only a processor of its own."""
    if "relpath" in md.treeprocessors:
        mkdocs: Any = md.treeprocessors["relpath"]
        return Path(mkdocs.file.abs_src_path or "")
    if "rendering_context" in md.preprocessors:
        zensical: Any = md.preprocessors["rendering_context"]
        return Path(zensical.config["root_dir"], zensical.config["docs_dir"], zensical.page.path)
    return Path()


def _converted(text: str, page: Path, light: bool) -> str | None:
    if _OUTDATED_PAGE.match(text):
        _warn_once(_OUTDATED)
        return markdown_html(f"This page cannot be shown: {_OUTDATED}")
    frame = read_frame(text)
    if not frame:
        return None
    finished: Finished | None = {}
    if "diffs" in frame:
        path = page.parent / frame.get("root", "") / finished_file(frame["diffs"])
        finished = unpack(path.read_bytes()) if path.is_file() else None
    if finished is None:
        _warn_once(_PLAIN_DIFFS)
    return convert_page(text, finished or {}, light)


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(LOGGER).warning(f"wheelog: {message}")
