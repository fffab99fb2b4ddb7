"""One line that names the most important changes of a release."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from wheelog.model.comparison import Comparison
from wheelog.model.summary import Summary
from wheelog.model.text import count
from wheelog.wording.contents import NAMES_IN_PHRASE, changed_contents, named, other_files
from wheelog.wording.items import Part, inflected, joined, plain, say
from wheelog.wording.notes import advisories, advisory_phrase
from wheelog.wording.rows import RANKS, Brief, Heading, Row
from wheelog.wording.sections import summary_rows

MOST_PHRASES = 3
USUAL_LENGTH = 140
# A heading's second phrase competes with the first of a heading this much further down.
_STEP = 4
_ROUTINE = RANKS[Heading.ADDED] + 0.5
_TYPED = Brief("", "now ships", "py.typed", rank=RANKS[Heading.METADATA] + 0.5)
_REWRITTEN = "largely rewrites its API"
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
        subjects, objects = (named(names, self.most_names) for names in (self.subjects, self.objects))
        return joined(filter(None, [subjects * with_subjects, say(before), objects, say(after)]), " ")


def headline(comparison: Comparison) -> str:
    """Return the headline as plain text, with code in backticks."""
    return plain(headline_parts(comparison))


def headline_parts(comparison: Comparison) -> tuple[Part, ...]:
    """Return the headline: any advisories that the notes name, and then the changes."""
    named = advisory_phrase(advisories(comparison.summary))
    clauses = [named, _changes(comparison)] if comparison.old else [_changes(comparison), named]
    return joined(filter(None, clauses), "; ")


def _changes(comparison: Comparison) -> tuple[Part, ...]:
    """Word the most important changes that fit on a line, and count the rest."""
    summary = comparison.summary
    if not comparison.old:
        return (Part(f"First release shown: {count(comparison.new.file_count, 'file')}"),)
    rows = sorted(summary_rows(summary), key=lambda row: (RANKS[row.heading], row.order))
    briefs = [*_briefs(rows), *[(Heading.METADATA, _TYPED)] * bool(summary.newly_typed)]
    phrases = sorted(_phrases(briefs), key=lambda phrase: (phrase.rank, -phrase.weight))
    pins = [phrase.parts() for phrase in phrases if phrase.heading is Heading.MINOR]
    news = [phrase for phrase in phrases if phrase.heading is not Heading.MINOR]
    has_api_news = any(phrase.heading in _OF_THE_API and phrase.rank < _ROUTINE for phrase in news)
    contents = changed_contents(comparison, with_code=not has_api_news)
    chosen, left = _choose(news, 0 if has_api_news else sum(len(plain(one)) for one in contents))
    said = _clauses(phrase for phrase in chosen if phrase.rank < _ROUTINE)
    if summary.bump_only:
        said.insert(0, (Part("version bump only"),))
    elif _is_rewritten(summary):
        said.insert(sum(one.rank == RANKS[Heading.FINDINGS] for one in chosen), (Part(_REWRITTEN),))
    if not any(phrase.heading is Heading.BREAKING and phrase.rank < _ROUTINE for phrase in left):
        said += contents
    said += _clauses(phrase for phrase in chosen if phrase.rank >= _ROUTINE)
    if left:
        breaking = sum(phrase.changes for phrase in left if phrase.heading is Heading.BREAKING)
        more = count(sum(phrase.changes for phrase in left), "other change")
        said.append((Part(more + f" ({breaking:,} breaking)" * bool(breaking)),))
    if summary.unanalysed:
        said.append((Part(f"{count(len(summary.unanalysed), 'module')} not analysed"),))
    if summary.ignored:
        said.append((Part(f"{summary.ignored:,} ignored"),))
    return joined(said or pins or [other_files(comparison)], "; ")


def _is_rewritten(summary: Summary) -> bool:
    """Tell whether a large share of the public API breaks, or is no longer defined."""
    changes = Counter(change.category for change in summary.api if not change.inherited)
    size, breaking = summary.old_api_size, changes["breaking"]
    # A package that only starts to load its names lazily has many unsure changes, and no breaks.
    return size > 0 and breaking >= size / 20 and breaking + changes["unsure"] >= size / 3


def _clauses(phrases: Iterable[Phrase]) -> list[tuple[Part, ...]]:
    """Word the phrases. Neighbours with the same subjects name them once."""
    return [
        joined((phrase.parts(with_subjects=not at) for at, phrase in enumerate(alike)), " and ")
        for _, alike in groupby(phrases, key=lambda phrase: phrase.subjects if phrase.subjects[0] else phrase)
    ]


def _phrases(briefs: Sequence[tuple[Heading, Brief]]) -> Iterator[Phrase]:
    """Merge briefs into phrases: first the subjects that share a change, then the changes that they share."""
    subjects: dict[tuple[Heading, float, str, str], dict[str, float]] = defaultdict(dict)
    # A routine addition joins the others, so that no headline says "adds" twice.
    adding = {brief.verb for heading, brief in briefs if heading is Heading.ADDED and not brief.routine}
    for heading, brief in briefs:
        rank = _ROUTINE if brief.routine and brief.verb not in adding else brief.rank or RANKS[heading]
        subjects[heading, rank, brief.verb, brief.object].setdefault(brief.subject, brief.weight)
    objects: dict[tuple[Heading, float, str, tuple[str, ...]], dict[str, float]] = defaultdict(dict)
    for (heading, rank, verb, name), sharing in subjects.items():
        objects[heading, rank, verb, _by_weight(sharing)][name] = sum(sharing.values())
    for (heading, rank, verb, owners), names in objects.items():
        most = 1 if heading is Heading.FINDINGS else NAMES_IN_PHRASE  # paths are long
        yield Phrase(heading, owners, verb, _by_weight(names), rank, sum(names.values()), most)


def _by_weight(weights: Mapping[str, float]) -> tuple[str, ...]:
    return tuple(sorted(weights, key=weights.__getitem__, reverse=True))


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
