"""The row of one pin: the review of its move to the latest release, and a walk over those between."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from wheelog.compare.releases import is_ignored
from wheelog.config.settings import Settings
from wheelog.model.addresses import without_credentials
from wheelog.model.errors import WheelogError
from wheelog.model.keys import key_of
from wheelog.model.releases import Artifact, Listing, Release
from wheelog.model.remembering import forget_package
from wheelog.release_notes import NOT_FETCHED
from wheelog.reviews import packages
from wheelog.reviews.advice import with_destination
from wheelog.reviews.examine import ordered, unmet_findings
from wheelog.reviews.fetched import FetchedLock
from wheelog.reviews.locks.markers import SYSTEMS, System, system_of
from wheelog.reviews.locks.pins import Lock, Pin
from wheelog.reviews.outdated.offers import NeededPythons
from wheelog.reviews.outdated.results import MOST_CHECKED, Bound, CurrentPackage, OutdatedPackage
from wheelog.reviews.packages import Archive, Importable
from wheelog.reviews.plan import Upgrade
from wheelog.reviews.requirements import unmet_requirements
from wheelog.reviews.results import NotReviewed, PackageFinding, Review, Searched
from wheelog.reviews.tasks import Tasks
from wheelog.reviews.unread import unread_files
from wheelog.runtime.progress import display
from wheelog.sources.versions import same_version

Verdict = Literal["clear", "breaks", "for other Pythons"]


class Row(NamedTuple):
    """What was found for one pin. It is either behind or current."""

    behind: OutdatedPackage | None
    current: CurrentPackage | None
    verdicts: dict[str, Verdict]  # of the releases that were read, by the key of their files
    not_reviewed: tuple[NotReviewed, ...] = ()
    ignored: int = 0
    own_files: int = 0
    is_final: bool = True  # false if something failed that the next run should try again


class Surroundings(NamedTuple):
    """All that stays fixed while one pin moves."""

    lock: Lock
    archives: Mapping[Pin, Archive]
    importable: Mapping[Archive, Importable]
    source: Path
    settings: Settings
    ignore: Mapping[str, Sequence[str]]  # each package's patterns


@dataclass(frozen=True)
class Offer:
    """A pin, with the releases that it could move to."""

    pin: Pin
    listing: Listing
    releases: Sequence[Release]  # oldest first
    needed: NeededPythons


def files_key(files: Sequence[Artifact]) -> str:
    """Return a key for what a source lists. A folder lists no hashes, so its files' times stand in."""

    def described(file: Artifact) -> tuple[object, ...]:
        stamp = "://" in file.location or Path(file.location).stat().st_mtime_ns
        return replace(file, location=file.identity), stamp

    return key_of(list(map(described, files)))


def systems_of(pin: Pin, platform: str) -> list[System]:
    """List the systems on which a review would judge the pin's move, the configured one if it can."""
    systems = Upgrade(pin, pin).judged_on(system_of(platform))
    return [one for one in SYSTEMS if one in systems]


def settings_on_own_system(pin: Pin, settings: Settings) -> Settings:
    """Return the settings, with another system's platform if the configured one does not install the pin."""
    [system, *_] = systems_of(pin, settings.platform)
    return settings if system == system_of(settings.platform) else replace(settings, platform=system.platform)


def judge_pin(offer: Offer, around: Surroundings, known: Mapping[str, Verdict]) -> Row:
    """Work out a pin's row. `known` has the verdicts of an earlier run in the same surroundings."""
    shown = display.set(None)  # the pins are counted, not the steps of each
    try:
        with closing(Tasks(replace(around.settings, jobs=1), ())) as tasks:
            return _Judge(offer, around, tasks, known).row()
    finally:
        display.reset(shown)
        forget_package()


