"""The documents that tell the browser which releases, paths and files there are.

They name a release by its version and a path by its id, and carry Python's verdicts on each.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from wheelog import wording
from wheelog.compare.files import VERY_LARGE_DIFF, fold_reason, reading_order, top_folder
from wheelog.config.settings import Settings
from wheelog.formats import urls
from wheelog.history.events import FileGroup, FileTrack
from wheelog.history.words import Postings, words_in
from wheelog.model.comparison import Event, deciding_events
from wheelog.model.files import FileChange, Member
from wheelog.model.paths import role_of
from wheelog.model.text import count
from wheelog.site.data.documents import document, sharded
from wheelog.site.history import History
from wheelog.wording.lines import on_line


def releases_documents(package: str, history: History, settings: Settings) -> dict[str, bytes]:
    """Return the documents that list the releases."""
    recompressing = {
        one.version for one in history.briefs if any(change.recompressed for change in one.files)
    }
    tree, releases, readable = history.tree, history.tree.releases, history.readable
    index = {
        "package": package,
        "versions": [release.version for release in releases],
        "gaps": [position for position, release in enumerate(releases) if release.gap],
        "jumps": {version: readable.parent(version) for version in readable.jumps},
        "lines": [(line.end, line.name) for line in readable.lines],
        "segments": {_segment_name(one.versions[0]): one.versions for one in history.segments},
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
            "skips": [gap.version for gap in tree.skipped(release.version)],
            "recompresses": release.version in recompressing,
        }
        for release in releases
    }
    return document("index", index) | document("releases", details)


def paths_document(package: str, groups: Sequence[FileGroup]) -> dict[str, bytes]:
    """Return the document of all paths, in the order in which a comparison lists them."""
    histories = {path: events for group in groups for path, events in group.histories.items()}
    own = {path: events for group in groups for path, events in group.own_events.items()}
    stem = package.replace("-", "_")
    paths = sorted(histories, key=lambda path: reading_order(path, stem))
    return document("paths", [_path(path, histories[path], own[path]) for path in paths])


def tracks_documents(tracks: Sequence[FileTrack], weaves: Iterable[Sequence[str]]) -> dict[str, bytes]:
    """Return each file's steps with the ids of its chapters, and the details that a comparison needs."""
    # Contents are numbered, because a short hash could be forged to hide a change.
    contents: dict[tuple[str, str], int] = {}

    def step(event: Event) -> object:
        return event.version, urls.path_id(event.change.path), int(bool(event.change.new))

    def details(event: Event) -> object:
        change, member = event.change, event.change.new
        counted = change.added, change.removed, change.fold
        if not member:
            return counted
        content = contents.setdefault((member.digest, member.content), len(contents))
        return *counted, content, member.sha256[:8], member.size, member.lines, _verdicts(member)

    steps = [(weave, list(map(step, track))) for track, weave in zip(tracks, weaves, strict=True)]
    return document("tracks", steps) | document("details", [list(map(details, track)) for track in tracks])


def indexed_changes(changes: Iterable[FileChange]) -> list[FileChange]:
    """Return a release's steps, in the order by which the word index numbers them."""
    steps = (change for change in changes if not change.recompressed)
    return sorted(steps, key=lambda change: urls.path_id(change.path))


def words_documents(
    first_version: str, releases: Iterable[tuple[Sequence[FileChange], Postings]]
) -> dict[str, bytes]:
    """Return one segment of the word index and, under the same name, what it leaves out, if anything."""
    words: dict[str, str] = {}
    paths: set[str] = set()
    unindexed: dict[str, set[str]] = defaultdict(set)
    for number, (changes, found) in enumerate(releases):
        paths.update(change.path for change in changes)
        for reason, left_out in found.unindexed.items():
            unindexed[reason].update(map(urls.path_id, left_out))
        for word, entries in found.words.items():
            words[word] = f"{words[word]} {number}:{entries}" if word in words else f"{number}:{entries}"
    # With the words of paths, the index alone tells the home page whether a package is worth a closer look.
    for path in paths:
        for word in words_in(path):
            words.setdefault(word, "")
    name = _segment_name(first_version)
    left = {reason: sorted(ids) for reason, ids in sorted(unindexed.items())}
    return sharded(name, words) | (document(name, left) if left else {})


def remark_on(member: Member | None) -> str | None:
    """Return a remark on a version of a file whose lines do not tell all, such as a binary."""
    if not member or (member.content == "text" and not (member.gzip_digest and member.lines)):
        return None
    return wording.file_remark(FileChange(None, member, added=member.lines))


def _segment_name(first_version: str) -> str:
    return f"words-{urls.path_id(first_version)}"


def _path(path: str, events: Sequence[Event], own_events: Sequence[Event]) -> Mapping[str, object]:
    last = deciding_events(path, own_events)[-1]
    if last.change.path != path:
        fate = f"renamed to {last.change.path} in {last.version}"
    else:
        fate = "" if last.change.new else f"removed in {last.version}"
    note = fate or f"{count(len(events), 'change')}, last in {last.version}"
    return {
        "path": path,
        "id": urls.path_id(path),
        "folder": urls.history_folder(path),
        "top": top_folder(path),
        "role": role_of(path),
        "events": len(events),
        "lastChange": last.version,
        "lastHeldBy": last.previous if fate else last.version if last.line else None,
        "note": f"{note} {on_line(last.line)}".rstrip(),
    }


def _verdicts(member: Member) -> Mapping[str, object]:
    """Return what holds for this version of a file, whichever other it is compared with."""
    found: dict[str, object] = {"fold": fold_reason(member), "gzip": bool(member.gzip_digest)}
    if not member.readable:
        found["undiffed"] = wording.undiffed(FileChange(None, member))
    return {name: verdict for name, verdict in found.items() if verdict}
