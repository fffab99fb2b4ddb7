"""The Python files that a review could not read, and what each may hide."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from wheelog.compare.releases import unaccepted
from wheelog.model.text import count
from wheelog.reviews.installations import Swap
from wheelog.reviews.packages import Archive, Compared
from wheelog.reviews.results import NotReviewed
from wheelog.reviews.uses.code import Usage

MOST_NAMED = 20


def unread_files(
    compared: Mapping[Swap, Compared], usages: Mapping[Archive | None, Usage]
) -> Iterator[NotReviewed]:
    """Yield one entry for each package, and for the own code, that has files which could not be read."""
    searched = [(user.package if user else None, usage.unread) for user, usage in usages.items()]
    changed = [(swap.archives[0].package, result) for swap, result in compared.items()]
    for package in dict.fromkeys(name for name, _ in (*searched, *changed)):
        results = [result for name, result in changed if name == package]
        impacts = {path for name, paths in searched if name == package for path in paths}
        impacts.update(path for result in results for path in result.may_hide_impacts)
        findings = {path for result in results for path in result.may_hide_findings}
        harmless = {path for result in results for path in result.unanalysed} - impacts - findings
        if paths := [*sorted(impacts | findings), *sorted(harmless)]:
            named = ", ".join(f"`{path}`" for path in paths[:MOST_NAMED]) + ", …" * (len(paths) > MOST_NAMED)
            reason = f"{count(len(paths), 'file')} could not be read as Python: {named}"
            yield NotReviewed(package, reason, False, tuple(sorted(impacts)), tuple(sorted(findings)))


def with_accepted(entry: NotReviewed, patterns: Sequence[str]) -> NotReviewed:
    """Return the entry with `ignore` applied. Its reason still names the accepted files."""
    return replace(
        entry,
        may_hide_impacts=unaccepted(entry.may_hide_impacts, patterns),
        may_hide_findings=unaccepted(entry.may_hide_findings, patterns),
    )
