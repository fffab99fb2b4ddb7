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
from wheelog.site.pages.conversion import convert_page, read_frame
from wheelog.site.whole_pages import MARKER, whole_page

LOGGER = "mkdocs.wheelog"  # under this name a warning also fails `mkdocs build --strict`
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?:.*\n)*?---[ \t]*\n")


def page_html(page: Path, light: bool = False) -> str | None:
    """What the extension makes of this Markdown file. None, unless its first comment is wheelog's."""
    return _converted(_FRONT_MATTER.sub("", page.read_text("utf-8-sig")), page, light)


class WheelogExtension(Extension):
    def __init__(self, **options: Any) -> None:
        self.config = {"docs_dir": ["", "Folder below which the generated changelog lies"]}
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:
        put = _PutHtml(md)
        md.preprocessors.register(_TakeMarkdown(md, put, self.getConfig("docs_dir")), "wheelog", 1000)
        md.postprocessors.register(put, "wheelog", -1000)


class _PutHtml(Postprocessor):
    html: str | None = None

    def run(self, text: str) -> str:
        return text if self.html is None else self.html


class _TakeMarkdown(Preprocessor):
    def __init__(self, md: Markdown, put: _PutHtml, docs_dir: str) -> None:
        super().__init__(md)
        self._put = put
        self._docs_dir = docs_dir

    def run(self, lines: list[str]) -> list[str]:
        text = "\n".join(lines).replace("\r\n", "\n")
        docs_dir, page = _whereabouts(self.md)
        if marker := MARKER.match(text):
            self._put.html = whole_page(marker[1], Path(self._docs_dir or docs_dir))
            if self._put.html is None:
                _warn_once()
        else:
            self._put.html = _converted(text, page, light=False)
        return lines if self._put.html is None else ["wheelog"]


def _whereabouts(md: Markdown) -> tuple[Path, Path]:
    """The docs folder and the page's file. Each builder tells only a processor of its own."""
    if "relpath" in md.treeprocessors:
        mkdocs: Any = md.treeprocessors["relpath"]
        return Path(mkdocs.config.docs_dir), Path(mkdocs.file.abs_src_path or "")
    if "rendering_context" in md.preprocessors:
        zensical: Any = md.preprocessors["rendering_context"]
        docs_dir = Path(zensical.config["root_dir"], zensical.config["docs_dir"])
        return docs_dir, docs_dir / zensical.page.path
    return Path(), Path()


def _converted(text: str, page: Path, light: bool) -> str | None:
    frame = read_frame(text)
    if not frame:
        return None
    finished: Finished | None = {}
    if "diffs" in frame:
        path = page.parent / frame.get("root", "") / finished_file(frame["diffs"])
        finished = unpack(path.read_bytes()) if path.is_file() else None
    if finished is None:
        _warn_once()
    return convert_page(text, finished or {}, light)


@cache
def _warn_once() -> None:
    logging.getLogger(LOGGER).warning(
        "wheelog: the changelog's .wheelog folders are missing or stale, so its diffs are plain. "
        "Run `wheelog generate`, and copy its folders whole."
    )
