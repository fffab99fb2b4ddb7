"""Rows for all that is not the API: findings, metadata, modes, and what was not compared."""

import math
from typing import Literal

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from wheelog.model.files import Place
from wheelog.model.findings import KINDS, Finding
from wheelog.model.paths import is_test_or_example, is_vendored
from wheelog.model.releases import ProjectStatus
from wheelog.model.summary import MetadataChange, ModeChange, Remark
from wheelog.wording.items import Item, Part, code, say
from wheelog.wording.rows import Brief, Heading, Row

# In the order in which they are listed.
_FIELD_NAMES = {
    "Requires-Python": "Python range",
    "Requires-Dist": "dependency",
    "Provides-Extra": "extra",
    "Entry-Point": "entry point",
    "License": "licence",
    "Tag": "wheel tags",
}
_VERBS = {"added": "adds", "changed": "changes", "removed": "drops"}
_REMARKS = {
    "unstated dependencies": "Dependencies are not compared: an archive does not state them.",
    "rename limit": "Renames with edits were not sought: too many candidates (--max-rename-candidates).",
    "native code": "is native code that changed, and is not read",
    "new native code": "is native code that was added, and is not read",
    "lost native code": "is native code that was removed, and is not read",
}
_GROUPED_REMARKS = {
    "native code": "files of native code changed, and are not read",
    "new native code": "files of native code were added, and are not read",
    "lost native code": "files of native code were removed, and are not read",
}
# How a headline says a finding. A new entry point is named by its line of metadata instead.
_FINDINGS = {
    "record-mismatch": "has a RECORD that does not match",
    "duplicate-member": "ships more than one",
    "import-time-effect": "has a new import-time effect in",
    "padded-line": "has code pushed out of sight in",
    "hidden-characters": "has hidden characters in",
    "new-pth": "adds the start-up file[|s]",
    "changed-pth": "changes the start-up file[|s]",
    "missing-module": "imports a missing module in",
    "undeclared-import": "imports an undeclared package in",
    "lost-py-typed": "drops",
    "new-binary": "adds the binar[y|ies]",
    "new-script": "adds the script[|s]",
    "new-top-level": "takes a new top-level name with",
    "yanked": "yanked",
    "provenance-lost": "has no provenance any more",
    "artifact-changed": "comes in another kind of archive",
}
# These change nothing for a user by themselves, so they never lead a headline that has other news.
_HARMLESS = ("new-binary", "new-script", "new-top-level", "provenance-lost", "artifact-changed")
_LONGEST_RANGE = 24  # in a headline
_UNREAD = "could not be read as Python of any version, within the limits"
_NO_SUCH_FILE = ("record-mismatch", "lost-py-typed")  # the newer release may lack the path


def finding_row(finding: Finding) -> Row:
    kind, path = finding.kind, finding.path
    place = Place(path, finding.line) if path and kind not in _NO_SUCH_FILE else None
    item = Item(kind, code(path or ""), (Part(finding.message),), place)
    is_aside = bool(path and (is_vendored(path) or is_test_or_example(path)))
    is_harmless = kind in _HARMLESS or (kind == "hidden-characters" and is_aside)
    is_named = kind in _FINDINGS and not finding.is_data
    brief = Brief("", _FINDINGS[kind], path or "", routine=is_harmless) if is_named else None
    order = f"{KINDS.index(kind):02} {path} {finding.message}"
    group = (Part(f"files ({finding.message})"),) if path and not finding.line else ()
    return Row(Heading.FINDINGS, item, order, group=group, brief=brief)


def metadata_row(change: MetadataChange, rescoped: bool = False) -> Row:
    """Word a change to the metadata.

    A dependency is `rescoped` if it leaves one marker or extra, and appears under another.
    """
    field, old, new = _FIELD_NAMES[change.field], change.old, change.new
    tag = "changed" if old and new else "added" if new else "removed"
    parts = say("{} → {}", old, new) if old and new else (code(new or old or ""),)
    parts += say(" ({})", change.scope) if change.scope else ()
    # What every user gets comes before what an extra adds.
    optional = "extra " in change.scope or field == "extra"
    order = f"{optional:d}{list(_FIELD_NAMES).index(change.field)} {change.name} {change.scope}"
    if change.lockstep:
        item = Item(tag, Part(field), (*parts, Part(", which follows the version")), change.place)
        return Row(Heading.MINOR, item, f"~{order}", brief=Brief("", "moves its pin of", change.name))
    if field == "dependency":
        brief = _dependency_brief(change, optional, rescoped)
    elif change.name or not new:
        brief = Brief("", f"{_VERBS[tag]} the {field}[|s]", change.name, routine=optional)
    elif field == "Python range":
        verb, clauses = _python_range_change(old or "", new)
        said = (verb, clauses) if len(clauses) <= _LONGEST_RANGE else ("changes its Python range", "")
        brief = Brief("", *said, weight=math.inf)
    elif field == "wheel tags":
        brief = Brief("", "changes its wheel tags", weight=0, routine=True)
    else:
        brief = Brief("", f"states its {field} as", new)
    return Row(Heading.METADATA, Item(tag, Part(field), parts, change.place), order, brief=brief)


