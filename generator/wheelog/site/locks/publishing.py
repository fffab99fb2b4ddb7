"""`init --lock`: a workflow and its settings, in files of their own beside whatever the repository has."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import pygit2

from wheelog.formats.markdown.assets import Templates
from wheelog.model.errors import UsageError
from wheelog.model.text import byte_size
from wheelog.reviews.outdated.survey import open_lock
from wheelog.site import scaffold

SETTINGS = ".github/wheelog.yml"
WORKFLOW = ".github/workflows/wheelog-lock.yml"
_DEPLOYS = re.compile(rb"deploy-pages|github-pages|gh-pages|gh-deploy|ghp-import|mike deploy")
_PAGES_FILES = ("CNAME", "_config.yml", ".nojekyll")


def initialize_lock(flags: dict[str, Any], install_from: str | None) -> str:
    """Write the files that are not there yet, and return what to tell the user."""
    locks, project = open_lock(None, None, flags)
    for path in (locks.path, locks.source):
        if not path.resolve().is_relative_to(Path.cwd()):
            raise UsageError(f"{path} is outside this folder. Run `wheelog init` at the repository's top.")
    lock = locks.path.resolve().relative_to(Path.cwd()).as_posix()
    settings = {"fit_site_size": True, "feed_id": uuid4().hex} | scaffold.saved_settings(project, flags, "..")
    context = {
        "settings": settings,
        "settings_file": SETTINGS,
        "paths": [re.sub(r"[*?+\[\]!\\]", r"\\\g<0>", lock), SETTINGS, WORKFLOW],
        "install": shlex.quote(scaffold.install_source(install_from)),
        "cache_size": byte_size(scaffold.ACTIONS_CACHE).replace(" ", ""),
        "minute": scaffold.nightly_minute(project),
        "other_site": next(_signs_of_pages(), None),
        "has_private": any(pin.kind == "index" and pin.source for pin in locks.new.pins),
    }
    templates = Templates(project.settings.templates_dir)
    files = {SETTINGS: "lock-settings.yml", WORKFLOW: "lock.yml"}
    written, kept = scaffold.write_new(
        {name: scaffold.render_file(templates, one, **context).encode() for name, one in files.items()}
    )
    return scaffold.render_file(templates, "lock-steps.txt", written=written, kept=kept, **context).rstrip()


def _signs_of_pages() -> Iterator[str]:
    """Yield what shows that the repository has a Pages site, which a deployment would replace."""
    for path in sorted(Path(".github/workflows").glob("*.y*ml")):
        if path != Path(WORKFLOW) and path.is_file() and _DEPLOYS.search(path.read_bytes()):
            yield path.as_posix()
    yield from (path for name in _PAGES_FILES for path in (name, f"docs/{name}") if Path(path).exists())
    with suppress(pygit2.GitError, KeyError):
        if any(name.endswith("/gh-pages") for name in pygit2.Repository(".").references):
            yield "the branch gh-pages"
