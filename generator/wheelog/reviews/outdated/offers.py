"""Which releases a pin could move to, as far as a listing tells."""

from typing import NamedTuple

from wheelog.config.settings import Settings
from wheelog.model.errors import WheelogError
from wheelog.model.pythons import ANY_PYTHON, Pythons, allows, pythons_of_range
from wheelog.model.releases import Listing, Release
from wheelog.reviews.locks.pins import Lock, Pin
from wheelog.reviews.requirements import is_for
from wheelog.sources.selection import choose_releases, filter_releases
from wheelog.sources.versions import comparable, same_version


class NeededPythons(NamedTuple):
    """The Pythons that a release must be for, to take a pin's place."""

    pythons: Pythons
    lock: Lock  # only its format counts, and whether it names Pythons

    def accept(self, allowed: Pythons) -> bool:
        return is_for(allowed, self.pythons, self.lock)

    def accept_listed(self, release: Release) -> bool:
        """Tell whether the release may do. If the index lists no range, only its archive can say no."""
        listed = release.artifact.requires_python or ""
        return self.accept(pythons_of_range(listed) or (frozenset() if allows(listed, "2.7") else ANY_PYTHON))


def newer_releases(pin: Pin, listing: Listing, settings: Settings) -> list[Release]:
    """List the releases after the pin that `versions` selects, oldest first, yanked ones too.

    Pre-releases count only if the pin is one.
    """
    published = choose_releases(listing.artifacts, settings)
    pinned = comparable(pin.version)
    wanted = Settings(versions=settings.versions, no_pre=settings.no_pre or not pinned.is_prerelease)
    try:
        selected = filter_releases(pin.name, published, wanted)
    except WheelogError:  # none is selected
        return []
    return [one for one in selected if comparable(one.version) > pinned]


def offered_releases(pin: Pin, listing: Listing, settings: Settings) -> list[Release]:
    """List the newer releases that are not yanked, and that have a file for the platform if the pin has."""
    own = [one for one in listing.artifacts if same_version(one.version, pin.version)]
    is_foreign = any(one.gap for one in choose_releases(own, settings))
    newer = newer_releases(pin, listing, settings)
    return [one for one in newer if not one.artifact.yanked and (is_foreign or not one.gap)]
