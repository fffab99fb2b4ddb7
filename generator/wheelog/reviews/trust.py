"""Fetching what an untrusted lock names. It may only choose a configured index, and the bytes to accept."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wheelog.changelog import Changelog
from wheelog.config.installers import InstallerIndex
from wheelog.config.settings import OPTIONS, Settings
from wheelog.model.errors import WheelogError
from wheelog.model.releases import Artifact, Release
from wheelog.reviews.locks.pins import Pin, address
from wheelog.sources.filenames import wheel_tags
from wheelog.sources.folder import file_checksum
from wheelog.sources.selection import choose_releases
from wheelog.sources.versions import same_version


def settings_for(pins: Sequence[Pin], settings: Settings, indexes: Sequence[InstallerIndex]) -> Settings:
    """Return the settings with which to fetch a name, given its pins in both locks.

    A name that is locked to a private index is asked of that index alone, and only if it is configured.
    """
    private = [pin.source for pin in pins if pin.source and pin.kind in ("index", "unpinned")]
    if settings.find_links or not private:
        return settings
    configured = [InstallerIndex(settings.index_url or "", "index_url", True), *indexes]
    for source in reversed(private):
        for url, where, _ in configured:
            # Some locks name only the host.
            if url and f"{address(url).lower()}/".startswith(f"{source.lower()}/"):
                return replace(settings, index_url=_checked(url, where))
    fix = "--index-url or PIP_EXTRA_INDEX_URL" if "://" in private[-1] else "--find-links"
    raise WheelogError(
        f"it is locked to {private[-1]}, which you have not configured. If you trust it, name it in {fix}."
    )


def _checked(url: str, where: str) -> str:
    try:
        return str(OPTIONS["index_url"].parse(url))
    except ValueError as error:
        raise WheelogError(f"{where}: {error}.") from None


def fetch_locked(changelog: Changelog, pin: Pin) -> tuple[Release, Path]:
    """Fetch the file that stands for the pinned version, among those whose hash the lock allows."""
    listed = [artifact for artifact in changelog.artifacts if same_version(artifact.version, pin.version)]
    if not listed:
        raise WheelogError(f"the source has no release {pin.version}. Check the version and the index.")
    names = {_folded(file) for file, _ in pin.hashes}
    # A lock that names its files leaves no choice: one of them with other content is an error.
    allowed = [one for one in listed if _folded(one.filename) in names] or [
        one for one in listed if _may_match(one, pin)
    ]
    release = _choose(allowed or listed, changelog.settings)
    if release.gap:
        raise WheelogError(f"{pin.version} cannot be read: {release.gap}.")
    if _may_match(release.artifact, pin):
        [file] = changelog.fetch([release.artifact])
        if not isinstance(file, Path):
            raise file
        if _matches(file, pin):
            return release, file
    if names and "" not in names and _folded(release.artifact.filename) not in names:
        raise WheelogError(
            f"{release.artifact.filename} is not listed in the lock, and the source has no file that is. "
            "Add one of those, or lock again."
        )
    raise WheelogError(
        f"{release.artifact.filename} does not match the lock's hashes. Find out why before installing it."
    )


def _folded(filename: str) -> str:
    """Return one spelling of a file's name: a lock may normalise the project's name in it."""
    return re.sub(r"[-_.]+", "-", filename.lower())


def _choose(files: Sequence[Artifact], settings: Settings) -> Release:
    """Choose a file for the configured platform or, if there is none, for a platform that has a wheel."""
    [release] = choose_releases(files, settings)
    wheels = sorted(one.filename for one in files if one.kind == "wheel")
    if release.gap and wheels:
        platform = wheel_tags(wheels[-1]).platform.partition(".")[0]
        [release] = choose_releases(files, replace(settings, platform=platform))
    return release


def _may_match(artifact: Artifact, pin: Pin) -> bool:
    """Tell whether the file can have one of the lock's hashes, without downloading it."""
    if "://" not in artifact.location:
        return _matches(Path(artifact.location), pin)
    algorithm = (artifact.checksum or "").partition(":")[0]
    alike = {digest for _, digest in pin.hashes if digest.startswith(f"{algorithm}:")}
    return not alike or artifact.checksum in alike


def _matches(file: Path, pin: Pin) -> bool:
    """Tell whether the file has one of the lock's hashes. Any file matches a pin without hashes."""
    digests = {digest for _, digest in pin.hashes}
    algorithms = {digest.partition(":")[0] for digest in digests} & hashlib.algorithms_guaranteed
    usable = (name for name in algorithms if not name.startswith("shake"))  # those have no fixed length
    return not digests or any(file_checksum(file, name) in digests for name in usable)
