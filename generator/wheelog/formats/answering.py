"""Build the public answers of `releases`, `diff` and `log` from what wheelog has worked out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from wheelog import wording
from wheelog.history.words import Hit, Presence
from wheelog.model import answers
from wheelog.model.api import ApiChange
from wheelog.model.comparison import Comparison, Event, FinalRange, Side
from wheelog.model.definitions import Beneath
from wheelog.model.files import Diff, FileChange, Hunk
from wheelog.model.notes import AuthorNote
from wheelog.model.releases import ProjectStatus, Release
from wheelog.model.tree import ReleaseTree
from wheelog.wording.beneath import limits


def releases_answer(package: str, tree: ReleaseTree, status: ProjectStatus | None) -> answers.ReleaseList:
    listed = (
        answers.ListedRelease(**_release_fields(one), skipped=one.gap, previous=tree.previous(one.version))
        for one in tree.shown
    )
    return answers.ReleaseList(package=package, project_status=status, releases=tuple(listed))


def release_log(
    package: str,
    headlines: Iterable[tuple[Release, str]],
    tree: ReleaseTree,
    ranges: Mapping[str, FinalRange],
    summarised: Mapping[str, Comparison],
) -> answers.ReleaseLog:
    named = {version: wording.notes.advisories(one.summary) for version, one in summarised.items()}
    rows = (
        answers.Headline(
            version=one.version,
            previous=tree.previous(one.version),
            since=ranges[one.version].since.version if one.version in ranges else tree.previous(one.version),
            headline=text,
            advisories=named.get(one.version, ()),
        )
        for one, text in headlines
    )
    return answers.ReleaseLog(package=package, releases=tuple(rows))


def diff_answer(comparison: Comparison, headline: str) -> answers.ReleaseDiff:
    """Return the answer of `diff`. The headline is given, as a narrowed comparison keeps the whole one's."""
    assert comparison.old, "a first release has no diff"
    summary = comparison.summary
    return answers.ReleaseDiff(
        package=comparison.package,
        old=_compared_release(comparison.old),
        new=_compared_release(comparison.new),
        headline=headline,
        version_bump_only=summary.bump_only,
        files=tuple(answers.ChangedFile(**_file_fields(change)) for change in comparison.files),
        unchanged=comparison.unchanged,
        metadata=tuple(
            answers.ChangedField(field=one.field, old=one.old, new=one.new, name=one.name, scope=one.scope)
            for one in summary.metadata
        ),
        api=tuple(map(_changed_symbol, summary.api, wording.notes.in_notes(summary))),
        interface=tuple(
            answers.ChangedInterface(kind=kind, name=name, status=status, path=place.path, line=place.line)
            for kind, name, status, place in summary.interface
        ),
        definitions=tuple(
            answers.ChangedDefinition(
                name=one.name, path=one.path, old_path=one.old_path, status=one.status, cosmetic=one.cosmetic
            )
            for one in comparison.definitions
        ),
        not_analysed=summary.unanalysed,
        not_compared=tuple(wording.remarks(summary)),
        findings=tuple(
            answers.ReportedFinding(kind=one.kind, path=one.path, line=one.line, message=one.message)
            for one in summary.findings
        ),
        notes=tuple(map(_quoted_note, summary.notes.sections)),
        advisories=wording.notes.advisories(summary),
    )


def beneath_answer(answer: answers.ReleaseDiff, beneath: Beneath) -> answers.ReleaseDiff:
    """Return the answer of `diff` with only the definitions beneath a symbol or a traceback."""
    definitions = tuple(
        answers.ChangedDefinition(
            name=one.location.name,
            path=one.location.path,
            old_path=one.old.path if one.old and one.old.path != one.location.path else None,
            status=one.status,
            cosmetic=False,
            via=one.via,
            patch=patch_text(one.hunks),
        )
        for one in beneath.changes
    )
    return replace(answer, definitions=definitions, not_followed=limits(beneath))


def file_log(package: str, path: str, events: Sequence[Event], diff: Diff | None) -> answers.FileLog:
    """Return the answer of `log PATH`, with patches if there is a `diff` to make them."""
    rows = (
        answers.FileEvent(version=one.version, **_file_fields(one.change), patch=_patch(one.change, diff))
        for one in events
    )
    return answers.FileLog(package=package, path=path, events=tuple(rows))


def word_log(
    package: str,
    query: str,
    hits: Sequence[Hit],
    presences: Sequence[Presence],
    unseen: str,
    diff: Diff | None,
) -> answers.WordLog:
    """Return the answer of `log -S`, with patches if there is a `diff` to make them."""
    # The main line speaks or, if it never had the word, the highest line that did.
    presence = presences[0] if presences else Presence(None, False, None)
    return answers.WordLog(
        package=package,
        query=query,
        first_added=presence.first_added,
        since_first_release=presence.since_first_release,
        gone_since=None if presence.line else presence.gone_since,
        side_lines=tuple(
            answers.WordOnLine(line=one.line, first_added=one.first_added, gone_since=one.gone_since)
            for one in presences
            if one.line
        )
        or None,
        not_searched=unseen or None,
        events=tuple(
            answers.WordEvent(
                version=hit.version,
                path=hit.change.path,
                status=hit.change.status,
                added=hit.added,
                removed=hit.removed,
                patch=_patch(hit.change, diff),
            )
            for hit in hits
        ),
    )


def patch_text(hunks: Iterable[Hunk]) -> str:
    return "".join(f"{line}\n" for hunk in hunks for line in (hunk.header, *hunk.lines))


def _patch(change: FileChange, diff: Diff | None) -> str | None:
    return patch_text(diff(change.old, change.new)) if diff else None


def _release_fields(release: Release) -> dict[str, Any]:
    artifact = release.artifact
    return {
        "version": release.version,
        "filename": artifact.filename,
        "yanked": artifact.yanked,
        "yank_reason": artifact.yank_reason,
        "uploaded": artifact.uploaded,
        "prerelease": release.prerelease,
    }


def _compared_release(side: Side) -> answers.ComparedRelease:
    return answers.ComparedRelease(**_release_fields(side.release), file_count=side.file_count)


def _file_fields(change: FileChange) -> dict[str, Any]:
    old, new = change.old, change.new
    return {
        "path": change.path,
        "status": change.status,
        "binary": change.binary,
        "added": change.added,
        "removed": change.removed,
        "old_path": old.path if old and change.status == "renamed" else None,
        "old_size": old.size if old else None,
        "old_sha256": old.sha256 if old else None,
        "new_size": new.size if new else None,
        "new_sha256": new.sha256 if new else None,
        "too_large": any(side and side.content == "large" for side in (old, new)),
        "recompressed": change.recompressed,
    }


def _quoted_note(note: AuthorNote) -> answers.QuotedNote:
    lines = tuple(filter(None, f"{note.heading}\n{note.text}".split("\n")))
    return answers.QuotedNote(version=note.version, path=note.path, lines=lines, omitted=note.omitted)


def _changed_symbol(change: ApiChange, in_notes: bool | None) -> answers.ChangedSymbol:
    return answers.ChangedSymbol(
        symbol=change.symbol,
        kind=change.kind,
        category=change.category,
        breaking=change.category == "breaking",
        old=str(change.old_signature) if change.old_signature else None,
        new=str(change.new_signature) if change.new_signature else None,
        what=change.what,
        details=tuple(wording.details(change)),
        aliases=change.aliases,
        in_notes=in_notes,
    )
