"""The changelog's root: a folder per package, and a home page over all of them."""

import json
import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from wheelog.model.errors import WheelogError
from wheelog.site.build.staging import staging_path
from wheelog.site.build.swap import BACKUP_SUFFIX
from wheelog.site.build.writer import PRIVATE, Folder, is_leftover, refuse_foreign
from wheelog.site.pages.write_pages import OVERVIEW

HOME_FILES = f"{PRIVATE}/home"


@dataclass(frozen=True)
class Root:
    path: Path
    url: str  # its public address, if that is known
    disposable: bool = False  # it lies in the cache, where nobody else keeps files

    def packages(self) -> list[str]:
        return sorted(path.name for path in self.path.glob("[!.]*") if _is_package(path))

    def folder(self, package: str) -> Folder:
        return Folder(self.path / package, "package", self.disposable)

    def claim(self, packages: Collection[str]) -> None:
        """Refuse a folder of someone else's. In one of our own, drop what an earlier site showed."""
        # Opening a folder puts it back after a killed run, even if this run is about other packages.
        for backup in self.path.glob(f".*{BACKUP_SUFFIX}"):
            package = backup.name[1:].removesuffix(BACKUP_SUFFIX)
            if _is_package(backup) or _is_package(staging_path(self.path / package)):
                self.folder(package)
        if self.disposable:
            for path in self.path.glob("[!.]*"):
                if path.name not in packages:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
        elif self.path.exists() and not self._is_ours():
            raise refuse_foreign(self.path)

    def overview(self, package: str) -> dict[str, Any]:
        path = self.path / package / OVERVIEW
        try:
            return dict(json.loads(path.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            raise WheelogError(f"{path} is missing or damaged. Generate {package} again.") from None

    def write_home(self, files: Mapping[str, bytes]) -> None:
        """Replace the home page's files one by one, and leave the packages' folders alone."""
        listing = self.path / HOME_FILES
        earlier = listing.read_text("utf-8").splitlines() if listing.is_file() else []
        # Listed before they exist, so that a killed run leaves none behind unknown.
        self._put(HOME_FILES, "\n".join(sorted({*earlier, *files})).encode())
        for name in sorted(files, key=lambda name: name.endswith(".md")):  # a page after what it names
            self._put(name, files[name])
        for name in set(earlier) - set(files):
            if (self.path / name).resolve().is_relative_to(self.path.resolve()):
                (self.path / name).unlink(missing_ok=True)
                with suppress(OSError):
                    os.removedirs((self.path / name).parent)  # those that are empty now
        self._put(HOME_FILES, "\n".join(sorted(files)).encode())
        shutil.rmtree(self.path / PRIVATE / "html", ignore_errors=True)  # of a home page in the earlier form

    def _put(self, name: str, data: bytes) -> None:
        path, partial = self.path / name, self.path / PRIVATE / "partial"
        if not path.is_file() or path.read_bytes() != data:
            for folder in (path.parent, partial.parent):
                folder.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(data)
            partial.replace(path)

    def _is_ours(self) -> bool:
        # A package's or a site's folder has a manifest there; a root has none.
        if (self.path / PRIVATE).is_dir() and not any((self.path / PRIVATE).glob("*.json")):
            return True
        return self.path.is_dir() and all(
            _is_package(path) or is_leftover(path) for path in self.path.iterdir()
        )


def build_date() -> str:
    epoch = os.getenv("SOURCE_DATE_EPOCH")
    try:
        moment = datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        raise WheelogError(f"SOURCE_DATE_EPOCH must be whole seconds since 1970, not {epoch!r}.") from None
    return moment.date().isoformat()


def _is_package(folder: Path) -> bool:
    return (folder / PRIVATE / "package.json").is_file()
