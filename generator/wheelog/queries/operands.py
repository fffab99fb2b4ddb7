"""The operands of `diff`: PKG OLD NEW, PKG OLD..NEW or two archives, and then any paths."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wheelog.model.errors import UsageError

_ARCHIVE = re.compile(r"\.(whl|zip|egg|tar|tgz|tbz|txz|tar\.\w+)$", re.IGNORECASE)
_DOTS = re.compile(r"(?<![./\\])\.\.|…")  # not those of ../dist
_FORMS = "give a package and two versions, as in `wheelog diff flyte 2.0.0 latest`; or two archives."


class Operands(NamedTuple):
    package: str | None  # None for two archives
    old: str | Path  # a version, `latest` or an archive
    new: str | Path
    paths: Sequence[str]


def parse_operands(words: Sequence[str]) -> Operands:
    if len(words) < 2:
        raise UsageError(_FORMS)
    first, second, *rest = words
    left, right = _side(first), _side(second)
    # A package's name may be that of a file here, or end like an archive's: jaraco.zip.
    if (isinstance(left, Path) and isinstance(right, Path)) or all(map(os.path.isfile, (first, second))):
        operands = Operands(None, Path(left), Path(right), rest)
    elif isinstance(left, Path) and left.is_file():
        raise UsageError(f"to compare an archive with a release, name its package: PKG {first} {second}")
    elif ends := _range(second):
        operands = Operands(first, _side(ends[0]), _side(ends[1]), rest)
    elif rest:
        operands = Operands(first, right, _side(rest[0]), rest[1:])
    elif isinstance(right, Path):
        raise UsageError(f"give a package and two sides, as in PKG latest {second}; or two archives.")
    else:
        raise UsageError(_FORMS)
    for path in operands.paths:
        if isinstance(operands.new, Path) and _ARCHIVE.search(path) and os.path.isfile(path):
            raise UsageError(f"{path} is one archive too many. Give one for each side.")
    return operands


def _range(word: str) -> tuple[str, str] | None:
    """Split OLD..NEW into its ends, or return None. As in git, OLD.. ends at the newest."""
    dots = _DOTS.search(word, 1)
    if not dots or os.path.exists(word):
        return None
    new = word[dots.end() :]
    return word[: dots.start()], (new if os.path.isfile(new) else new.removeprefix(".")) or "latest"


def _side(word: str) -> str | Path:
    if not (_ARCHIVE.search(word) or re.search(r"[/\\]", word)):
        return word
    path = os.path.expanduser(word)
    # The shells of Windows leave dist/*.whl to the program.
    matches = [] if os.path.exists(path) or "*" not in path else glob.glob(path)
    if len(matches) > 1:
        raise UsageError(f"{word} fits {len(matches)} files. Give one archive for each side.")
    return Path(matches[0] if matches else path)
