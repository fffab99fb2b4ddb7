"""The comparison of two releases: their files, and what the changes mean."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from wheelog.compare.definitions.changes import compare_definitions
from wheelog.compare.definitions.moves import find_moves
from wheelog.compare.facts import Facts
from wheelog.compare.files import compare_files, first_files
from wheelog.compare.meaning import summarize, with_api
from wheelog.config.settings import Settings
from wheelog.findings.rules import first_findings, listing_findings
from wheelog.model.comparison import Comparison, Side
from wheelog.model.files import Contents, Snapshot
from wheelog.model.releases import Pair, Release
from wheelog.model.summary import Summary


class Stored(NamedTuple):
    """A release, with all that has been read from it."""

    release: Release
    snapshot: Snapshot
    facts: Facts


def compare_releases(
    old: Stored | None, new: Stored, contents: Contents, all_but_api: Callable[[], Comparison]
) -> Comparison:
    """The API is half of the work. It comes first, while another process may be at the other half."""
    if not old:
        return all_but_api()
    surfaces = old.facts.api, new.facts.api
    comparison = all_but_api()
    return replace(comparison, summary=with_api(comparison, *surfaces, contents.diff))


def compare_all_but_api(
    package: str, old: Stored | None, new: Stored, contents: Contents, rename_limit: int
) -> Comparison:
    comparison = _compare_files(package, old, new, contents, rename_limit)
    moves = find_moves(comparison.files, contents.diff) if old else ()
    return replace(with_definitions(comparison, contents), moves=moves)


def summarize_releases(
    package: str, old: Stored | None, new: Stored, contents: Contents, rename_limit: int
) -> Comparison:
    """Only the files and the summary: no definitions, and no moved code."""
    return compare_releases(
        old, new, contents, lambda: _compare_files(package, old, new, contents, rename_limit)
    )


def with_definitions(comparison: Comparison, contents: Contents) -> Comparison:
    listed, implied, unread = compare_definitions(comparison.files, contents, first=not comparison.old)
    return replace(comparison, definitions=listed, implied_definitions=implied, unread_modules=unread)


def _compare_files(
    package: str, old: Stored | None, new: Stored, contents: Contents, rename_limit: int
) -> Comparison:
    if not old:
        summary = Summary(findings=first_findings(new.facts.marks))
        return Comparison(package, None, _side(new), first_files(new.snapshot), 0, summary)
    files = compare_files(old.snapshot, new.snapshot, contents.read_blob, contents.diff, rename_limit)
    versions = old.release.version, new.release.version
    summary = summarize(old.facts, new.facts, files, contents, versions)
    return Comparison(package, _side(old), _side(new), files.changes, files.unchanged, summary)


def as_of_today(stored: Comparison, pair: Pair, settings: Settings) -> Comparison:
    """Applies what can change while the bytes stay: today's listing, and the `ignore` setting."""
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
        summary=replace(summary, api=api, findings=findings, ignored=ignored),
    )


def is_ignored(symbol: str, aliases: Sequence[str], patterns: Sequence[str]) -> bool:
    """An alias counts only when named in full: `demo.core.*` must not hide a change to `demo.run`."""
    return any(fnmatchcase(symbol, pattern) or pattern in aliases for pattern in patterns)


def _side(stored: Stored) -> Side:
    release, snapshot, _ = stored
    # An address may hold a token, and a comparison is kept.
    release = replace(release, artifact=replace(release.artifact, location=""))
    return Side(release, len(snapshot.members), snapshot.folders, snapshot.built)
