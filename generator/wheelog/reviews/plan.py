"""What differs between two locks, as far as they themselves say."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wheelog.model.text import count
from wheelog.reviews.locks.markers import ANY_TARGET, System, Targets
from wheelog.reviews.locks.pins import Lock, Pin
from wheelog.reviews.results import NotReviewed, PackageFinding
from wheelog.sources.versions import comparable, same_version

_WHY_NOT = {
    "git": "it comes from a repository, {source}",
    "url": "it comes from an address, {source}",
    "path": "it comes from a path, {source}",
    "unpinned": "it is not pinned to one version",
}


class Upgrade(NamedTuple):
    """One version in place of another; an addition or a removal has one side."""

    old: Pin | None
    new: Pin | None

    @property
    def name(self) -> str:
        return self.pins[0].name

    @property
    def pins(self) -> list[Pin]:
        return [pin for pin in self if pin]

    @property
    def targets(self) -> Targets:
        """Return the systems and Pythons on which the new pin replaces the old one."""
        return ANY_TARGET.intersection(*(pin.targets for pin in self.pins))

    def judged_on(self, home: System) -> set[System]:
        """Return the configured system or, if the upgrade passes that by, the systems that it concerns."""
        systems = {system for system, _ in self.targets}
        return systems if self.old and systems and home not in systems else {home}


class Plan(NamedTuple):
    """What two locks show before anything is fetched. `same` is true if they lock the same things."""

    upgrades: list[Upgrade]
    findings: list[PackageFinding]
    not_reviewed: list[NotReviewed]
    same: bool


def plan_review(old: Lock, new: Lock) -> Plan:
    """Compare two locks: list the upgrades, changed sources and hashes, and what cannot be reviewed."""
    upgrades: list[Upgrade] = []
    findings: list[PackageFinding] = []
    not_reviewed: list[NotReviewed] = []
    same = True
    old_pins, new_pins = old.named(), new.named()
    for name in sorted(old_pins.keys() | new_pins.keys()):
        before, after = old_pins.get(name, []), new_pins.get(name, [])
        findings += _changed_source(before, after, old.format == new.format)
        if any(pin.kind == "own" for pin in before + after):
            continue
        if any(pin.kind != "index" for pin in before + after):
            changed = _locked_values(before) != _locked_values(after)
            same = same and not changed
            not_reviewed.append(NotReviewed(name, _why_not(before, after, changed)))
        released_before, released = ([pin for pin in pins if pin.kind == "index"] for pins in (before, after))
        if released or not after:  # one that moves to a repository is not removed
            upgrades += _pair(released_before, released) + _shifted(released_before, released)
        for was, pin in ((was, pin) for pin in released for was in released_before if _same(was, pin)):
            if replaced := _replaced_hash(was, pin):
                findings.append(PackageFinding(name, pin.version, "changed-hash", None, 0, replaced))
            elif was.hashes and (more := _digests(pin) - _digests(was)):
                reason = f"the lock now allows {count(len(more), 'more file')} of {pin.version}, not compared"
                not_reviewed.append(NotReviewed(name, reason))
                same = False
    return Plan(upgrades, findings, not_reviewed, same and not upgrades and not findings)


def _pair(before: Sequence[Pin], after: Sequence[Pin]) -> list[Upgrade]:
    """Pair the versions of one name that go with those that come. A lock may hold several at once."""
    gone, come = (
        sorted((pin for pin in pins if not any(_same(pin, other) for other in others)), key=_order)
        for pins, others in ((before, after), (after, before))
    )
    if len(gone) == len(come) and all(old.targets & new.targets for old, new in zip(gone, come, strict=True)):
        return list(map(Upgrade, gone, come))
    upgrades = [Upgrade(_nearest(pin, gone) or _nearest(pin, before), pin) for pin in come]
    paired = {upgrade.old for upgrade in upgrades}
    return upgrades + [Upgrade(pin, _nearest(pin, after)) for pin in gone if pin not in paired]


def _shifted(before: Sequence[Pin], after: Sequence[Pin]) -> list[Upgrade]:
    """Pair versions that both stay in the lock, where one takes over some targets of the other."""
    staying = [(was, pin) for was in before for pin in after if _same(was, pin)]
    return [
        Upgrade(loser_was, winner)
        for loser_was, loser in staying
        for winner_was, winner in staying
        if not _same(loser, winner)
        and (loser_was.targets - loser.targets) & (winner.targets - winner_was.targets)
    ]


def _nearest(pin: Pin, others: Sequence[Pin]) -> Pin | None:
    """Return the next lower pin, or else the lowest, among those that share a target with this one."""
    shared = sorted((other for other in others if other.targets & pin.targets), key=_order)
    lower = [other for other in shared if _order(other) < _order(pin)]
    return lower[-1] if lower else next(iter(shared), None)


def _order(pin: Pin) -> tuple[object, str]:
    return comparable(pin.version), pin.version


def _same(one: Pin, other: Pin) -> bool:
    return same_version(one.version, other.version)


def _locked_values(pins: Sequence[Pin]) -> set[object]:
    return {(pin.kind, pin.version, pin.source, pin.hashes) for pin in pins}


def _why_not(before: Sequence[Pin], after: Sequence[Pin], changed: bool) -> str:
    """Say why a name that is not pinned to an index's release is not reviewed."""
    elsewhere = next(pin for pin in (*after, *before) if pin.kind != "index")
    reason = _WHY_NOT[elsewhere.kind].format(source=elsewhere.source)
    if elsewhere not in after:
        return f"before, {reason.replace('comes', 'came').replace(' is ', ' was ', 1)}"
    if not (changed and before):
        return reason + ("; it is new" if changed else "")
    old, new = (pins[0].version[: 12 if pins[0].kind == "git" else 100] for pins in (before, after))
    return f"{reason}; it changed" + (f" from {old} to {new}" if old and new and old != new else "")


