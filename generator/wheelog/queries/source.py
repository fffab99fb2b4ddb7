"""Where a question's settings come from, and the changelog that they open."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from wheelog.changelog import Changelog, with_changelog
from wheelog.config.project import load_project
from wheelog.config.settings import Settings

T = TypeVar("T")


class Source(NamedTuple):
    config_file: Path | None
    flags: dict[str, Any]

    def ask(self, typed_package: str, work: Callable[[Changelog], T]) -> T:
        [(package, settings)] = load_project(
            self.config_file, [typed_package], [], self.flags
        ).packages.items()
        return with_changelog(package, settings, work)

    def without_index(self) -> Settings:
        """Return the settings for comparing local archives, which ignore PIP_INDEX_URL."""
        return load_project(self.config_file, [], [], self.flags | {"index_url": None}).settings
