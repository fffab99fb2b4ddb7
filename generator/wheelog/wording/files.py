"""What is said of releases and files, as opposed to their meaning."""

from collections.abc import Sequence

from wheelog.model.comparison import Comparison, Event, deciding_events
from wheelog.model.files import FileChange
from wheelog.model.releases import Release
from wheelog.model.text import byte_size, count

_TOO_LARGE = "Text past a limit (--max-text-size, --max-text-lines), not diffed"


def totals(comparison: Comparison) -> str:
    """Return the line that counts the changed files, their lines, and the unchanged files."""
    text = f"{count(len(comparison.counted), 'file')} changed, +{comparison.added:,} −{comparison.removed:,}"
    if one_sided := sum(change.one_sided for change in comparison.files):
        text += f", {one_sided:,} more only in the sdist or the wheel"
    if recompressed := sum(change.recompressed for change in comparison.files):
        text += f", {recompressed:,} only recompressed"
    return f"{text}, {comparison.unchanged:,} unchanged"


def release_labels(release: Release) -> list[str]:
    """List which of "pre-release", "yanked" and "skipped" apply."""
    labels = {"pre-release": release.prerelease, "yanked": release.artifact.yanked, "skipped": release.gap}
    return [label for label, applies in labels.items() if applies]


def file_remark(change: FileChange) -> str | None:
    """Say what a file's diff alone would not tell, such as that it is a binary or a link."""
    if change.recompressed:
        return "A gzip file with other bytes and the same content."
    sides = [side for side in (change.old, change.new) if side]
    contents = {side.content for side in sides}
    if contents & {"binary", "large"}:
        what = "Binary file" if change.binary else _TOO_LARGE
        return f"{what}: " + " → ".join(f"{byte_size(side.size)}, sha256 {side.sha256}" for side in sides)
    if "link" in contents:
        return "A link: its target is shown, and never followed."
    if not change.added + change.removed:
        return "Same content under a new name." if change.status == "renamed" else "Empty file."
    return "A gzip file: these are the lines of its content." if change.inflated else None


def undiffed(change: FileChange) -> str:
    """Return "binary" or "too large" to stand in for line counts that would both be 0, or else ""."""
    if change.added + change.removed or change.member.readable:
        return ""
    return "binary" if change.binary else "too large"


def event_remark(event: Event) -> str:
    """Describe the file at one event of its history: its size, and why it may have no diff."""
    member = event.change.member
    remarks = [byte_size(member.size), {"binary": "binary", "large": "too large to diff"}.get(member.content)]
    return ", ".join(filter(None, [*remarks, None if event.previous else "in the first release shown"]))


def fate(path: str, events: Sequence[Event]) -> list[str]:
    """Return the label of a path that the newest release does not ship, such as ["removed"], or else []."""
    last = deciding_events(path, events)[-1]
    if last.line:
        return ["not on the main line"]
    return ["renamed"] if last.change.path != path else [] if last.change.new else ["removed"]


def change_name(change: FileChange) -> str:
    """Return the file's path, or "old → new" for a rename."""
    return f"{change.old.path} → {change.path}" if change.old and change.status == "renamed" else change.path


def shipped_name(comparison: Comparison, change: FileChange) -> str:
    """Return the path as the archives spell it: `{demo-1.0.data → demo-1.1.data}/scripts/run`."""
    names = []
    for side, member in ((comparison.old, change.old), (comparison.new, change.new)):
        if side and member:
            top, slash, rest = member.path.partition("/")
            names.append((side.folders.get(top, top) if slash else top, slash + rest))
    (old_top, old_rest), (new_top, new_rest) = names[0], names[-1]
    if change.status == "renamed":
        return f"{old_top}{old_rest} → {new_top}{new_rest}"
    return (new_top if old_top == new_top else f"{{{old_top} → {new_top}}}") + new_rest
