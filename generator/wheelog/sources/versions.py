"""Version order, including versions from before PEP 440."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os.path import commonprefix

from packaging.version import Version

from wheelog.model.errors import WheelogError, did_you_mean

_LETTERED = re.compile(r"\d+(\.\d+)*[a-z](\.\d+)?")
_LEADING_NUMBERS = re.compile(r"v?(\d{1,30}(?:\.\d{1,30})*)?(.*)", re.DOTALL)


@dataclass(frozen=True)
class OrderedVersion:
    """One version, with the name that is shown and all the ways in which its files spell it."""

    name: str
    spellings: frozenset[str]
    prerelease: bool


@lru_cache(maxsize=2**14)
def parse_version(text: str) -> Version | None:
    """Parse a PEP 440 version, or return None for any other."""
    try:
        # Old wheel names wrote "0.0.1-1" as "0.0.1_1".
        return Version(text.replace("_", "-"))
    except ValueError:  # not only InvalidVersion: Python refuses a number of thousands of digits
        return None


def comparable(text: str) -> Version:
    """Return the parsed version or, for one from before PEP 440, its leading numbers."""
    return parse_version(text) or _split_legacy(text.lower())[0]


def same_version(one: str, other: str) -> bool:
    """Tell whether two texts spell one version, as "1.0" and "1.0.0" do."""
    return _identity(one, lettered=False) == _identity(other, lettered=False)


def order_versions(spellings: Iterable[str]) -> list[OrderedVersion]:
    """Group the spellings of each version, oldest version first."""
    spellings = set(spellings)
    # Where "2013d" exists, "2013b" is its sibling and no beta, although it parses as one.
    # A final release that follows shows that it was a beta after all.
    parsed = set(map(parse_version, spellings))
    lettered = any(_LETTERED.fullmatch(text) and not parse_version(text) for text in spellings)
    groups: dict[Version | str, set[str]] = defaultdict(set)
    for text in spellings:
        groups[_identity(text, lettered and _split_legacy(text.lower())[0] not in parsed)].add(text)
    ordered = []
    for identity in sorted(groups, key=_sort_key):
        group = frozenset(groups[identity])
        if isinstance(identity, str):
            ordered.append(OrderedVersion(identity, group, prerelease=False))
        else:
            fullest = max((str(parse_version(text)) for text in group), key=len)
            ordered.append(OrderedVersion(fullest, group, identity.is_prerelease))
    return ordered


def find_version(package: str, typed: str, known: Sequence[str]) -> str:
    """Return the known version that `typed` spells, or raise an error that suggests the nearest."""
    typed = typed.strip()
    for version in sorted(known, key=lambda version: version != typed):
        if same_version(version, typed):
            return version
    hint = did_you_mean(typed, known)
    if parsed := parse_version(typed):
        below = [version for version in known if comparable(version) < parsed]
        above = [version for version in known if comparable(version) >= parsed]
        neighbours = [*below[-1:], *above[:1]]
        cut_short = [version for version in known if typed[:-1] == version and version not in neighbours]
        neighbours = [*cut_short, *neighbours][:2]
        neighbours.sort(key=lambda version: -len(commonprefix([version, str(parsed)])))
        hint = f" Did you mean {' or '.join(neighbours)}?"
    raise WheelogError(f"{package} has no release {typed}.{hint} `wheelog releases {package}` lists them.")


def _identity(text: str, lettered: bool) -> Version | str:
    """Return a value that all spellings of a version share. With `lettered`, "2013b" is not a beta."""
    text = text.lower()
    parsed = None if lettered and _LETTERED.fullmatch(text) else parse_version(text)
    return parsed or text.replace("_", "-")


def _split_legacy(text: str) -> tuple[Version, str]:
    match = _LEADING_NUMBERS.fullmatch(text)
    assert match
    return Version(match[1] or "0"), match[2]


def _sort_key(identity: Version | str) -> tuple[Version, int, object]:
    """Return a sort key that puts a legacy version by its numbers: "1.0-name" before 1.0, "1.0g" after."""
    if isinstance(identity, Version):
        return comparable(identity.base_version), 1, identity
    numbers, rest = _split_legacy(identity)
    natural = re.sub(r"\d+", lambda digits: digits[0].zfill(20), rest)
    return numbers, 2 if _LETTERED.fullmatch(identity) else 0, (natural, identity)
