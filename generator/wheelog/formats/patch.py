"""A comparison as a git patch over version-free paths."""

import re
from collections.abc import Callable, Iterable, Iterator

from wheelog.model.files import FileChange, Member
from wheelog.model.text import encode, visible

Body = Callable[[Member | None, Member | None], bytes]
# `git apply` refuses a whole patch for one path that leaves the folder or enters a repository.
_REFUSED_BY_GIT = re.compile(r"(^|/)(\.\.?)?(/|$)|(^|[/\\])(\.git|git~1)[. ]*([/\\:]|$)|\0", re.IGNORECASE)
_ESCAPES = {ord('"'): b'\\"', ord("\\"): b"\\\\"}


def render_patch(changes: Iterable[FileChange], body: Body) -> bytes:
    """Return the changes as a patch that git can apply.

    What git cannot apply stands first, as comments, so that the patch is whole and still applies.
    """
    comments: list[bytes] = []
    patches: list[bytes] = []
    for change in changes:
        old, new = (side if _applies(side) else None for side in (change.old, change.new))
        if change.recompressed:
            comments.append(f"# = {visible(change.path)} (recompressed)\n".encode())
        else:
            comments += _comments(None if old else change.old, None if new else change.new, body)
        if old or new:
            patches.append(_file_patch(old, new, body(old, new)))
    return b"".join(comments + patches)


def _applies(member: Member | None) -> bool:
    if not member or member.gzip_digest:
        return False
    return member.content == "text" and not _REFUSED_BY_GIT.search(member.path)


def _comments(old: Member | None, new: Member | None, body: Body) -> Iterator[bytes]:
    for sign, member in (("-", old), ("+", new)):
        if member:
            facts = f"{_kind(member)}, {member.size} bytes, sha256 {member.sha256}"
            yield f"# {sign} {visible(member.path)} ({facts})\n".encode()
    yield from (b"# " + line + b"\n" for line in body(old, new).split(b"\n")[:-1])


def _kind(member: Member) -> str:
    if member.content == "text":
        return "gzip, shown inflated" if member.gzip_digest else "text under a path that git refuses"
    return "text past a limit" if member.content == "large" else member.content


def _file_patch(old: Member | None, new: Member | None, hunks: bytes) -> bytes:
    paths = [side.path for side in (old, new) if side]
    before, after = _quote(f"a/{paths[0]}"), _quote(f"b/{paths[-1]}")
    lines = [b"diff --git " + before + b" " + after]
    if not (old and new):
        lines.append(b"new file mode 100644" if new else b"deleted file mode 100644")
    elif old.path != new.path:
        lines += [b"rename from " + _quote(old.path), b"rename to " + _quote(new.path)]
    if hunks:
        lines += [b"--- " + (before if old else b"/dev/null"), b"+++ " + (after if new else b"/dev/null")]
    return b"\n".join([*lines, hunks])


def _quote(path: str) -> bytes:
    raw = encode(path)
    if re.fullmatch(rb"[!#-\[\]-~]+", raw):
        return raw
    escaped = (
        _ESCAPES.get(byte) or (bytes([byte]) if 32 <= byte < 127 else b"\\%03o" % byte) for byte in raw
    )
    return b'"' + b"".join(escaped) + b'"'
