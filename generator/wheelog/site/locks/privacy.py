"""What of a lock's report a site may show. Pages are made from this alone, so they cannot tell the rest."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from wheelog.model.api import CATEGORIES, Category
from wheelog.model.text import count
from wheelog.reviews.locks.pins import Pin, names_in
from wheelog.reviews.outdated.report import bound_in
from wheelog.reviews.outdated.results import Bound, Outdated, OutdatedPackage
from wheelog.reviews.outdated.survey import Survey
from wheelog.reviews.results import NotReviewed, PackageFinding
from wheelog.sources.client import login_for

A_PRIVATE_PACKAGE = "a private package"


@dataclass(frozen=True)
class Withheld:
    """The impacts of one row that are only counted: the category of each."""

    own: tuple[Category, ...]
    locked: tuple[Category, ...]


@dataclass(frozen=True)
class Published:
    outdated: Outdated
    withheld: tuple[Withheld, ...]  # for each of its rows
    # The sentences that say what is missing. Each is empty if nothing is.
    on_own_code: str
    on_private: str

    @property
    def left_out(self) -> list[str]:
        return list(filter(None, (self.on_own_code, self.on_private)))

    def record(self) -> dict[str, Any]:
        """Return the report's JSON, with the counts of what is withheld."""
        record: dict[str, Any] = (
            {"format": self.outdated.format} | asdict(self.outdated) | {"left_out": self.left_out}
        )
        for row, withheld in zip(record["packages"], self.withheld, strict=True):
            row["withheld"] = {
                place: {name: categories.count(name) for name in CATEGORIES if name in categories}
                for place, categories in asdict(withheld).items()
            }
        return record


def private_names(survey: Survey) -> set[str]:
    """Return the locked names that are, or may be, from anywhere but the site's open index."""
    project = survey.project
    has_more_indexes = survey.lock.has_extra_sources or any(not one.is_main for one in project.indexes)

    def is_private(pin: Pin) -> bool:
        if pin.source:  # an index, a repository or a path that the lock names
            return True
        own, shared = project.packages.get(pin.name, project.settings), project.settings
        if (own.index_url, own.find_links) != (shared.index_url, shared.find_links):
            return True
        if own.index_url and login_for(own.index_url):
            return True
        # What the open index does not give may well lie on another.
        return has_more_indexes and pin not in survey.archives

    return {pin.name for pin in survey.lock.pins if pin.kind != "own" and is_private(pin)}


def published(survey: Survey) -> Published:
    """Return the report without own code and private packages, unless the settings ask for them."""
    outdated, settings = survey.outdated, survey.project.settings
    private = set() if settings.show_private else private_names(survey)
    hidden: set[str | None] = {*private} if settings.show_own_code else {*private, None}
    rows = [row for row in outdated.packages if row.package not in private]

    def told(gap: NotReviewed) -> NotReviewed:
        # An error may name any package, file or address that judging this package had to read.
        is_fetched = any(pin.name == gap.package for pin in survey.archives)
        what = "not all of it could be read" if is_fetched else "its pinned release could not be fetched"
        return replace(gap, reason=f"{what}; the build's log says why") if gap.failed else gap

    shown = replace(
        outdated,
        lock=outdated.lock if settings.show_own_code else PurePosixPath(outdated.lock).name,
        packages=tuple(_row_without(hidden, row) for row in rows),
        current=tuple(one for one in outdated.current if one.package not in private),
        findings=tuple(one for one in outdated.findings if one.package not in private),
        not_reviewed=tuple(map(told, (one for one in outdated.not_reviewed if one.package not in hidden))),
        searched=outdated.searched if settings.show_own_code else replace(outdated.searched, source=""),
    )
    withheld = (
        Withheld(
            tuple(one.category for one in row.impacts if not one.user and None in hidden),
            tuple(one.category for one in row.impacts if one.user in private),
        )
        for row in rows
    )
    gaps = [one for one in outdated.not_reviewed if one.package in hidden]
    return Published(
        shown, tuple(withheld), _on_own_code(gaps) * (None in hidden), _on_private(private, gaps)
    )


def _row_without(hidden: Collection[str | None], row: OutdatedPackage) -> OutdatedPackage:
    def tells_of_hidden(found: PackageFinding) -> bool:
        required = names_in([bound_in(found)]) if found.kind == "unmet-requirement" else ()
        return any(name in hidden for name in (found.package, *required))

    bounds = (Bound(A_PRIVATE_PACKAGE, "", "") if one.package in hidden else one for one in row.held_back_by)
    return replace(
        row,
        impacts=tuple(one for one in row.impacts if one.user not in hidden),
        held_back_by=tuple(dict.fromkeys(bounds)),
        findings=tuple(one for one in row.findings if not tells_of_hidden(one)),
        required_by=tuple(name for name in row.required_by if name not in hidden),
        unchecked=row.unchecked and row.unchecked.partition(": ")[0],
    )


def _on_own_code(gaps: Collection[NotReviewed]) -> str:
    unread = " Some of it could not be read." * any(not one.package for one in gaps)
    return f"Impacts on your code are only counted: `show_own_code` adds their paths and lines.{unread}"


def _on_private(private: Collection[str], gaps: Collection[NotReviewed]) -> str:
    if not private:
        return ""
    failed = len({one.package for one in gaps if one.package and one.failed})
    unread = f" Of these, {failed:,} could not be read." * bool(failed)
    return (
        f"Left out as private: {count(len(private), 'package')}, from a private index, a repository or a "
        f"path. Impacts on them are only counted: `show_private` adds them.{unread}"
    )
