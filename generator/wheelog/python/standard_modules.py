"""Which import names belong to the standard library, in each version of Python."""

from functools import cache

from stdlibs import KNOWN_VERSIONS, stdlib_module_names

from wheelog.model.pythons import Pythons

_NEWEST = max(int(version.removeprefix("3.")) for version in KNOWN_VERSIONS if version.startswith("3."))
# Every Python has them, though they are no part of its library.
_ALWAYS_THERE = {"__main__", "test"}


@cache
def standard_modules(pythons: Pythons | None) -> frozenset[str]:
    """Return the top-level names that any of these Pythons has. None stands for all, with Python 2.7."""
    if pythons is None:
        return frozenset(_ALWAYS_THERE).union(*map(stdlib_module_names, ("2.7", "3")))
    versions = {f"3.{min(minor, _NEWEST)}" for minor in pythons}
    return frozenset(_ALWAYS_THERE).union(*map(stdlib_module_names, versions))
