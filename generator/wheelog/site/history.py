"""What a package's folder shows. It holds no comparison: whoever needs one loads it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from wheelog.cache.package import PackageCache
from wheelog.cache.segments import Segment
from wheelog.compare.deprecations import dated
from wheelog.history.events import FileGroup, trace_files
from wheelog.model.comparison import Brief, Comparison, FinalRange, tree_of
from wheelog.model.files import Place
from wheelog.model.notes import Notes
from wheelog.model.releases import Pair, ProjectStatus, Release
from wheelog.model.summary import DeprecationDate
from wheelog.model.tree import ReleaseTree
from wheelog.release_notes import ReleaseNotes, with_notes
from wheelog.site.pages.timeline import PinMark

# On a review's site: by old and new version, each symbol that has an impact, with its changed line.
Causes = Mapping[tuple[str, str], tuple[tuple[str, Place], ...]]


class Upgrade(NamedTuple):
    """A pair, with what only its history tells. As a plain value, it stands for the whole comparison."""

    pair: Pair
    dates: tuple[DeprecationDate, ...] = ()
    notes: Notes = Notes()  # the authors', not yet parsed

    def comparison(self, cache: PackageCache) -> Comparison:
        return with_notes(cache, dated(cache.compare(self.pair), self.dates), self.notes)


@dataclass(frozen=True)
class History:
    tree: ReleaseTree
    segments: Sequence[Segment]
    briefs: Sequence[Brief]  # one per readable release
    pinned: Sequence[tuple[Release, Release]]
    left_out: int  # releases that the settings do not select
    base_url: str  # the folder's public address, if it is known
    status: ProjectStatus | None
    ranges: Mapping[str, FinalRange]  # by the version of the final
    notes: ReleaseNotes  # of each pair, pinned pair and range
    causes: Causes
    pins: tuple[PinMark, ...]  # on a lock's site

    @cached_property
    def readable(self) -> ReleaseTree:
        """The tree without its gaps."""
        return tree_of(self.briefs)

    @cached_property
    def groups(self) -> list[FileGroup]:
        return trace_files(self.briefs)

    @cached_property
    def upgrades(self) -> dict[str, Upgrade]:
        """By version, the upgrade to each readable release from its previous one."""
        return {
            one.version: Upgrade(one.pair, one.deprecation_dates, self.notes.of(one.pair))
            for one in self.briefs
        }

    def summarised(self, version: str) -> Upgrade:
        """Return the upgrade that a release's headline speaks of: for a final, its whole range."""
        if whole := self.ranges.get(version):
            return Upgrade(whole.pair, whole.dates, self.notes.of(whole.pair))
        return self.upgrades[version]
