"""Which releases a history holds, and which file stands for each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from packaging.specifiers import SpecifierSet

from wheelog.config.settings import Settings
from wheelog.model.errors import WheelogError
from wheelog.model.releases import Artifact, Release
from wheelog.sources.filenames import sdist_preference, wheel_tags
from wheelog.sources.versions import comparable, order_versions

PURE = "pure wheel"
SDIST = "sdist"
_PLATFORM = re.compile(r"(?:many)?(linux|musllinux|macosx)(?:\d+|_\d+_\d+)?_(.+)")


def choose_releases(artifacts: Iterable[Artifact], settings: Settings) -> list[Release]:
    """Every release, oldest first. A choice looks only back, so a new release changes no older one."""
    by_spelling: dict[str, list[Artifact]] = defaultdict(list)
    for artifact in artifacts:
        by_spelling[artifact.version].append(artifact)
    releases = []
    previous = ""
    for version in order_versions(by_spelling):
        files = [artifact for spelling in version.spellings for artifact in by_spelling[spelling]]
        files.sort(key=lambda artifact: artifact.filename)
        if chosen := _choose(files, settings, previous):
            previous = flavor_of(chosen, settings.platform)
            releases.append(Release(version.name, chosen, version.prerelease, previous))
        else:
            releases.append(
                Release(version.name, files[0], version.prerelease, gap=_why_none(files, settings))
            )
    return releases


def filter_releases(package: str, releases: Sequence[Release], settings: Settings) -> list[Release]:
    wanted = SpecifierSet(settings.versions or "", prereleases=True)
    kept = [
        release
        for release in releases
        if comparable(release.version) in wanted and not (settings.no_pre and release.prerelease)
    ]
    if not kept:
        raise WheelogError(
            f"none of the releases of {package} ({releases[0].version} to {releases[-1].version}) "
            f"is selected. {'Drop --no-pre or widen' if settings.no_pre else 'Widen'} --versions."
        )
    return kept[-settings.last :] if settings.last else kept


def flavor_of(artifact: Artifact, platform: str) -> str:
    """Artifacts of one flavor are alike. The glibc or macOS version does not count."""
    if artifact.kind != "wheel":
        return SDIST
    tags = wheel_tags(artifact.filename)
    if tags.platform == "any":
        return PURE
    family = _family(platform if _runs_on(artifact, platform) else tags.platform.split(".")[0])
    interpreter = tags.python if tags.abi == "none" else tags.abi
    return f"{interpreter} {family} wheel"


def _choose(files: Sequence[Artifact], settings: Settings, previous: str) -> Artifact | None:
    def rank(artifact: Artifact) -> tuple[object, ...]:
        if artifact.kind == "sdist":
            return not artifact.yanked, 0, sdist_preference(artifact.filename)
        tags = wheel_tags(artifact.filename)
        flavor = flavor_of(artifact, settings.platform)
        python = max((int(major), int(minor or 0)) for major, minor in _python_versions(tags.python))
        usual = tags.python.startswith(("cp", "py")) and not tags.abi.endswith("t")
        build = re.match(r"\d*", tags.build)
        return (
            not artifact.yanked,
            2 if flavor == PURE else 1,
            flavor == previous,
            usual,
            tags.abi == "abi3",
            python,
            "universal" not in tags.platform,
            (int(build[0]) if build and build[0] else -1, tags.build),
        )

    usable = [
        artifact
        for artifact in files
        if artifact.kind != "other"
        and settings.artifact in ("auto", artifact.kind)
        and (artifact.kind == "sdist" or _runs_on(artifact, settings.platform))
    ]
    return max(usable, key=rank, default=None)


def _python_versions(tag: str) -> list[tuple[str, str]]:
    return re.findall(r"(\d)(\d*)", tag) or [("0", "")]


def _family(platform: str) -> str:
    match = _PLATFORM.fullmatch(platform.replace("-", "_"))
    return f"{match[1]}_{match[2]}" if match else platform.replace("-", "_")


def _runs_on(wheel: Artifact, platform: str) -> bool:
    wanted = {"any", _family(platform)}
    if _family(platform) in ("macosx_arm64", "macosx_x86_64"):
        wanted.add("macosx_universal2")
    return any(_family(tag) in wanted for tag in wheel_tags(wheel.filename).platform.split("."))


def _why_none(files: Sequence[Artifact], settings: Settings) -> str:
    wheels = [artifact for artifact in files if artifact.kind == "wheel"]
    if wheels and settings.artifact != "sdist":
        example = wheel_tags(wheels[0].filename).platform.split(".")[0]
        return f"it has no wheel for {settings.platform} (try --platform {example})"
    if any(artifact.kind != "other" for artifact in files):
        return f"it has no {settings.artifact} (try --artifact auto)"
    return "it has neither a wheel nor an sdist"
