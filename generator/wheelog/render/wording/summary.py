"""What pages, feeds and the terminal say about a comparison. The browser's twin is `summary.js`."""

from collections.abc import Iterator

from wheelog.model.api import ApiChange
from wheelog.model.comparison import Comparison
from wheelog.model.files import Place
from wheelog.model.summary import MetadataChange, Summary
from wheelog.model.text import count
from wheelog.render.wording.items import Item, Part, Section, plain

_UNPARSED = "does not parse under the Python that built this"
TOPICS = {
    "breaking": "breaking changes",
    "unsure": "possibly breaking changes",
    "deprecated": "deprecations",
    "behaviour": "changed defaults or values",
    "added": "additions",
    "dependencies": "dependency changes",
    "findings": "findings",
}
_FIELD_NAMES = {
    "Requires-Python": "Python range",
    "Provides-Extra": "extra",
    "Requires-Dist": "dependency",
    "Entry-Point": "entry point",
    "License": "licence",
    "Tag": "wheel tags",
}


def sections(comparison: Comparison, for_page: bool = False) -> list[Section]:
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
    return plain(headline_parts(comparison))


def headline_parts(comparison: Comparison) -> tuple[Part, ...]:
    return (Part(_headline(comparison)),)


def details(change: ApiChange) -> tuple[str, ...]:
    return change.details


def remarks(summary: Summary) -> tuple[str, ...]:
    return summary.remarks


def _headline(comparison: Comparison) -> str:
    """The summary in one line."""
    summary = comparison.summary
    if not comparison.old:
        return f"First release shown: {count(comparison.new.file_count, 'file')}"
    highlights = ["version bump only"] * summary.bump_only + list(_highlights(comparison))
    return "; ".join(highlights) or "no change found in API or requirements"


def topics(comparison: Comparison) -> list[str]:
    """What the timeline can be filtered by."""
    summary = comparison.summary
    found = {
        "breaking": any(change.breaking for change in summary.api),
        "dependencies": any(change.field.startswith("Requires") for change in summary.metadata),
        "findings": bool(summary.findings),
    }
    return [topic for topic, applies in found.items() if applies]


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
