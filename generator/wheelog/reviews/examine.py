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
from wheelog.reviews.advice import with_destination
from wheelog.reviews.base_settings import load_base_project
from wheelog.reviews.beneath import changes_beneath_calls
from wheelog.reviews.changes import list_changes
from wheelog.reviews.fetched import FetchedLock, Search, User
from wheelog.reviews.installations import Swap
from wheelog.reviews.locks.git import Revision
from wheelog.reviews.locks.markers import SYSTEMS, system_of
from wheelog.reviews.locks.pins import Lock, Pin
from wheelog.reviews.locks.revisions import Locks, changed_locks, given_locks
from wheelog.reviews.merging import merged_review
from wheelog.reviews.packages import Archive, Compared
from wheelog.reviews.plan import Plan, Upgrade, plan_review
from wheelog.reviews.remedies import RemedySearch
from wheelog.reviews.requirements import unmet_requirements
from wheelog.reviews.results import Impact, NotReviewed, PackageFinding, Review, Searched
from wheelog.reviews.tasks import Tasks
from wheelog.reviews.unread import unread_files, with_accepted
from wheelog.reviews.uses.code import Usage

Ignored = Callable[[str], Sequence[str]]  # gives a package's patterns of `ignore`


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

    def ignored(package: str) -> Sequence[str]:
        return project.packages.get(package, project.settings).ignore

    parts = [part for locks in chosen.pairs for part in _examine_locks(locks, project, ignored)]
    review = merged_review([part.review for part in parts])
    review = replace(
        review,
        same=review.same and not chosen.hides_changes,
        not_reviewed=(*chosen.not_reviewed, *review.not_reviewed),
    )
    return Examined(
        ordered(review, ignored),
        project.settings,
        tuple(dict.fromkeys(swap for part in parts for swap in part.compared)),
    )


def _examine_locks(locks: Locks, project: Project, ignored: Ignored) -> Iterator[Examined]:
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
            yield _examine_upgrades(begun, locks, plan._replace(upgrades=upgrades), settings, tasks, ignored)


def _examine_upgrades(
    begun: Examined,
    locks: Locks,
    plan: Plan,
    settings: Mapping[str, Settings],
    tasks: Tasks,
    ignored: Ignored,
) -> Examined:
    """Fill in the review `begun` with the planned upgrades' changes, impacts and findings."""
    review, lock = begun.review, locks.new
    archives = _fetch(locks, plan.upgrades, settings, tasks)
    system = system_of(begun.settings.platform)
    is_abroad = system != system_of(review.searched.platform)
    earlier = {pin.name for pin in locks.old.pins}
    unread = {
        pin.name for pin in lock.pins if pin not in archives and pin.name not in earlier and pin.kind != "own"
    }
    fetched = FetchedLock(lock, archives, Path(review.searched.source), begun.settings, tasks, unread)
    fetched = fetched.on(system) if is_abroad else fetched
    swaps = fetched.swaps(plan.upgrades)
    compared, usages = _compare_and_search(list(swaps.values()), fetched)
    moved = {
        (old.package, old.version, new.version): one.moved
        for (old, new), one in compared.items()
        if old and new
    }
    impacts = [
        with_destination(one, moved.get((one.package, one.old, one.new or ""), {}))
        for one in fetched.judge(swaps, usages)
    ]
    search = RemedySearch(
        fetched, plan.upgrades, lambda one: not is_ignored(one.symbol, (), ignored(one.package))
    )
    search.run(impacts)
    beneath = changes_beneath_calls(compared, usages[None].uses if None in usages else (), tasks)
    if is_abroad:
        impacts = [replace(one, message=f"{one.message}, on {system.name}") for one in impacts]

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
        beneath=tuple(beneath),
        findings=(*review.findings, *findings, *unmet_findings(fetched, plan.upgrades)),
        remedies=tuple(search.remedies),
        remedy_notes=tuple(search.notes),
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
    swaps: Sequence[Swap], fetched: FetchedLock
) -> tuple[dict[Swap, Compared], dict[User, Usage]]:
    """Compare each upgrade and find its uses. Long tasks go first, so that the cores finish together."""
    work: dict[Swap | Search, tuple[str | None, Callable[[], Compared | Usage]]] = {}
    for swap in sorted(swaps, key=lambda swap: -sum(len(archive.modules) for archive in swap.archives)):
        if swap.new:
            work[swap] = swap.new.package, partial(packages.compare, swap.old, swap.new)
    work |= {search: fetched.task(search) for search in fetched.searches(swaps)}
    results = fetched.tasks.run(work, "reading")
    searched = {key: result for key, result in results.items() if not isinstance(key, Swap)}
    fetched.searched.update(searched)
    return (
        {key: result for key, result in results.items() if isinstance(key, Swap)},
        {user: usage for (user, _), usage in searched.items()},
    )


def unmet_findings(fetched: FetchedLock, upgrades: Sequence[Upgrade]) -> Iterator[PackageFinding]:
    """Yield a finding for each requirement that forbids a pin, if the upgrades bring either of the two."""
    brought = {upgrade.new for upgrade in upgrades}
    for requirer, pin, bound in unmet_requirements(fetched.lock, fetched.archives, fetched.system):
        if brought & {requirer, pin}:
            message = f"it requires `{bound}`, and the lock has {pin.version}"
            yield PackageFinding(requirer.name, requirer.version, "unmet-requirement", None, 0, message)


def ordered(review: Review, ignored: Ignored) -> Review:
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
        beneath=tuple(
            sorted(
                set(review.beneath), key=lambda one: (len(one.nearest[0].via), one.symbol, one.path, one.old)
            )
        ),
        findings=tuple(sorted(found, key=lambda one: (KINDS.index(one.kind), one.package))),
        not_reviewed=tuple(sorted(gaps, key=lambda one: (not one.failed, one.package or ""))),
        ignored=len(impacts) + len(findings) - len(shown) - len(found),
    )
