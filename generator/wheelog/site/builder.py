"""Run MkDocs over a generated changelog, and put the site in place only when it is whole and fits."""

import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import BasePlugin
from mkdocs.structure.pages import Page

from wheelog.model.errors import WheelogError
from wheelog.runtime.progress import warn
from wheelog.site.budget import check_budget
from wheelog.site.writer import Folder, list_files


def build_site(config_file: Path, site: Folder, site_url: str | None, changelog_dir: str, budget: int) -> int:
    """Return the site's size in bytes."""
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    with site.replacing(), tempfile.TemporaryFile() as spill, _mkdocs_messages():
        try:
            config = load_config(str(config_file), site_dir=str(site.stage), site_url=site_url)
            if "wheelog" not in config.markdown_extensions:
                config.markdown_extensions.append("wheelog")
            config.plugins["wheelog-spill"] = _Spill(spill)
            config.plugins.on_startup(command="build", dirty=False)
            try:
                build(config)
            finally:
                config.plugins.on_shutdown()
        except MkDocsException as error:
            raise WheelogError(f"mkdocs failed on {config_file}: {error.message.strip()}") from None
        sizes = {name: (site.stage / name).stat().st_size for name in list_files(site.stage)}
        check_budget(sizes, changelog_dir, budget)
        site.record("site", dict.fromkeys(sizes, ""))
    return sum(sizes.values())


class _Spill(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """MkDocs holds every page until the end. Parking them on disk keeps memory flat; pages do not need it."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._spans: dict[str, tuple[int, int]] = {}

    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        if "<wheelog-page" not in html[:1000]:
            return html
        self._spans[page.file.src_uri] = self._file.seek(0, os.SEEK_END), self._file.write(html.encode())
        page.markdown = ""
        return ""

    def on_page_context(self, context: Any, /, *, page: Page, config: MkDocsConfig, **_: Any) -> None:
        if span := self._spans.get(page.file.src_uri):
            self._file.seek(span[0])
            page.content = self._file.read(span[1]).decode()

    on_page_context.mkdocs_priority = 100  # type: ignore[attr-defined]  # before the theme's search reads it

    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> None:
        if page.file.src_uri in self._spans:
            page.content = ""


@contextmanager
def _mkdocs_messages() -> Iterator[None]:
    class Warnings(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            warn(f"mkdocs: {record.getMessage()}")

    logger, handler = logging.getLogger("mkdocs"), Warnings(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
