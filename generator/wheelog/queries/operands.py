"""The operands of `diff`: PKG OLD NEW, PKG OLD..NEW or two archives, and then any paths."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wheelog.model.errors import UsageError

_ARCHIVE = re.compile(r"\.(whl|zip|egg|tar|tgz|tbz|txz|tar\.\w+)$", re.IGNORECASE)
_DOTS = re.compile(r"(?<![./\\])\.\.|…")  # not those of ../dist
_FORMS = "give a package and two versions (flyte 2.0.0 2.0.1), or two archives."


class Operands(NamedTuple):
    package: str | None  # None for two archives
    old: str | Path  # a version, `latest` or an archive
    new: str | Path
    paths: Sequence[str]


def parse_operands(words: Sequence[str]) -> Operands:
    if len(words) < 2:
        raise UsageError(_FORMS)
    first, second, *rest = words
    # A package's name may be that of a file here, or end like an archive's: jaraco.zip.
    if isinstance(_side(first), Path) and (os.path.isfile(first) or isinstance(_side(second), Path)):
        if isinstance(_side(second), Path) or os.path.isfile(second):
            return Operands(None, Path(first), Path(second), rest)
        raise UsageError(f"to compare an archive with a release, name its package: PKG {first} {second}")
    if os.path.isfile(first) and os.path.isfile(second):
        return Operands(None, Path(first), Path(second), rest)
    if ends := _range(second):
        return Operands(first, _side(ends[0]), _side(ends[1]), rest)
    if rest:
        return Operands(first, _side(second), _side(rest[0]), rest[1:])
    if isinstance(_side(second), Path):
        raise UsageError(f"give a package and two sides, as in PKG latest {second}; or two archives.")
    raise UsageError(_FORMS)


def _range(word: str) -> tuple[str, str] | None:
    """As in git, OLD.. ends at the newest."""
    dots = _DOTS.search(word, 1)
    if not dots or os.path.exists(word):
        return None
    new = word[dots.end() :]
    return word[: dots.start()], (new if os.path.isfile(new) else new.removeprefix(".")) or "latest"


def _side(word: str) -> str | Path:
    return Path(os.path.expanduser(word)) if _ARCHIVE.search(word) or re.search(r"[/\\]", word) else word
