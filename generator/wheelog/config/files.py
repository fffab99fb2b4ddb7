"""How files of settings are read: from the disk, or from a git revision."""

import os
from collections.abc import Callable
from pathlib import Path

# Returns a file's content, or None if there is no such file.
ReadFile = Callable[[Path], bytes | None]


def read_if_present(path: Path) -> bytes | None:
    return path.read_bytes() if os.path.exists(path) and not path.is_dir() else None
