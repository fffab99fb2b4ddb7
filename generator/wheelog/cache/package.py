"""One package's stored releases, and every result derived from them, each computed once."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from wheelog.api.public import SurfaceReader
from wheelog.cache.stages import Stage, stage_of
from wheelog.cache.store import Store
from wheelog.compare.deltas import Delta, release_delta
from wheelog.compare.deprecations import with_deprecation_dates
from wheelog.compare.facts import Facts
from wheelog.compare.hunks import diff_body, parse_hunks
from wheelog.compare.releases import Stored, as_of_today, compare_releases
from wheelog.config.settings import Settings
from wheelog.model.comparison import Comparison
from wheelog.model.errors import UnreadableArchive
from wheelog.model.files import Hunk, Member, Snapshot
from wheelog.model.keys import key_of
from wheelog.model.releases import Pair, Release
from wheelog.sources.snapshot import read_snapshot

T = TypeVar("T")
# Neighbouring releases share most of their files, so recent analyses stay in memory.
ANALYSES_IN_MEMORY = 4096
# One comparison reads a changed file and its diff several times. Those below this size stay in memory.
SMALL_FILE = 100_000


class PackageCache:
    """Each worker process opens its own."""

    def __init__(self, package: str, settings: Settings, path: Path, temporary: bool = False) -> None:
        self.package = package
        self.settings = settings
        self.store = Store(path, temporary)
        self._reading = "" if temporary else stage_of(read_snapshot).version
        self._entries: dict[bytes, Member] = {}
        self._surfaces = SurfaceReader(self)
        self.snapshot = lru_cache(maxsize=4)(self._snapshot)
        self.facts = lru_cache(maxsize=4)(self._facts)
        self._small_blob = lru_cache(maxsize=128)(self.store.read_blob)
        self._small_diff = lru_cache(maxsize=128)(self._diff)
        self._analysed = lru_cache(maxsize=ANALYSES_IN_MEMORY)(self._analyse)

    def commit(self) -> None:
        self.store.commit()

    def derive(
        self, function: Callable[..., T], identity: object, arguments: Callable[[], tuple[Any, ...]]
    ) -> T:
        """`function(*arguments())`, computed once. `identity` stands for the arguments in the store."""
        stage: Stage[T] = stage_of(function)
        return self.store.recall(stage, key_of(identity), lambda: function(*arguments()))

    def has_derived(self, function: Callable[..., object], identity: object) -> bool:
        return self.store.has(stage_of(function), key_of(identity))

    def holds(self, release: Release) -> bool:
        return self.store.has(stage_of(read_snapshot), self.release_key(release))

    def ingest(self, download: tuple[Release, Path]) -> str | None:
        """Read the archive into the store; if it cannot be read, say why."""
        release, path = download
        try:
            keep = self.store.keep_blob
            snapshot = read_snapshot(
                path, self.package, release.artifact, self.settings, keep, self._entries, self.derive
            )
        except UnreadableArchive as refusal:
            return str(refusal)
        self.store.keep(stage_of(read_snapshot), self.release_key(release), snapshot)
        return None

    def release_key(self, release: Release) -> str:
        """Stands for the release's snapshot in the identity of whatever is derived from it."""
        # The limits are part of the key, so that a warm cache refuses what a cold one would.
        limits = self.settings.values("limit")
        del limits["max_rename_candidates"]
        return key_of(
            release.artifact.identity, release.artifact.filename, release.version, limits, self._reading
        )

    def read(self, member: Member | None) -> bytes:
        """A file that is absent, binary or too large has no text."""
        if not (member and member.readable):
            return b""
        return self._small_blob(member.digest) if member.size < SMALL_FILE else self.read_blob(member.digest)

    def read_blob(self, digest: str) -> bytes:
        return self.store.read_blob(digest)

    def analyse(self, analysis: Callable[[bytes], T], member: Member) -> T:
        result: T = self._analysed(analysis, member.digest if member.readable else None)
        return result

    def diff_body(self, old: Member | None, new: Member | None) -> bytes:
        digests = [side.digest if side and side.readable else None for side in (old, new)]
        if digests[0] == digests[1]:
            return b""
        return self.derive(diff_body, digests, lambda: (self.read(old), self.read(new)))

    def diff(self, old: Member | None, new: Member | None) -> list[Hunk]:
        small = all(side.size < SMALL_FILE for side in (old, new) if side)
        return self._small_diff(old, new) if small else self._diff(old, new)

    def pair_key(self, pair: Pair) -> str:
        """Stands for the pair's comparison in the identity of whatever is derived from it."""
        sides = [release and self.release_key(release) for release in pair]
        comparing = self._reading and stage_of(compare_releases).version
        return key_of(sides, self.settings.max_rename_candidates, comparing)

    def has_compared(self, pair: Pair) -> bool:
        return self.has_derived(compare_releases, self.pair_key(pair))

    def compare(self, pair: Pair) -> Comparison:
        def arguments() -> tuple[Any, ...]:
            return self.package, *self._stored(pair), self, self.settings.max_rename_candidates

        return as_of_today(self.derive(compare_releases, self.pair_key(pair), arguments), pair, self.settings)

    def comparisons(self, pairs: Sequence[Pair]) -> list[Comparison]:
        """Of a whole history, oldest first."""
        return with_deprecation_dates([self.compare(pair) for pair in pairs])

    def delta(self, pair: Pair) -> Delta:
        return self.derive(release_delta, self.pair_key(pair), lambda: self._stored(pair))

    def _stored(self, pair: Pair) -> tuple[Stored | None, Stored]:
        def stored(release: Release) -> Stored:
            return Stored(release, self.snapshot(release), self.facts(release))

        old, new = pair
        return stored(old) if old else None, stored(new)

    def _diff(self, old: Member | None, new: Member | None) -> list[Hunk]:
        return parse_hunks(self.diff_body(old, new))

    def _snapshot(self, release: Release) -> Snapshot:
        snapshot: Snapshot = self.store.read(stage_of(read_snapshot), self.release_key(release))
        return snapshot

    def _facts(self, release: Release) -> Facts:
        # Not stored: with each file's analyses at hand, putting them together is as quick as reading them.
        return Facts(self.snapshot(release), release.version, self, self._surfaces)

    def _analyse(self, analysis: Callable[[bytes], Any], digest: str | None) -> Any:
        return self.derive(analysis, digest, lambda: (self.read_blob(digest) if digest else b"",))
