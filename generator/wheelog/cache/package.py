"""One package's stored releases, and every result derived from them, each computed once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from wheelog.api.public import SurfaceReader
from wheelog.cache.stages import stage_of
from wheelog.cache.store import Store
from wheelog.compare.deltas import Delta, release_delta
from wheelog.compare.deprecations import dated, with_deprecation_dates
from wheelog.compare.facts import Facts
from wheelog.compare.hunks import diff_body, parse_hunks
from wheelog.compare.releases import as_of_today, compare_releases
from wheelog.config.settings import Settings
from wheelog.model.comparison import Comparison, FinalRange
from wheelog.model.errors import UnreadableArchive
from wheelog.model.files import Hunk, Member, Snapshot
from wheelog.model.keys import digest_of, key_of
from wheelog.model.releases import Pair, Release
from wheelog.sources.members import Inflated, Keep, gzip_body, inflate_member
from wheelog.sources.snapshot import read_snapshot

P = ParamSpec("P")
T = TypeVar("T")
# Neighbouring releases share most of their files, so the analyses of the last few stay in memory.
ANALYSES_PER_FILE = 2
FEWEST_ANALYSES, MOST_ANALYSES = 128, 4096
# One comparison reads a changed file and its diff several times. Those below this size stay in memory.
SMALL_FILE = 100_000


@dataclass(frozen=True)
class StoredRelease:
    """A release as an argument of `derive`. Nothing is loaded before it is asked for."""

    release: Release
    contents: "PackageCache"
    cache_key: str

    @property
    def snapshot(self) -> Snapshot:
        return self.contents.snapshot(self.release)

    @property
    def facts(self) -> Facts:
        return self.contents.facts(self.release)


class PackageCache:
    """Reads and fills one package's store. Each worker process opens its own."""

    def __init__(self, package: str, settings: Settings, path: Path, temporary: bool = False) -> None:
        self.package = package
        self.settings = settings
        self.store = Store(path, temporary)
        self._entries: dict[bytes, Member] = {}
        self._surfaces = SurfaceReader(self)
        self._release_key = cache(lambda *names: key_of(*names, self._reading))
        self.snapshot = lru_cache(maxsize=4)(self._snapshot)
        self.facts = lru_cache(maxsize=4)(self._facts)
        self._small_blob = lru_cache(maxsize=128)(self.store.read_blob)
        self._small_diff = lru_cache(maxsize=128)(self._diff)
        self._analysed = lru_cache(maxsize=FEWEST_ANALYSES)(self._derive_from_texts)

    def commit(self) -> None:
        self.store.commit()

    def hand_over(self) -> None:
        """Commit and close the store, since SQLite forbids carrying a connection into a fork."""
        self.store.commit()
        self.store.close()

    def close(self) -> None:
        """Close the store, and free what is held in memory, which refers back to this object."""
        self.store.close()
        self._entries.clear()
        self._surfaces = SurfaceReader(self)
        for held in (self.snapshot, self.facts, self._small_blob, self._small_diff, self._analysed):
            held.cache_clear()

    def derive(self, function: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        """Return `function(*arguments)`, from the store if it has been computed before.

        The key is made from the arguments. A plain value counts by its `repr`, and any other object
        must have a `cache_key` that stands for it.
        """
        key = self._key_of([*arguments, *sorted(named), *(named[name] for name in sorted(named))])
        result: T = self.store.recall(stage_of(function), key, lambda: function(*arguments, **named))
        return result

    @cached_property
    def cache_key(self) -> str:
        """Stand for all that this cache adds to an answer: its package, its settings and its code."""
        shaping = self.settings.values("page", "summary", "limit") | {"pairs": None, "notes_dir": None}
        return key_of(self.package, shaping, self.store.version_of(__name__))

    def pair_key(self, pair: Pair) -> tuple[str, str]:
        """Stand for the bytes of both releases."""
        old, new = pair
        return self.stored(old).cache_key if old else "", self.stored(new).cache_key

    def history_keys(self, pairs: Iterable[Pair]) -> list[str]:
        """Return for each pair a key that stands for the whole history up to it."""
        keys = [self.cache_key]
        for pair in pairs:
            keys.append(key_of(keys[-1], *self.pair_key(pair)))
        return keys[1:]

    def holds(self, release: Release) -> bool:
        return self.store.has(stage_of(read_snapshot), self.stored(release).cache_key)

    def ingest(self, download: tuple[Release, Path]) -> str | None:
        """Read the archive into the store. Return why it cannot be read, or None."""
        release, path = download
        try:
            keep = self.store.keep_blob
            snapshot = read_snapshot(
                path, self.package, release.artifact, self.settings, keep, self._entries, self._inflate
            )
        except UnreadableArchive as refusal:
            return str(refusal)
        self.store.keep(stage_of(read_snapshot), self.stored(release).cache_key, snapshot)
        return None

    def stored(self, release: Release) -> StoredRelease:
        """Return the release with its contents. Its key covers its bytes, and nothing that is only listed."""
        artifact = release.artifact
        return StoredRelease(
            release, self, self._release_key(artifact.identity, artifact.filename, release.version)
        )

    def read(self, member: Member | None) -> bytes:
        """Return the member's text, which is empty if it is absent, binary or too large."""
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
        return self._derive_from_texts(diff_body, *digests)

    def diff(self, old: Member | None, new: Member | None) -> list[Hunk]:
        small = all(side.size < SMALL_FILE for side in (old, new) if side)
        return self._small_diff(old, new) if small else self._diff(old, new)

    def has_compared(self, pair: Pair) -> bool:
        return self.store.has(stage_of(compare_releases), self._key_of(self._compared(pair)))

    def compare(self, pair: Pair) -> Comparison:
        return as_of_today(self.derive(compare_releases, *self._compared(pair)), pair, self.settings)

    def comparisons(self, pairs: Sequence[Pair]) -> list[Comparison]:
        """Return the comparisons of a whole history, oldest first, with the dates of deprecations."""
        return with_deprecation_dates([self.compare(pair) for pair in pairs])

    def compare_range(self, whole: FinalRange) -> Comparison:
        """Compare a final release with the final before it, with the dates of deprecations."""
        return dated(self.compare(whole.pair), whole.dates)

    def delta(self, pair: Pair) -> Delta:
        old, new = pair
        return self.derive(release_delta, self.stored(old) if old else None, self.stored(new))

    def _compared(self, pair: Pair) -> tuple[str, StoredRelease | None, StoredRelease, int]:
        old, new = pair
        limit = self.settings.max_rename_candidates
        return self.package, self.stored(old) if old else None, self.stored(new), limit

    def _key_of(self, arguments: Iterable[Any]) -> str:
        def stand_in(argument: Any) -> object:
            if hasattr(argument, "cache_key"):
                return argument.cache_key
            if callable(argument) or argument.__class__.__repr__ is object.__repr__:
                raise TypeError(f"{argument!r} is no plain value, and has no cache_key")
            return argument

        return key_of(*map(stand_in, arguments))

    @cached_property
    def _reading(self) -> str:
        # The limits are part of a release's key, so that a warm cache refuses what a cold one would.
        limits = self.settings.values("limit") | {"max_rename_candidates": None}
        return key_of(limits, self.store.version_of(read_snapshot.__module__))

    def _derive_from_texts(self, function: Callable[..., T], *digests: str | None) -> T:
        """Return `function` of the texts with these digests, which are read only if it has to run."""
        texts = (self.read_blob(digest) if digest else b"" for digest in digests)
        result: T = self.store.recall(stage_of(function), key_of(digests), lambda: function(*texts))
        return result

    def _inflate(self, data: bytes, settings: Settings, keep: Keep, inflated_before: int) -> Inflated:
        # Many builds stamp the time into each header. What follows it need not be inflated again.
        key = key_of(digest_of(gzip_body(data)), settings.max_text_size, settings.max_text_lines)
        inflate = partial(inflate_member, data, settings, keep, inflated_before)
        inflated: Inflated = self.store.recall(stage_of(inflate_member), key, inflate)
        return inflated

    def _diff(self, old: Member | None, new: Member | None) -> list[Hunk]:
        return parse_hunks(self.diff_body(old, new))

    def _snapshot(self, release: Release) -> Snapshot:
        snapshot: Snapshot = self.store.read(stage_of(read_snapshot), self.stored(release).cache_key)
        room = min(ANALYSES_PER_FILE * len(snapshot.members), MOST_ANALYSES)
        if room > (self._analysed.cache_info().maxsize or 0):
            self._analysed = lru_cache(maxsize=min(2 * room, MOST_ANALYSES))(self._derive_from_texts)
        return snapshot

    def _facts(self, release: Release) -> Facts:
        # Not stored: with each file's analyses at hand, putting them together is as quick as reading them.
        return Facts(self.snapshot(release), release.version, self, self._surfaces)
