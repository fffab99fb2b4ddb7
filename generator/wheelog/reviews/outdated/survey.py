"""`outdated`, top to bottom: fetch the pins, list what is newer, and judge each pin alone."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from wheelog import wording
from wheelog.config.project import Project, load_project
from wheelog.model.errors import UsageError
from wheelog.model.findings import KINDS
from wheelog.model.releases import Listing
from wheelog.reviews import packages
from wheelog.reviews.changes import is_direct, requirers_in
from wheelog.reviews.locks.pins import Lock, Pin
from wheelog.reviews.locks.revisions import Locks, lone_lock, pythons_beside
from wheelog.reviews.outdated import stored
from wheelog.reviews.outdated.offers import NeededPythons, offered_releases
from wheelog.reviews.outdated.report import seems_direct
from wheelog.reviews.outdated.results import CurrentPackage, Outdated, OutdatedPackage
from wheelog.reviews.outdated.rows import (
    Offer,
    Row,
    Surroundings,
    judge_pin,
    settings_on_own_system,
    systems_of,
)
from wheelog.reviews.outdated.stored import StoredRow
from wheelog.reviews.packages import Archive
from wheelog.reviews.plan import plan_review
from wheelog.reviews.requirements import pythons_of
from wheelog.reviews.results import NotReviewed, PackageFinding, Searched
from wheelog.reviews.tasks import Tasks

# After so many, the rows are stored and the workers are replaced.
ROWS_PER_ROUND = 20


class LockedProject(NamedTuple):
    """A lock file, with the settings of its packages."""

    locks: Locks  # the same lock on both sides
    project: Project


class Survey(NamedTuple):
    """A finished report, with what is needed to build its site."""

    outdated: Outdated
    lock: Lock
    project: Project
    archives: Mapping[Pin, Archive]
    listings: Mapping[Pin, Listing]


def open_lock(path: Path | None, config_file: Path | None, flags: dict[str, Any]) -> LockedProject:
    """Read the lock at `path`, or else that of the settings, or else the one in this folder."""
    settings = load_project(config_file, [], [], flags).settings
    if settings.source and not settings.source.is_dir():
        raise UsageError(f"{settings.source} is not a folder. --source takes the folder of your own code.")
    locks = lone_lock(path or settings.lock, settings.source)
    names = sorted({pin.name for pin in locks.new.pins if pin.kind == "index"})
    return LockedProject(locks, load_project(config_file, names, [], flags))


def survey(locked: LockedProject) -> Survey:
    """Find for each pin what is newer, and what taking it would mean."""
    (_, lock, _, path, source), project = locked
    named = Lock("", tuple(pin for pin in lock.pins if pin.kind == "index")).named()
    # Packages run side by side, so each gets one job. `ignore` is applied once, at the end.
    settings = {name: replace(project.packages[name], jobs=1, ignore=()) for name in named}
    ignore = {name: project.packages[name].ignore for name in named}
    declared = replace(lock, pins=(), pythons=lock.pythons or pythons_beside(path))
    with closing(Tasks(project.settings, project.indexes)) as tasks:
        archives = tasks.fetch(named, lock.named(), settings)
        listing = {pin: (pin.name, partial(packages.listing_of, one)) for pin, one in archives.items()}
        listings = tasks.run(listing, "listing")
        around = Surroundings(lock, archives, {}, source, project.settings, ignore)
        rows = _rows(
            [_offer(pin, one, around, declared) for pin, one in listings.items()], around, path, tasks
        )

    requirers = requirers_in(lock, archives)
    behind = [
        replace(one, direct=is_direct(one.package, lock), required_by=tuple(sorted(requirers[one.package])))
        for one in filter(None, (row.behind for row in rows))
    ]
    about_pins = [found for archive in archives.values() for found in _about_pin(archive)]
    shown = [one for one in about_pins if one.kind not in ignore[one.package]]
    gaps = [*tasks.failures, *plan_review(lock, lock).not_reviewed]
    outdated = Outdated(
        _tidied(path),
        tuple(sorted(behind, key=_urgency)),
        tuple(row.current for row in rows if row.current),
        tuple(sorted(shown, key=lambda one: KINDS.index(one.kind))),
        _distinct([*gaps, *(one for row in rows for one in row.not_reviewed)]),
        len(about_pins) - len(shown) + sum(row.ignored for row in rows),
        Searched(
            _tidied(source),
            max((row.own_files for row in rows), default=0),
            len(archives) if behind else 0,
            project.settings.platform,
        ),
        f"3.{min(declared.pythons)}" if declared.pythons else None,
    )
    return Survey(outdated, lock, project, archives, listings)


def _offer(pin: Pin, listing: Listing, around: Surroundings, declared: Lock) -> Offer:
    """List what the pin could move to. `declared` has the Pythons of the lock, or else of its project."""
    archive, [system, *_] = around.archives[pin], systems_of(pin, around.settings.platform)
    settings = settings_on_own_system(pin, archive.settings)
    pythons = declared.pythons or pythons_of(around.lock, around.archives, system)
    needed = NeededPythons(pythons & pin.pythons_on(system) & archive.pythons, declared)
    return Offer(pin, listing, offered_releases(pin, listing, settings), needed)


def _rows(offers: Sequence[Offer], around: Surroundings, lock_file: Path, tasks: Tasks) -> list[Row]:
    """Return the row of each pin that does not fail: a stored one if nothing has changed for it."""
    current = [
        Row(None, CurrentPackage(one.pin.name, one.pin.version), {}) for one in offers if not one.releases
    ]
    cache, surroundings = around.settings.cache, stored.surroundings_key(around)
    keyed = {stored.pin_key(surroundings, one): one for one in offers if one.releases}
    rows = stored.read_rows(cache, lock_file, keyed)
    stale = {
        key: one for key, one in keyed.items() if key not in rows or rows[key].offer != stored.offer_key(one)
    }
    if stale:
        scans = {one: (one.package, partial(packages.importable, one)) for one in around.archives.values()}
        around = around._replace(importable=tasks.run(scans, "reading"))
        known = {key: rows.pop(key).row.verdicts if key in rows else {} for key in stale}
        # Long tasks go first, so that the cores finish together.
        longest = sorted(stale, key=lambda key: -_weight(stale[key], around))
        rounds = ceil(len(longest) / ROWS_PER_ROUND)
        for at in range(rounds):
            work = {
                key: (stale[key].pin.name, partial(judge_pin, stale[key], around, known[key]))
                for key in longest[at::rounds]
            }
            for key, row in tasks.run(work, f"judging, round {at + 1} of {rounds}").items():
                rows[key] = StoredRow(stored.offer_key(stale[key]) if row.is_final else "", row)
            stored.keep_rows(cache, lock_file, rows)
            tasks.close()  # a worker never gives back the memory of what it has read
    found = [*current, *(rows[key].row for key in keyed if key in rows)]
    return sorted(found, key=lambda row: row.current.package if row.current else "")


def _tidied(path: Path) -> str:
    return posixpath.normpath(path.as_posix())  # a setting's path starts at the folder of its file


def _weight(offer: Offer, around: Surroundings) -> int:
    """Guess a row's cost, from the modules that are read for each release and those searched once."""
    modules = around.archives[offer.pin].modules
    users = (one for one, can in around.importable.items() if not can.names.isdisjoint(modules))
    return len(offer.releases) * len(modules) + sum(len(one.modules) for one in users)


def _about_pin(archive: Archive) -> Iterator[PackageFinding]:
    name, version, file = archive.package, archive.version, archive.release.artifact
    if file.yanked:
        why = f": {file.yank_reason}" if file.yank_reason else ""
        yield PackageFinding(name, version, "yanked", None, 0, f"the pinned release is yanked{why}")
    if archive.status:
        yield PackageFinding(
            name, version, "project-status", None, 0, wording.status_text(name, archive.status)
        )


def _distinct(gaps: Sequence[NotReviewed]) -> tuple[NotReviewed, ...]:
    return tuple(sorted(dict.fromkeys(gaps), key=lambda one: (not one.failed, one.package or "")))


def _urgency(row: OutdatedPackage) -> tuple[object, ...]:
    return not row.advisories, not seems_direct(row), row.package
