"""From the marks of two releases to findings. Only the two ends count, so any range nets alike."""

from collections.abc import Container, Iterator
from dataclasses import replace

from wheelog.model.findings import KINDS, Finding, Mark, Marks
from wheelog.model.releases import Release

# Where one file has many of these, the first stands for all.
ONE_PER_FILE = ("hidden-characters", "padded-line")
FURTHER_LINES = " (and further lines)"


def judge_mark(key: str, mark: Mark, old_keys: Container[str]) -> Finding | None:
    if (
        not mark.kind
        or key in old_keys
        or mark.unless in old_keys
        or (mark.needs and mark.needs not in old_keys)
    ):
        return None
    return Finding(mark.kind, mark.path, mark.message, mark.line, mark.is_data)


def group_of(key: str, mark: Mark) -> str:
    """Return a key that is equal for the marks that make one finding together."""
    # A table of characters must not stand for a line of code that follows it.
    return f"{mark.kind} {mark.is_data:d} {mark.path}" if mark.kind in ONE_PER_FILE else key


def new_findings(old: Marks, new: Marks) -> tuple[Finding, ...]:
    groups: dict[str, list[Finding]] = {}
    for key, mark in new.items():
        if finding := judge_mark(key, mark, old):
            groups.setdefault(group_of(key, mark), []).append(finding)
    findings = (
        replace(first, message=first.message + FURTHER_LINES) if more else first
        for first, *more in groups.values()
    )
    return tuple(sorted(findings, key=lambda found: (KINDS.index(found.kind), found.path, found.line)))


def first_findings(marks: Marks) -> tuple[Finding, ...]:
    """Return the findings of a first release, where nothing is known to be new: its archive's faults."""
    faults = ("record-mismatch", "duplicate-member")
    return tuple(finding for finding in new_findings({}, marks) if finding.kind in faults)


def added_findings(marks: Marks) -> tuple[Finding, ...]:
    """Return the findings of a package that is new to a project. That it has an import name is no news."""
    return tuple(finding for finding in new_findings({}, marks) if finding.kind != "new-top-level")


def listing_findings(old: Release | None, new: Release) -> Iterator[Finding]:
    """Yield what the index says today. That can change, so it is never cached with a comparison."""
    if new.artifact.yanked:
        reason = new.artifact.yank_reason
        yield Finding("yanked", None, f"{new.version} is yanked" + (f": {reason}" if reason else ""))
    # An archive that is not yet published can have none.
    if old and old.artifact.provenance and not new.artifact.provenance and "://" in new.artifact.location:
        message = f"the index offers provenance for {old.version}, but none for {new.version}"
        yield Finding("provenance-lost", None, message)
    if old and old.flavor != new.flavor:
        message = (
            f"the artifacts are not alike ({old.flavor} → {new.flavor}), so packaging explains some changes"
        )
        yield Finding("artifact-changed", None, message)
