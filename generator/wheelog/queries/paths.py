"""The files that PATH operands stand for."""

import re
from collections.abc import Collection, Iterable

from wheelog.history.events import find_path, match_paths


def select_paths(typed_paths: Iterable[str], paths: Collection[str], package: str) -> set[str]:
    """Return the paths that the typed ones stand for.

    Each is a whole folder, or else all that it fits as in a search. One that fits nothing is an error.
    """
    selected: set[str] = set()
    for typed in typed_paths:
        folder = re.sub(r"^(\./)+", "", re.sub(r"[/\\]+", "/", f"{typed}/"))
        below = [path for path in paths if typed and path.startswith(folder)]
        selected.update(below or match_paths(typed, paths, package) or [find_path(typed, paths, package)])
    return selected
