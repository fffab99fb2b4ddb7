"""What a headline says of changed code and data, as opposed to the API."""

import re
from collections.abc import Mapping, Sequence
from posixpath import basename, commonpath, dirname

from wheelog.model.comparison import Comparison
from wheelog.model.definitions import DefinitionChange
from wheelog.model.paths import is_test_or_example, is_vendored
from wheelog.model.text import count
from wheelog.wording.items import Part, code, first_few, say

LONGEST_NAME = 50
NAMES_IN_PHRASE = 2
_PACKAGING = re.compile(r"\.(dist|egg)-info/|^PKG-INFO$")
# Code, prose, scripts, and what an sdist keeps at its top or in hidden folders.
_NOT_DATA = re.compile(
    r"\.(py[icodx]?|px[di]|[ch](pp)?|rs|m?js|so(\.[\d.]+)?|dll|dylib|exe|md|rst|typed)$"
    r"|/(LICEN[CS]E|COPYING|NOTICE|README)[^/]*$|\.data/scripts/|^[^/]*$|^\.|^(requirements|scripts)/"
)
# Not "removes", which promises that a public name is gone.
_VERBS = {"added": "adds", "removed": "deletes the code of", "moved": "moves"}


def changed_contents(comparison: Comparison, with_code: bool) -> list[tuple[Part, ...]]:
    """Return a clause for the changed data, and `with_code` one for the definitions or else the files."""
    if comparison.summary.bump_only:
        return []
    paths = [path for path in _unbumped(comparison) if not _PACKAGING.search(path)]
    data = [path for path in paths if not (_NOT_DATA.search(path) or is_test_or_example(path))]
    churn = {change.path: change.added + change.removed for change in comparison.files}
    changes = [change for change in comparison.definitions if not (change.cosmetic or change.follows)]
    others = sorted(set(paths).difference(data), key=lambda path: (-churn[path], path))
    clauses = [_data(data)] if data else []
    if with_code and (changes or others):
        said = _definitions(changes, churn) if changes else (Part("changes "), *named(others, noun="file"))
        clauses.insert(len(data) > len(others), said)
    return clauses


def _data(paths: Sequence[str]) -> tuple[Part, ...]:
    if len(paths) == 1:
        return say("changes the data file {}", _cut(paths[0]))
    folder = commonpath([dirname(path).lstrip("/") for path in paths])
    counted = Part(f"changes {count(len(paths), 'data file')}")
    return (counted, *say(" in {}", _cut(folder))) if "/" in folder else (counted,)


def _definitions(changes: list[DefinitionChange], churn: Mapping[str, int]) -> tuple[Part, ...]:
    in_code = [change for change in changes if not change.annotations_only]
    ranked = sorted(
        in_code or changes,
        key=lambda change: (
            is_test_or_example(change.path) or is_vendored(change.path),
            change.status != "modified",
            bool(re.search(r"(^|\.)_(?!_)", change.short_name)),
            -churn.get(change.path, 0),
        ),
    )
    verb, *others = {_VERBS.get(change.status, "changes") for change in ranked}
    verb = "changes the annotations of" if not in_code else "changes" if others else verb
    names = list(dict.fromkeys(change.short_name for change in ranked))
    return (Part(f"{verb} "), *named(names, noun="definition"))


def other_files(comparison: Comparison) -> tuple[Part, ...]:
    """Word a release in which only packaging files changed, or nothing did."""
    if paths := _unbumped(comparison):
        return (Part("changes only "), *named(list(map(basename, paths)), noun="file"))
    return (Part("the same content in other archives" if comparison.files else "no file changed"),)


def _unbumped(comparison: Comparison) -> list[str]:
    """List the changed paths, without those that only restate the version."""
    bumped = set(comparison.summary.only_bumped)
    return [change.path for change in comparison.counted if change.path not in bumped]


def named(names: Sequence[str], most: int = NAMES_IN_PHRASE, noun: str = "") -> tuple[Part, ...]:
    """List the first few names as code, each cut short, and count the rest."""
    return first_few([code(_cut(name)) for name in names if name], most, noun)


def _cut(name: str) -> str:
    """Shorten a long name or path to its end, which says more, and any other text to its start."""
    if len(name) <= LONGEST_NAME:
        return name
    if re.fullmatch(r"[\w./-]+", name):
        return "…" + re.sub(r"^[^./]*[./]", "", name[-LONGEST_NAME:])
    return name[: LONGEST_NAME - 1] + "…"
