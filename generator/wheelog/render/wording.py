"""What pages, feeds and the terminal say about a comparison. The browser's twin is `summary.js`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wheelog.model.api import ApiChange
from wheelog.model.comparison import Comparison, Event
from wheelog.model.files import FileChange, Place
from wheelog.model.releases import Release
from wheelog.model.summary import MetadataChange
from wheelog.model.text import byte_size, count

_UNPARSED = "does not parse under the Python that built this"
_FIELD_NAMES = {
    "Requires-Python": "Python range",
    "Provides-Extra": "extra",
    "Requires-Dist": "dependency",
    "Entry-Point": "entry point",
    "License": "licence",
    "Tag": "wheel tags",
}


class Part(NamedTuple):
    text: str
    is_code: bool = False


@dataclass(frozen=True)
class Item:
    tag: str
    subject: Part
    parts: tuple[Part, ...]
    place: Place | None
    before: str | None = None
    after: str | None = None
    quoted: tuple[str, ...] = ()


class Section(NamedTuple):
    title: str
    items: list[Item]


def sections(comparison: Comparison) -> list[Section]:
    summary = comparison.summary
    shipped = {change.path for change in comparison.files}
    findings = [
        Item(
            finding.kind,
            Part(finding.path or "", is_code=True),
            (Part(finding.message),),
            Place(finding.path, finding.line) if finding.path and finding.path in shipped else None,
        )
        for finding in summary.findings
    ]
    uncompared = [Item("", Part(""), (Part(remark),), None) for remark in summary.remarks]
    uncompared += [
        Item("not analysed", Part(path, is_code=True), (Part(_UNPARSED),), Place(path))
        for path in summary.unanalysed
    ]
    notes = [
        Item(
            "",
            Part(note.place.path, is_code=True),
            (Part(f"and {count(note.omitted, 'more line')} in its diff"),) if note.omitted else (),
            note.place,
            quoted=note.lines,
        )
        for note in summary.notes
    ]
    found = [
        Section("Worth a look", findings),
        Section("Requirements and metadata", list(map(_metadata_item, summary.metadata))),
        Section("Public API", list(map(_api_item, summary.api))),
        Section("The authors' notes", notes),
        Section("Not compared", uncompared),
    ]
    return [section for section in found if section.items]


def headline(comparison: Comparison) -> str:
    """The summary in one line."""
    summary = comparison.summary
    if not comparison.old:
        return f"First release shown: {count(comparison.new.file_count, 'file')}"
    highlights = ["version bump only"] * summary.bump_only + list(_highlights(comparison))
    return "; ".join(highlights) or "no change found in API or requirements"


def totals(comparison: Comparison) -> str:
    text = f"{count(len(comparison.counted), 'file')} changed, +{comparison.added:,} −{comparison.removed:,}"
    if aside := len(comparison.files) - len(comparison.counted):
        text += f", {aside:,} more only in the sdist or the wheel"
    return f"{text}, {comparison.unchanged:,} unchanged"


def release_labels(release: Release) -> list[str]:
    labels = {"pre-release": release.prerelease, "yanked": release.artifact.yanked, "skipped": release.gap}
    return [label for label, applies in labels.items() if applies]


def topics(comparison: Comparison) -> list[str]:
    """What the timeline can be filtered by."""
    summary = comparison.summary
    found = {
        "breaking": any(change.breaking for change in summary.api),
        "dependencies": any(change.field.startswith("Requires") for change in summary.metadata),
        "findings": bool(summary.findings),
    }
    return [topic for topic, applies in found.items() if applies]


def file_remark(change: FileChange) -> str | None:
    """What a file's lines alone would not tell."""
    sides = [side for side in (change.old, change.new) if side]
    contents = {side.content for side in sides}
    if contents & {"binary", "large"}:
        what = "Binary file" if change.binary else "Text past the size limit (--max-text-size), not diffed"
        return f"{what}: " + " → ".join(f"{byte_size(side.size)}, sha256 {side.digest}" for side in sides)
    if "link" in contents:
        return "A link: its target is shown, and never followed."
    if not change.added + change.removed:
        return "Same content under a new name." if change.status == "renamed" else "Empty file."
    return None


