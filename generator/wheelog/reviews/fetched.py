"""A fetched lock, on which upgrades are judged: those of a review, or any other move of one package."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from wheelog.config.settings import Settings
from wheelog.model.errors import WheelogError
from wheelog.model.releases import Listing
from wheelog.reviews import packages
from wheelog.reviews.installations import (
    Swap,
    find_impacts,
    installations,
    pythons_with,
    questions,
    watched_through,
)
from wheelog.reviews.leads import follow_leads
from wheelog.reviews.locks.markers import System, system_of
from wheelog.reviews.locks.pins import Lock, Pin
from wheelog.reviews.own_code import search_own_code
from wheelog.reviews.packages import Archive, Importable
from wheelog.reviews.plan import Upgrade
from wheelog.reviews.results import Impact
from wheelog.reviews.tasks import Tasks
from wheelog.reviews.uses.code import Usage

User = Archive | None  # None is the project's own code
# A user, and the import names whose uses are sought in it.
Search = tuple[User, frozenset[str]]


@dataclass(frozen=True)
class FetchedLock:
    """A lock with its archives and the project's own code, as they run on one system."""

    lock: Lock
    archives: Mapping[Pin, Archive]  # also of the pins that the upgrades replace
    source: Path
    settings: Settings
    tasks: Tasks
    unread: Collection[str] = ()  # the packages that are new to the lock, and could not be read
    searched: dict[Search, Usage] = field(default_factory=dict)  # copies share it, so no search runs twice
    # Where it is known what a package can import, it is not searched for anything else.
    importable: Mapping[Archive, Importable] = field(default_factory=dict)

    @property
    def system(self) -> System:
        return system_of(self.settings.platform)

    def having(self, pin: Pin, archive: Archive) -> "FetchedLock":
        """Return a copy with this archive installed for the pin."""
        return replace(self, archives={**self.archives, pin: archive})

    def on(self, system: System) -> "FetchedLock":
        """Return a copy whose code is read as it runs on another system."""

        def moved(settings: Settings) -> Settings:
            return replace(settings, platform=system.platform)

        archives = {pin: replace(one, settings=moved(one.settings)) for pin, one in self.archives.items()}
        return replace(self, archives=archives, settings=moved(self.settings), searched={})

    def after_move(self, pin: Pin, archive: Archive) -> tuple["FetchedLock", Upgrade]:
        """Return a copy with this release in the pin's place, and the upgrade that leads there."""
        moved = replace(pin, version=archive.version, hashes=frozenset())
        return replace(self.having(moved, archive), lock=self.lock.replacing(pin, moved)), Upgrade(pin, moved)

    def fetch(self, pin: Pin, version: str, listing: Listing | None = None) -> Archive:
        """Fetch another version of a pin, from the source that the pin's own archive was trusted from."""
        settings = self.archives[pin].settings
        return packages.fetch(replace(pin, version=version, hashes=frozenset()), settings, listing)

    def impacts_of_move(self, pin: Pin, archive: Archive) -> list[Impact]:
        """List the impacts of moving one package from its pin to this release, with everything else fixed.

        Raise an error if something that this needs cannot be read.
        """
        moved, upgrade = self.after_move(pin, archive)
        return moved.impacts_of([upgrade])

    def impacts_of(self, upgrades: Sequence[Upgrade], users: Sequence[User] = ()) -> list[Impact]:
        """List the upgrades' impacts on these users, or on all. Raise an error if one may be missed."""
        swaps = self.swaps(upgrades)
        with self.tasks.all_or_none():
            usages = self.usages(swaps.values(), users)
            impacts = self.judge(swaps, usages)
        if unread := [path for user in users for path in usages[user].unread]:
            raise WheelogError(f"`{unread[0]}` could not be read as Python.")
        return impacts

    def usages(self, swaps: Iterable[Swap], users: Sequence[User] = ()) -> dict[User, Usage]:
        """Find the uses that the swaps may touch, in each of these users or in all."""
        searches = self.searches(swaps, users)
        missing = {one: self.task(one) for one in searches if not self._usage(one)}
        self.searched.update(self.tasks.run(missing, "reading"))
        return {one[0]: usage for one in searches if (usage := self._usage(one))}

    def swaps(self, upgrades: Iterable[Upgrade]) -> dict[Upgrade, Swap]:
        """Return the archives of each upgrade whose pins are all fetched."""
        return {
            upgrade: Swap(*(self.archives[pin] if pin else None for pin in upgrade))
            for upgrade in upgrades
            if all(pin in self.archives for pin in upgrade.pins)
        }

    def searches(self, swaps: Iterable[Swap], users: Sequence[User] = ()) -> list[Search]:
        """List what to seek in each of these users, or in all, the largest first."""
        # What is only added breaks nothing.
        changing = [archive for swap in swaps if swap.old for archive in swap.archives]
        tops = {archive: {module.partition(".")[0] for module in archive.modules} for archive in changing}
        locked = dict.fromkeys(self.archives[pin] for pin in self.lock.pins if pin in self.archives)

        def watched(user: User) -> frozenset[str]:
            others = (names for one, names in tops.items() if not user or one.package != user.package)
            return frozenset(() if user else watched_through(changing, locked)).union(*others)

        users = users or (None, *sorted(locked, key=lambda user: -len(user.modules)))
        return [(user, watched(user)) for user in users if changing]

    def task(self, search: Search) -> tuple[str | None, Callable[[], Usage]]:
        """Return the task that carries out a search."""
        user, watched = search
        if user:
            return user.package, partial(packages.search, user, watched)
        return None, partial(search_own_code, self.source, watched, self.settings)

    def judge(self, swaps: Mapping[Upgrade, Swap], usages: Mapping[User, Usage]) -> list[Impact]:
        """Resolve the uses in the old and new releases, and list what the swaps do to them."""
        uses = {user: usage.uses for user, usage in usages.items()}
        if not any(uses.values()):
            return []
        installed = installations(self.lock, swaps, self.archives, self.system)
        asked = questions(installed, uses)
        answers = self.tasks.resolve(
            {one: (names, pythons_with(one, installed)) for one, names in asked.items()}
        )
        answers = follow_leads(installed, uses, answers, self.tasks)
        judged = {
            key: swap
            for key, swap in swaps.items()
            if all(one in answers for one in swap.archives if one in asked)
        }
        return [
            impact
            for one in installations(self.lock, judged, self.archives, self.system)
            for impact in find_impacts(one, uses, answers, self.unread)
        ]

    def _usage(self, search: Search) -> Usage | None:
        """Return the result of an earlier search of the user for at least these names."""
        user, watched = search
        if user and (known := self.importable.get(user)) and known.names.isdisjoint(watched):
            return Usage([], known.unread)
        if user and self.importable and not watched:
            return Usage([], [])
        found = (usage for (one, names), usage in self.searched.items() if one == user and names >= watched)
        return next(found, None)
