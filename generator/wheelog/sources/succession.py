"""Which release each one followed, as the upload dates tell."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta

from wheelog.model.releases import Release
from wheelog.model.tree import ReleaseTree

# Releases that are made together reach the index in any order.
TOGETHER = timedelta(days=1)


def followed(uploads: Mapping[str, str | None]) -> dict[str, str | None]:
    """Return the version that each followed. `uploads` has each one's first upload, in version order.

    That is the highest lower version that was not uploaded a day or more later, or else the next lower one.
    """
    versions = list(uploads)
    times = [datetime.fromisoformat(upload) if upload else None for upload in uploads.values()]
    parents: dict[str, str | None] = dict.fromkeys(versions[:1])
    for at in range(1, len(versions)):
        existing = (lower for lower in reversed(range(at)) if not _is_later(times[lower], times[at]))
        parents[versions[at]] = versions[next(existing, at - 1)]
    return parents


def is_younger(one: Release, other: Release) -> bool:
    """Tell whether `one` was first uploaded a day or more after `other`."""
    times = [one.first_uploaded, other.first_uploaded]
    return _is_later(*(datetime.fromisoformat(time) if time else None for time in times))


def grow_tree(
    candidates: Sequence[Release], shown: Sequence[Release], read: Callable[[Release], Release]
) -> ReleaseTree:
    """Return the tree of the shown releases, each on its nearest shown ancestor among the `candidates`.

    The first readable one is compared with nothing. Any other that lacks a readable ancestor gets a base:
    its previous release, though that is not shown. `read` returns a base as stored, or as a gap.
    """
    listed = {release.version: release for release in candidates}
    follows = followed({version: release.first_uploaded for version, release in listed.items()})
    kept = {release.version: release for release in shown}
    bases: dict[str, Release] = {}
    parents: dict[str, str | None] = {}
    comparable: set[str | None] = set()  # releases that are readable, or follow one that is
    last_readable = None

    def ancestors(version: str) -> Iterator[str]:
        while parent := follows[version]:
            yield (version := parent)

    for version, release in kept.items():
        parent = next((one for one in ancestors(version) if one in kept), None)
        if last_readable and not release.gap and parent not in comparable:
            hidden = (read(listed[one]) for one in ancestors(version) if one not in kept)
            if base := next((one for one in hidden if not one.gap), None):
                bases[base.version], parents[base.version] = base, None
            parent = base.version if base else last_readable
        parents[version] = parent
        if not release.gap:
            last_readable = version
        if not release.gap or parent in comparable:
            comparable.add(version)
    kept |= bases
    return ReleaseTree((kept[version] for version in listed if version in kept), parents, bases)


def finals_before(
    candidates: Sequence[Release], tree: ReleaseTree, read: Callable[[Release], Release]
) -> dict[str, Release]:
    """Return, for each final that is compared with a pre-release, the readable final that it followed.

    That is the one that `no_pre` would pick among the `candidates`, shown or not. A backport made during the
    pre-releases counts, since people upgrade from it. A project's first final has none.
    `read` returns a release as stored, or as a gap.
    """
    finals = [release for release in candidates if not release.prerelease]
    whole = ReleaseTree(finals, followed({release.version: release.first_uploaded for release in finals}))
    found = {}
    for old, new in tree.pairs:
        if old and old.prerelease and not new.prerelease:
            earlier = whole.ancestors(new.version)
            stored = (tree[one] if one in tree.position else read(whole[one]) for one in earlier)
            if since := next((one for one in stored if not one.gap), None):
                found[new.version] = since
    return found


def _is_later(one: datetime | None, other: datetime | None) -> bool:
    return bool(one and other and one - other >= TOGETHER)
