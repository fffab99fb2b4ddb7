"""The comparison of two releases: their files, and what the changes mean."""

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Protocol

from wheelog.compare.definitions.changes import compare_definitions
from wheelog.compare.definitions.moves import find_moves
from wheelog.compare.destinations import moved_definitions, with_destinations
from wheelog.compare.facts import Facts
from wheelog.compare.files import compare_files, first_files
from wheelog.compare.meaning import summarize
from wheelog.config.settings import Settings
from wheelog.findings.rules import first_findings, listing_findings
from wheelog.model.comparison import Comparison, Side
from wheelog.model.files import Contents, Snapshot
from wheelog.model.releases import Pair, Release
from wheelog.model.summary import Summary


class Stored(Protocol):
    """A release, with all that can be read from it."""

    @property
    def release(self) -> Release: ...
    @property
    def snapshot(self) -> Snapshot: ...
    @property
    def facts(self) -> Facts: ...
    @property
    def contents(self) -> Contents: ...


def compare_releases(package: str, old: Stored | None, new: Stored, rename_limit: int) -> Comparison:
    """Compare the files, definitions and meaning of two releases. Without `old`, every file is added."""
    contents = new.contents
    if not old:
        added = first_files(new.snapshot)
        listed, implied, unread = compare_definitions(added, contents, None, new.snapshot)
        summary = Summary(findings=first_findings(new.facts.marks))
        return Comparison(package, None, _side(new), added, 0, summary, listed, (), implied, unread)
    files = compare_files(old.snapshot, new.snapshot, contents.read_blob, contents.diff, rename_limit)
    listed, implied, unread = compare_definitions(files.changes, contents, old.snapshot, new.snapshot)
    summary = summarize(old.facts, new.facts, files, contents)
    api = with_destinations(summary.api, moved_definitions((*listed, *implied)), new.facts.api.states)
    return Comparison(
        package,
        _side(old),
        _side(new),
        files.changes,
        files.unchanged,
        replace(summary, api=api),
        definitions=listed,
        moves=find_moves(files.changes, contents.diff),
        implied_definitions=implied,
        unread_modules=unread,
    )


def as_of_today(stored: Comparison, pair: Pair, settings: Settings) -> Comparison:
    """Return the comparison with today's listing and `ignore` applied. Neither is stored with it."""
    old, new = pair
    summary, patterns = stored.summary, settings.ignore
    found = (*summary.findings, *listing_findings(old, new))
    findings = tuple(finding for finding in found if finding.kind not in patterns)
    api = tuple(change for change in summary.api if not is_ignored(change.symbol, change.aliases, patterns))
    ignored = len(found) + len(summary.api) - len(findings) - len(api)
    return replace(
        stored,
        old=replace(stored.old, release=old) if stored.old and old else None,
        new=replace(stored.new, release=new),
        summary=replace(
            summary,
            api=api,
            findings=findings,
            ignored=ignored,
            may_hide_api=unaccepted(summary.may_hide_api, patterns),
            may_hide_findings=unaccepted(summary.may_hide_findings, patterns),
        ),
    )


def is_ignored(symbol: str, aliases: Sequence[str], patterns: Sequence[str]) -> bool:
    """Return whether a pattern matches the symbol, or names one of its aliases in full.

    A wildcard never matches an alias: `demo.core.*` must not hide a change to `demo.run`.
    """
    return any(fnmatchcase(symbol, pattern) or pattern in aliases for pattern in patterns)


def unaccepted(paths: Sequence[str], patterns: Sequence[str]) -> tuple[str, ...]:
    """Return the unread files that no pattern of `ignore` matches or names in full."""
    return tuple(path for path in paths if not is_ignored(path, [path], patterns))


def _side(stored: Stored) -> Side:
    release, snapshot = stored.release, stored.snapshot
    # An address may hold a token, and a comparison is kept.
    release = replace(release, artifact=replace(release.artifact, location=""))
    return Side(release, len(snapshot.members), snapshot.folders, snapshot.built)
