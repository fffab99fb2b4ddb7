"""What a wheel's tags say about where it runs, and how well it stands for its release."""

import re
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from packaging.tags import mac_platforms

PURE = "pure wheel"
_PLATFORM = re.compile(r"(?:many)?(linux|musllinux|macosx)(\d+|_\d+_\d+)?_(.+)")
_GLIBC_ALIASES = {"1": "_2_5", "2010": "_2_12", "2014": "_2_17"}


class Audience(IntEnum):
    """Who can install a file. The more usual, the higher."""

    OTHER_INTERPRETER = 0
    SOURCE = 1
    OTHER_CPYTHON = 2  # version 2, free-threaded or a debug build
    CPYTHON_3 = 3


class Fit(NamedTuple):
    """How a wheel suits a platform."""

    runs: bool
    flavor: str  # equal for wheels that are alike; the glibc or macOS version does not count
    audience: Audience
    old_enough: bool  # needs no newer system than the platform names
    preference: tuple[object, ...]  # higher is better, all else being equal


@cache
def fit_of(python: str, abi: str, platforms: str, wanted: str) -> Fit:
    """Judge how a wheel with these tags suits the `wanted` platform."""
    pythons, abis = python.split("."), abi.split(".")
    family, newest = _split_platform(wanted)
    offered = [_split_platform(tag) for tag in platforms.split(".")]
    running = [(name, version) for name, version in offered if name in _families_for(family)]
    interpreter = "abi3" if "abi3" in abis else python if abi == "none" else abi
    versions = [(int(major), int(minor or 0)) for major, minor in re.findall(r"(\d)(\d*)", python)]
    return Fit(
        runs=bool(running),
        flavor=PURE if platforms == "any" else f"{interpreter} {family if running else offered[0][0]} wheel",
        audience=max(_audience(python, abi) for python in pythons for abi in abis),
        old_enough=not newest or any(version <= newest for _, version in running),
        preference=(
            "abi3" in abis,
            max(versions, default=(0, 0)),
            any(name == family for name, _ in offered),
        ),
    )


def _audience(python: str, abi: str) -> Audience:
    if re.fullmatch(r"(cp|py)3\d*", python) and re.fullmatch(r"none|abi3|cp3\d+m?u?", abi):
        return Audience.CPYTHON_3
    return Audience.OTHER_CPYTHON if re.fullmatch(r"(cp|py)\d*", python) else Audience.OTHER_INTERPRETER


def _split_platform(tag: str) -> tuple[str, tuple[int, ...]]:
    """Split a tag into its family and version: `manylinux2014_x86_64` is `linux_x86_64` and (2, 17)."""
    tag = re.sub(r"[-.]", "_", tag)
    if not (match := _PLATFORM.fullmatch(tag)):
        return tag, ()
    version = _GLIBC_ALIASES.get(match[2], match[2] or "")
    return f"{match[1]}_{match[3]}", tuple(map(int, re.findall(r"\d+", version)))


@cache
def _families_for(family: str) -> set[str]:
    """Return the platform families whose wheels run on this one, such as macOS's universal ones."""
    system, _, processor = family.partition("_")
    fat = mac_platforms((10, 5), processor) if system == "macosx" else ()
    return {"any", family, *(_split_platform(tag)[0] for tag in fat)}
