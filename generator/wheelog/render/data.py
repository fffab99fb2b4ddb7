"""The documents that tell the browser which releases, paths and files there are.

They name a release by its version and a path by its id, and carry Python's verdicts on each.
"""

from collections.abc import Iterable, Mapping, Sequence

from wheelog.compare.files import VERY_LARGE_DIFF, fold_reason, reading_order, top_folder
from wheelog.compare.renames import role_of
from wheelog.config.settings import Settings
from wheelog.history.events import FileGroup, Track
from wheelog.history.words import Postings
from wheelog.model.comparison import Comparison, Event
from wheelog.model.files import FileChange, Member
from wheelog.model.releases import Release
from wheelog.model.text import count
from wheelog.render import urls, wording
from wheelog.render.documents import document, sharded


def releases_documents(
    releases: Sequence[Release], comparisons: Sequence[Comparison], settings: Settings
) -> dict[str, bytes]:
    recompressing = {one.version for one in comparisons if any(change.recompressed for change in one.files)}
    index = {
        "package": comparisons[0].package,
        "versions": [release.version for release in releases],
        "gaps": [position for position, release in enumerate(releases) if release.gap],
        "lineLimit": settings.max_line_length,
        "veryLargeDiff": VERY_LARGE_DIFF,
    }
    details = {
        release.version: {
            "label": release.label,
            "date": release.date,
            "kind": release.artifact.kind,
            "yanked": release.artifact.yanked,
            "gap": release.gap,
            "recompresses": release.version in recompressing,
        }
        for release in releases
    }
    return document("index", index) | document("releases", details)


def paths_document(package: str, groups: Sequence[FileGroup]) -> dict[str, bytes]:
    """In the order in which a comparison lists them."""
    histories = {path: events for group in groups for path, events in group.histories.items()}
    stem = package.replace("-", "_")
    paths = sorted(histories, key=lambda path: reading_order(path, stem))
    return document("paths", [_path(path, histories[path]) for path in paths])


def tracks_document(tracks: Iterable[tuple[Track, Sequence[str]]]) -> dict[str, bytes]:
    """Each file's changes, with the ids of its weave's chapters."""
    # Contents are numbered, because a short hash could be forged to hide a change.
    contents: dict[tuple[str, str], int] = {}

    def step(event: Event) -> list[object]:
        change, member = event.change, event.change.new
        found: list[object] = [
            event.version,
            urls.path_id(change.path),
            change.added,
            change.removed,
            change.fold,
        ]
        if not member:
            return found
        content = contents.setdefault((member.digest, member.content), len(contents))
        return [*found, content, member.sha256[:8], member.size, member.lines, _verdicts(member)]

    return document("tracks", [{"weave": weave, "steps": list(map(step, track))} for track, weave in tracks])


def words_documents(releases: Iterable[tuple[str, Sequence[FileChange], Postings]]) -> dict[str, bytes]:
    """One segment of the word index. Its numbers refer to its own table, which has the same name."""
    words: dict[str, str] = {}
    table = []
    for number, (version, changes, found) in enumerate(releases):
        ids = [urls.path_id(change.path) for change in changes]
        table.append({"version": version, "paths": ids, "unindexed": found.unindexed})
        for word, entries in found.words.items():
            words[word] = f"{words[word]} {number}:{entries}" if word in words else f"{number}:{entries}"
    name = f"words-{urls.path_id(str(table[0]['version']))}"
    return document(name, table) | sharded(name, words)


def _path(path: str, events: Sequence[Event]) -> Mapping[str, object]:
    last = next(
        event
        for event in reversed(events)
        if any(side and side.path == path for side in (event.change.old, event.change.new))
    )
    if last.change.path != path:
        fate = f"renamed to {last.change.path} in {last.version}"
    else:
        fate = "" if last.change.new else f"removed in {last.version}"
    return {
        "path": path,
        "id": urls.path_id(path),
        "folder": urls.history_folder(path),
        "top": top_folder(path),
        "role": role_of(path),
        "events": len(events),
        "lastChange": last.version,
        "lastHeldBy": last.previous if fate else None,
        "note": fate or f"{count(len(events), 'change')}, last in {last.version}",
    }


def _verdicts(member: Member) -> Mapping[str, object]:
    """What holds for this version of a file, whichever other it is compared with."""
    found: dict[str, object] = {"fold": fold_reason(member), "gzip": bool(member.gzip_digest)}
    if member.content != "text" or not member.lines:
        alone = FileChange(None, member, added=member.lines)
        found |= {"remark": wording.file_remark(alone), "undiffed": wording.undiffed(alone)}
    return {name: verdict for name, verdict in found.items() if verdict}
