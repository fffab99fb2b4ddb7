"""Sets of Python versions."""

import re

from packaging.specifiers import SpecifierSet

# Minor versions of Python 3.
Pythons = frozenset[int]
ANY_PYTHON: Pythons = frozenset(range(6, 25))


def pythons_of_range(text: str) -> Pythons | None:
    """Return the Pythons in a range such as `>=3.9`, or None if it is empty, invalid or allows none."""
    try:
        allowed = SpecifierSet(re.sub(r"^(\^|~(?!=))", ">=", text))  # Poetry writes ^3.11
    except ValueError:
        return None
    pythons = frozenset(
        minor for minor in ANY_PYTHON if f"3.{minor}" in allowed or f"3.{minor}.99" in allowed
    )
    return pythons if text and pythons else None
