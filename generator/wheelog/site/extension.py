"""The Markdown extension: swaps a generated page for its finished HTML.

It drops the page's Markdown before any other preprocessor runs, and puts the HTML in after every
postprocessor, so no other extension ever sees a release's text.
"""

import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

_MARKER = re.compile(r"<!-- wheelog:([0-9a-f]{32}) -->")
# Under this name a warning also fails `mkdocs build --strict`.
_log = logging.getLogger("mkdocs.wheelog")
_known_folders: list[Path] = []
_warned = False


class WheelogExtension(Extension):
    def __init__(self, **options: Any) -> None:
        self.config = {"docs_dir": ["", "Folder below which the generated changelog lies"]}
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:
        put = _PutHtml(md)
        md.preprocessors.register(_DropMarkdown(md, put, self.getConfig("docs_dir")), "wheelog", 1000)
        md.postprocessors.register(put, "wheelog", -1000)


class _PutHtml(Postprocessor):
    html: str | None = None

    def run(self, text: str) -> str:
        return text if self.html is None else self.html


class _DropMarkdown(Preprocessor):
    def __init__(self, md: Markdown, put: _PutHtml, docs_dir: str) -> None:
        super().__init__(md)
        self._put = put
        self._docs_dir = docs_dir

    def run(self, lines: list[str]) -> list[str]:
        global _warned
        self._put.html = None
        marker = _MARKER.fullmatch(next(filter(None, map(str.strip, lines)), ""))
        if not marker:
            return lines
        if path := _find(f"{marker[1]}.html", self._search_root()):
            self._put.html = path.read_text("utf-8")
            return ["wheelog"]
        if not _warned:
            _warned = True
            _log.warning(
                "wheelog: the changelog's .wheelog folders are missing or stale, so its pages are plain. "
                "Run `wheelog generate`, or set the extension's docs_dir."
            )
        return lines

    def _search_root(self) -> str:
        # MkDocs hands its settings to its own link processor, and to no extension.
        links = self.md.treeprocessors["relpath"] if "relpath" in self.md.treeprocessors else None  # noqa: SIM401
        return self._docs_dir or getattr(getattr(links, "config", None), "docs_dir", ".")


def _find(name: str, root: str) -> Path | None:
    """A file is named by the hash of its content, so any folder that has it has the right one."""
    for rescan in (False, True):
        if rescan:
            _known_folders[:] = _html_folders(root)
        for folder in list(_known_folders):
            if (folder / name).is_file():
                _known_folders.sort(key=lambda other: other != folder)  # the next page is its neighbour
                return folder / name
    return None


def _html_folders(root: str) -> Iterator[Path]:
    for parent, folders, _ in os.walk(os.path.abspath(root), followlinks=True):
        private = Path(parent, ".wheelog")
        if ".wheelog" in folders:
            yield private / "html"
        # A package or a built site has a manifest, and no further changelog inside.
        inside = [] if any(private.glob("*.json")) else folders
        folders[:] = [name for name in inside if _may_hold_pages(Path(parent, name))]


def _may_hold_pages(folder: Path) -> bool:
    leads_astray = folder.is_symlink() and not (folder / ".wheelog").is_dir()
    return not (leads_astray or folder.name.startswith(".") or folder.name == "node_modules")
