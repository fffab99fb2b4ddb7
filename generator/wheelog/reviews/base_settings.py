"""The settings of a review against a base revision, which the branch under review cannot change."""

import atexit
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from wheelog.config.files import read_if_present
from wheelog.config.project import CONFIG_NAMES, Project, load_project
from wheelog.config.settings import Settings
from wheelog.reviews.locks.git import Revision, absolute
from wheelog.runtime.progress import warn


def load_base_project(
    base: Revision, config_file: Path | None, names: Sequence[str], flags: dict[str, Any]
) -> Project:
    """Load the project with each versioned file as `base` has it. What the user names is taken as it is."""
    read = partial(_read, base)
    project = load_project(config_file, names, [], flags, read)
    if config_file:
        return project
    for path in map(Path, CONFIG_NAMES):
        now = read_if_present(path) or b""
        if b"wheelog" in now and now.split() != (read(path) or b"").split():
            warn(f"settings are taken from {base.name}, where {path} differs. To use this one, add -f {path}")

    @cache
    def trusted(name: str, folder: Path | None) -> Path | None:
        if name in flags or not folder or not base.is_versioned(folder):
            return folder
        # Templates are code, a note can be a link to any file, and a cache holds the verdicts.
        return None if name == "cache_dir" else _copy(base, absolute(folder))

    def with_trusted_folders(settings: Settings) -> Settings:
        return replace(
            settings,
            templates_dir=trusted("templates_dir", settings.templates_dir),
            notes_dir=trusted("notes_dir", settings.notes_dir),
            cache_dir=trusted("cache_dir", settings.cache_dir),
        )

    packages = {name: with_trusted_folders(one) for name, one in project.packages.items()}
    return replace(project, settings=with_trusted_folders(project.settings), packages=packages)


def _read(base: Revision, path: Path) -> bytes | None:
    return base.read(path) if base.is_versioned(path) else read_if_present(path)


def _copy(base: Revision, folder: Path) -> Path:
    """Return a copy of the folder as `base` has it, which lasts as long as this process."""
    copy = Path(tempfile.mkdtemp(prefix="wheelog-"))
    atexit.register(shutil.rmtree, copy, ignore_errors=True)
    for file in base.files:
        if folder in file.parents and ".." not in file.parts and (content := base.read(file)) is not None:
            target = copy / file.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
    return copy
