"""A history in runs of releases, whose stored results an update leaves alone."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from wheelog.cache.package import PackageCache
from wheelog.model.keys import key_of
from wheelog.model.releases import Pair

RARITIES = (8, 64, 512)


@dataclass(frozen=True)
class Segment:
    """A run of releases, each with its previous one. Its key covers only their bytes."""

    cache_key: str
    pairs: tuple[Pair, ...] = field(repr=False)

    @property
    def versions(self) -> list[str]:
        return [new.version for _, new in self.pairs]


def pairs_in(segments: Iterable[Segment]) -> list[Pair]:
    return [pair for segment in segments for pair in segment.pairs]


def segments_of(cache: PackageCache, pairs: Sequence[Pair]) -> list[Segment]:
    """Cut a history into segments: short ones where it changes, and long ones elsewhere.

    A search asks every segment, so there are few.
    A segment ends at the last version of each rarity, which the version's own hash decides, and with `last`
    at the first too. So a new or a dropped release seldom changes more than a short one.
    """
    hashes = [zlib.crc32(new.version.encode()) for _, new in pairs]
    ends = {0, len(pairs)}
    for rarity in RARITIES:
        rare = [position + 1 for position, value in enumerate(hashes) if value % rarity == 0]
        ends.update(rare[:1] if cache.settings.last else (), rare[-1:])
    runs = (tuple(pairs[start:end]) for start, end in pairwise(sorted(ends)))
    return [Segment(key_of(list(map(cache.pair_key, run))), run) for run in runs]
