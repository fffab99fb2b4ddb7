"""Facts that are worth a look.

A release has marks, each under a key that says what makes it the same mark in another release.
The findings of a pair are the marks that only the newer release has, so any range nets alike.
"""

import re
import zlib

from wheelog.compare.api.modules import find_modules
from wheelog.compare.metadata import Metadata
from wheelog.compare.renames import installed_path, role_of
from wheelog.model.files import Contents, Snapshot
from wheelog.model.findings import Mark, Marks
from wheelog.model.text import decode, encode, spell, split_lines

HiddenLines = list[tuple[int, int, str]]  # line number, checksum of the line, the characters

# Joiners and direction marks belong in Persian or emoji, so they count only inside an ASCII word.
_JOINERS = r"\u200c-\u200f\u061c\xad"
_ALWAYS = r"\u202a-\u202e\u2066-\u2069\u200b\u2060-\u2064\ufeff\u115f\u1160\u3164\uffa0\U000e0000-\U000e01ef"
_HIDDEN = re.compile(rf"[{_ALWAYS}{_JOINERS}](?:(?<![{_JOINERS}])|(?<=[A-Za-z0-9_].)(?=[A-Za-z0-9_]))")
_MAYBE_HIDDEN = re.compile(rf"[{_ALWAYS}{_JOINERS}\udc80-\udcff]")
# Elsewhere, a .pth file is not read by Python; it is usually a model.
_STARTUP_FILE = re.compile(r"([^/]+\.data/(purelib|platlib|data|data/.*-packages)/)?[^/]*\.pth")
_NATIVE_NAME = re.compile(r"\.(so(\.\d+)*|pyd|dll|dylib|exe|wasm)$", re.IGNORECASE)


def find_hidden_lines(data: bytes) -> HiddenLines:
    # Most files hold a few bytes beyond ASCII, and those alone settle it.
    if not _MAYBE_HIDDEN.search(decode(data.translate(None, bytes(range(128))))):
        return []
    text = decode(data).removeprefix("\ufeff")
    return [
        (number, zlib.crc32(encode(line.strip())), " ".join(map(spell, sorted(set(characters))[:5])))
        for number, line in enumerate(split_lines(text), 1)
        if (characters := _HIDDEN.findall(line))
    ]


def find_marks(snapshot: Snapshot, version: str, metadata: Metadata, contents: Contents) -> Marks:
    marks = {}

    def mark(identity: object, kind: str, path: str, message: str, line: int = 0) -> None:
        marks[f"{kind} {identity}"] = Mark(kind, path, message, line)

    # A fault in the archive is reported for each release that has it, not only the first.
    for path, problem in snapshot.mismatches:
        mark((version, path), "record-mismatch", path, problem)
    for path in snapshot.conflicts:
        message = "stored more than once with differing content; the last copy is shown"
        mark((version, path), "duplicate-member", path, message)
    for path, member in snapshot.members.items():
        if _STARTUP_FILE.fullmatch(path if snapshot.is_wheel else installed_path(path)):
            mark(installed_path(path), "new-pth", path, "a new .pth file, which Python reads at every start")
        if path.endswith((".pyc", ".pyo")):
            mark(re.sub(r"\.cpython-\d+", "", path), "new-binary", path, "new compiled Python bytecode")
        elif "native" in member.traits or (not member.readable and _NATIVE_NAME.search(path)):
            mark(role_of(path), "new-binary", path, "new native code")
        if path.startswith(f"{snapshot.stem}.data/scripts/"):
            mark(path, "new-script", path, "a new script, installed on the PATH")
        if "non-ascii" in member.traits:
            for line, checksum, characters in contents.analyse(find_hidden_lines, member):
                message = f"a line new to this path holds invisible or bidirectional characters: {characters}"
                mark((role_of(path), checksum), "hidden-characters", path, message, line)
    for key, declared in metadata.values.items():
        if key.field == "Entry-Point":
            message = f"a new entry point in {key.scope}: {declared.shown}"
            mark((key.scope, key.name), "new-entry-point", declared.place.path, message, declared.place.line)
    for name, member in sorted(find_modules(snapshot).items(), reverse=True):
        top = name.partition(".")[0]
        mark(top, "new-top-level", member.path, f"a new top-level import name: {top}")
    return marks
