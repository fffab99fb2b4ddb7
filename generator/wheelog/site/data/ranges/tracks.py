"""A track is one fact over a whole history: its states, and a verdict for each pair of them.

A value can differ in every release, so it is no part of a state. Verdicts hold placeholders for it.
What a step adds to a track depends only on the steps before it, so it can be stored.
Steps are in version order, whichever line they are on; see `forks.py`.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar

from wheelog.model.files import Place
from wheelog.model.keys import key_of
from wheelog.wording.items import Part
from wheelog.wording.rows import RANKS, Row

S = TypeVar("S", bound=Hashable)
Json = dict[str, Any]
# A step is judged against at most this many earlier states, the latest ones.
REACH = 40
OLD, NEW = "\0old\0", "\0new\0"
SOMEWHERE = Place("")  # for a row that has a link: the browser takes it from a step


class Verdict(NamedTuple):
    rows: Sequence[Row]
    same: object = None  # of the verdicts that share this, a range shows one
    rank: tuple[int | str, ...] = ()  # namely the least
    more: str = ""  # and adds this, if there were others
    ignored: bool = False


class TrackStep(NamedTuple, Generic[S]):
    release: int
    state: S
    url: str | None = None
    value: str = ""  # what is compared
    shown: str = ""  # what fills a placeholder, if that is not the value


class Judged(NamedTuple):
    """A track, or a stretch of one, as the browser gets it."""

    name: str
    steps: list[list[Any]]
    verdicts: dict[str, Json]


Judge = Callable[[TrackStep[S], TrackStep[S]], Verdict | None]


class Track(Generic[S]):
    def __init__(self, name: str, absent: S) -> None:
        self.name = name
        self.steps = [TrackStep(-1, absent)]

    def move(self, release: int, state: S, url: str | None, value: str = "", shown: str = "") -> None:
        last = self.steps[-1]
        if (state, value, shown) != (last.state, last.value, last.shown):
            if not release:  # no range starts before the first release
                self.steps.clear()
            self.steps.append(TrackStep(release, state, url, value, shown))

    def judged(self, judge: Judge[S]) -> Judged:
        return joined(self.name, (added for _, added in self.stretches(judge, lambda release: REACH)))

    def stretches(
        self, judge: Judge[S], reach: Callable[[int], int], since: int = -1
    ) -> Iterator[tuple[int, Judged]]:
        """Yield what each step adds, with its release. Those before release `since` have no verdicts.

        `judge` gets steps whose values are placeholders: the same one, unless the values differ.
        """
        numbers: dict[S, int] = {}
        firsts: list[TrackStep[S]] = []
        values: dict[int, set[str]] = defaultdict(set)  # that each state has had
        ended: dict[int, int] = {}  # the release that last ended each state, in that order
        seen = set()
        new = None
        for step in self.steps:
            if new is not None:
                ended.pop(new, None)
                ended[new] = step.release
            new = numbers.setdefault(step.state, len(numbers))
            firsts += [step] * (new == len(firsts))
            latest = reversed(ended)
            verdicts = {}
            for pair in _pairs(islice(latest, reach(step.release)), new, step.value, values):
                old, _, differ = pair
                if pair not in seen and step.release >= since:
                    end = firsts[new]._replace(release=step.release, value=NEW if differ else OLD)
                    if verdict := judge(firsts[old]._replace(value=OLD), end):
                        verdicts[f"{old} {new}{'!' * differ}"] = _verdict_as_data(verdict)
                seen.add(pair)
            values[new].add(step.value)
            earliest_start = next((ended[beyond] for beyond in latest), 0)
            texts = step[3 : 3 + bool(step.value) + bool(step.shown)]
            listed = [step.release, new, earliest_start, step.url if step.release > 0 else None, *texts]
            yield step.release, Judged(self.name, [listed], verdicts)


def joined(name: str, stretches: Iterable[Judged]) -> Judged:
    whole = Judged(name, [], {})
    for _, steps, verdicts in stretches:
        whole.steps.extend(steps)
        whole.verdicts.update(verdicts)
    return whole


def _pairs(
    earlier: Iterable[int], new: int, value: str, values: Mapping[int, set[str]]
) -> Iterator[tuple[int, int, bool]]:
    """Yield the two states of each range that changes anything, and whether its two values differ."""
    for old in earlier:
        if value in values[old] and old != new:
            yield old, new, False
        if len(values[old]) > (value in values[old]):
            yield old, new, True


def _verdict_as_data(verdict: Verdict) -> Json:
    """Return the verdict as JSON. A row holds only the keys in which it differs from the row before."""
    rows = [] if verdict.ignored else list(map(row_as_data, verdict.rows))
    data = {
        "rows": [
            {key: row.get(key) for key in last | row if row.get(key) != last.get(key)}
            for last, row in zip([{}, *rows], rows, strict=False)
        ],
        "ignored": verdict.ignored,
        "same": verdict.same and key_of(verdict.same)[:12],
        "rank": " ".join(part if isinstance(part, str) else f"{part:08}" for part in verdict.rank),
        "more": verdict.more,
    }
    return {key: value for key, value in data.items() if value}


def row_as_data(row: Row) -> Json:
    item = row.item
    optional = {
        "tag": item.tag,
        "subject": _alternating([item.subject]),
        "unlinked": not item.place,
        "fold": row.folding.title and list(row.folding),
        "group": _alternating(row.group),
        "member": row.member,
        "aside": row.aside,
        "before": item.before,
        "after": item.after,
        "quoted": list(item.quoted),
        "terms": list(row.terms),
        "symbol": item.symbol,
    }
    needed = {"heading": RANKS[row.heading], "order": row.order, "parts": _alternating(item.parts)}
    return needed | {key: value for key, value in optional.items() if value}


def _alternating(parts: Iterable[Part]) -> list[str]:
    """Return the parts as prose and code by turns, prose first."""
    texts: list[str] = []
    for text, is_code, _ in parts:
        if text:
            texts += [text] if len(texts) % 2 == is_code else ["", text]
    return texts
