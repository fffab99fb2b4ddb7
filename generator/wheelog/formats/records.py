"""The public JSON: `--format json`, and `changes.json` beside each page. `model/answers.py` has its types."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from wheelog import wording
from wheelog.history.words import Hit, Presence
from wheelog.model.api import ApiChange
from wheelog.model.comparison import Comparison, Event, Side
from wheelog.model.files import Diff, FileChange
from wheelog.model.releases import Release

Json = dict[str, Any]


def dumps(package: str, record: Json) -> str:
    """A line for each key, and for each entry of a list: small, quick, and fit for grep."""

    def spread(value: object) -> str:
        if value and isinstance(value, list | tuple):
            return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        return json.dumps(value)

    lines = (f' "{key}": {spread(value)}' for key, value in with_header(package, record).items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def with_header(package: str, record: Json) -> Json:
    return {"format": 1, "package": package, **record}


def releases_record(releases: Sequence[Release]) -> Json:
    return {"releases": [_release(release) | {"skipped": release.gap} for release in releases]}


def headlines_record(rows: Iterable[tuple[Release, str]]) -> Json:
    return {"releases": [{"version": release.version, "headline": headline} for release, headline in rows]}


def diff_record(comparison: Comparison, whole: Comparison | None = None, headline: str = "") -> Json:
    """Where the comparison is narrowed to some files, the headline is still that of the `whole`."""
    summary = comparison.summary
    return {
        "old": _side(comparison.old) if comparison.old else None,
        "new": _side(comparison.new),
        "headline": headline or wording.headline(whole or comparison),
        "version_bump_only": summary.bump_only,
        "files": list(map(_file, comparison.files)),
        "unchanged": comparison.unchanged,
        "metadata": [_fields(change, "field old new name scope") for change in summary.metadata],
        "api": list(map(_symbol, summary.api)),
        "definitions": [
            _fields(change, "name path old_path status cosmetic") for change in comparison.definitions
        ],
        "not_analysed": summary.unanalysed,
        "not_compared": wording.remarks(summary),
        "findings": [_fields(finding, "kind path line message") for finding in summary.findings],
        "notes": [{"path": note.place.path} | _fields(note, "lines omitted") for note in summary.notes],
    }


def events_record(path: str, events: Sequence[Event], diff: Diff | None) -> Json:
    rows = [{"version": event.version} | _file(event.change) | _patch(event.change, diff) for event in events]
    return {"path": path, "events": rows}


def hits_record(
    query: str, hits: Sequence[Hit], answer: Presence | None, unseen: str, diff: Diff | None
) -> Json:
    rows = [
        {"version": hit.version}
        | _fields(hit.change, "path status")
        | _fields(hit, "added removed")
        | _patch(hit.change, diff)
        for hit in hits
    ]
    return {
        "query": query,
        **asdict(answer or Presence(None, False, None)),
        "not_searched": unseen or None,
        "events": rows,
    }


def _fields(value: object, names: str) -> Json:
    return {name: getattr(value, name) for name in names.split()}


def _release(release: Release) -> Json:
    artifact = _fields(release.artifact, "filename yanked yank_reason uploaded")
    return {"version": release.version, **artifact, "prerelease": release.prerelease}


def _side(side: Side) -> Json:
    return _release(side.release) | {"file_count": side.file_count}


def _file(change: FileChange) -> Json:
    record = _fields(change, "path status binary added removed")
    if change.old and change.status == "renamed":
        record["old_path"] = change.old.path
    for name, side in (("old", change.old), ("new", change.new)):
        record |= {f"{name}_size": side and side.size, f"{name}_sha256": side and side.sha256}
    too_large = any(side and side.content == "large" for side in (change.old, change.new))
    return record | {"too_large": too_large, "recompressed": change.recompressed}


def _symbol(change: ApiChange) -> Json:
    return _fields(change, "symbol kind category") | {
        "breaking": change.category == "breaking",
        "old": change.old_signature and str(change.old_signature),
        "new": change.new_signature and str(change.new_signature),
        "what": change.what,
        "details": wording.details(change),
        "aliases": change.aliases,
    }


def _patch(change: FileChange, diff: Diff | None) -> Json:
    if not diff:
        return {}
    lines = (line for hunk in diff(change.old, change.new) for line in (hunk.header, *hunk.lines))
    return {"patch": "".join(f"{line}\n" for line in lines)}
