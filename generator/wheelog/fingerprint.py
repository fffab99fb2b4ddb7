"""Keys for cached results. A result is reused only by the very code that made it."""

import hashlib
import sys
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

TEMPLATES = Path(str(files("wheelog.templates")))


def key_of(*inputs: object) -> str:
    """A digest of values whose `repr` is complete and the same in every run."""
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()[:32]


@cache
def code_fingerprint() -> str:
    sources = [*sorted(Path(__file__).parent.rglob("*.py")), *sorted(TEMPLATES.rglob("*.*"))]
    digest = hashlib.sha256()
    for path in sources:
        if path.suffix != ".pyc":
            digest.update(path.read_bytes())
    libraries = [version(name) for name in ("pygments", "pygit2", "packaging")]
    return key_of(digest.hexdigest(), libraries, sys.version_info[:2])
