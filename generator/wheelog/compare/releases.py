"""The comparison of two releases: their files, and what the changes mean."""

from dataclasses import replace
from typing import NamedTuple

from wheelog.compare.facts import Facts
from wheelog.compare.files import compare_files, first_files
from wheelog.compare.findings import listing_findings
from wheelog.compare.summary import summarize
from wheelog.config.settings import Settings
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
    package: str, old: Stored | None, new: Stored, contents: Contents, rename_limit: int
) -> Comparison:
    if not old:
        marks = new.facts.marks.values()
        summary = Summary(
            findings=tuple(mark for mark in marks if not mark.kind.startswith(("new", "hidden")))
        )
        return Comparison(package, None, _side(new), first_files(new.snapshot), 0, summary)
    files = compare_files(old.snapshot, new.snapshot, contents.read_blob, contents.diff, rename_limit)
    versions = old.release.version, new.release.version
    summary = summarize(old.facts, new.facts, files, contents.diff, versions)
    return Comparison(package, _side(old), _side(new), files.changes, files.unchanged, summary)


def as_of_today(stored: Comparison, pair: Pair, settings: Settings) -> Comparison:
    """Adds what can change while the bytes stay: yanks and provenance come from today's listing."""
    old, new = pair
    findings = (*stored.summary.findings, *listing_findings(old, new))
    return replace(
        stored,
        old=replace(stored.old, release=old) if stored.old and old else None,
        new=replace(stored.new, release=new),
        summary=replace(stored.summary, findings=findings),
    )


def _side(stored: Stored) -> Side:
    release, snapshot, _ = stored
    # An address may hold a token, and a comparison is kept.
    release = replace(release, artifact=replace(release.artifact, location=""))
    return Side(release, len(snapshot.members), snapshot.folders, snapshot.built)
