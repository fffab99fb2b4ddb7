"""The whole review, top to bottom: plan, fetch, compare and search, resolve, judge."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from wheelog.compare.releases import is_ignored
from wheelog.config.project import Project, load_project
from wheelog.config.settings import Settings
from wheelog.model.api import CATEGORIES
from wheelog.model.errors import UsageError
from wheelog.model.findings import KINDS
from wheelog.reviews import packages
from wheelog.reviews.base_settings import load_base_project
from wheelog.reviews.changes import list_changes
from wheelog.reviews.installations import Swap, find_impacts, installations, pythons_with, questions
from wheelog.reviews.leads import follow_leads
from wheelog.reviews.locks.git import Revision
from wheelog.reviews.locks.markers import SYSTEMS, System, system_of
from wheelog.reviews.locks.pins import Lock, Pin
from wheelog.reviews.locks.revisions import Locks, changed_locks, given_locks
from wheelog.reviews.merging import merged_review
from wheelog.reviews.own_code import search_own_code
from wheelog.reviews.packages import Archive, Compared
from wheelog.reviews.plan import Plan, Upgrade, plan_review
from wheelog.reviews.results import Impact, NotReviewed, PackageFinding, Review, Searched
from wheelog.reviews.tasks import Tasks
from wheelog.reviews.unread import unread_files, with_accepted
from wheelog.reviews.uses.code import Usage


class Examined(NamedTuple):
    """A finished review, with what is needed to build its site."""

    review: Review
    settings: Settings
    compared: tuple[Swap, ...] = ()  # what a site can show


def examine(
    files: Sequence[Path],
    base: str | None,
    source: Path | None,
    config_file: Path | None,
    flags: dict[str, Any],
) -> Examined:
    """Review the change between two lock files, or that of each lock since the git ref `base`."""
    if source and not source.is_dir():
        raise UsageError(f"{source} is not a folder. --source takes the folder of your own code.")
    if len(files) not in ((2,) if base is None else (0, 1)):
        raise UsageError("give two lock files, OLD NEW; or --base REF, with at most one.")
    if base is None:
        revision, chosen = None, given_locks(files[0], files[1], source)
    else:
        revision = Revision(base, files[0].parent if files else source or Path())
        chosen = changed_locks(revision, next(iter(files), None), source)
    pins = (pin for locks in chosen.pairs for pin in (*locks.old.pins, *locks.new.pins))
    names = sorted({pin.name for pin in pins if pin.kind == "index"})
    if revision:
        project = load_base_project(revision, config_file, names, flags)
    else:
        project = load_project(config_file, names, [], flags)

    parts = [part for locks in chosen.pairs for part in _examine_locks(locks, project)]
    review = merged_review([part.review for part in parts])
    review = replace(
        review,
        same=review.same and not chosen.hides_changes,
        not_reviewed=(*chosen.not_reviewed, *review.not_reviewed),
    )
    ignore = {name: one.ignore for name, one in project.packages.items()}
    return Examined(
        _ordered(review, lambda name: ignore.get(name, project.settings.ignore)),
        project.settings,
        tuple(dict.fromkeys(swap for part in parts for swap in part.compared)),
    )


def _examine_locks(locks: Locks, project: Project) -> Iterator[Examined]:
    """Yield the review for the configured platform, and one for each system with upgrades of its own."""
    plan = plan_review(locks.old, locks.new)
    review = Review(
        locks.old_label,
        locks.path.as_posix(),
        plan.same,
        findings=tuple(plan.findings),
        not_reviewed=tuple(plan.not_reviewed),
        searched=Searched(locks.source.as_posix(), platform=project.settings.platform),
    )
    yield Examined(review, project.settings)
    home = system_of(project.settings.platform)
    for system in sorted(SYSTEMS, key=lambda system: system != home):
        if not (upgrades := [one for one in plan.upgrades if system in one.judged_on(home)]):
            continue
        # Packages run side by side, so each gets one job. `ignore` is applied once, at the end.
        settings = {name: replace(one, jobs=1, ignore=()) for name, one in project.packages.items()}
        begun = Examined(review, project.settings)
        if system != home:
            settings |= {one.name: replace(settings[one.name], platform=system.platform) for one in upgrades}
            begun = Examined(review, replace(project.settings, platform=system.platform))
        with closing(Tasks(project.settings, project.indexes)) as tasks:
            yield _examine_upgrades(begun, locks, plan._replace(upgrades=upgrades), settings, tasks)


def _examine_upgrades(
    begun: Examined, locks: Locks, plan: Plan, settings: Mapping[str, Settings], tasks: Tasks
) -> Examined:
    """Fill in the review `begun` with the planned upgrades' changes, impacts and findings."""
    review, lock = begun.review, locks.new
    archives = _fetch(locks, plan.upgrades, settings, tasks)
    system = system_of(begun.settings.platform)
    if is_abroad := system != system_of(review.searched.platform):
        archives = {pin: _as_run_on(system, archive) for pin, archive in archives.items()}
    swaps = {
        upgrade: Swap(*(archives[pin] if pin else None for pin in upgrade))
        for upgrade in plan.upgrades
        if all(pin in archives for pin in upgrade.pins)
    }
    users = list(dict.fromkeys(archives[pin] for pin in lock.pins if pin in archives))
    source = Path(review.searched.source)
    compared, usages = _compare_and_search(list(swaps.values()), users, source, begun.settings, tasks)

    uses = {user: usage.uses for user, usage in usages.items()}
    installed = installations(lock, swaps, archives, system)
    asked = questions(installed, uses)
    resolving = {
        one: (one.package, partial(packages.resolve, one, names, pythons_with(one, installed)))
        for one, names in asked.items()
    }
    answers = tasks.run(resolving, "resolving")
    answers = follow_leads(installed, uses, answers, tasks)
    judged = {
        key: swap
        for key, swap in swaps.items()
        if all(one in answers for one in swap.archives if one in asked)
    }
    earlier = {pin.name for pin in locks.old.pins}
    unread = {
        pin.name for pin in lock.pins if pin not in archives and pin.name not in earlier and pin.kind != "own"
    }
    impacts = [
        replace(impact, message=f"{impact.message}, on {system.name}") if is_abroad else impact
        for one in installations(lock, judged, archives, system)
        for impact in find_impacts(one, uses, answers, unread)
    ]

    findings = [
        PackageFinding(swap.new.package, swap.new.version, found.kind, found.path, found.line, found.message)
        for swap, result in compared.items()
        for found in result.findings
        if swap.new
    ]
    results = {upgrade: compared[swap] for upgrade, swap in swaps.items() if swap in compared}
    unread_notes = [
        NotReviewed(one.name, said.unread_notes) for one, said in results.items() if said.unread_notes
    ]
    review = replace(
        review,
        changes=list_changes(locks, plan.upgrades, results, archives),
        impacts=tuple(impacts),
        findings=(*review.findings, *findings),
        not_reviewed=(*tasks.failures, *review.not_reviewed, *unread_files(compared, usages), *unread_notes),
        searched=replace(
            review.searched,
            own_files=usages[None].files if None in usages else 0,
            packages=len(usages.keys() - {None}),
        ),
        native=tuple(
            sorted({swap.archives[0].package for swap, result in compared.items() if result.native})
        ),
    )
    return Examined(review, begun.settings, tuple(compared))


