"""A track is one fact over a whole history: its states, and a verdict for each pair of them.

A value can differ in every release, so it is no part of a state. Verdicts hold placeholders for it.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

from wheelog.model.comparison import Comparison
from wheelog.model.files import Place
from wheelog.render import urls
from wheelog.render.wording.items import Part
from wheelog.render.wording.packaging import unjudged_row
from wheelog.render.wording.rows import RANKS, Row

S = TypeVar("S", bound=Hashable)
Json = dict[str, Any]
# The pairs grow with the square of this. Past it, only the changes of single releases are judged.
MOST_STATES = 40
OLD, NEW = "\0old\0", "\0new\0"
SOMEWHERE = Place("")  # for a row that has a link: the browser takes it from a step


class Verdict(NamedTuple):
    rows: Sequence[Row]
    same: Hashable = None  # of the verdicts that share this, a range shows one
    rank: Any = ()  # namely the least
    more: str = ""  # and adds this, if there were others
    ignored: bool = False


class Step(NamedTuple, Generic[S]):
    release: int
    state: S
    url: str | None = None
    value: str = ""  # what is compared
    shown: str = ""  # what fills a placeholder, if that is not the value


class Track(Generic[S]):
    def __init__(self, name: str, absent: S) -> None:
        self.name = name
        self.steps = [Step(-1, absent)]

    def move(self, release: int, state: S, url: str | None, value: str = "", shown: str = "") -> None:
        last = self.steps[-1]
        if (state, value, shown) != (last.state, last.value, last.shown):
            self.steps.append(Step(release, state, url, value, shown))

    def judged(self, judge: Callable[[Step[S], Step[S]], Verdict | None]) -> "Judged":
        """`judge` gets steps whose values are placeholders: the same one, unless the values differ."""
        steps = self.steps[1:] if self.steps[1:] and self.steps[1].release == 0 else self.steps
        firsts: dict[S, Step[S]] = {}
        for step in steps:
            firsts.setdefault(step.state, step)
        numbers = {state: number for number, state in enumerate(firsts)}
        verdicts = {}
        for old, new, differ in _pairs(steps) if len(firsts) <= MOST_STATES else _neighbours(steps):
            ends = firsts[old]._replace(value=OLD), firsts[new]._replace(value=NEW if differ else OLD)
            verdict = judge(*ends)
            if verdict or len(firsts) > MOST_STATES:
                verdicts[f"{numbers[old]} {numbers[new]}{'!' * differ}"] = verdict or Verdict([])
        if len(firsts) > MOST_STATES:
            verdicts["other"] = Verdict([unjudged_row(self.name)])
        listed = [
            [step.release, numbers[step.state], *step[2 : 3 + bool(step.value) + bool(step.shown)]]
            for step in steps
        ]
        return Judged(listed, verdicts)


class Judged(NamedTuple):
    steps: list[list[Any]]
    verdicts: dict[str, Verdict]


class Links:
    """From a release's number and a place to an address below the package's folder."""

    def __init__(self, comparisons: Sequence[Comparison]) -> None:
        self._pages = [(urls.Places(one), urls.release_url(one.version)) for one in comparisons]

    def __call__(self, release: int, place: Place | None) -> str | None:
        places, page = self._pages[release]
        return places.url(place, page)


def _pairs(steps: Sequence[Step[S]]) -> Iterator[tuple[S, S, bool]]:
    """The two states of every range that changes anything, and whether its two values differ."""
    found: dict[tuple[S, S, bool], None] = {}
    values: dict[S, set[str]] = {}  # of each state so far
    for step in steps:
        for state, had in values.items():
            if step.value in had and state != step.state:
                found[state, step.state, False] = None
            if len(had) > (step.value in had):
                found[state, step.state, True] = None
        values.setdefault(step.state, set()).add(step.value)
    return iter(found)


def _neighbours(steps: Sequence[Step[S]]) -> Iterator[tuple[S, S, bool]]:
    return ((old.state, new.state, old.value != new.value) for old, new in pairwise(steps))


def tracks_as_data(tracks: Iterable[Judged]) -> list[object]:
    """`same` and `rank` become numbers."""
    kept = [track for track in tracks if track.verdicts]
    sharing = defaultdict(list)
    for verdict in (verdict for track in kept for verdict in track.verdicts.values() if verdict.same):
        sharing[verdict.same].append(verdict.rank)
    numbers = {same: number for number, same in enumerate(sharing, 1)}

    def as_data(verdict: Verdict) -> Json:
        data: Json = {"ignored": 1} if verdict.ignored else {"rows": list(map(row_as_data, verdict.rows))}
        if len(ranks := sharing.get(verdict.same, ())) > 1:
            data |= {"same": numbers[verdict.same], "rank": bisect_left(ranks, verdict.rank)}
        return data | {"more": verdict.more} if verdict.more else data

    for ranks in sharing.values():
        ranks.sort()
    return [[steps, {key: as_data(one) for key, one in verdicts.items()}] for steps, verdicts in kept]


def row_as_data(row: Row) -> Json:
    item = row.item
    optional = {
        "tag": item.tag,
        "subject": _alternating([item.subject]),
        "unlinked": not item.place,
        "fold": row.folding.title and row.folding,
        "group": _alternating(row.group),
        "member": row.member,
        "aside": row.aside,
        "before": item.before,
        "after": item.after,
        "quoted": item.quoted,
        "symbol": item.symbol,
    }
    needed = {"heading": RANKS[row.heading], "order": row.order, "parts": _alternating(item.parts)}
    return needed | {key: value for key, value in optional.items() if value}


def _alternating(parts: Iterable[Part]) -> list[str]:
    """Prose, code, prose and so on."""
    texts: list[str] = []
    for text, is_code, _ in parts:
        if text:
            texts += [text] if len(texts) % 2 == is_code else ["", text]
    return texts
