"""An MkDocs plugin that saves time, memory and bytes on generated pages. No page depends on it."""

import logging
import os
import re
from collections.abc import Sized
from copy import copy
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from wheelog.cache.stages import code_version
from wheelog.config.mkdocs_file import read_mkdocs_file
from wheelog.formats.markdown.compiled import compiled_templates
from wheelog.model.keys import digest_of, key_of
from wheelog.site.build.light_pages import split_page
from wheelog.site.build.staging import StoredOutputs

# It reads only pages that are searchable. Any other plugin may want to see every page, every time.
_SEARCH = "material/search"


class Shortcuts(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    def __init__(
        self,
        config: MkDocsConfig,
        packages: tuple[str, ...],
        outputs: StoredOutputs,
        spill: IO[bytes],
        warnings: Sized,
    ) -> None:
        self.reuses_pages = config.theme.name == "material" and set(config.plugins) <= {_SEARCH}
        self._packages = packages  # the folders of the generated pages, each with its slash
        self._outputs = outputs
        self._spill = spill
        self._warnings = warnings
        self._keys: dict[str, str] = {}
        self._spans: dict[str, tuple[int, int]] = {}

    def on_env(self, env: Environment, /, **_: Any) -> None:
        if self.reuses_pages:  # no other plugin has changed how templates are compiled
            env.bytecode_cache = compiled_templates(version("mkdocs"))

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        """Take each page from an earlier build, if neither its Markdown nor its surroundings changed."""
        if not self.reuses_pages:
            return
        surroundings, staging = _surroundings(config, nav, files), self._outputs.staging
        in_nav = {page.file.src_uri for page in nav.pages}
        for file in files:
            name = file.src_uri
            included = file.inclusion.is_included()  # type: ignore[no-untyped-call]
            if not (included and name.startswith(self._packages)):
                continue
            searchable = _SEARCH in config.plugins and "/releases/" not in name
            digest = staging.known.digest(f"{file.src_dir}/{name}") or digest_of(file.content_bytes)
            if not file.is_documentation_page():
                if not staging.keep(file.dest_uri, digest):
                    staging.place(file.dest_uri, file.content_bytes)
                file.is_modified = lambda: False  # type: ignore[method-assign]
            elif name not in in_nav and not searchable:
                self._keys[name] = key_of(surroundings, name, digest)
                if self._outputs.reuse(self._keys[name]):
                    file.is_modified = lambda: False  # type: ignore[method-assign]

    @event_priority(-100)
    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        """Park the page's HTML on disk, since MkDocs would hold every page in memory until the end."""
        if not page.file.src_uri.startswith(self._packages):
            return html
        self._spans[page.file.src_uri] = self._spill.seek(0, os.SEEK_END), self._spill.write(html.encode())
        page.markdown = ""
        return ""

    @event_priority(100)  # before the theme's search reads it
    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        if span := self._spans.get(page.file.src_uri):
            self._spill.seek(span[0])
            page.content = self._spill.read(span[1]).decode()

    @event_priority(-100)
    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> str:
        name = page.file.src_uri
        if name not in self._spans:
            return output
        page.content = ""
        before, content, after = split_page(output)
        if content:
            output = _unindented(before) + content + _unindented(after)
        # After the extension's warning a page may be incomplete, so it is not stored.
        if name not in self._keys or self._warnings:
            return output
        self._outputs.write(self._keys[name], {page.file.dest_uri: output.encode(errors="xmlcharrefreplace")})
        return ""


def _unindented(shell: str) -> str:
    """Drop the white space at the start of lines, which is nearly half of the theme's markup."""
    return shell if "<pre" in shell or "<textarea" in shell else re.sub(r"\n\s+", "\n", shell)


def _surroundings(config: MkDocsConfig, nav: Navigation, files: Files) -> str:
    """Return a key for all that shapes a generated page besides its own Markdown."""
    for page in nav.pages:
        page.read_source(config)  # the navigation on each page shows titles and icons from there
    return key_of(
        code_version(__name__),
        [version(name) for name in ("mkdocs", "mkdocs-material", "pyromark")],
        read_mkdocs_file(Path(config.config_file_path)) | {"docs_dir": None},
        config.site_url,
        config.theme.custom_dir and _digests(config.theme.custom_dir),
        [(page.url, _title(page, config, files), page.meta) for page in nav.pages],
    )


def _digests(top: str) -> list[tuple[str, str]]:
    """List the path and digest of each file below the folder. Links are followed, as the theme does."""
    paths = (Path(folder, name) for folder, _, names in os.walk(top, followlinks=True) for name in names)
    return sorted(
        (path.relative_to(top).as_posix(), digest_of(path.read_bytes())) for path in paths if path.is_file()
    )


def _title(page: Page, config: MkDocsConfig, files: Files) -> str | None:
    """Return the title that the navigation will show. MkDocs finds a heading only by converting the page."""
    if "title" not in page.meta:
        page, logger = copy(page), logging.getLogger(Page.__module__)
        was_disabled, logger.disabled = logger.disabled, True  # the build itself warns of the page's links
        try:
            page.render(config, files)
        finally:
            logger.disabled = was_disabled
    title: str | None = page.title
    return title