def _python_range_change(old: str, new: str) -> tuple[str, str]:
    """Return a headline's verb for a changed Python range, and the clauses that moved."""
    try:
        before, after = set(SpecifierSet(old)), set(SpecifierSet(new))
    except ValueError:
        return "changes its Python range to", new
    gained, lost = after - before, before - after
    came, went = (",".join(sorted(map(str, clauses))) for clauses in (gained, lost))
    floors = [
        max((Version(one.version) for one in side if one.operator in (">", ">=")), default=Version("0"))
        for side in (before, after)
    ]
    if not old or floors[0] < floors[1]:
        return "requires Python", came
    if came and not went:
        return "adds {} to its Python range", came
    if went and not came:
        return "drops {} from its Python range", went
    if len(gained) == len(lost) == 1:
        if floors[0] > floors[1] and came.startswith(">"):
            return "now allows Python", came
        if came.startswith("<") and went.startswith("<"):
            return "moves its Python limit to", came
    return "changes its Python range to", new


def _dependency_brief(change: MetadataChange, optional: bool, rescoped: bool) -> Brief:
    name, new = change.name, change.new
    if rescoped:
        return Brief("", "changes when it requires", name, routine=True)
    if not new:
        verb = "drops a conditional dependency on" if change.scope else "no longer requires"
        return (
            Brief("", "an extra no longer requires", name, 0.01, True) if optional else Brief("", verb, name)
        )
    if optional:
        return Brief("", "an extra requires", new, weight=0.01, routine=True)
    if change.old:
        return Brief("", "unpins" if new == name else "requires", new, routine=True)
    return Brief("", "adds a conditional dependency on" if change.scope else "adds a dependency on", name)


def status_text(package: str, status: ProjectStatus) -> str:
    """Say that the index marks the project as archived or deprecated, and why."""
    return f"The index marks {package} as {status.status}" + (f": {status.reason}" if status.reason else ".")


def mode_row(change: ModeChange) -> Row:
    """Word a file that gains or loses its executable bit."""
    state = "now executable" if change.executable else "no longer executable"
    item = Item("changed", code(change.path), say(f"is {state}"), Place(change.path))
    brief = Brief(change.path, f"[is|are] {state}", routine=True)
    return Row(Heading.METADATA, item, f"2 {change.path}", group=say(f"files are {state}"), brief=brief)


def remark_row(remark: Remark) -> Row:
    """Word something that was not compared, for the summary."""
    side: Literal["L", "R"] = "L" if remark.kind == "lost native code" else "R"
    place = Place(remark.path, 0, side) if remark.path else None
    item = Item("", code(remark.path), say(_REMARKS[remark.kind]), place)
    group = say(_GROUPED_REMARKS.get(remark.kind, ""))
    return Row(Heading.UNCOMPARED, item, f"{remark.kind} {remark.path}", group=group)


def remark_text(remark: Remark) -> str:
    """Word something that was not compared, as a plain sentence."""
    return f"{remark.path} {_REMARKS[remark.kind]}." if remark.path else _REMARKS[remark.kind]


def unanalysed_row(path: str) -> Row:
    """Word a module that could not be parsed."""
    item = Item("not analysed", code(path), say(_UNREAD), Place(path))
    return Row(Heading.UNCOMPARED, item, f"module {path}", group=say(f"modules {_UNREAD}"))


def ignored_row(number: str) -> Row:
    """Say how many items the `ignore` setting hid."""
    parts = say("API changes and findings hidden by the {} setting: {}", "ignore", Part(number))
    return Row(Heading.UNCOMPARED, Item("", Part(""), parts, None), "~")


def unjudged_row(name: str) -> Row:
    """Word a symbol that changed too often for the browser to have a verdict on this range."""
    why = "changed too often for every range to be judged ahead ({} compares the two ends)"
    item = Item("", code(name), say(why, "wheelog diff"), None)
    return Row(Heading.UNCOMPARED, item, f"often {name}", group=say(f"names {why}", "wheelog diff"))