def undiffed(change: FileChange) -> str:
    """What stands in place of line counts, where two zeros would read as no change."""
    if change.added + change.removed or change.member.readable:
        return ""
    return "binary" if change.binary else "too large"


def event_remark(event: Event) -> str:
    member = event.change.member
    remarks = [byte_size(member.size), {"binary": "binary", "large": "too large to diff"}.get(member.content)]
    return ", ".join(filter(None, [*remarks, None if event.previous else "in the first release shown"]))


def fate(path: str, events: Sequence[Event]) -> list[str]:
    """A label for a path that the newest release does not ship."""
    held = False
    for change in (event.change for event in events):
        if change.path == path:
            held, label = change.new is not None, "removed"
        elif change.old and change.old.path == path:
            held, label = False, "renamed"
    return [] if held else [label]


def change_name(change: FileChange) -> str:
    return f"{change.old.path} → {change.path}" if change.old and change.status == "renamed" else change.path


def shipped_name(comparison: Comparison, change: FileChange) -> str:
    """The path as the archives spell it: `{demo-1.0.data → demo-1.1.data}/scripts/run`."""
    names = []
    for side, member in ((comparison.old, change.old), (comparison.new, change.new)):
        if side and member:
            top, slash, rest = member.path.partition("/")
            names.append((side.folders.get(top, top) if slash else top, slash + rest))
    (old_top, old_rest), (new_top, new_rest) = names[0], names[-1]
    if change.status == "renamed":
        return f"{old_top}{old_rest} → {new_top}{new_rest}"
    return (new_top if old_top == new_top else f"{{{old_top} → {new_top}}}") + new_rest


def _highlights(comparison: Comparison) -> Iterator[str]:
    summary = comparison.summary
    if breaking := [change.symbol for change in summary.api if change.breaking]:
        short = [".".join(symbol.split(".")[-2:]) for symbol in breaking]
        yield f"{count(len(breaking), 'breaking change')} ({_first_few(short)})"
    if other := len(summary.api) - len(breaking):
        yield count(other, "other API change" if breaking else "API change")
    if names := [change.name for change in summary.metadata if change.field == "Requires-Dist"]:
        yield f"{count(len(names), 'dependency change')} ({_first_few(names)})"
    if fields := [
        _FIELD_NAMES[change.field] for change in summary.metadata if change.field != "Requires-Dist"
    ]:
        yield "metadata: " + ", ".join(dict.fromkeys(fields))
    if summary.unanalysed:
        yield f"{count(len(summary.unanalysed), 'module')} not analysed"
    yield from (remark.partition(":")[0].lower() for remark in summary.remarks)
    if kinds := [finding.kind for finding in summary.findings]:
        yield "findings: " + ", ".join(dict.fromkeys(kinds))


def _first_few(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:2] + ["…"] * (len(names) > 2))


def _metadata_item(change: MetadataChange) -> Item:
    parts = [Part(change.old or change.new or "", is_code=True)]
    if change.old and change.new:
        parts += [Part(" → "), Part(change.new, is_code=True)]
    if change.scope:
        parts.append(Part(f" ({change.scope})"))
    tag = "changed" if change.old and change.new else "added" if change.new else "removed"
    return Item(tag, Part(_FIELD_NAMES[change.field]), tuple(parts), change.place)


def _api_item(change: ApiChange) -> Item:
    text = ", ".join(change.details) or (
        f"{change.what} removed from the public API" if change.breaking else f"new {change.what}"
    )
    if change.aliases:
        text += " (also " + ", ".join(f"`{alias}`" for alias in change.aliases[:3])
        text += f" and {len(change.aliases) - 3} more)" if len(change.aliases) > 3 else ")"
    # Backticks stand only around Python names, which cannot hold one.
    parts = tuple(Part(part, bool(index % 2)) for index, part in enumerate(text.split("`")) if part)
    has_signature = change.what in ("function", "method") or change.kind == "changed"
    signatures = (change.old, change.new) if has_signature else (None, None)
    tag = "breaking" if change.breaking else change.kind
    return Item(tag, Part(change.symbol, is_code=True), parts, change.place, *signatures)