def _as_run_on(system: System, archive: Archive) -> Archive:
    return replace(archive, settings=replace(archive.settings, platform=system.platform))


def _fetch(
    locks: Locks, upgrades: Sequence[Upgrade], settings: Mapping[str, Settings], tasks: Tasks
) -> dict[Pin, Archive]:
    """Fetch both sides of each upgrade and, unless packages are only added, the rest of the new lock."""
    pins = [pin for upgrade in upgrades for pin in upgrade.pins]
    if any(upgrade.old for upgrade in upgrades):
        pins += [pin for pin in locks.new.pins if pin.kind == "index"]
    wanted = Lock("", tuple(dict.fromkeys(pins))).named()
    return tasks.fetch(wanted, Lock("", locks.old.pins + locks.new.pins).named(), settings)


def _compare_and_search(
    swaps: Sequence[Swap],
    users: Sequence[Archive],
    source: Path,
    settings: Settings,
    tasks: Tasks,
) -> tuple[dict[Swap, Compared], dict[Archive | None, Usage]]:
    """Compare each upgrade and find its uses. Long tasks go first, so that the cores finish together."""
    work: dict[Swap | Archive | None, tuple[str | None, Callable[[], Compared | Usage]]] = {}
    for swap in sorted(swaps, key=lambda swap: -sum(len(archive.modules) for archive in swap.archives)):
        if swap.new:
            work[swap] = swap.new.package, partial(packages.compare, swap.old, swap.new)
    # What is only added breaks nothing.
    changing = [archive for swap in swaps if swap.old for archive in swap.archives]
    tops = {archive: {module.partition(".")[0] for module in archive.modules} for archive in changing}
    for user in (None, *sorted(users, key=lambda user: -len(user.modules))) if changing else ():
        package = user.package if user else None
        watched = {name for archive, names in tops.items() if archive.package != package for name in names}
        own = partial(search_own_code, source, watched, settings)
        work[user] = package, partial(packages.search, user, watched) if user else own
    results = tasks.run(work, "reading")
    return (
        {key: result for key, result in results.items() if isinstance(key, Swap)},
        {key: result for key, result in results.items() if not isinstance(key, Swap)},
    )


def _ordered(review: Review, ignored: Callable[[str], Sequence[str]]) -> Review:
    """Return the review without repeats and ignored items, and with the most pressing first."""

    def urgency(impact: Impact) -> tuple[object, ...]:
        place = impact.user or "", impact.path, impact.line
        return CATEGORIES.index(impact.category), *place, impact.symbol, impact.message, impact.old

    impacts, findings = dict.fromkeys(review.impacts), dict.fromkeys(review.findings)
    shown = sorted(
        (one for one in impacts if not is_ignored(one.symbol, (), ignored(one.package))), key=urgency
    )
    found = [one for one in findings if one.kind not in ignored(one.package)]
    gaps = dict.fromkeys(with_accepted(one, ignored(one.package or "")) for one in review.not_reviewed)
    return replace(
        review,
        impacts=tuple(shown),
        findings=tuple(sorted(found, key=lambda one: (KINDS.index(one.kind), one.package))),
        not_reviewed=tuple(sorted(gaps, key=lambda one: (not one.failed, one.package or ""))),
        ignored=len(impacts) + len(findings) - len(shown) - len(found),
    )
