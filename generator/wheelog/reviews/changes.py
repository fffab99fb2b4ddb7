"""Each package that comes, goes or changes its version, and who asks for it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from wheelog.reviews.locks.pins import Lock, Pin
from wheelog.reviews.locks.revisions import Locks
from wheelog.reviews.packages import Archive, Compared
from wheelog.reviews.plan import Upgrade
from wheelog.reviews.results import Change, Status
from wheelog.sources.versions import comparable


def list_changes(
    locks: Locks,
    upgrades: Sequence[Upgrade],
    results: Mapping[Upgrade, Compared],
    archives: Mapping[Pin, Archive],
) -> tuple[Change, ...]:
    """Describe each upgrade for the report.

    Direct dependencies come first, then those that no package requires, since they may be direct too.
    """
    before, after = (requirers_in(lock, archives) for lock in (locks.old, locks.new))
    changes = []
    for upgrade in upgrades:
        lock, requirers = (locks.new, after) if upgrade.new else (locks.old, before)
        required_by = tuple(sorted(requirers.get(upgrade.name, ())))
        direct = is_direct(upgrade.name, lock)
        result = results.get(upgrade)
        headline = result.headline if result else "not reviewed" if upgrade.new else "no longer locked"
        advisories = result.advisories if result else ()
        old, new = (pin.version if pin else None for pin in upgrade)
        changes.append(
            Change(upgrade.name, old, new, _status(upgrade), headline, direct, required_by, advisories)
        )
    return tuple(
        sorted(
            changes, key=lambda change: (not change.direct, not change.direct and bool(change.required_by))
        )
    )


def is_direct(name: str, lock: Lock) -> bool | None:
    """Tell whether the project itself asks for the package, or return None if nothing says."""
    return name in lock.direct if lock.direct & lock.named().keys() else None


def _status(upgrade: Upgrade) -> Status:
    old, new = upgrade
    if not (old and new):
        return "added" if new else "removed"
    return "downgraded" if comparable(new.version) < comparable(old.version) else "upgraded"


def requirers_in(lock: Lock, archives: Mapping[Pin, Archive]) -> dict[str, set[str]]:
    """Map each name to the locked packages that require it.

    The lock knows which extras are on, so the packages' metadata is used only if the lock does not say.
    """
    pins = [pin for pin in lock.pins if pin.kind != "own"]
    # A package that stays may be locked with other hashes, and was fetched for the new lock alone.
    fetched = {(pin.name, pin.version): archive for pin, archive in archives.items()}
    has_edges = any(pin.requires for pin in pins)
    requirers = defaultdict(set)
    for pin in pins:
        archive = fetched.get((pin.name, pin.version))
        for name in pin.requires if has_edges or not archive else archive.requires:
            requirers[name].add(pin.name)
    return requirers
