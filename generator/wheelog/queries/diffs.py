"""`diff`: find the two sides, compare them, and narrow the result to what was asked for."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec import structs

from wheelog.cache.package import PackageCache
from wheelog.changelog import Changelog, compare_archives
from wheelog.compare.hunks import diff_body, parse_hunks
from wheelog.config.settings import Settings
from wheelog.formats.answering import beneath_answer, diff_answer
from wheelog.formats.patch import Body
from wheelog.model.answers import ReleaseDiff
from wheelog.model.comparison import Comparison
from wheelog.model.definitions import Beneath
from wheelog.model.errors import UsageError
from wheelog.model.files import FileChange, Hunk, Member, Place, lines_with
from wheelog.model.releases import ProjectStatus, Release
from wheelog.model.text import count
from wheelog.queries.operands import Operands, parse_operands
from wheelog.queries.paths import select_paths
from wheelog.queries.source import Source
from wheelog.release_notes import ReleaseNotes
from wheelog.runtime.progress import warn
from wheelog.sources.filenames import parse_filename, wheel_tags
from wheelog.sources.selection import choose_releases
from wheelog.wording import headline, status_text

T = TypeVar("T")
USUAL_CONTEXT = 3


class View(NamedTuple):
    """A comparison as it was asked for. Its diffs can be read for as long as the cache is open."""

    whole: Comparison
    shown: Comparison
    body: Body
    settings: Settings
    notices: Sequence[str]  # what `shown` lacks, and the project's status
    status: ProjectStatus | None = None
    beneath: Beneath | None = None  # if only that was asked for

    def diff(self, old: Member | None, new: Member | None) -> list[Hunk]:
        return parse_hunks(self.body(old, new))

    def answer(self) -> ReleaseDiff:
        answer = replace(diff_answer(self.shown, headline(self.whole)), project_status=self.status)
        return beneath_answer(answer, self.beneath) if self.beneath else answer


def with_comparison(
    words: Sequence[str],
    source: Source,
    work: Callable[[View], T],
    context: int = USUAL_CONTEXT,
    ignore_space: bool = False,
    with_notes: bool = True,
    symbol: str | None = None,
    traceback: str | None = None,
) -> T:
    operands = parse_operands(words)
    query = None
    if symbol is not None or traceback is not None:
        from wheelog.queries.beneath import BeneathQuery  # no other diff needs the graph's code

        query = BeneathQuery(symbol, traceback)
        if operands.paths:
            raise UsageError("--symbol and --traceback take no PATH. Drop one.")

    def finish(comparison: Comparison, changelog: Changelog, listed: bool = False) -> T:
        cache, status = changelog.cache, changelog.status if listed else None
        if with_notes:
            comparison = ReleaseNotes(changelog, [comparison.pair], listed).added_to(comparison)
        usual = (context, ignore_space) == (USUAL_CONTEXT, False)
        body = cache.diff_body if usual else partial(_body, cache, context, ignore_space)
        notices = [status_text(comparison.package, status)] if status else []
        view = View(comparison, comparison, body, cache.settings, notices, status)
        if query:
            beneath = query.find(comparison, cache, context, ignore_space)
            holders = {side.path for one in beneath.changes for side in (one.old, one.new) if side}
            view = _within(view, holders)._replace(beneath=beneath, notices=notices)
        if operands.paths:
            known = {path for side in comparison.pair if side for path in cache.snapshot(side).members}
            view = _within(view, select_paths(operands.paths, known, comparison.package))
        return work(_without_space(view) if ignore_space else view)

    if operands.package is None:
        with compare_archives(Path(operands.old), Path(operands.new), source.without_index()) as compared:
            _warn_of_two_projects(compared[0])
            return finish(*compared)

    def compare(changelog: Changelog) -> T:
        comparison = changelog.compare(*_sides(changelog, operands))
        is_local = isinstance(operands.old, Path) and isinstance(operands.new, Path)
        return finish(comparison, changelog, listed=not is_local)

    return source.ask(operands.package, compare)


def _warn_of_two_projects(comparison: Comparison) -> None:
    """Warn if the archives are of two projects, such as a fork, since the title names only one."""
    name = comparison.old and parse_filename(comparison.old.release.artifact.filename)
    if name and name.project != comparison.package:
        warn(f"the older archive is of {name.project}, and the newer of {comparison.package}")


def _sides(changelog: Changelog, operands: Operands) -> list[Release]:
    sides = operands.old, operands.new
    local = {side: changelog.local(side) for side in sides if isinstance(side, Path)}
    return [
        local[side] if isinstance(side, Path) else _like(changelog, changelog.find(side), *local.values())
        for side in sides
    ]


def _like(changelog: Changelog, release: Release, local: Release | None = None) -> Release:
    """Return the release with its file that is most like the local archive, unless settings choose one."""
    settings = changelog.settings
    if not local or (settings.artifact, settings.platform) != (Settings.artifact, Settings.platform):
        return release
    if local.artifact.kind == "sdist":
        settings = replace(settings, artifact="sdist")
    else:
        _, *tags = wheel_tags(local.artifact.filename)
        wheels = [artifact for artifact in changelog.artifacts if artifact.kind == "wheel"]
        twins = [wheel for wheel in wheels if list(wheel_tags(wheel.filename)[1:]) == tags]
        if tags[-1] != "any":
            settings = replace(settings, platform=tags[-1].split(".")[0])
        if found := _release_among(choose_releases(twins, settings), release.version):
            return replace(found, flavor=local.flavor)
    return _release_among(choose_releases(changelog.artifacts, settings), release.version) or release


def _release_among(releases: Sequence[Release], version: str) -> Release | None:
    return next((release for release in releases if release.version == version and not release.gap), None)


def _body(
    cache: PackageCache, context: int, ignore_space: bool, old: Member | None, new: Member | None
) -> bytes:
    return diff_body(cache.read(old), cache.read(new), context, ignore_space)


def _within(view: View, wanted: Collection[str]) -> View:
    """Narrow a view to these files, under either of their names, and to the summary's items in them."""
    whole, summary = view.whole, view.whole.summary
    files = tuple(change for change in whole.files if any(path in wanted for path in _paths(change)))
    paths = {*wanted, *(path for change in files for path in _paths(change))}

    def inside(place: Place | None) -> bool:
        return not place or not place.path or place.path in paths

    notes = summary.notes
    sections = tuple(note for note in notes.sections if note.line and note.path in paths)
    summary = replace(
        summary,
        metadata=tuple(change for change in summary.metadata if inside(change.place)),
        api=tuple(change for change in summary.api if inside(change.place)),
        interface=tuple(change for change in summary.interface if inside(change.place)),
        findings=tuple(finding for finding in summary.findings if inside(Place(finding.path or ""))),
        notes=replace(notes, sections=sections, unshown=(*notes.unshown, *notes.sections)),
        unanalysed=tuple(path for path in summary.unanalysed if path in paths),
        may_hide_api=tuple(path for path in summary.may_hide_api if path in paths),
        may_hide_findings=tuple(path for path in summary.may_hide_findings if path in paths),
        remarks=tuple(remark for remark in summary.remarks if inside(Place(remark.path))),
        modes=tuple(change for change in summary.modes if change.path in paths),
    )
    definitions = tuple(change for change in whole.definitions if paths & {change.path, change.old_path})
    shown = replace(whole, files=files, summary=summary, definitions=definitions)
    share = f"{len(files):,} of {count(len(whole.files), 'changed file')}"
    notice = f"Only what lies in the given paths is shown: {share}."
    return view._replace(shown=shown, notices=[*view.notices, notice])


def _paths(change: FileChange) -> list[str]:
    return [side.path for side in (change.old, change.new) if side]


def _without_space(view: View) -> View:
    """Count and list the files as `git diff -w` does.

    The summary stays, since white space can change what code does.
    """
    files = []
    for change in view.shown.files:
        if change.old and change.new and change.added + change.removed:
            hunks = view.diff(change.old, change.new)
            if not hunks and change.status == "modified":
                continue
            if hunks:
                change = structs.replace(
                    change, added=len(lines_with("+", hunks)), removed=len(lines_with("-", hunks))
                )
        files.append(change)
    hidden = len(view.shown.files) - len(files)
    notice = "Changes to white space are hidden" + f", and {count(hidden, 'file')} with no other" * bool(
        hidden
    )
    return view._replace(shown=replace(view.shown, files=tuple(files)), notices=[*view.notices, f"{notice}."])
