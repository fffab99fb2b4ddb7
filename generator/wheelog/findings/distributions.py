"""Which requirement may provide an import name. Nothing is installed, so only the names can tell."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache

from wheelog.model.remembering import remembered

# Well-known import names that are no part of their distribution's name.
_PROVIDERS = {
    "bs4": "beautifulsoup",
    "bson": "pymongo",
    "cv2": "opencv",
    "fitz": "pymupdf",
    "gi": "pygobject",
    "google": "protobuf",
    "gridfs": "pymongo",
    "mpltoolkits": "matplotlib",
    "mysqldb": "mysql",
    "pkgresources": "setuptools",
    "pylab": "matplotlib",
    "pythoncom": "pywin32",
    "pywintypes": "pywin32",
    "skimage": "scikitimage",
    "sklearn": "scikitlearn",
    "win32api": "pywin32",
    "win32com": "pywin32",
    "win32con": "pywin32",
}
_LONGEST_NAME = 50  # characters that are compared


@remembered(8)
def providers_among(distributions: frozenset[str]) -> Callable[[str], set[str]]:
    """Return a generous test of who may provide a name: `yaml` in PyYAML, `_cffi_backend` from cffi."""
    named: dict[str, set[str]] = defaultdict(set)
    holding: dict[str, set[str]] = defaultdict(set)
    for distribution in distributions:
        whole = _squashed(distribution)
        named[whole].add(distribution)
        for part in (whole, *_parts(whole), *distribution.split("-")):
            holding[part].add(distribution)

    @cache
    def providers(import_name: str) -> set[str]:
        name = _squashed(import_name)
        within = (named[part] for part in _parts(name) if part in named)
        return holding.get(name, set()).union(holding.get(_PROVIDERS.get(name, name), ()), *within)

    return providers


def _parts(name: str) -> list[str]:
    """List each run of three or more characters."""
    return [name[start:end] for end in range(3, len(name) + 1) for start in range(end - 2)]


def _squashed(name: str) -> str:
    return re.sub(r"[-_.]", "", name.lower())[:_LONGEST_NAME]