def _changed_source(before: Sequence[Pin], after: Sequence[Pin], alike: bool) -> Iterator[PackageFinding]:
    """Yield a finding for each pin from a new source. `alike` says that both locks have one format."""

    def place(pin: Pin) -> str:
        return pin.source or "the default index"

    def agree(was: Pin, pin: Pin) -> bool:
        kinds = {was.kind, pin.kind}
        if alike or not kinds <= {"index", "unpinned"}:
            return was.source == pin.source or kinds <= {"own", "path"}
        # Formats differ in how much they say: the index, only its host, or nothing.
        shorter, longer = sorted((was.source, pin.source), key=len)
        return not shorter or f"{longer}/".startswith(f"{shorter}/")

    for pin in after if before else ():
        if not any(agree(was, pin) for was in before):
            message = f"it now comes from {place(pin)}, and came from {place(before[0])}"
            yield PackageFinding(pin.name, pin.version[:40], "changed-source", None, 0, message)


def _digests(pin: Pin) -> set[str]:
    return {digest for _, digest in pin.hashes}


def _replaced_hash(old: Pin, new: Pin) -> str | None:
    """Say that a version is now locked to other bytes, or return None.

    Files that only come or go do not count: that happens when a lock covers other platforms.
    """
    lost, gained = _digests(old) - _digests(new), _digests(new) - _digests(old)
    if not {digest.partition(":")[0] for digest in lost} & {digest.partition(":")[0] for digest in gained}:
        return None
    files = {file for file, digest in old.hashes if digest in lost} & {
        file for file, digest in new.hashes if digest in gained
    }
    if files - {""}:
        return f"the version is the same, but the lock has another hash for {min(files - {''})}"
    named = all(file for file, _ in old.hashes | new.hashes)
    if named and _digests(old) & _digests(new):
        return None
    fresh = count(len(gained), "new hash", "new hashes")
    return f"the version is the same, but the lock has {fresh} in place of {len(lost)}"
