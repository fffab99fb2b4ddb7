"""Sets of Python versions."""

import re
from functools import lru_cache

from packaging.specifiers import SpecifierSet

# Minor versions of Python 3.
Pythons = frozenset[int]
ANY_PYTHON: Pythons = frozenset(range(6, 25))


@lru_cache(maxsize=256)
def pythons_of_range(text: str) -> Pythons | None:
    """Return the Pythons in a range such as `>=3.9`, or None if it is empty, invalid or allows none."""
    return frozenset(minor for minor in ANY_PYTHON if allows(text, f"3.{minor}")) or None


def allows(text: str, python: str) -> bool:
    """Tell whether a range holds some release of a Python such as `2.7`. An empty or invalid one does not."""
    try:
        allowed = SpecifierSet(re.sub(r"^(\^|~(?!=))", ">=", text))  # Poetry writes ^3.11
        return bool(text) and (python in allowed or f"{python}.99" in allowed)
    except ValueError:
        return False
