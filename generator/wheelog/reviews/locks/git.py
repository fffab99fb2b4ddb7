"""A git revision beside the working copy, read with the git program so that every kind of clone works."""

import os
import subprocess
from functools import cached_property
from pathlib import Path

from wheelog.model.addresses import without_credentials
from wheelog.model.errors import WheelogError

# A branch can commit a folder that looks like a repository, with settings that start programs.
_GIT = "git", "-c", "safe.bareRepository=explicit", "-c", "core.fsmonitor=false"


class Revision:
    """The revision `name` of the repository that holds `folder`. Its paths are absolute."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.top = folder.resolve()
        problem = f"--base needs a git work tree, and git finds none that it can use at {self.top}"
        self.top = Path(os.fsdecode(self._git(problem, "rev-parse", "--show-toplevel")).rstrip("\n"))
        problem = f"git knows no revision {name!r} here. Check the name; in a shallow clone, fetch it first"
        found = self._git(problem, "rev-parse", "--quiet", "--verify", "--end-of-options", name)
        self._tree = f"{found.decode().strip()}^{{tree}}"
        self.files = self._paths("ls-tree", "-r", "--name-only", self._tree)

    @cached_property
    def working_files(self) -> frozenset[Path]:
        """The files of the working copy that git tracks or would add."""
        return self._paths("ls-files", "--cached", "--others", "--exclude-standard")

    @cached_property
    def python_folders(self) -> frozenset[Path]:
        """The folders of the working copy that have a Python file, at any depth."""
        nearest = {file.parent for file in self.working_files if file.suffix == ".py"}
        return frozenset(one for folder in nearest for one in (folder, *folder.parents))

    def read(self, path: Path) -> bytes | None:
        """Return the file as the revision has it, or None. Links are followed as the revision has them."""
        path = absolute(path)
        if self.files.isdisjoint((path, *path.parents)) or "\n" in str(path):
            return None
        asked = os.fsencode(f"{self._tree}:{path.relative_to(self.top).as_posix()}\n")
        problem = f"git cannot read {path.name} of {self.name}"
        answer = self._git(problem, "cat-file", "--batch=%(objecttype)", "--follow-symlinks", given=asked)
        kind, _, content = answer.partition(b"\n")
        if kind.endswith(b" missing") and path in self.files:
            raise WheelogError(f"{problem}. In a partial clone, check that git can fetch.")
        return content[:-1] if kind == b"blob" else None

    def is_versioned(self, path: Path) -> bool:
        """Tell whether a branch can decide what lies at this path, or below it."""
        # Some file systems ignore case.
        place = Path(str(absolute(path)).casefold())
        files, folders = self._folded
        return place in folders or not files.isdisjoint((place, *place.parents))

    @cached_property
    def _folded(self) -> tuple[set[Path], set[Path]]:
        files = {Path(str(file).casefold()) for file in self.files | self.working_files}
        parents = {file.parent for file in files}
        top = Path(str(self.top).casefold())
        return files, {one for parent in parents for one in (parent, *parent.parents)} - set(top.parents)

    def _paths(self, command: str, *arguments: str) -> frozenset[Path]:
        listed = self._git(f"git cannot list the files of {self.name}", command, "-z", *arguments)
        return frozenset(self.top / os.fsdecode(name) for name in listed.split(b"\0") if name)

    def _git(self, problem: str, *arguments: str, given: bytes = b"") -> bytes:
        try:
            done = subprocess.run([*_GIT, "-C", self.top, *arguments], input=given, capture_output=True)
        except FileNotFoundError:
            raise WheelogError("--base needs the git program. Install it, or give OLD and NEW.") from None
        if done.returncode:
            said = without_credentials(done.stderr.decode(errors="replace").strip())
            raise WheelogError(f"{problem}." + (said and f" git says: {said}"))
        return done.stdout


def absolute(path: Path) -> Path:
    """Return the absolute path without following a link, which the branch may have made."""
    return Path(os.path.abspath(path))
