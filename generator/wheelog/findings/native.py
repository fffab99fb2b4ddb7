"""Native code, which wheelog names and does not read."""

import re
from collections.abc import Iterable

from wheelog.model.files import FileChange, Member
from wheelog.model.summary import Remark

_NATIVE_NAME = re.compile(r"\.(so(\.\d+)*|pyd|dll|dylib|exe|wasm)$", re.IGNORECASE)


def is_native(member: Member) -> bool:
    return "native" in member.traits or bool(not member.readable and _NATIVE_NAME.search(member.path))


def unread_native_code(changes: Iterable[FileChange]) -> list[Remark]:
    """Return a remark for each path at which native code came, went, or has other bytes.

    A renamed file counts under both names: its name decides which module it is, and for which Python.
    """
    remarks = []
    for change in changes:
        for path in dict.fromkeys(side.path for side in (change.old, change.new) if side):
            old, new = (side if side and side.path == path else None for side in (change.old, change.new))
            differs = not (old and new and old.digest == new.digest)
            if differs and any(side and is_native(side) for side in (old, new)):
                remarks.append(native_remark(path, bool(old), bool(new)))
    return remarks


def native_remark(path: str, in_old: bool, in_new: bool) -> Remark:
    """Return the remark on a native file that differs, by which of the two releases have it."""
    if in_old and in_new:
        return Remark("native code", path)
    return Remark("new native code" if in_new else "lost native code", path)
