"""Native code, which wheelog names and does not read."""

import re
from collections.abc import Iterable

from wheelog.model.files import FileChange, Member
from wheelog.model.summary import Remark

_NATIVE_NAME = re.compile(r"\.(so(\.\d+)*|pyd|dll|dylib|exe|wasm)$", re.IGNORECASE)


def is_native(member: Member) -> bool:
    return "native" in member.traits or bool(not member.readable and _NATIVE_NAME.search(member.path))


def unread_native_code(changes: Iterable[FileChange]) -> list[Remark]:
    """Return a remark for each native file that came, went, or has other bytes."""
    remarks = []
    for change in changes:
        sides = [side for side in (change.old, change.new) if side]
        if any(map(is_native, sides)) and len({side.digest for side in sides}) == len(sides):
            remarks.append(native_remark(change.path, bool(change.old), bool(change.new)))
    return remarks


def native_remark(path: str, in_old: bool, in_new: bool) -> Remark:
    """Return the remark on a native file that differs, by which of the two releases have it."""
    if in_old and in_new:
        return Remark("native code", path)
    return Remark("new native code" if in_new else "lost native code", path)
