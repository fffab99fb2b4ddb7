"""Where a lock's environment markers can hold: on which systems, and with which Pythons."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from packaging.markers import Marker

from wheelog.model.pythons import ANY_PYTHON


class System(NamedTuple):
    name: str
    platform: str  # a wheel's tag
    variables: tuple[str, str, str]  # the values of _SYSTEM_VARIABLES


SYSTEMS = LINUX, MACOS, WINDOWS = (
    System("Linux", "linux_x86_64", ("linux", "Linux", "posix")),
    System("macOS", "macosx_11_0_arm64", ("darwin", "Darwin", "posix")),
    System("Windows", "win_amd64", ("win32", "Windows", "nt")),
)
# Each is a system with a minor version of Python 3.
Targets = frozenset[tuple[System, int]]
ANY_TARGET: Targets = frozenset((system, minor) for system in SYSTEMS for minor in ANY_PYTHON)

_SYSTEM_VARIABLES = "sys_platform", "platform_system", "os_name"
_KNOWN = {*_SYSTEM_VARIABLES, "python_version", "python_full_version"}
_OPERAND = r"""("[^"]*"|'[^']*'|\b[\w.]+)"""
_COMPARISON = re.compile(rf"{_OPERAND}\s*(?:[<>=!~]+|\bnot\s+in\b|\bin\b)\s*{_OPERAND}")
_LONGEST_MARKER = 20_000


def system_of(platform: str) -> System:
    """Return the system of a wheel's platform tag."""
    return {"win": WINDOWS, "mac": MACOS}.get(platform[:3], LINUX)


def targets_of(markers: Iterable[str]) -> Targets:
    """Return where any of the markers can hold; everywhere if there is none, or it cannot be judged."""
    return frozenset().union(*map(_targets_of_marker, markers)) or ANY_TARGET


@cache
def _targets_of_marker(text: str) -> Targets:
    if not text or len(text) > _LONGEST_MARKER:
        return ANY_TARGET
    # Any extra, group, processor or interpreter may be the user's. Markers have no "not" to turn that around.
    hopeful = _COMPARISON.sub(lambda test: test[0] if _KNOWN & {test[1], test[2]} else "os_name != ''", text)
    try:
        marker = Marker(hopeful)
        return frozenset(target for target in ANY_TARGET if any(_on_patches(marker, *target)))
    except (ValueError, KeyError, RecursionError):
        return ANY_TARGET


@cache
def sure_targets(text: str) -> Targets:
    """Return where a marker surely holds: everywhere if it is empty, and nowhere if it cannot be judged."""
    if not text:
        return ANY_TARGET
    if len(text) > _LONGEST_MARKER or not all(_KNOWN & set(test) for test in _COMPARISON.findall(text)):
        return frozenset()
    try:
        marker = Marker(text)
        return frozenset(target for target in ANY_TARGET if all(_on_patches(marker, *target)))
    except (ValueError, KeyError, RecursionError):
        return frozenset()


def _on_patches(marker: Marker, system: System, minor: int) -> Iterator[bool]:
    """Yield whether the marker holds on the first release of a Python, and on its last."""
    values = dict(zip(_SYSTEM_VARIABLES, system.variables, strict=True), python_version=f"3.{minor}")
    return (marker.evaluate(values | {"python_full_version": f"3.{minor}.{patch}"}) for patch in (0, 99))
