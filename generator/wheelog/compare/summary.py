"""What an upgrade means: the part of a comparison that stands above the diffs."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename

from wheelog.compare.api.changes import compare_api
from wheelog.compare.api.surface import Symbol
from wheelog.compare.facts import Facts
from wheelog.compare.files import FileChanges
from wheelog.compare.findings import new_findings
from wheelog.compare.metadata import compare_metadata
from wheelog.model.files import Diff, FileChange, Place, is_record, lines_with
from wheelog.model.summary import AuthorNote, Summary

NOTE_LINES = 60
_CHANGELOG = re.compile(
    r"(change_?log|changes|history|news|release[-_]?notes|whats_?new)(\.(md|rst|txt|markdown))?",
    re.IGNORECASE,
)
_COMMIT_STAMP = re.compile(r"""((__)?(commit_id|git_revision)(__)? = )+(None|['"]g?[0-9a-f]+['"])\s*""")


def is_changelog(path: str) -> bool:
    return bool(_CHANGELOG.fullmatch(basename(path)))


def summarize(old: Facts, new: Facts, files: FileChanges, diff: Diff, versions: tuple[str, str]) -> Summary:
    metadata = tuple(compare_metadata(old.metadata, new.metadata))
    api = tuple(compare_api(old.api.symbols, new.api.symbols, _Locator(files.changes, diff)))
    unparsed = old.api.unparsed | new.api.unparsed
    unanalysed = [
        change.path
        for change in files.changes
        if any(side and side.path in unparsed for side in (change.old, change.new))
    ]
    remarks = []
    if "Requires-Dist" in old.metadata.unstated + new.metadata.unstated:
        remarks.append("Dependencies are not compared: an archive does not state them.")
    if files.renames_past_limit:
        remarks.append("Renames with edits were not sought: too many candidates (--max-rename-candidates).")
    return Summary(
        metadata=metadata,
        api=api,
        findings=new_findings(old.marks, new.marks, old.metadata.unstated),
        notes=tuple(_author_notes(files.changes, diff)),
        unanalysed=tuple(unanalysed),
        remarks=tuple(remarks),
        bump_only=not metadata
        and bool(files.changes)
        and all(_only_bumps(change, diff, versions) for change in files.changes),
    )


class _Locator:
    """Finds the changed line behind an API change: in its definition, else where it is exported."""

    def __init__(self, changes: Sequence[FileChange], diff: Diff) -> None:
        self._diff = diff
        self._changes = {("+", change.new.path): change for change in changes if change.new}
        self._changes |= {("-", change.old.path): change for change in changes if change.old}
        self._numbers: dict[tuple[str, str], list[int]] = {}

    def __call__(self, before: Symbol | None, after: Symbol | None) -> Place | None:
        sides = [(sign, symbol) for sign, symbol in (("+", after), ("-", before)) if symbol]
        spans = [(sign, symbol.defined, symbol.last_line) for sign, symbol in sides]
        spans += [(sign, symbol.exported, 0) for sign, symbol in sides]
        for sign, place, last in spans:
            if place and (sign, place.path) in self._changes:
                numbers = self._changed_numbers(sign, place.path) if place.line else [0]
                for number in numbers:
                    if place.line <= number <= max(last, place.line):
                        return Place(place.path, number, "R" if sign == "+" else "L")
        sign, symbol = sides[0]
        place = symbol.defined or symbol.exported
        return place._replace(side="R" if sign == "+" else "L") if place else None

    def _changed_numbers(self, sign: str, path: str) -> list[int]:
        if (sign, path) not in self._numbers:
            change = self._changes[sign, path]
            lines = lines_with(sign, self._diff(change.old, change.new))
            self._numbers[sign, path] = [line.new if sign == "+" else line.old for line in lines]
        return self._numbers[sign, path]


def _author_notes(changes: Sequence[FileChange], diff: Diff) -> Iterator[AuthorNote]:
    for change in changes:
        if is_changelog(change.path) and not change.one_sided and change.fold != "line endings only":
            added = [line for line in lines_with("+", diff(change.old, change.new)) if line.text.strip()]
            if added:
                shown = tuple(line.text.rstrip() for line in added[:NOTE_LINES])
                yield AuthorNote(Place(change.path, added[0].new), shown, len(added) - len(shown))


def _only_bumps(change: FileChange, diff: Diff, versions: tuple[str, str]) -> bool:
    if change.status != "modified" or not all(side and side.readable for side in (change.old, change.new)):
        return False
    if is_record(change.path):
        return True
    if change.added != change.removed:
        return False
    hunks = diff(change.old, change.new)
    old, new = (
        [_without_version(line.text, version) for line in lines_with(sign, hunks)]
        for sign, version in zip("-+", versions, strict=True)
    )
    return None not in old and old == new


def _without_version(line: str, version: str) -> str | None:
    """The line with the version masked, as a string or a tuple; None if it does not state the version."""
    if _COMMIT_STAMP.fullmatch(line):
        return ""
    pattern = r"""[-._,'" ]*""".join(re.findall(r"\d+|[a-z]+", version))
    masked, found = re.subn(rf"""(?<![\d.])['"]?{pattern}['"]?(?![\w.])""", "\0", line)
    return masked if found and re.search(r"version|release", line, re.IGNORECASE) else None
