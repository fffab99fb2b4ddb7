"""Expected failures. Each message names the cause and the fix; anything else is a bug."""

from collections.abc import Iterable
from difflib import get_close_matches


class WheelogError(Exception):
    """The run cannot go on (exit status 1)."""


class UsageError(WheelogError):
    """The command line is wrong (exit status 2)."""


class UnreadableArchive(WheelogError):
    """An archive is broken or past a limit. Trying again will not help."""


class DamagedStore(WheelogError):
    """The cache database no longer holds what was written to it."""


def did_you_mean(given: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the closest known name, or "" if none is close."""
    close = get_close_matches(given, sorted(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""
