"""One package's stored releases, and every result derived from them, each computed once."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from wheelog.compare.api.outline import Outline, read_outline
from wheelog.compare.facts import Facts, read_facts
from wheelog.compare.files import compare_files, first_files
from wheelog.compare.findings import HiddenLines, find_hidden_lines, listing_findings
from wheelog.compare.hunks import diff_body, parse_hunks
from wheelog.compare.ledger import Ledger, write_ledger
from wheelog.compare.summary import summarize
from wheelog.errors import UnreadableArchive
from wheelog.fingerprint import key_of
from wheelog.model import Comparison, Hunk, Member, Pair, Release, Side, Snapshot, Summary
from wheelog.settings import Settings
from wheelog.sources.snapshot import read_snapshot
from wheelog.store import Store

T = TypeVar("T")


class Library:
    """Each worker process opens its own."""

    def __init__(self, package: str, settings: Settings, path: Path | None) -> None:
        self.package = package
        self.settings = settings
        self.store = Store(path)
        self._entries: dict[bytes, Member] = {}
        self._snapshots = lru_cache(maxsize=4)(self.store.read_snapshot)
        self.facts = lru_cache(maxsize=4)(self._facts)
        self._outline = lru_cache(maxsize=1024)(self._read_outline)
        self._hidden_lines = lru_cache(maxsize=4096)(self._find_hidden_lines)

    def commit(self) -> None:
        self.store.commit()

    def derive(self, inputs: tuple[object, ...], compute: Callable[[], T]) -> T:
        return self.store.derive(key_of(*inputs), compute)

    def holds(self, release: Release) -> bool:
        return self.store.has_snapshot(self.snapshot_key(release))

    def ingest(self, download: tuple[Release, Path]) -> str | None:
        """Read the archive into the store; if it cannot be read, say why."""
        release, path = download
        try:
            keep = self.store.keep_blob
            snapshot = read_snapshot(path, self.package, release.artifact, self.settings, keep, self._entries)
        except UnreadableArchive as refusal:
            return str(refusal)
        self.store.keep_snapshot(self.snapshot_key(release), snapshot)
        return None

    def snapshot_key(self, release: Release) -> str:
        # The limits are part of the key, so that a warm cache refuses what a cold one would.
        limits = self.settings.values("limit")
        del limits["max_rename_candidates"]
        return key_of(release.artifact.identity, release.artifact.filename, limits)

    def snapshot(self, release: Release) -> Snapshot:
        return self._snapshots(self.snapshot_key(release))

    def read(self, member: Member | None) -> bytes:
        """A file that is absent, binary or too large has no text."""
        return self.store.read_blob(member.digest) if member and member.readable else b""

    def diff_body(self, old: Member | None, new: Member | None) -> bytes:
        digests = [side.digest if side and side.readable else None for side in (old, new)]
        if digests[0] == digests[1]:
            return b""
        return self.derive(("diff", digests), lambda: diff_body(self.read(old), self.read(new)))

    def diff(self, old: Member | None, new: Member | None) -> list[Hunk]:
        return parse_hunks(self.diff_body(old, new))

    def pair_key(self, pair: Pair) -> str:
        sides = [release and (self.snapshot_key(release), release.version) for release in pair]
        return key_of("comparison", sides, self.settings.max_rename_candidates)

    def compare(self, pair: Pair) -> Comparison:
        old, new = pair
        stored = self.store.derive(self.pair_key(pair), lambda: self._compare(old, new))
        # Yanks and provenance change without the bytes changing, so they come from today's listing.
        findings = (*stored.summary.findings, *listing_findings(old, new))
        return replace(
            stored,
            old=replace(stored.old, release=old) if stored.old and old else None,
            new=replace(stored.new, release=new),
            summary=replace(stored.summary, findings=findings),
        )

    def ledger(self, pair: Pair) -> Ledger:
        old, new = pair
        return self.derive(
            ("ledger", self.pair_key(pair)),
            lambda: write_ledger(
                self.facts(old) if old else None, self.facts(new), self.compare(pair).summary
            ),
        )

    def _compare(self, old: Release | None, new: Release) -> Comparison:
        if not old:
            marks = self.facts(new).marks.values()
            summary = Summary(
                findings=tuple(mark for mark in marks if not mark.kind.startswith(("new", "hidden")))
            )
            return Comparison(
                self.package, None, self._side(new), first_files(self.snapshot(new)), 0, summary
            )
        limit = self.settings.max_rename_candidates
        files = compare_files(self.snapshot(old), self.snapshot(new), self.store.read_blob, self.diff, limit)
        summary = summarize(self.facts(old), self.facts(new), files, self.diff, (old.version, new.version))
        return Comparison(
            self.package, self._side(old), self._side(new), files.changes, files.unchanged, summary
        )

    def _side(self, release: Release) -> Side:
        snapshot = self.snapshot(release)
        return Side(release, len(snapshot.members), snapshot.folders, snapshot.built)

    def _facts(self, release: Release) -> Facts:
        # Not stored: with the outlines at hand, reading facts takes no longer than unpickling them.
        snapshot = self.snapshot(release)
        return read_facts(snapshot, release.version, self.store.read_blob, self._outline, self._hidden_lines)

    def _read_outline(self, member: Member) -> Outline | None:
        return self.derive(("outline", member.digest), lambda: read_outline(self.read(member)))

    def _find_hidden_lines(self, member: Member) -> HiddenLines:
        return self.derive(("hidden", member.digest), lambda: find_hidden_lines(self.read(member)))
