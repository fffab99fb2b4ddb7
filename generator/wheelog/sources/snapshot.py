"""An archive as a snapshot: every member hashed and classified, its text handed to the caller."""

import hashlib
from datetime import datetime
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from wheelog.config.settings import Settings
from wheelog.model.errors import UnreadableArchive
from wheelog.model.files import Member, Snapshot, is_record
from wheelog.model.releases import Artifact
from wheelog.model.text import decode
from wheelog.sources.archive import Entry, read_entries
from wheelog.sources.layout import Layout
from wheelog.sources.members import Inflate, Keep, MemberReader, inflate_member, may_be_gzip
from wheelog.sources.record import find_mismatches


def read_snapshot(
    path: Path,
    package: str,
    artifact: Artifact,
    settings: Settings,
    keep: Keep,
    known: dict[bytes, Member],
    inflate: Inflate = inflate_member,
) -> Snapshot:
    """Read an archive into a snapshot, and hand each text to `keep`.

    `known` holds the entries of the archive read before, most of which recur and need no inflating. It is
    refilled with this archive's entries.
    """
    reader = MemberReader(settings, keep, inflate)
    shipped: dict[str, Member] = {}
    executable: dict[str, bool] = {}
    records: dict[str, bytes] = {}
    conflicts = set()
    newest: tuple[int, ...] = ()
    earlier = known.copy()
    known.clear()
    for entry in read_entries(path, settings):
        packed = None if is_record(entry.name) or may_be_gzip(entry) else entry.packed()
        if member := earlier.get(packed) if packed else None:
            reader.count(member.size)
        else:
            member, data = reader.read(entry)
            if member.readable and is_record(entry.name) and entry.name.count("/") == 1:
                records[entry.name] = data
        if packed:
            known[packed] = member
        if shipped.pop(entry.name, member) != member:
            conflicts.add(entry.name)
        shipped[entry.name] = member  # the last one wins, as it would on disk
        executable[entry.name] = entry.executable
        newest = max(newest, entry.modified)
    if not shipped:
        raise UnreadableArchive("the archive holds no files")

    is_wheel = artifact.kind == "wheel"
    layout = Layout(shipped, package, artifact.version, is_wheel)
    members: dict[str, Member] = {}
    can_run: dict[str, bool] = {}
    for name, member in shipped.items():
        member = replace(member, path=layout.path_of(name))
        if members.get(member.path, member) != member:
            conflicts.add(name)
        members[member.path] = member
        can_run[member.path] = executable[name]

    @cache
    def digests(algorithm: str) -> dict[str, str]:
        return {entry.name: _hash(entry, algorithm) for entry in read_entries(path, settings)}

    own = f"{layout.stem}.dist-info"
    record = f"{layout.folders.get(own, own)}/RECORD"
    mismatches: list[tuple[str, str]] = []
    if is_wheel and record in records:
        text = decode(records[record])
        mismatches += find_mismatches(text, record, shipped, lambda name, algorithm: digests(algorithm)[name])
    elif is_wheel:
        mismatches.append((record, "the wheel has no RECORD that can be read"))
    return Snapshot(
        members=dict(sorted(members.items())),
        stem=layout.stem,
        is_wheel=is_wheel,
        folders=layout.folders,
        conflicts=tuple(sorted(set(map(layout.path_of, conflicts)))),
        mismatches=tuple((layout.path_of(name), problem) for name, problem in mismatches),
        built=_timestamp(newest),
        executables=tuple(sorted(filter(can_run.get, can_run))),
    )


def _hash(entry: Entry, algorithm: str) -> str:
    digest = hashlib.new(algorithm)
    for chunk in entry.chunks:
        digest.update(chunk)
    return digest.hexdigest()


def _timestamp(parts: tuple[int, ...]) -> str:
    year, month, day, hour, minute, second = parts
    try:
        return datetime(year, month, day, hour, minute, second).isoformat() + "Z"
    except ValueError:  # a zip may store any bits as its date
        return "1980-01-01T00:00:00Z"
