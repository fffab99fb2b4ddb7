"""Line diffs, from libgit2."""

import re

from wheelog.model.files import Hunk
from wheelog.model.text import decode, split_lines

_HEADER = re.compile(r"@@ -(\d+)(,0)?\S* \+(\d+)(,0)?")


def diff_body(old: bytes, new: bytes, context: int = 3, ignore_space: bool = False) -> bytes:
    """Return the hunks of a unified diff, without file headers. The options are git's -U and -w."""
    import pygit2  # slow to import, and a run with nothing new never diffs

    flag = pygit2.enums.DiffOption.FORCE_TEXT
    if ignore_space:
        flag |= pygit2.enums.DiffOption.IGNORE_WHITESPACE
    context = min(context, len(old))  # libgit2 takes a C integer
    # A Patch does not keep its inputs alive, so its text is copied out while we hold them.
    patch = pygit2.Patch.create_from(old, new, flag=flag, context_lines=context).data
    start = patch.find(b"\n@@ ")
    return patch[start + 1 :] if start >= 0 else b""


def parse_hunks(body: bytes) -> list[Hunk]:
    """Split the output of `diff_body` into hunks."""
    hunks: list[Hunk] = []
    for line in split_lines(decode(body)):
        if line[0] == "@" and (header := _HEADER.match(line)):
            # An empty range is numbered by the line before it.
            hunks.append(Hunk(line, int(header[1]) + bool(header[2]), int(header[3]) + bool(header[4]), []))
        else:
            hunks[-1].lines.append(line)
    return hunks
