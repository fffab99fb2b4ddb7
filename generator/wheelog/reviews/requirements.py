"""Whether a lock meets the requirements of a package."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from packaging.requirements import Requirement

from wheelog.model.pythons import ANY_PYTHON, Pythons
from wheelog.reviews.locks.markers import System, sure_targets
from wheelog.reviews.locks.pins import Lock, Pin
from wheelog.reviews.packages import Archive
from wheelog.sources.versions import parse_version


class Unmet(NamedTuple):
    """A requirement that forbids a pin."""

    requirer: Pin
    pin: Pin
    bound: str  # the name, with the clauses that the pin fails: `pydantic<2`


def pythons_of(lock: Lock, archives: Mapping[Pin, Archive], system: System) -> Pythons:
    """Return the lock's Pythons or, if it names none, all that none of its packages refuses."""
    refused = (pin.pythons_on(system) - archives[pin].pythons for pin in lock.pins if pin in archives)
    return lock.pythons or ANY_PYTHON.difference(*refused) or ANY_PYTHON


def is_for(allowed: Pythons, needed: Pythons, lock: Lock) -> bool:
    """Tell whether a release is for all `needed` Pythons or, if the lock names none, for any of them."""
    if not (needed and lock.pythons):
        return not needed or bool(needed & allowed)
    # Only Poetry and PDM hold an upper limit against Pythons that may never exist.
    return needed <= allowed if lock.format in ("poetry", "pdm") else min(needed) in allowed


def unmet_requirements(lock: Lock, archives: Mapping[Pin, Archive], system: System) -> Iterator[Unmet]:
    """Yield each requirement of a fetched package that surely applies, and that its pin does not meet.

    A lock that names no Pythons may be for any one, so there the requirement must fail on all.
    """
    named, pythons = lock.named(), pythons_of(lock, archives, system)

    def alone_on(pin: Pin) -> Pythons:
        # Which of two versions is installed may hang on a marker that is not judged.
        rivals = (other.pythons_on(system) for other in named[pin.name] if other != pin)
        return (pin.pythons_on(system) & pythons).difference(*rivals)

    for requirer in (pin for pin in lock.pins if pin in archives):
        for name, marker, text in archives[requirer].requirements or ():
            for pin in named.get(name, ()):
                if pin.kind == "index" and name != requirer.name and (failed := _failed(text, pin.version)):
                    together = alone_on(requirer) & alone_on(pin)
                    applies = {minor for minor in together if (system, minor) in sure_targets(marker)}
                    if applies and (lock.pythons or applies == together):
                        yield Unmet(requirer, pin, name + failed)


@lru_cache(maxsize=2**12)  # the search for a remedy checks one lock many times
def _failed(requirement: str, version: str) -> str:
    """Return the clauses of the requirement that the version fails. What does not parse fails none."""
    try:
        clauses = Requirement(requirement).specifier
    except (ValueError, RecursionError):
        return ""
    parsed = parse_version(version)
    failed = (one for one in clauses if parsed and not one.contains(parsed, prereleases=True))
    return ",".join(sorted(map(str, failed)))