class _Judge:
    def __init__(
        self, offer: Offer, around: Surroundings, tasks: Tasks, known: Mapping[str, Verdict]
    ) -> None:
        self._offer, self._pin, self._around, self._tasks = offer, offer.pin, around, tasks
        self._known = known
        self._verdicts: dict[str, Verdict] = {}
        self._fetch = lru_cache(maxsize=len(SYSTEMS))(self._fetch_release)

    def row(self) -> Row:
        """Review the move to the latest release, and then find how far the pin is clear."""
        pin, offered = self._pin, self._offer.releases
        listed = [one.version for one in offered if self._offer.needed.accept_listed(one)]
        latest = next(filter(self._is_for_the_pythons, reversed(listed)), None)
        newest = offered[-1].version if offered and offered[-1].version != latest else None
        if not latest:
            return Row(None, CurrentPackage(pin.name, pin.version, newest), self._verdicts)
        versions = listed[: listed.index(latest) + 1]
        reviews, rows = zip(*(self._review(at, latest) for at in range(len(self._locks))), strict=True)
        parts = {
            name: tuple(one for review in reviews for one in getattr(review, name))
            for name in ("impacts", "findings", "not_reviewed")
        }
        review = ordered(replace(reviews[0], **parts), lambda name: self._around.ignore.get(name, ()))
        breaks = any(one.category == "breaking" for one in review.impacts)
        self._verdicts[self._key(latest)] = "breaks" if breaks else "clear"
        row = replace(rows[0], impacts=review.impacts, findings=review.findings, newest=newest)
        row, failure = self._walked(replace(row, behind=len(versions)), versions)
        gaps = (*failure, *review.not_reviewed)
        is_final = not any(one.failed or NOT_FETCHED in one.reason for one in gaps)
        return Row(row, None, self._verdicts, gaps, review.ignored, review.searched.own_files, is_final)

    @cached_property
    def _locks(self) -> list[FetchedLock]:
        """The lock as it runs on each system on which the move is judged."""
        lock, archives, importable, source, settings, _ = self._around
        home = FetchedLock(lock, archives, source, settings, self._tasks, importable=importable)

        def abroad(system: System) -> FetchedLock:
            there = home.on(system)
            own = packages.fetch(self._pin, there.archives[self._pin].settings, self._offer.listing)
            return there.having(self._pin, own)

        return [
            home if one == home.system else abroad(one) for one in systems_of(self._pin, settings.platform)
        ]

    def _review(self, system: int, version: str) -> tuple[Review, OutdatedPackage]:
        """Review the move on one system. Return that, and the row as far as the review does not fill it."""
        pin, fetched = self._pin, self._locks[system]
        old, new = fetched.archives[pin], self._fetch(system, version)
        compared = packages.compare(old, replace(new, status=None))  # that is said of the pin
        moved, upgrade = fetched.after_move(pin, new)
        swaps = moved.swaps([upgrade])
        impacts = [with_destination(one, compared.moved) for one in moved.impacts_of([upgrade])]
        if fetched.system != system_of(self._around.settings.platform):
            impacts = [replace(one, message=f"{one.message}, on {fetched.system.name}") for one in impacts]
        usages = moved.usages(swaps.values())
        found = (
            PackageFinding(pin.name, version, one.kind, one.path, one.line, one.message)
            for one in compared.findings
        )
        notes = [NotReviewed(pin.name, compared.unread_notes)] if compared.unread_notes else []
        review = Review(
            pin.version,
            version,
            False,
            impacts=tuple(impacts),
            findings=(*found, *unmet_findings(moved, [upgrade])),
            not_reviewed=(*unread_files({swaps[upgrade]: compared}, usages), *notes),
            searched=Searched(own_files=usages[None].files),
        )
        row = OutdatedPackage(pin.name, pin.version, version, 0, pin.version, compared.advisories)
        return review, replace(row, headline=compared.headline, held_back_by=tuple(_bounds(moved, upgrade)))

    def _walked(
        self, row: OutdatedPackage, versions: Sequence[str]
    ) -> tuple[OutdatedPackage, list[NotReviewed]]:
        """Check the versions in turn, up to the first that breaks. Return the row, and what failed."""
        for version in versions[:MOST_CHECKED]:
            try:
                verdict = self._verdict(version)
            except WheelogError as error:
                said = f"{version} could not be checked: {without_credentials(str(error))}"
                return replace(row, unchecked=said), [NotReviewed(row.package, said, failed=True)]
            gc.collect(1)
            if verdict == "breaks":
                return replace(row, breaks_at=version), []
            if verdict == "clear":
                row = replace(row, clear_to=version)
        if versions[MOST_CHECKED:]:
            row = replace(row, unchecked=f"only the first {MOST_CHECKED} releases after the pin are checked")
        return row, []

    def _verdict(self, version: str) -> Verdict:
        key = self._key(version)
        if verdict := self._verdicts.get(key) or self._known.get(key):
            self._verdicts[key] = verdict
        elif self._is_for_the_pythons(version):
            self._verdicts[key] = "breaks" if self._breaks(version) else "clear"
        return self._verdicts[key]

    def _breaks(self, version: str) -> bool:
        patterns = self._around.ignore.get(self._pin.name, ())
        return any(
            one.category == "breaking" and not is_ignored(one.symbol, (), patterns)
            for at, fetched in enumerate(self._locks)
            for one in fetched.impacts_of_move(self._pin, self._fetch(at, version))
        )

    def _is_for_the_pythons(self, version: str) -> bool:
        """Tell whether the release's own metadata allows the project's Pythons, and note it if not."""
        key = self._key(version)
        refused = self._known.get(key) == "for other Pythons"
        if refused or not self._offer.needed.accept(self._fetch(0, version).pythons):
            self._verdicts[key] = "for other Pythons"
            return False
        return True

    def _fetch_release(self, system: int, version: str) -> Archive:
        return self._locks[system].fetch(self._pin, version, self._offer.listing)

    def _key(self, version: str) -> str:
        return files_key([one for one in self._offer.listing.artifacts if same_version(one.version, version)])


def _bounds(moved: FetchedLock, upgrade: Upgrade) -> Iterator[Bound]:
    for requirer, pin, bound in unmet_requirements(moved.lock, moved.archives, moved.system):
        if pin == upgrade.new:
            yield Bound(requirer.name, requirer.version, bound)
