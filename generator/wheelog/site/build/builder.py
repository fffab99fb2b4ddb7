"""Run MkDocs over a generated changelog, and put the site in place only when it is whole and fits."""

import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException

from wheelog.cache.opening import with_store
from wheelog.cache.store import Store
from wheelog.model.errors import WheelogError
from wheelog.model.keys import key_of
from wheelog.runtime.progress import warn
from wheelog.site.build.budget import Budget
from wheelog.site.build.known_files import KnownFiles
from wheelog.site.build.layouts import SiteLayout
from wheelog.site.build.light_pages import lighten
from wheelog.site.build.shortcuts import Shortcuts
from wheelog.site.build.staging import StoredOutputs, list_files
from wheelog.site.build.writer import Folder
from wheelog.site.extension import LOGGER


def build_site(layout: SiteLayout, site: Folder, budget: Budget) -> int:
    """Build the site, put it in place, and return its size in bytes."""
    # No package's name starts with an underscore. The site's folder is not in it: a checkout may move.
    name = f"_site-{key_of(layout.changelog_dir, layout.site_url, layout.root.packages()[:1])[:8]}"
    return with_store(budget.settings.cache, name, partial(_build, layout, site, budget))


def _build(layout: SiteLayout, site: Folder, budget: Budget, store_path: Path) -> int:
    prefix = f"{layout.changelog_dir}/".lstrip("/")
    with closing(Store(store_path)) as store, site.replacing(KnownFiles(store)) as (staging, manifest):
        store.prepare()
        outputs = StoredOutputs(staging, store)
        packages = tuple(f"{prefix}{name}/" for name in layout.root.packages())
        _run_mkdocs(layout, staging.path, outputs, packages)
        by_mkdocs = [name for name in list_files(staging.path) if name not in staging.digests]
        for name in by_mkdocs:
            staging.adopt(name)
        sizes = {name: staging.size(name) for name in (*by_mkdocs, *staging.digests)}
        if budget.settings.fit_site_size:
            lighten(layout.root, prefix, sizes, budget, outputs)
        size = budget.check(sizes, prefix)
        outputs.forget_others()
        manifest["site"] = dict.fromkeys(sizes, "")
    return size


def _run_mkdocs(
    layout: SiteLayout, site_dir: Path, outputs: StoredOutputs, packages: tuple[str, ...]
) -> None:
    """Run MkDocs into `site_dir`. What `outputs` can supply is left out."""
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    config_file = layout.config_file()
    with tempfile.TemporaryFile() as spill, _mkdocs_warnings() as warnings:
        try:
            config = load_config(str(config_file), site_dir=str(site_dir), site_url=layout.site_url or None)
            if "wheelog" not in config.markdown_extensions:
                config.markdown_extensions.append("wheelog")
            config.plugins["wheelog"] = shortcuts = Shortcuts(config, packages, outputs, spill, warnings)
            config.plugins.on_startup(command="build", dirty=False)
            try:
                # In a dirty build, MkDocs leaves out each page that says that it is not modified.
                build(config, dirty=shortcuts.reuses_pages)
            finally:
                config.plugins.on_shutdown()
        except MkDocsException as error:
            raise WheelogError(f"mkdocs failed on {config_file}: {error.message.strip()}") from None


@contextmanager
def _mkdocs_warnings() -> Iterator[list[str]]:
    """Pass on MkDocs' warnings, and yield a list that collects those of wheelog's extension."""

    class Relay(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            warn(f"mkdocs: {record.getMessage()}")
            if record.name == LOGGER:
                warnings.append(record.getMessage())

    def is_news(record: logging.LogRecord) -> bool:
        return "'dirty' build" not in record.getMessage()

    warnings: list[str] = []
    relay = Relay(logging.WARNING)
    logging.getLogger("mkdocs").addHandler(relay)
    logging.getLogger(build.__module__).addFilter(is_news)
    try:
        yield warnings
    finally:
        logging.getLogger("mkdocs").removeHandler(relay)
        logging.getLogger(build.__module__).removeFilter(is_news)
