"""One line that names the most important changes of a release."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from posixpath import basename
from typing import NamedTuple

from wheelog.model.comparison import Comparison
from wheelog.model.definitions import DefinitionChange
from wheelog.model.text import count
from wheelog.wording.items import Part, code, first_few, inflected, joined, plain, say
from wheelog.wording.notes import advisories, advisory_phrase
from wheelog.wording.rows import RANKS, Brief, Heading, Row
from wheelog.wording.sections import summary_rows

MOST_PHRASES = 3
USUAL_LENGTH = 140
LONGEST_NAME = 50
NAMES_IN_PHRASE = 2
# A heading's second phrase competes with the first of a heading this much further down.
_STEP = 4
_TESTS = re.compile(r"(^|/)(tests?|testing|examples?|docs?)/|(^|/)(test_|conftest)")
_PACKAGING = re.compile(r"\.(dist|egg)-info/|^PKG-INFO$")
# Not "removes", which promises that a public name is gone.
_VERBS = {"added": "adds", "removed": "deletes the code of", "moved": "moves"}
_OF_THE_API = (Heading.BREAKING, Heading.UNSURE, Heading.DEPRECATED, Heading.BEHAVIOUR, Heading.ADDED)


class Phrase(NamedTuple):
    """One clause of a headline: subjects that all make the same changes."""

    heading: Heading
    subjects: tuple[str, ...]
    verb: str
    objects: tuple[str, ...]
    rank: float
    weight: float
    most_names: int

    @property
    def changes(self) -> int:
        """Count the changes that the phrase stands for."""
        return len(self.subjects) * len(self.objects)

    def parts(self, with_subjects: bool = True) -> tuple[Part, ...]:
        plural = len(self.subjects if self.subjects[0] else self.objects) > 1
        before, _, after = inflected(self.verb, plural).partition(" {} ")
        subjects, objects = (_named(names, self.most_names) for names in (self.subjects, self.objects))
        return joined(filter(None, [subjects * with_subjects, say(before), objects, say(after)]), " ")


def headline(comparison: Comparison) -> str:
    """Return the headline as plain text, with code in backticks."""
    return plain(headline_parts(comparison))


def headline_parts(comparison: Comparison) -> tuple[Part, ...]:
    """Return the headline: any advisories that the notes name, and then the changes."""
    named = advisory_phrase(advisories(comparison.summary))
    return joined(filter(None, [named, _changes(comparison)]), "; ")


def _changes(comparison: Comparison) -> tuple[Part, ...]:
    """Word the most important changes that fit on a line, and count the rest."""
    summary = comparison.summary
    if not comparison.old:
        return (Part(f"First release shown: {count(comparison.new.file_count, 'file')}"),)
    rows = sorted(summary_rows(summary), key=lambda row: (RANKS[row.heading], row.order))
    phrases = sorted(_phrases(rows), key=lambda phrase: (phrase.rank, -phrase.weight))
    pins = [phrase.parts() for phrase in phrases if phrase.heading is Heading.MINOR]
    news = [phrase for phrase in phrases if phrase.heading is not Heading.MINOR]
    code_changes = () if any(phrase.heading in _OF_THE_API for phrase in news) else _code_changes(comparison)
    chosen, left = _choose(news, len(plain(code_changes)))
    said = [
        joined((phrase.parts(with_subjects=not at) for at, phrase in enumerate(alike)), " and ")
        for _, alike in groupby(chosen, key=lambda phrase: phrase.subjects if phrase.subjects[0] else phrase)
    ]
    if summary.bump_only:
        said.insert(0, (Part("version bump only"),))
    elif code_changes:
        said.append(code_changes)
    if left:
        breaking = sum(phrase.changes for phrase in left if phrase.heading is Heading.BREAKING)
        more = count(sum(phrase.changes for phrase in left), "other change")
        said.append((Part(more + f" ({breaking:,} breaking)" * bool(breaking)),))
    if summary.unanalysed:
        said.append((Part(f"{count(len(summary.unanalysed), 'module')} not analysed"),))
    if summary.ignored:
        said.append((Part(f"{summary.ignored:,} ignored"),))
    return joined(said or pins or [_other_files(comparison)], "; ")


def _phrases(rows: Sequence[Row]) -> Iterator[Phrase]:
    """Merge rows into phrases: first the subjects that share a change, then the changes that they share."""
    subjects: dict[tuple[Heading, bool, str, str], dict[str, float]] = defaultdict(dict)
    for heading, brief in _briefs(rows):
        subjects[heading, brief.routine, brief.verb, brief.object].setdefault(brief.subject, brief.weight)
    objects: dict[tuple[Heading, bool, str, tuple[str, ...]], dict[str, float]] = defaultdict(dict)
    for (heading, routine, verb, name), sharing in subjects.items():
        objects[heading, routine, verb, tuple(sharing)][name] = sum(sharing.values())
    for (heading, routine, verb, owners), names in objects.items():
        rank = RANKS[Heading.ADDED] + 0.5 if routine else RANKS[heading]
        by_weight = tuple(sorted(names, key=names.__getitem__, reverse=True))
        most = 1 if heading is Heading.FINDINGS else NAMES_IN_PHRASE  # paths are long
        yield Phrase(heading, owners, verb, by_weight, rank, sum(names.values()), most)


def _briefs(rows: Sequence[Row]) -> Iterator[tuple[Heading, Brief]]:
    """Yield the rows' briefs without repeats: if `Cron` gains `timezone`, `Cron.timezone` is no news."""
    briefs = [(row.heading, row.brief) for row in rows if row.brief]
    parameters = {f"{one.subject}.{one.object}": RANKS[heading] for heading, one in reversed(briefs)}
    for heading, brief in briefs:
        if brief.subject or parameters.get(brief.object, len(RANKS)) > RANKS[heading]:
            yield heading, brief


