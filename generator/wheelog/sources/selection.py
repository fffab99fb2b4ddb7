"""Which releases a history holds, and which file stands for each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from packaging.specifiers import SpecifierSet

from wheelog.config.settings import Settings
from wheelog.model.errors import WheelogError
from wheelog.model.releases import Artifact, Release
from wheelog.sources.filenames import sdist_preference, wheel_tags
from wheelog.sources.succession import followed
from wheelog.sources.versions import comparable, order_versions
from wheelog.sources.wheel_tags import PURE, Audience, Fit, fit_of

SDIST = "sdist"


def choose_releases(artifacts: Iterable[Artifact], settings: Settings) -> list[Release]:
    """Group the files into releases, oldest first, and choose one file for each.

    A choice depends only on the release's ancestors, so a new release changes no older one.
    """
    by_spelling: dict[str, list[Artifact]] = defaultdict(list)
    for artifact in artifacts:
        by_spelling[artifact.version].append(artifact)
    versions = order_versions(by_spelling)
    files_of = {one.name: [file for text in one.spellings for file in by_spelling[text]] for one in versions}
    uploads = {
        version: min((file.uploaded for file in files if file.uploaded), default=None)
        for version, files in files_of.items()
    }
    parents = followed(uploads)
    releases = []
    flavors: dict[str | None, str] = {None: ""}  # a gap passes on its parent's
    for version in versions:
        name = version.name
        files = sorted(files_of[name], key=lambda artifact: artifact.filename)
        flavors[name] = flavors[parents[name]]
        if chosen := _choose(files, settings, flavors[name]):
            flavors[name] = flavor_of(chosen, settings.platform)
            releases.append(Release(name, chosen, version.prerelease, flavors[name], None, uploads[name]))
        else:
            gap = _why_none(files, settings)
            releases.append(Release(name, files[0], version.prerelease, "", gap, uploads[name]))
    return releases


def filter_releases(package: str, releases: Sequence[Release], settings: Settings) -> list[Release]:
    """Keep the releases that `versions`, `no_pre` and `last` select. Raise an error if none is left."""
    wanted = SpecifierSet(settings.versions or "", prereleases=True)
    kept = [
        release
        for release in releases
        if not (settings.no_pre and release.prerelease)
        and (not settings.versions or comparable(release.version) in wanted)
    ]
    if not kept:
        raise WheelogError(
            f"none of the releases of {package} ({releases[0].version} to {releases[-1].version}) "
            f"is selected. {'Drop --no-pre or widen' if settings.no_pre else 'Widen'} --versions."
        )
    return kept[-settings.last :] if settings.last else kept


def flavor_of(artifact: Artifact, platform: str) -> str:
    """Name the file's sort, such as "pure wheel" or "sdist". Files of one flavor compare well."""
    return _fit(artifact, platform).flavor if artifact.kind == "wheel" else SDIST


def _fit(wheel: Artifact, platform: str) -> Fit:
    return fit_of(*wheel_tags(wheel.filename)[1:], platform)


def _choose(files: Sequence[Artifact], settings: Settings, previous: str) -> Artifact | None:
    """Return the best usable file of one release, or None. `previous` is the flavor chosen before."""

    def rank(artifact: Artifact) -> tuple[object, ...]:
        if artifact.kind == "sdist":
            return not artifact.yanked, Audience.SOURCE, sdist_preference(artifact.filename)
        fit = _fit(artifact, settings.platform)
        build = wheel_tags(artifact.filename).build
        number = re.match(r"\d+", build)
        return (
            not artifact.yanked,
            fit.audience,
            fit.flavor == PURE,
            fit.old_enough,
            fit.flavor == previous,
            fit.preference,
            (int(number[0]) if number else -1, build),
        )

    usable = [
        artifact
        for artifact in files
        if artifact.kind != "other"
        and settings.artifact in ("auto", artifact.kind)
        and (artifact.kind == "sdist" or _fit(artifact, settings.platform).runs)
    ]
    return max(usable, key=rank, default=None)


def _why_none(files: Sequence[Artifact], settings: Settings) -> str:
    """Say why none of a release's files can be used."""
    wheels = [artifact for artifact in files if artifact.kind == "wheel"]
    if wheels and settings.artifact != "sdist":
        example = wheel_tags(wheels[0].filename).platform.split(".")[0]
        return f"it has no wheel for {settings.platform} (try --platform {example})"
    if any(artifact.kind != "other" for artifact in files):
        return f"it has no {settings.artifact} (try --artifact auto)"
    return "it has neither a wheel nor an sdist"
