"""What a published file's name says about it."""

import re
from typing import Literal, NamedTuple

from packaging.utils import canonicalize_name

# File systems take 255 bytes, and a download's name grows while it is under way.
LONGEST_NAME = 240
# Looser than packaging's parser, which rejects real old wheels.
_WHEEL = re.compile(
    r"(?P<project>[\w.]+)-(?P<version>[a-z\d][\w.!+]*)(?:-(?P<build>\d[\w.]*))?"
    r"-(?P<python>[\w.]+)-(?P<abi>[\w.]+)-(?P<platform>[\w.]+)\.whl",
    re.ASCII | re.IGNORECASE,
)
_USUAL_SDIST = re.compile(
    r"(?P<project>[A-Za-z\d][\w.-]*)-(?P<version>\d+(\.\d+|(a|b|rc|\.post|\.dev)\d+)*)\.(tar\.gz|zip)",
    re.ASCII,
)
_READABLE_SDIST = (".tar.gz", ".tgz", ".zip", ".tar.bz2", ".tbz", ".tar.xz", ".txz", ".tar")


class FileName(NamedTuple):
    project: str  # normalised
    version: str
    kind: Literal["wheel", "sdist", "other"]


class WheelTags(NamedTuple):
    build: str
    python: str
    abi: str
    platform: str


def parse_filename(filename: str, project: str | None = None) -> FileName | None:
    """Return the project, version and kind that a file's name states, or None if it is no release's.

    `project` settles where the name ends in an old sdist whose version holds dashes.
    """
    if len(filename) > LONGEST_NAME:
        return None
    if wheel := _WHEEL.fullmatch(filename):
        return FileName(canonicalize_name(wheel["project"]), wheel["version"], "wheel")
    if (sdist := _USUAL_SDIST.fullmatch(filename)) and (
        canonicalize_name(sdist["project"]) == project or "-" not in sdist["project"]
    ):
        return FileName(canonicalize_name(sdist["project"]), sdist["version"], "sdist")
    import pypi_simple  # slow to import, and not needed for today's names

    try:
        name, version, kind = pypi_simple.parse_filename(filename, project)
    except pypi_simple.UnparsableFilenameError:
        return None
    if not version[0].isalnum() or not filename.isprintable():
        return None
    readable = kind == "sdist" and filename.endswith(_READABLE_SDIST)
    return FileName(canonicalize_name(name), version, "sdist" if readable else "other")


def wheel_tags(filename: str) -> WheelTags:
    _, _, *build, python, abi, platform = filename.lower().removesuffix(".whl").split("-")
    return WheelTags("".join(build), python, abi, platform)


def sdist_preference(filename: str) -> int:
    """Rank an sdist by its archive format; the more usual, the higher."""
    return -next(rank for rank, suffix in enumerate(_READABLE_SDIST) if filename.endswith(suffix))
