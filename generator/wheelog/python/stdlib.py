"""What the standard library holds in each version of Python, whichever version runs wheelog.

The facts are in `stdlib.txt`. A line has a kind, a subject, a run of minor versions and words:
`star abc 10- update_abstractmethods` holds from Python 3.10 on.

    star      the names that a star import from this module binds
    lineage   the class behind this name, and its bases, nearest first
    members   the names that this class adds to those of its bases
    abstract  the classes of this module that enforce abstract methods
    names     of the builtins, or of every module
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from wheelog.model.pythons import ANY_PYTHON, Pythons
from wheelog.python.standard_modules import standard_modules

TABLE = Path(__file__).with_suffix(".txt")


class StandardClass(NamedTuple):
    ancestors: tuple[str, ...]  # the short names of it and its public bases, in all of the Pythons asked for
    other_ancestors: tuple[str, ...]  # those that it has only in some Pythons
    enforces_abstract: bool


class _Table(NamedTuple):
    minors: range
    lines: dict[tuple[str, str], list[tuple[range, str]]]  # by kind and subject


def is_standard(module: str, pythons: Pythons) -> bool:
    """Return whether any of these Pythons has the module, or it only backports `typing`."""
    return module.partition(".")[0] in standard_modules(pythons) or module == "typing_extensions"


def is_builtin(name: str, pythons: Pythons) -> bool:
    return name in _words("names", "builtins", pythons)


def is_module_attribute(name: str) -> bool:
    """Return whether every module has this name, in some version of Python."""
    return name in _words("names", "module", ANY_PYTHON)


def star_names(module: str, pythons: Pythons) -> list[str] | None:
    """Return what `from module import *` binds in any of these Pythons, or None if that is not known."""
    return sorted(_words("star", module, pythons)) or None


@lru_cache(maxsize=2**10)
def find_class(dotted: str, pythons: Pythons) -> StandardClass | None:
    """Return the class that any of these Pythons has under this name."""
    dotted, pythons = _without_backport(dotted, pythons)
    lineages = [_public_names(lineage) for lineage in _lines("lineage", dotted, pythons)]
    if not lineages:
        return None
    always = [name for name in lineages[-1] if all(name in lineage for lineage in lineages)]
    ever = set(_public_names(_words("lineage", dotted, ANY_PYTHON)))
    module, _, name = dotted.rpartition(".")
    is_abstract = name in _words("abstract", module, pythons)
    return StandardClass(tuple(always), tuple(sorted(ever.difference(always))), is_abstract)


@lru_cache(maxsize=2**10)
def member_names(dotted: str, pythons: Pythons) -> frozenset[str]:
    """Return the names that the class or its instances may have in any of these Pythons."""
    dotted, pythons = _without_backport(dotted, pythons)
    names: set[str] = set()
    for python in (frozenset([minor]) for minor in covered(pythons)):
        for base in (*_words("lineage", dotted, python), "builtins.object"):
            names |= _words("members", base, python)
    return frozenset(names)


@cache
def all_member_names() -> frozenset[str]:
    """Return every name that some class of the standard library has."""
    rows = (row for (kind, _), rows in _table().lines.items() if kind == "members" for row in rows)
    return frozenset(name for _, words in rows for name in words.split())


@cache
def covered(pythons: Pythons) -> tuple[int, ...]:
    """Return the table's versions that stand for these. One outside the table is taken for the nearest."""
    known = _table().minors
    return tuple(sorted({min(max(minor, known[0]), known[-1]) for minor in pythons}))


def _without_backport(dotted: str, pythons: Pythons) -> tuple[str, Pythons]:
    module, _, name = dotted.rpartition(".")
    return (f"typing.{name}", ANY_PYTHON) if module == "typing_extensions" else (dotted, pythons)


def _public_names(classes: Iterable[str]) -> list[str]:
    names = (one.rpartition(".")[2] for one in classes if one != "builtins.object")
    return [name for name in names if not name.startswith("_")]


@lru_cache(maxsize=2**10)
def _words(kind: str, subject: str, pythons: Pythons) -> frozenset[str]:
    return frozenset(word for words in _lines(kind, subject, pythons) for word in words)


def _lines(kind: str, subject: str, pythons: Pythons) -> list[list[str]]:
    """Return the words of each line that holds for any of these Pythons, the oldest first."""
    lines = _table().lines.get((kind, subject), [])
    return [words.split() for run, words in lines if any(minor in run for minor in covered(pythons))]


@cache
def _table() -> _Table:
    _, pythons, *rows = TABLE.read_text(encoding="utf-8").splitlines()
    oldest, newest = map(int, pythons.removeprefix("pythons ").split("-"))
    lines = defaultdict(list)
    for row in rows:
        kind, subject, run, words = row.split(" ", 3)
        first, last = run.split("-")
        lines[kind, subject].append((range(int(first), int(last or newest) + 1), words))
    return _Table(range(oldest, newest + 1), lines)
