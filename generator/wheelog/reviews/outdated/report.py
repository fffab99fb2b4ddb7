"""What the report of `outdated` says, in every format, and what of it goes first when room is short."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from wheelog.model.api import CATEGORIES
from wheelog.model.errors import UsageError
from wheelog.model.text import count
from wheelog.reviews.outdated.results import CurrentPackage, Outdated, OutdatedPackage
from wheelog.reviews.report import content
from wheelog.reviews.results import Impact, PackageFinding

TITLE = "What is newer than the pins"


def lead(outdated: Outdated, breaking: int = 0) -> str:
    """Sum up the whole report in one line. Give the number of `breaking` rows if impacts are withheld."""
    rows = outdated.packages
    breaking = breaking or sum(any(one.category == "breaking" for one in row.impacts) for row in rows)
    failed = len({one.package for one in outdated.not_reviewed if one.failed})
    files = len({(one.package, path) for one in outdated.not_reviewed for path in content.unread_paths(one)})
    unread = " and ".join(count(n, noun) for n, noun in ((failed, "package"), (files, "file")) if n)
    figures = {
        "With advisories named in the notes": sum(bool(row.advisories) for row in rows),
        "With breaking impacts": breaking,
        "Findings about the pins": len(outdated.findings),
        "Ignored": outdated.ignored,
    }
    sentences = [
        f"Behind: {len(rows):,} of {count(len(rows) + len(outdated.current), 'package')}",
        *(f"{what}: {number:,}" for what, number in figures.items() if number),
        f"Incomplete: {unread} could not be read" if unread else "",
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def tally(categories: Iterable[str]) -> str:
    """Count impacts by category, as in "2 breaking, 1 unsure"."""
    counted = Counter(categories)
    return ", ".join(f"{counted[name]:,} {name}" for name in CATEGORIES if name in counted)


def seems_direct(row: OutdatedPackage) -> bool:
    """Tell whether the project asks for the package or, if nothing says, whether no other package does."""
    return not row.required_by if row.direct is None else row.direct


def own(row: OutdatedPackage) -> list[Impact]:
    return [one for one in row.impacts if not one.user]


def locked(row: OutdatedPackage) -> list[Impact]:
    return [one for one in row.impacts if one.user]


def impacts(row: OutdatedPackage) -> str:
    """Count the row's impacts on own code and on locked packages, or return ""."""
    places = {content.OWN_CODE: own(row), "locked packages": locked(row)}
    return "; ".join(
        f"{tally(one.category for one in some)} in {place}" for place, some in places.items() if some
    )


def remarks(row: OutdatedPackage) -> Iterator[str]:
    """Yield what limits the row: where the walk ended, the bounds of other packages, and Python."""
    if row.breaks_at and row.behind > 1:
        yield f"the first breaking impact comes with {row.breaks_at}"
    if row.unchecked:
        yield row.unchecked
    for bound in row.held_back_by:
        why = f" {bound.version}, which requires `{bound.requires}`" if bound.requires else ""
        yield f"held back by {bound.package}{why}"
    unmet = (one for one in row.findings if one.kind == "unmet-requirement" and one.package == row.package)
    if needs := ", ".join(f"`{bound_in(one)}`" for one in unmet):
        yield f"it cannot move alone: {row.latest} requires {needs}"
    if row.newest:
        yield for_other_pythons(row)


def bound_in(unmet: PackageFinding) -> str:
    """Return the requirement that a finding of the kind `unmet-requirement` quotes."""
    return unmet.message.split("`")[1]


def for_other_pythons(package: OutdatedPackage | CurrentPackage) -> str:
    return f"{package.newest} is for other Pythons"


def other_findings(row: OutdatedPackage) -> list[PackageFinding]:
    """List the findings of the upgrade that no remark tells."""
    return [one for one in row.findings if one.kind != "unmet-requirement"]


def limits(outdated: Outdated) -> list[str]:
    """List the sentences that say how the report was made, and what it could not see."""
    pythons = (
        f"The latest release is the newest that allows the project's Pythons, from {outdated.python} on."
        if outdated.python
        else "Neither the lock nor a pyproject.toml names a Python, so a latest release may need a newer one."
    )
    if not outdated.packages:
        return [pythons]
    method = (
        "Each package is judged alone, with all others at their pins. Impacts are those of the latest "
        "release. “Clear to” is the newest version up to which no breaking impact is seen in any release."
    )
    return [method, pythons, *content.where_searched(outdated.searched), content.ADVICE]


def fitted(outdated: Outdated, draw: Callable[[Outdated, str], str], max_chars: int | None) -> str:
    """Draw as many rows as fit in `max_chars`. `draw` gets them, and a sentence that counts the rest."""
    whole = draw(outdated, "")
    if not max_chars or len(whole) <= max_chars:
        return whole
    findings, rows, gaps = outdated.findings, outdated.packages, outdated.not_reviewed
    total = len(findings) + len(rows) + len(gaps)

    def text(kept: int) -> str:
        some = replace(
            outdated,
            findings=findings[:kept],
            packages=rows[: max(kept - len(findings), 0)],
            not_reviewed=gaps[: max(kept - len(findings) - len(rows), 0)],
            current=(),
        )
        packages = len(rows) - len(some.packages)
        rest = f"{count(packages, 'package')}, {count(total - kept - packages, 'note')}"
        return draw(some, f"Left out to fit {max_chars:,} characters: {rest}, and what is up to date.")

    fitting = bisect_right(range(total + 1), max_chars, key=lambda kept: len(text(kept)))
    if not fitting:
        raise UsageError(f"--max-chars is too small: the report's first lines alone take {len(text(0)):,}.")
    return text(fitting - 1)
