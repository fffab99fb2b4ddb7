"""What to upgrade or hold, so that a locked package no longer has the breaking impacts that it has."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from wheelog.model.addresses import without_credentials
from wheelog.model.errors import WheelogError
from wheelog.model.text import count
from wheelog.reviews import packages
from wheelog.reviews.fetched import FetchedLock
from wheelog.reviews.locks.pins import Pin
from wheelog.reviews.packages import Archive
from wheelog.reviews.plan import Upgrade
from wheelog.reviews.requirements import Unmet, is_for, pythons_of, unmet_requirements
from wheelog.reviews.results import MOST_TRIED, Action, Impact, Remedy, RemedyNote
from wheelog.sources.versions import comparable

Counts = Callable[[Impact], bool]  # false of what `ignore` hides


class RemedySearch:
    """Tries other releases in a lock. It collects `remedies`, and `notes` on what it could not settle."""

    def __init__(self, fetched: FetchedLock, upgrades: Sequence[Upgrade], counts: Counts) -> None:
        self.remedies: list[Remedy] = []
        self.notes: list[RemedyNote] = []
        self._fetched, self._upgrades, self._counts = fetched, upgrades, counts
        self._pythons = pythons_of(fetched.lock, fetched.archives, fetched.system)

    def run(self, impacts: Iterable[Impact]) -> None:
        """Seek an upgrade of each locked package that breaks, and a hold of each upgrade that breaks one."""
        fetched, breaks = self._fetched, self._breaks(impacts)
        locked = [one for one in breaks if one.user]
        for name in sorted({one.user or "" for one in locked}):
            pins = [pin for pin in fetched.lock.named()[name] if pin in fetched.archives]
            for pin in pins:
                # An impact does not say in which of several locked versions it lies.
                if len(pins) == 1 or self._is_broken(pin):
                    self._seek_upgrade(pin)
        for upgrade, (old, new) in fetched.swaps(self._upgrades).items():
            cause = upgrade.name, old and old.version, new and new.version
            caused = [one for one in breaks if (one.package, one.old, one.new) == cause]
            if upgrade.old and any(one.user for one in caused):
                self._seek_hold(upgrade.old, upgrade.new, caused)

    def _seek_upgrade(self, pin: Pin) -> None:
        """Find the first newer release that has no breaking impact, and that accepts the lock."""
        newer = [
            one for one in self._offered("upgrade", pin, pin) if comparable(one) > comparable(pin.version)
        ]
        nearly: list[str] = []

        def fits(archive: Archive) -> bool:
            if archive.requirements is None:
                raise WheelogError("only its build would tell its requirements.")
            trial = self._fetched.having(pin, archive)
            unmet = unmet_requirements(trial.lock, trial.archives, trial.system)
            refused = [one for one in unmet if one.requirer == pin]
            if refused and (nearly or any(one.pin == new for one in refused for _, new in self._upgrades)):
                return False
            if self._breaks(trial.impacts_of(self._upgrades, [archive])):
                return False
            if refused:
                bounds = ", ".join(f"`{one.bound}`" for one in refused)
                nearly.append(f"{pin.name} {archive.version} has no breaking impact, but requires {bounds}.")
            return not refused

        found = self._first("upgrade", pin, newer, fits)
        if found:
            self.remedies.append(Remedy("upgrade", pin.name, found))
            for one in self._forbidding(pin, found):
                self._note("upgrade", pin, f"{_requires(one)}, so it would have to move too.")
        else:
            said = f"No newer release of {pin.name} was found that has none of these and accepts the lock."
            self._note("upgrade", pin, said, *nearly)

    def _seek_hold(self, old: Pin, new: Pin | None, caused: Sequence[Impact]) -> None:
        """Find the newest version, from the old pin up to the new one, that breaks nothing."""
        places = {(one.user, one.path, one.line, one.symbol) for one in caused}
        offered = self._offered("hold", old, new or old)
        low, high = comparable(old.version), comparable((new or old).version)
        between = [one for one in reversed(offered) if low < comparable(one) < high]

        def fits(archive: Archive) -> bool:
            impacts = self._fetched.impacts_of_move(old, archive)
            # A break that reading can no longer settle is not cleared.
            doubts = {
                (one.user, one.path, one.line, one.symbol) for one in impacts if one.category == "unsure"
            }
            return not self._breaks(impacts) and places.isdisjoint(doubts)

        allowed = [one for one in between if not (new and self._forbidding(new, one))]
        found = self._first("hold", old, allowed, fits)
        objections = [] if found or not new else self._forbidding(new, old.version)
        if not (found or objections or self._fetched.archives[old].release.artifact.yanked):
            found = old.version
        if found:
            self.remedies.append(Remedy("hold", old.name, found))
        else:
            why = _requires(objections[0]) if objections else f"{old.version} is yanked"
            self._note("hold", old, f"No version of {old.name} to hold at was found: {why}.")

    def _first(
        self, action: Action, pin: Pin, versions: Sequence[str], fits: Callable[[Archive], bool]
    ) -> str | None:
        """Return the first of the versions that is for the lock's Pythons and fits, within the bound."""
        unread: dict[str, str] = {}
        found = None
        for version in versions[:MOST_TRIED]:
            try:
                archive = self._fetched.fetch(pin, version)
                if not archive.release.artifact.yanked and self._runs(archive, pin) and fits(archive):
                    found = version
                    break
            except WheelogError as error:
                unread[version] = without_credentials(str(error))
        if unread:
            first, why = next(iter(unread.items()))
            self._note(action, pin, f"{pin.name} {', '.join(unread)} could not be tried. {first}: {why}")
        if not found and (rest := versions[MOST_TRIED:]):
            left = f"{count(len(rest), 'more release')} of {pin.name}, from {rest[0]} on"
            self._note(action, pin, f"The search stopped at its bound of {MOST_TRIED}. Not tried: {left}.")
        return found

    def _offered(self, action: Action, pin: Pin, like: Pin) -> list[str]:
        """List the versions that are not yanked, oldest first; pre-releases only if `like` is one."""
        try:
            releases = packages.published(self._fetched.archives[pin])
        except WheelogError as error:
            why = without_credentials(str(error))
            self._note(action, pin, f"The releases of {pin.name} could not be listed: {why}")
            return []
        takes_pre = comparable(like.version).is_prerelease
        return [
            one.version for one in releases if not one.artifact.yanked and (takes_pre or not one.prerelease)
        ]

    def _runs(self, archive: Archive, pin: Pin) -> bool:
        """Tell whether a release is for all of the lock's Pythons or, if it names none, for a likely one."""
        fetched = self._fetched
        needed = self._pythons & pin.pythons_on(fetched.system) & fetched.archives[pin].pythons
        return is_for(archive.pythons, needed, fetched.lock)

    def _forbidding(self, pin: Pin, version: str) -> list[Unmet]:
        """List the other locked packages' requirements that forbid this version in the pin's place."""
        fetched, moved = self._fetched, replace(pin, version=version, hashes=frozenset())
        lock = fetched.lock.replacing(pin, moved)
        return [one for one in unmet_requirements(lock, fetched.archives, fetched.system) if one.pin == moved]

    def _is_broken(self, pin: Pin) -> bool:
        try:
            return bool(self._breaks(self._fetched.impacts_of(self._upgrades, [self._fetched.archives[pin]])))
        except WheelogError:
            return True

    def _breaks(self, impacts: Iterable[Impact]) -> list[Impact]:
        return [one for one in impacts if one.category == "breaking" and self._counts(one)]

    def _note(self, action: Action, pin: Pin, *sentences: str) -> None:
        self.notes += (RemedyNote(action, pin.name, sentence) for sentence in sentences)


def _requires(unmet: Unmet) -> str:
    return f"{unmet.requirer.name} {unmet.requirer.version} requires `{unmet.bound}`"
