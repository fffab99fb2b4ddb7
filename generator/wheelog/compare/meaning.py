"""What an upgrade means: the part of a comparison that stands above the diffs."""

import re
from collections.abc import Sequence

from wheelog.api.comparison import compare_api
from wheelog.compare.facts import Facts
from wheelog.compare.files import FileChanges
from wheelog.compare.interface import compare_interfaces
from wheelog.compare.metadata import compare_metadata
from wheelog.compare.prominence import old_api_size, with_importers
from wheelog.findings.marks import newly_typed
from wheelog.findings.native import unread_native_code
from wheelog.findings.rules import new_findings
from wheelog.model.api import Span
from wheelog.model.files import Contents, Diff, FileChange, Place, is_record, lines_with
from wheelog.model.summary import ModeChange, Remark, Summary

_MOST_BUMPED_LINES = 50
_BUILD_STAMP = re.compile(
    r"""((__)?(commit_id|git_revision)(__)? = |__build__ = )+(None|['"]g?[0-9a-f]+['"]|0x\w+|\d+)\s*"""
)


def summarize(old: Facts, new: Facts, files: FileChanges, contents: Contents) -> Summary:
    """Return what the changed files mean."""
    metadata = tuple(compare_metadata(old.metadata, new.metadata))
    changes = [change for change in files.changes if not change.recompressed]
    modes = [ModeChange(path, True) for path in files.became_executable]
    modes += [ModeChange(path, False) for path in files.no_longer_executable]
    remarks = unread_native_code(changes)
    if "Requires-Dist" in old.metadata.unstated + new.metadata.unstated:
        remarks.append(Remark("unstated dependencies"))
    if files.renames_past_limit:
        remarks.append(Remark("rename limit"))
    versions = old.version, new.version
    only_bumped = tuple(change.path for change in changes if _only_bumps(change, contents.diff, versions))
    api = compare_api(old.api, new.api, Locator(changes, contents.diff))
    return Summary(
        api=with_importers(api, old, new),
        interface=compare_interfaces(old.interface, new.interface),
        unanalysed=_among(changes, old.unread | new.unread),
        may_hide_api=_among(changes, old.api.unparsed | new.api.unparsed),
        may_hide_findings=_among(changes, new.unread_code),
        metadata=metadata,
        findings=new_findings(old.marks, new.marks),
        remarks=tuple(remarks),
        modes=tuple(modes),
        newly_typed=newly_typed(old.marks, new.marks),
        old_api_size=old_api_size(api, old),
        bump_only=0 < len(only_bumped) == len(changes) and not (metadata or modes),
        only_bumped=only_bumped,
    )


def _among(changes: Sequence[FileChange], paths: frozenset[str]) -> tuple[str, ...]:
    """List the changed files that have one of the paths, on either side."""
    return tuple(
        change.path
        for change in changes
        if any(side and side.path in paths for side in (change.old, change.new))
    )


class Locator:
    """Finds the changed line behind an API change: in its definition, else where it is exported."""

    def __init__(self, changes: Sequence[FileChange], diff: Diff) -> None:
        self._diff = diff
        self._changes = {("+", change.new.path): change for change in changes if change.new}
        self._changes |= {("-", change.old.path): change for change in changes if change.old}
        self._lines: dict[tuple[str, str], dict[int, str]] = {}

    def __call__(self, before: Span | None, after: Span | None, word: str = "") -> Place | None:
        """Return the line. If changed lines of the definition hold `word`, it is the one nearest its top."""
        sides = [(sign, span) for sign, span in (("+", after), ("-", before)) if span]
        spans = [(sign, span.defined, span.last_line) for sign, span in sides]
        holding = [
            (number - place.line, Place(place.path, number, "R" if sign == "+" else "L"))
            for sign, place, last in spans
            if word and place and (sign, place.path) in self._changes
            for number, text in self._changed_lines(sign, place.path).items()
            if place.line <= number <= last and word in re.findall(r"\w+", text)
        ]
        if holding:
            return min(holding)[1]
        spans += [(sign, span.exported, 0) for sign, span in sides]
        for sign, place, last in spans:
            if place and (sign, place.path) in self._changes:
                numbers = self._changed_lines(sign, place.path) if place.line else [0]
                for number in numbers:
                    if place.line <= number <= max(last, place.line):
                        return Place(place.path, number, "R" if sign == "+" else "L")
        sign, span = sides[0]
        place = span.defined or span.exported
        return place._replace(side="R" if sign == "+" else "L") if place else None

    def _changed_lines(self, sign: str, path: str) -> dict[int, str]:
        if (sign, path) not in self._lines:
            change = self._changes[sign, path]
            lines = lines_with(sign, self._diff(change.old, change.new))
            self._lines[sign, path] = {line.new if sign == "+" else line.old: line.text for line in lines}
        return self._lines[sign, path]


def _only_bumps(change: FileChange, diff: Diff, versions: tuple[str, str]) -> bool:
    if change.status != "modified" or not all(side and side.readable for side in (change.old, change.new)):
        return False
    if is_record(change.path):
        return True
    if not 0 < change.added == change.removed <= _MOST_BUMPED_LINES:
        return False
    hunks = diff(change.old, change.new)
    old, new = (
        [_without_version(line.text, version) for line in lines_with(sign, hunks)]
        for sign, version in zip("-+", versions, strict=True)
    )
    return None not in old and old == new


def _without_version(line: str, version: str) -> str | None:
    """Return the line with the version masked, be it a string or a tuple; None if it states none."""
    if _BUILD_STAMP.fullmatch(line):
        return ""
    if not re.search(r"version|release", line, re.IGNORECASE):
        return None
    pattern = r"""[-._,'" ]*""".join(re.findall(r"\d+|[a-z]+", version))
    masked, found = re.subn(rf"""(?<![\d.])['"]?{pattern}['"]?(?![\w.])""", "\0", line)
    return masked if found else None
