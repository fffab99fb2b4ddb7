"""A history as tracks read it: each release is its number in version order."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from wheelog.cache.package import PackageCache
from wheelog.formats import urls
from wheelog.model.comparison import Brief, tree_of
from wheelog.model.files import Place
from wheelog.model.interface import InterfaceName
from wheelog.model.releases import Pair
from wheelog.model.tree import ReleaseTree
from wheelog.site.data.ranges.forks import Forks
from wheelog.sources.metadata import Key


class SummaryPlaces(NamedTuple):
    """The lines behind the entries of one release's summary."""

    api: dict[str, Place | None]
    metadata: dict[Key, Place | None]
    interface: dict[InterfaceName, Place]


class _StoredPlaces(NamedTuple):
    """The same as JSON can hold it, whose keys are only strings."""

    api: dict[str, Place | None]
    metadata: list[tuple[Key, Place | None]]
    interface: list[tuple[InterfaceName, Place]]


class Releases:
    def __init__(self, cache: PackageCache, briefs: Sequence[Brief]) -> None:
        self.briefs = briefs
        self.tree = tree_of(briefs)
        self.forks = Forks(self.tree)
        # In version order and across forks, so that a track's last step gives any release its state.
        self.deltas = list(map(cache.delta, ReleaseTree.straight(self.tree.releases).pairs))
        # Tracks move on together, so one release at a time is asked about.
        self._page = lru_cache(1)(lambda release: urls.Places(briefs[release]))
        self.places = lru_cache(1)(lambda release: _places(cache, briefs[release].pair))

    def link(self, release: int, place: Place | None) -> str | None:
        """Return the address of a place in the release, below the package's folder."""
        return place and self._page(release).url(place, urls.release_url(self.briefs[release].version))


def _places(cache: PackageCache, pair: Pair) -> SummaryPlaces:
    api, metadata, interface = cache.derive(_stored_places, cache, pair)
    return SummaryPlaces(api, dict(metadata), dict(interface))


def _stored_places(cache: PackageCache, pair: Pair) -> _StoredPlaces:
    summary = cache.compare(pair).summary
    return _StoredPlaces(
        {name: one.place for one in summary.api for name in (one.symbol, *one.aliases)},
        [(Key(one.field, one.scope, one.name), one.place) for one in summary.metadata],
        [(InterfaceName(one.kind, one.name), one.place) for one in summary.interface],
    )
