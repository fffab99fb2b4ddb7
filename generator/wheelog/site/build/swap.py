"""Move what is staged into a folder, while that is out of sight, so that nobody meets half of a change."""

import json
import os
import stat
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from wheelog.model.errors import WheelogError

BACKUP_SUFFIX = ".wheelog-old"
_ASIDE = ".wheelog-swap"  # in the staging area: the list of moves, and what they displace


class Move(NamedTuple):
    name: str  # of a file, or of a folder that comes or goes whole
    leaves: bool


class Swap:
    """Changes a folder by renames alone. They are listed first, so that they can always be undone."""

    def __init__(self, target: Path, staging: Path) -> None:
        self.backup = target.with_name(f".{target.name}{BACKUP_SUFFIX}")
        self._target = target
        self._staging = staging
        self._journal = staging / _ASIDE / "moves"

    def run(self, ours: Collection[str], dropped: Collection[str]) -> None:
        """Move the staged files in, and the `dropped` ones out. Only a file among `ours` is replaced."""
        if not self._target.exists():
            self._staging.rename(self._target)
            return
        plan = _Plan(self._target, self._staging, ours, dropped)
        if not plan.moves:
            return
        self._journal.parent.mkdir()
        self._journal.write_text(json.dumps(plan.moves))
        with ExitStack() as restoring:
            for folder in plan.folders:
                _make_writable(folder, restoring)
            try:
                self._target.rename(self.backup)
                for source, destination in self._renames(plan.moves):
                    os.rename(source, destination)
                self.backup.rename(self._target)
            finally:
                if self.backup.exists():
                    self.undo()
                    self.backup.rename(self._target)

    def undo(self) -> None:
        """Make `backup` what the folder was before a swap that did not finish."""
        try:
            moves = msgspec.convert(json.loads(self._journal.read_bytes()), list[Move])
        except (FileNotFoundError, ValueError):  # it was stopped before its first move
            return
        if not any(".." in Path(move.name).parts for move in moves):
            for source, destination in reversed(list(self._renames(moves))):
                if os.path.lexists(destination) and not os.path.lexists(source):
                    os.rename(destination, source)

    def _renames(self, moves: list[Move]) -> Iterator[tuple[str, str]]:
        for number, (name, leaves) in enumerate(moves):
            place = f"{self.backup}/{name}"
            yield (place, f"{self._journal}-{number}") if leaves else (f"{self._staging}/{name}", place)


class _Plan:
    """The moves of a swap. It looks only into the folders that change, and follows no link."""

    def __init__(self, target: Path, staging: Path, ours: Collection[str], dropped: Collection[str]) -> None:
        self.moves: list[Move] = []
        self.folders: list[str] = []  # of the target, in which something moves
        self._target, self._staging = target, staging
        self._ours, self._dropped = ours, dropped
        self._shrinking: dict[str, set[str]] = defaultdict(set)  # by folder, the way to its dropped files
        for name in dropped:
            while name:
                folder = name.rpartition("/")[0]
                self._shrinking[folder].add(name)
                name = folder
        self._visit("")

    def _visit(self, folder: str) -> bool:
        """Add the moves within a folder of the target. Return whether they leave it empty."""
        old, new = entries_of(self._target, folder), entries_of(self._staging, folder)
        self.folders.append(f"{self._target}/{folder}")
        remaining = len(old) + len(new)
        for name in sorted({*new, *self._shrinking.get(folder, ())}):
            if old.get(name):
                planned = len(self.moves)
                if leaves := self._visit(name):
                    del self.moves[planned:]
                elif new.get(name, True):
                    continue
            else:
                leaves = name in old and name in self._ours and (name in new or name in self._dropped)
            if leaves:
                self.moves.append(Move(name, leaves=True))
                remaining -= 1
            if name in new:
                if name in old and not leaves:
                    raise WheelogError(
                        f"wheelog did not write {self._target / name} and will not overwrite it. "
                        f"Move it away or, if `mkdocs build` wrote it, delete {self._target}."
                    )
                self.moves.append(Move(name, leaves=False))
        return not remaining and bool(old)


def entries_of(top: Path, folder: str) -> dict[str, bool]:
    """Map what a folder holds, as POSIX paths below the top, to whether it is a folder and no link."""
    prefix = f"{folder}/" if folder else ""
    try:
        with os.scandir(f"{top}/{folder}") as entries:
            return {prefix + entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
    except (FileNotFoundError, NotADirectoryError):
        return {}


def _make_writable(folder: str, restoring: ExitStack) -> None:
    def restore() -> None:
        with suppress(FileNotFoundError):
            os.chmod(folder, mode)

    mode = stat.S_IMODE(os.stat(folder).st_mode)
    if not mode & stat.S_IWUSR:
        os.chmod(folder, mode | stat.S_IWUSR)
        restoring.callback(restore)
