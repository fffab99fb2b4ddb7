"""The files that differ between two snapshots."""

import re
from typing import NamedTuple

from wheelog.compare.renames import Renames
from wheelog.model.files import Diff, FileChange, Member, Read, Snapshot, is_record
from wheelog.model.paths import installed_path

VERY_LARGE_DIFF = 1500
_GENERATED_NAME = re.compile(r"(_pb2(_grpc)?\.pyi?|\.lock|-lock\.json|\.(js|css)\.map)$")


class FileChanges(NamedTuple):
    """How the files of two releases differ."""

    changes: tuple[FileChange, ...]
    unchanged: int
    renames_past_limit: bool
    # Paths in the new release. A file whose mode alone changed is not among the changes.
    became_executable: tuple[str, ...] = ()
    no_longer_executable: tuple[str, ...] = ()


def compare_files(old: Snapshot, new: Snapshot, read: Read, diff: Diff, rename_limit: int) -> FileChanges:
    """Find the added, removed, modified and renamed files, and count their changed lines."""
    renames = Renames(
        (member for path, member in old.members.items() if path not in new.members),
        (member for path, member in new.members.items() if path not in old.members),
        read,
        rename_limit,
    )
    kept = [(old.members[path], member) for path, member in new.members.items() if path in old.members]
    modified = [(before, after) for before, after in kept if before != after]
    shared_tops = _tops(old) & _tops(new) if old.is_wheel != new.is_wheel else set()

    def change(before: Member | None, after: Member | None) -> FileChange:
        if before and after and _is_recompressed(before, after):
            return FileChange(before, after, fold="recompressed", recompressed=True)
        signs = [line[0] for hunk in diff(before, after) for line in hunk.lines]
        added, removed = signs.count("+"), signs.count("-")
        member = after or before
        assert member
        if (
            old.is_wheel != new.is_wheel
            and not (before and after)
            and top_folder(member.path) not in shared_tops
        ):
            shipper = "wheel" if (new if after else old).is_wheel else "sdist"
            return FileChange(before, after, added, removed, f"only in the {shipper}", one_sided=True)
        if before and after and added == removed and _differ_in_line_endings_only(before, after, read):
            return FileChange(before, after, added, removed, "line endings only")
        very_large = "very large diff" if added + removed > VERY_LARGE_DIFF else None
        fold = (fold_reason(member) or very_large) if signs else None
        return FileChange(before, after, added, removed, fold)

    changes = [
        *(change(before, after) for before, after in modified + renames.pairs),
        *(change(member, None) for member in renames.removed.values()),
        *(change(None, member) for member in renames.added.values()),
    ]
    changes.sort(
        key=lambda change: (change.one_sided, change.recompressed, reading_order(change.path, new.stem))
    )
    could_run, can_run = set(old.executables), set(new.executables)
    flipped = sorted(
        after.path
        for before, after in kept + renames.pairs
        if (before.path in could_run) != (after.path in can_run)
    )
    return FileChanges(
        tuple(changes),
        len(kept) - len(modified),
        renames.past_limit,
        became_executable=tuple(path for path in flipped if path in can_run),
        no_longer_executable=tuple(path for path in flipped if path not in can_run),
    )


def first_files(snapshot: Snapshot) -> tuple[FileChange, ...]:
    """List every file of a history's first release as added."""
    members = sorted(snapshot.members.values(), key=lambda member: reading_order(member.path, snapshot.stem))
    return tuple(FileChange(None, member, added=member.lines) for member in members)


def reading_order(path: str, stem: str) -> tuple[int, str]:
    """Return a sort key that puts the package's files first, then .data, then .dist-info, then RECORD."""
    if path.startswith(f"{stem}.dist-info/"):
        return 3 if path == f"{stem}.dist-info/RECORD" else 2, path
    return path.startswith(f"{stem}.data/"), path


def fold_reason(member: Member) -> str | None:
    """Return why this file's diff starts folded whatever changed in it, or None if it does not."""
    if is_record(member.path):
        return "raw RECORD"
    if "minified" in member.traits:
        return "minified"
    if "generated" in member.traits or _GENERATED_NAME.search(member.path):
        return "generated"
    return None


def _is_recompressed(old: Member, new: Member) -> bool:
    return bool(old.gzip_digest and new.gzip_digest) and (old.path, old.digest) == (new.path, new.digest)


def _differ_in_line_endings_only(old: Member, new: Member, read: Read) -> bool:
    if not (old.readable and new.readable and old.lines == new.lines and old.digest != new.digest):
        return False
    return read(old.digest).replace(b"\r\n", b"\n") == read(new.digest).replace(b"\r\n", b"\n")


def top_folder(path: str) -> str:
    """Return the first part of the path at which the file is installed."""
    return installed_path(path).partition("/")[0]


def _tops(snapshot: Snapshot) -> set[str]:
    return set(map(top_folder, snapshot.members))
