"""The project's own Python files, without virtual environments and what git ignores."""

import os
from collections.abc import Callable, Collection
from pathlib import Path

import pygit2
from pathspec import GitIgnoreSpec

from wheelog.config.settings import Settings
from wheelog.model.keys import key_of
from wheelog.reviews.uses.code import MOST_SOURCE, Usage, find_uses
from wheelog.sources.folder import file_checksum

_NOT_OWN = {".git", ".hg", ".tox", ".nox", ".eggs", "__pypackages__", "node_modules", "site-packages"}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def search_own_code(folder: Path, watched: Collection[str], settings: Settings) -> Usage:
    """Find the uses of the `watched` top-level modules in the folder's Python files."""
    sources, unread = {}, []
    room = MOST_SOURCE
    for path in _python_files(folder):
        try:
            size = (folder / path).stat().st_size
            if size > min(settings.max_text_size, room):
                unread.append(path)
            else:
                sources[path], room = (folder / path).read_bytes(), room - size
        except OSError:
            unread.append(path)
    usage = find_uses(sources, watched, settings.platform, installed=False)
    return Usage(usage.uses, sorted(unread + usage.unread), len(sources))


def own_code_key(folder: Path) -> str:
    """Return a key that changes whenever a search of the folder may give another answer."""

    def checksum(path: str) -> str | None:
        try:
            return file_checksum(folder / path)
        except OSError:
            return None

    return key_of([(path, checksum(path)) for path in _python_files(folder)])


def _python_files(folder: Path) -> list[str]:
    """List the project's Python files, and the folders that cannot be listed.

    Links are not followed: a pull request could point one at any file, and have a line of it quoted.
    """
    folder = folder.resolve()
    ignored = _ignored_by_git(folder) or _ignored_by_file(folder)
    found = []
    waiting = [""]
    for parent in waiting:
        try:
            entries = sorted(os.scandir(folder / parent), key=lambda entry: entry.name)
        except OSError:
            found.append(parent)  # so that it is listed as not read
            continue
        if parent and any(entry.name in _ENVIRONMENT_MARKS for entry in entries):
            continue
        for entry in entries:
            path = parent + entry.name
            if entry.is_dir(follow_symlinks=False):
                if entry.name not in _NOT_OWN and not ignored(f"{path}/"):
                    waiting.append(f"{path}/")
            elif entry.name.endswith(".py") and entry.is_file(follow_symlinks=False) and not ignored(path):
                found.append(path)
    return found


def _ignored_by_git(folder: Path) -> Callable[[str], bool] | None:
    """Return a test for the paths that git ignores, or None if the folder is not part of a repository."""
    try:
        repository = pygit2.Repository(str(folder))
        prefix = "".join(
            f"{part}/" for part in folder.relative_to(Path(repository.workdir or "").resolve()).parts
        )
        paths = [entry.path for entry in repository.index if entry.path.endswith(".py")]
    except (pygit2.GitError, KeyError, ValueError):
        return None
    if prefix and repository.path_is_ignored(prefix):  # then the folder is no part of that repository
        return None
    # What is committed is the project's own, whatever pattern it matches.
    tracked = {*paths, *(path[: at + 1] for path in paths for at, mark in enumerate(path) if mark == "/")}
    return lambda path: (
        prefix + path not in tracked and path.isprintable() and repository.path_is_ignored(prefix + path)
    )


def _ignored_by_file(folder: Path) -> Callable[[str], bool]:
    """Return a test for the paths that the folder's own .gitignore names, for use outside a repository."""
    file = folder / ".gitignore"
    lines = file.read_text("utf-8-sig", "replace").splitlines() if file.is_file() else []
    try:
        return GitIgnoreSpec.from_lines(lines).match_file
    except ValueError:
        return lambda path: False
