"""Sets of Python versions."""

import re
from functools import lru_cache

from packaging.specifiers import SpecifierSet

# Minor versions of Python 3.
Pythons = frozenset[int]
ANY_PYTHON: Pythons = frozenset(range(6, 25))
_POETRY_CLAUSE = re.compile(r"([<>=!~^]{0,3}) *(\d[\w.*]*)")


@lru_cache(maxsize=256)
def pythons_of_range(text: str) -> Pythons | None:
    """Return the Pythons in a range such as `>=3.9`, or None if it is empty, invalid or allows none."""
    return frozenset(minor for minor in ANY_PYTHON if allows(text, f"3.{minor}")) or None


def pythons_of_poetry_range(text: str) -> Pythons | None:
    """Return the Pythons in a range as Poetry writes it, such as `~3.11`, `3.11.*` or `^3.9 || ^3.12`."""
    ranges = (",".join(map(_specifier, _POETRY_CLAUSE.findall(choice))) for choice in text.split("|"))
    return frozenset(minor for one in ranges for minor in pythons_of_range(one) or ()) or None


def _specifier(clause: tuple[str, str]) -> str:
    sign, version = clause
    if sign in ("^", "~"):
        kept = version.removesuffix(".*").split(".")[: 1 if sign == "^" else 2]
        return f">={version.removesuffix('.*')},=={'.'.join(kept)}.*"
    return f"{'==' if sign in ('', '=') else sign}{version}"


def allows(text: str, python: str) -> bool:
    """Tell whether a range holds some release of a Python such as `2.7`. An empty or invalid one does not."""
    try:
        allowed = SpecifierSet(re.sub(r"^(\^|~(?!=))", ">=", text))  # Poetry writes ^3.11
        named = re.findall(rf"\b{re.escape(python)}\.\d+", text)  # as in ==3.11.4
        return bool(text) and any(release in allowed for release in (python, f"{python}.99", *named))
    except ValueError:
        return False
