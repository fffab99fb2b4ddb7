"""What a lock file says, whichever tool wrote it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from packaging.utils import canonicalize_name

from wheelog.model.addresses import without_credentials
from wheelog.model.errors import WheelogError
from wheelog.model.pythons import Pythons
from wheelog.reviews.locks.markers import ANY_TARGET, System, Targets, targets_of

# "own" is the project itself, or a member of its workspace.
Kind = Literal["index", "git", "url", "path", "unpinned", "own"]
# Reads a file by its path from the lock's folder, in the same revision; None if there is none.
Beside = Callable[[str], bytes | None]

_VERSION = re.compile(r"[A-Za-z\d][\w.!+-]{0,99}", re.ASCII)


class NoPinsError(WheelogError):
    """The file pins no package to one version, so it is no lock."""


@dataclass(frozen=True)
class Pin:
    name: str  # normalised; for a bare address or path, its text
    version: str = ""  # for an entry that is not on an index, whatever tells its states apart
    kind: Kind = "index"
    source: str = ""  # an address or a path; empty for the default index
    hashes: frozenset[tuple[str, str]] = frozenset()  # (file name or "", "algorithm:hex")
    requires: frozenset[str] = frozenset()
    targets: Targets = ANY_TARGET  # where it may be installed

    def pythons_on(self, system: System) -> Pythons:
        return frozenset(minor for one, minor in self.targets if one == system)


@dataclass(frozen=True)
class Lock:
    format: str
    pins: tuple[Pin, ...] = ()
    direct: frozenset[str] = frozenset()  # what the project itself asks for; empty if that is not stated
    pythons: Pythons | None = None
    has_extra_sources: bool = False  # a pin may come from an index or a folder that it does not name

    def named(self) -> dict[str, list[Pin]]:
        pins: dict[str, list[Pin]] = {}
        for pin in self.pins:
            pins.setdefault(pin.name, []).append(pin)
        return pins

    def replacing(self, old: Pin, new: Pin) -> "Lock":
        return replace(self, pins=tuple(new if pin == old else pin for pin in self.pins))


def make_pin(
    name: str,
    version: str,
    kind: Kind = "index",
    source: str = "",
    hashes: Iterable[tuple[str, str]] = (),
    requires: Iterable[str] = (),
    markers: Iterable[str] = (),
) -> Pin:
    """Make a pin from an entry of a lock, in any format.

    `requires` may be whole requirements. The entry applies where any of the `markers` holds.
    """
    name = canonicalize_name(name, validate=True)
    if kind == "index" and not _VERSION.fullmatch(version):
        kind = "unpinned"
    return Pin(
        name,
        version,
        kind,
        index_address(source) if kind in ("index", "unpinned") else address(source),
        frozenset((file, digest.lower()) for file, digest in hashes if digest),
        names_in(requires) - {name},
        targets_of(markers),
    )


def merged(pins: Iterable[Pin]) -> tuple[Pin, ...]:
    """Merge the pins of a package that is listed again, with extras or in a second group."""
    distinct: dict[tuple[str, ...], Pin] = {}
    for pin in pins:
        key = pin.name, pin.version, pin.kind, pin.source
        seen = distinct.get(key, pin)
        distinct[key] = replace(
            pin,
            hashes=pin.hashes | seen.hashes,
            requires=pin.requires | seen.requires,
            targets=pin.targets | seen.targets,
        )
    pinned = {pin.name for pin in distinct.values() if pin.kind != "unpinned"}
    return tuple(
        pin for _, pin in sorted(distinct.items()) if pin.kind != "unpinned" or pin.name not in pinned
    )


def names_in(requirements: Iterable[object]) -> frozenset[str]:
    starts = (re.match(r"[A-Za-z\d][\w.-]*", text.strip()) for text in requirements if isinstance(text, str))
    return frozenset(canonicalize_name(start[0]) for start in starts if start)


def address(text: str) -> str:
    """Return an address without what may be a secret: a login, or a signed query."""
    return re.split("[?#]", without_credentials(text))[0].rstrip("/")


def index_address(text: str) -> str:
    if not text.lower().startswith("https://"):
        return address(text)
    from pypi_simple import PYPI_SIMPLE_ENDPOINT  # slow to import

    return "" if address(text).lower() == address(PYPI_SIMPLE_ENDPOINT) else address(text)
