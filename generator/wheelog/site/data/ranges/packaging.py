"""The tracks of all that is not the API."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from wheelog.compare.deltas import Delta
from wheelog.compare.metadata import judge_declared
from wheelog.findings.native import is_native, native_remark
from wheelog.findings.rules import FURTHER_LINES, group_of, judge_mark, listing_findings
from wheelog.model.files import Member, Place
from wheelog.model.findings import Mark
from wheelog.model.releases import Artifact, Release
from wheelog.model.summary import ModeChange, Remark
from wheelog.site.data.ranges.releases import Releases
from wheelog.site.data.ranges.tracks import NEW, OLD, SOMEWHERE, Judged, Track, TrackStep, Verdict
from wheelog.sources.metadata import Declared, Key
from wheelog.wording import packaging as wording

UNSTATED = Declared("", "", Place("unstated"))


def metadata_tracks(releases: Releases) -> dict[Key, Track[Declared | None]]:
    deltas, link = releases.deltas, releases.link
    tracks: dict[Key, Track[Declared | None]] = {
        key: Track(key.name or key.field, None) for delta in deltas for key, _ in delta.declared
    }
    now: dict[Key, Declared | None] = {}
    unstated: tuple[str, ...] = ()
    for release, delta in enumerate(deltas):
        changed = dict(delta.declared)
        now |= changed
        for key in changed if delta.unstated == unstated else tracks:
            if key.field in delta.unstated:
                tracks[key].move(release, UNSTATED, None)
            elif one := now.get(key):
                state = one._replace(value="", shown="", place=SOMEWHERE)
                tracks[key].move(release, state, link(release, one.place), one.value or one.shown, one.shown)
            else:
                tracks[key].move(release, None, link(release, releases.places(release).metadata.get(key)))
        unstated = delta.unstated
    return tracks


def judge_metadata(
    key: Key, old: TrackStep[Declared | None], new: TrackStep[Declared | None]
) -> Verdict | None:
    if UNSTATED in (old.state, new.state):
        return None
    before = old.state and old.state._replace(value=old.value, shown=OLD)
    after = new.state and new.state._replace(value=new.value, shown=NEW)
    change = judge_declared(key, before, after)
    return Verdict([wording.metadata_row(change)]) if change else None


MarkState = tuple[Mark | None, frozenset[str]]  # with those of the keys it depends on that the release has


def mark_tracks(releases: Releases, ignore: Sequence[str]) -> Iterator[Judged]:
    deltas, link = releases.deltas, releases.link
    conditions: dict[str, set[str]] = defaultdict(set)
    for key, mark in (entry for delta in deltas for entry in delta.marks.items()):
        if mark and mark.kind:
            conditions[key] |= {key, mark.needs, mark.unless} - {""}
    watchers = defaultdict(list)
    for key, watched in conditions.items():
        for condition in watched:
            watchers[condition].append(key)
    tracks: dict[str, Track[MarkState]] = {key: Track(key, (None, frozenset())) for key in conditions}
    now: dict[str, Mark | None] = {}
    for release, delta in enumerate(deltas):
        now |= delta.marks
        for key in {key for changed in delta.marks for key in watchers[changed]}:
            mark, fresh = now.get(key), delta.marks.get(key)
            url = link(release, Place(fresh.path, fresh.line)) if fresh else None
            tracks[key].move(release, (mark, frozenset(filter(now.get, conditions[key]))), url)

    def judge(key: str, old: TrackStep[MarkState], new: TrackStep[MarkState]) -> Verdict | None:
        if not (mark := new.state[0]) or not (finding := judge_mark(key, mark, old.state[1])):
            return None
        rows = [wording.finding_row(finding)]
        return Verdict(rows, group_of(key, mark), (mark.line,), FURTHER_LINES, mark.kind in ignore)

    return (track.judged(partial(judge, key)) for key, track in tracks.items())


def listing_tracks(releases: Sequence[Release], ignore: Sequence[str]) -> Iterator[Judged]:
    """Return a track per kind of finding in the listing. Their values are the versions."""
    track: Track[Release | None] = Track("the listing", None)
    for number, release in enumerate(releases):
        listed = release.artifact
        # Only what the rules read, so that there are few states.
        artifact = replace(
            Artifact("", "", "other", "://" * ("://" in listed.location)),
            yanked=listed.yanked,
            yank_reason=listed.yank_reason,
            provenance=listed.provenance,
        )
        track.move(number, Release("", artifact, flavor=release.flavor), None, release.version)

    def judge(kind: str, old: TrackStep[Release | None], new: TrackStep[Release | None]) -> Verdict | None:
        assert old.state and new.state
        found = listing_findings(replace(old.state, version=OLD), replace(new.state, version=NEW))
        rows = [wording.finding_row(finding) for finding in found if finding.kind == kind]
        return Verdict(rows, ignored=kind in ignore) if rows else None

    return (track.judged(partial(judge, kind)) for kind in ("yanked", "provenance-lost", "artifact-changed"))


def unstated_track(deltas: Sequence[Delta]) -> Judged:
    track = Track("the dependencies", False)
    for release, delta in enumerate(deltas):
        track.move(release, "Requires-Dist" in delta.unstated, None, str(release))
    verdict = Verdict([wording.remark_row(Remark("unstated dependencies"))])
    return track.judged(lambda old, new: verdict if old.state or new.state else None)


class FileState(NamedTuple):
    native: bool
    unparsed: bool
    executable: bool


def file_tracks(releases: Releases) -> Iterator[Judged]:
    """Return a track per file that is ever native code, executable or not analysed. Values are digests."""
    briefs, deltas, link = releases.briefs, releases.deltas, releases.link
    paths = {path for delta in deltas for path in (*delta.unparsed, *delta.executables)}
    paths |= {change.path for one in briefs for change in one.files if is_native(change.member)}
    tracks: dict[str, Track[FileState | None]] = {path: Track(path, None) for path in sorted(paths)}
    inherited = releases.tree.inherit(dict[str, Member | None], dict.copy)
    for release, (brief, delta, members) in enumerate(zip(briefs, deltas, inherited, strict=True)):
        members |= {
            change.old.path: None for change in brief.files if change.old and change.old.path in paths
        }
        members |= {change.path: change.new for change in brief.files if change.new and change.path in paths}
        unparsed, executables = set(delta.unparsed), set(delta.executables)
        for path, track in tracks.items():
            member = members.get(path)
            state = FileState(is_native(member), path in unparsed, path in executables) if member else None
            url = link(release, Place(path, 0, "R" if member else "L")) if path in members else None
            track.move(release, state, url, member.digest[:32] if member else "")

    def judge(
        path: str, old: TrackStep[FileState | None], new: TrackStep[FileState | None]
    ) -> Verdict | None:
        rows = []
        if old.value != new.value and any(end.state and end.state.unparsed for end in (old, new)):
            rows.append(wording.unanalysed_row(path))
        if old.value != new.value and any(end.state and end.state.native for end in (old, new)):
            rows.append(wording.remark_row(native_remark(path, bool(old.state), bool(new.state))))
        if old.state and new.state and old.state.executable != new.state.executable:
            rows.append(wording.mode_row(ModeChange(path, new.state.executable)))
        return Verdict(rows) if rows else None

    return (track.judged(partial(judge, path)) for path, track in tracks.items())
