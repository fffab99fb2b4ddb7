"""One line that names the most important changes of a release."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from posixpath import basename
from typing import NamedTuple

from wheelog.model.comparison import Comparison
from wheelog.model.text import count
from wheelog.render.wording.items import Part, code, first_few, inflected, joined, plain
from wheelog.render.wording.rows import RANKS, Heading, Row
from wheelog.render.wording.summary import summary_rows

MOST_PHRASES = 3
USUAL_LENGTH = 130
LONGEST_NAME = 50
NAMES_IN_PHRASE = 2
# A heading's second phrase competes with the first of a heading this much further down.
_STEP = 4
_TESTS = re.compile(r"(^|/)(tests?|testing|examples?|docs?)/|(^|/)(test_|conftest)")
_PACKAGING = re.compile(r"\.(dist|egg)-info/|^PKG-INFO$")
_OF_THE_API = (Heading.BREAKING, Heading.UNSURE, Heading.DEPRECATED, Heading.BEHAVIOUR, Heading.ADDED)


class Phrase(NamedTuple):
    heading: Heading
    parts: tuple[Part, ...]
    changes: int  # how many it stands for


def headline(comparison: Comparison) -> str:
    return plain(headline_parts(comparison))


def headline_parts(comparison: Comparison) -> tuple[Part, ...]:
    summary = comparison.summary
    if not comparison.old:
        return (Part(f"First release shown: {count(comparison.new.file_count, 'file')}"),)
    rows = sorted(summary_rows(summary), key=lambda row: (RANKS[row.heading], row.order))
    phrases = list(_phrases(rows))
    pins = [phrase.parts for phrase in phrases if phrase.heading is Heading.MINOR]
    news = [phrase for phrase in phrases if phrase.heading is not Heading.MINOR]
    code_changes = () if any(phrase.heading in _OF_THE_API for phrase in news) else _code_changes(comparison)
    chosen, left = _choose(news, len(plain(code_changes)))
    said = [phrase.parts for phrase in chosen]
    if summary.bump_only:
        said.insert(0, (Part("version bump only"),))
    elif code_changes:
        said.append(code_changes)
    if left:
        breaking = sum(phrase.changes for phrase in left if phrase.heading is Heading.BREAKING)
        more = f"and {sum(phrase.changes for phrase in left):,} more"
        said.append((Part(more + f" ({breaking:,} breaking)" * bool(breaking)),))
    if summary.unanalysed:
        said.append((Part(f"{count(len(summary.unanalysed), 'module')} not analysed"),))
    if summary.ignored:
        said.append((Part(f"{summary.ignored:,} ignored"),))
    return joined(said or pins or [_other_files(comparison)], "; ")


def _phrases(rows: Sequence[Row]) -> Iterator[Phrase]:
    """First the subjects that share a change are gathered, then the changes that they share."""
    subjects: dict[tuple[Heading, str, str], dict[str, None]] = defaultdict(dict)
    for row in rows:
        if row.brief:
            subjects[row.heading, row.brief.verb, row.brief.object][row.brief.subject] = None
    objects = defaultdict(list)
    for (heading, verb, name), sharing in subjects.items():
        objects[heading, verb, tuple(sharing)].append(name)
    for (heading, verb, owners), names in objects.items():
        words = [_named(owners), (Part(inflected(verb, len(owners) > 1)),), _named(names)]
        yield Phrase(heading, joined(filter(None, words), " "), len(owners) * len(names))


def _choose(phrases: Sequence[Phrase], taken: int) -> tuple[list[Phrase], list[Phrase]]:
    """Those that fit on the line, in their own order, and the others."""
    seen: Counter[Heading] = Counter()
    weights = []
    for phrase in phrases:
        weights.append(RANKS[phrase.heading] + _STEP * seen[phrase.heading])
        seen[phrase.heading] += 1
    chosen: set[int] = set()
    for at in sorted(range(len(phrases)), key=weights.__getitem__)[: MOST_PHRASES - bool(taken)]:
        taken += len(plain(phrases[at].parts))
        if chosen and taken > USUAL_LENGTH:
            break
        chosen.add(at)
    return [phrases[at] for at in sorted(chosen)], [one for at, one in enumerate(phrases) if at not in chosen]


def _code_changes(comparison: Comparison) -> tuple[Part, ...]:
    """Where the API has no news: the definitions that changed, or else the files that did."""
    churn = {change.path: change.added + change.removed for change in comparison.files}
    changes = [change for change in comparison.definitions if not (change.cosmetic or change.follows)]
    changes.sort(
        key=lambda change: (
            bool(_TESTS.search(change.path)),
            change.status != "modified",
            bool(re.search(r"(^|\.)_(?!_)", change.short_name)),
            -churn.get(change.path, 0),
        )
    )
    if names := list(dict.fromkeys(change.short_name for change in changes)):
        verb = {"added": "adds", "removed": "removes", "moved": "moves"}.get(changes[0].status)
        alike = verb and all(change.status == changes[0].status for change in changes)
        return (Part(f"{verb if alike else 'changes'} "), *_named(names, "definition"))
    paths = [
        change.path for change in comparison.counted if change.path not in comparison.summary.only_bumped
    ]
    paths = sorted((path for path in paths if not _PACKAGING.search(path)), key=lambda path: -churn[path])
    return (Part("changes "), *_named(paths, "file")) if paths else ()


def _other_files(comparison: Comparison) -> tuple[Part, ...]:
    paths = [
        change.path for change in comparison.counted if change.path not in comparison.summary.only_bumped
    ]
    if paths:
        return (Part("changes only "), *_named([basename(path) for path in paths], "file"))
    return (Part("the same content in other archives" if comparison.files else "no file changed"),)


def _named(names: Sequence[str], noun: str = "") -> tuple[Part, ...]:
    cut = [name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…" for name in names if name]
    return first_few(list(map(code, cut)), NAMES_IN_PHRASE, noun)