def _choose(phrases: Sequence[Phrase], taken: int) -> tuple[list[Phrase], list[Phrase]]:
    """Split the phrases into those that fit on the line and the rest. `taken` characters are used up."""
    seen: Counter[float] = Counter()
    turns = []
    for phrase in phrases:
        turns.append(phrase.rank + _STEP * seen[phrase.rank])
        seen[phrase.rank] += 1
    chosen: dict[int, Phrase] = {}
    most = MOST_PHRASES - bool(taken)
    for at in sorted(range(len(phrases)), key=turns.__getitem__)[: most + 1]:
        forms = [phrases[at], phrases[at]._replace(most_names=1)]
        fitting = [form for form in forms if taken + len(plain(form.parts())) <= USUAL_LENGTH]
        is_needed = not chosen or turns[at] == RANKS[Heading.BREAKING]
        if len(chosen) < most and (fitting or is_needed):
            chosen[at] = (fitting or forms[1:])[0]
            taken += len(plain(chosen[at].parts()))
    return [chosen[at] for at in sorted(chosen)], [one for at, one in enumerate(phrases) if at not in chosen]


def _code_changes(comparison: Comparison) -> tuple[Part, ...]:
    """Name the definitions that changed, or else the files, for a release whose API has no news."""
    churn = {change.path: change.added + change.removed for change in comparison.files}
    if changes := [change for change in comparison.definitions if not (change.cosmetic or change.follows)]:
        return _definitions(changes, churn)
    paths = [path for path in _unbumped(comparison) if not _PACKAGING.search(path)]
    named = _named(sorted(paths, key=lambda path: -churn[path]), noun="file")
    return (Part("changes "), *named) if paths else ()


def _definitions(changes: list[DefinitionChange], churn: Mapping[str, int]) -> tuple[Part, ...]:
    in_code = [change for change in changes if not change.annotations_only]
    ranked = sorted(
        in_code or changes,
        key=lambda change: (
            bool(_TESTS.search(change.path)),
            change.status != "modified",
            bool(re.search(r"(^|\.)_(?!_)", change.short_name)),
            -churn.get(change.path, 0),
        ),
    )
    verb, *others = {_VERBS.get(change.status, "changes") for change in ranked}
    verb = "changes the annotations of" if not in_code else "changes" if others else verb
    names = list(dict.fromkeys(change.short_name for change in ranked))
    return (Part(f"{verb} "), *_named(names, noun="definition"))


def _other_files(comparison: Comparison) -> tuple[Part, ...]:
    """Word a release in which only packaging files changed, or nothing did."""
    if paths := _unbumped(comparison):
        return (Part("changes only "), *_named(list(map(basename, paths)), noun="file"))
    return (Part("the same content in other archives" if comparison.files else "no file changed"),)


def _unbumped(comparison: Comparison) -> list[str]:
    """List the changed paths, without those that only restate the version."""
    bumped = set(comparison.summary.only_bumped)
    return [change.path for change in comparison.counted if change.path not in bumped]


def _named(names: Sequence[str], most: int = NAMES_IN_PHRASE, noun: str = "") -> tuple[Part, ...]:
    return first_few([code(_cut(name)) for name in names if name], most, noun)


def _cut(name: str) -> str:
    """Shorten a long name or path to its end, which says more, and any other text to its start."""
    if len(name) <= LONGEST_NAME:
        return name
    if re.fullmatch(r"[\w./-]+", name):
        return "…" + re.sub(r"^[^./]*[./]", "", name[-LONGEST_NAME:])
    return name[: LONGEST_NAME - 1] + "…"
