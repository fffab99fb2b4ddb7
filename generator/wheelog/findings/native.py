"""Native code, which wheelog names and does not read."""

import re
from collections.abc import Iterable

from wheelog.model.files import FileChange, Member

_NATIVE_NAME = re.compile(r"\.(so(\.\d+)*|pyd|dll|dylib|exe|wasm)$", re.IGNORECASE)


def is_native(member: Member) -> bool:
    return "native" in member.traits or bool(not member.readable and _NATIVE_NAME.search(member.path))


def unread_native_code(changes: Iterable[FileChange]) -> list[str]:
    """List native files that both releases have, with other bytes. A new one is a finding instead."""
    return [
        change.path
        for change in changes
        if change.old and change.new and change.old.digest != change.new.digest and is_native(change.new)
    ]
