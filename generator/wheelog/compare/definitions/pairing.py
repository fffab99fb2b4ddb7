"""Which vanished definition became which new one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest
from itertools import pairwise
from operator import attrgetter

from wheelog.compare.definitions.source import Excerpt
from wheelog.model.files import FileChange
from wheelog.model.text import encode
from wheelog.python.shapes import Block

SIMILAR_AS_ONLY_NAMESAKE = 0.25
SIMILAR_UNDER_ONE_NAME = 0.5
SIMILAR_UNDER_TWO_NAMES = 0.7
LEAD_OVER_RIVALS = 0.05
# With fewer phrases than this, two definitions look alike by chance, so only the same code counts.
TELLING_SIZE = 20
COMMON = 20  # a name or a phrase in more definitions than this suggests no particular one
SHORTLIST = 5
_WORD = re.compile(rb"[\w\x80-\xff]+")
_WORDS_ONLY = bytes(byte if _WORD.match(bytes([byte])) else ord(" ") for byte in range(256))


@dataclass(eq=False)
class Found:
    """A definition, on one side of one changed file."""

    excerpt: Excerpt
    path: str
    module: str
    file: FileChange
    owner: "Found | None"
    partner: "Found | None" = None
    members: dict[str, "Found"] = field(default_factory=dict)

    @property
    def block(self) -> Block:
        return self.excerpt.block

    @property
    def name(self) -> str:
        return f"{self.module}.{self.block.name}" if self.module else self.block.name

    @cached_property
    def own_lines(self) -> tuple[list[int], list[bytes]]:
        return self.excerpt.own_lines()

    @cached_property
    def text(self) -> bytes:
        return b"\n".join(line for part in self.excerpt.parts() for line in part)

    @cached_property
    def words(self) -> tuple[bytes, ...]:
        """Its words without its own name, so that a renamed definition has the same."""
        own = encode(self.excerpt.bare_name)
        return tuple(filter(own.__ne__, self.text.translate(_WORDS_ONLY).split()))

    @cached_property
    def phrases(self) -> set[int]:
        return set(map(hash, pairwise(self.words)))


Scored = tuple[float, Found, Found]


def join(old: Found, new: Found) -> None:
    """Make the two partners. Members go with their class, however much they changed."""
    old.partner, new.partner = new, old
    for name, member in old.members.items():
        if (other := new.members.get(name)) and not member.partner and not other.partner:
            join(member, other)


def pair_leftovers(removed: list[Found], added: list[Found]) -> None:
    """Pair what vanished with what appeared. Classes go first, since they take their members along."""
    for classes in (True, False):
        for rule in (_same_name, _same_code, _similar_code, _only_namesake, _with_siblings):
            old, new = (
                [one for one in side if not one.partner and (one.block.kind == "class") == classes]
                for side in (removed, added)
            )
            for before, after in rule(old, new) if old and new else ():
                if not before.partner and not after.partner:
                    join(before, after)


def _same_name(old: list[Found], new: list[Found]) -> Iterator[tuple[Found, Found]]:
    for key in map(attrgetter, ("name", "block.name", "excerpt.bare_name")):
        namesakes = _grouped(new, key)
        scored = [
            (_similarity(before, after), before, after)
            for before in old
            if not before.partner and len(namesakes[key(before)]) <= COMMON
            for after in namesakes[key(before)]
            if not after.partner and _may_move(before, after)
        ]
        yield from _best_first(scored, SIMILAR_UNDER_ONE_NAME)


def _only_namesake(old: list[Found], new: list[Found]) -> Iterator[tuple[Found, Found]]:
    """Pair the only definitions that left and came under a name, even if much was rewritten."""
    left, came = (_grouped(side, attrgetter("block.name")) for side in (old, new))
    only = [(*left[name], *came[name]) for name in left if len(left[name]) == len(came[name]) == 1]
    return _best_first(
        [(_similarity(one, other), one, other) for one, other in only], SIMILAR_AS_ONLY_NAMESAKE
    )


def _with_siblings(old: list[Found], new: list[Found]) -> Iterator[tuple[Found, Found]]:
    """Pair members with the same words, however few, if other members moved between their two classes."""
    free = set(new)
    for owner in dict.fromkeys(before.owner for before in old if before.owner):
        partners = [member.partner for member in owner.members.values() if member.partner]
        for heir in dict.fromkeys(partner.owner for partner in partners if partner.owner):
            for name, after in heir.members.items():
                before = owner.members.get(name)
                if before and after in free and before.block.has_body and before.words == after.words:
                    yield before, after


def _may_move(old: Found, new: Found) -> bool:
    """Tell whether namesakes may be one definition. Many classes have a short `close` of their own."""
    if old.block.name == new.block.name or _is_telling(old, new):
        return True
    return old.words == new.words and old.block.has_body and not old.excerpt.bare_name.startswith("__")


def _same_code(old: list[Found], new: list[Found]) -> Iterator[tuple[Found, Found]]:
    """Pair definitions of one place that have the same code, if no other has it too."""

    def key(one: Found) -> Hashable:
        owner = one.owner and frozenset((one.owner, one.owner.partner))
        return one.file.path, owner, one.words, b"".join(_WORD.sub(b"", one.text).split())

    files = {one.file.path for one in old} & {one.file.path for one in new}
    old, new = ([one for one in side if one.file.path in files] for side in (old, new))
    twins = _grouped(new, key)
    for code, before in _grouped(old, key).items():
        if len(before) == len(twins[code]) == 1 and before[0].block.has_body:
            yield before[0], twins[code][0]


def _similar_code(old: list[Found], new: list[Found]) -> Iterator[tuple[Found, Found]]:
    old = [before for before in old if len(before.phrases) >= TELLING_SIZE]
    sought = set[int]().union(*(before.phrases for before in old))
    holders: dict[int, list[int]] = defaultdict(list)
    for index, after in enumerate(new if old else ()):
        for phrase in after.phrases & sought:
            holders[phrase].append(index)
    scored = []
    for before in old:
        sharing = (holders.get(phrase, ()) for phrase in before.phrases)
        votes = Counter(index for some in sharing if len(some) <= COMMON for index in some)
        for index in sorted(votes, key=lambda index: (-votes[index], index))[:SHORTLIST]:
            if _is_telling(before, new[index]):
                scored.append((_similarity(before, new[index]), before, new[index]))
    return _best_first(_unrivalled(scored), SIMILAR_UNDER_TWO_NAMES)


def _unrivalled(scored: list[Scored]) -> list[Scored]:
    """Keep the pairs with a clear lead. Among generated stubs, likeness tells nothing."""
    scores = defaultdict(list)
    for similarity, before, after in scored:
        scores[before].append(similarity)
        scores[after].append(similarity)
    second = {one: nlargest(2, [*some, 0])[1] for one, some in scores.items()}
    return [
        entry for entry in scored if entry[0] >= max(second[entry[1]], second[entry[2]]) + LEAD_OVER_RIVALS
    ]


def _best_first(scored: list[Scored], least: float) -> Iterator[tuple[Found, Found]]:
    scored.sort(key=lambda entry: -entry[0])
    return ((before, after) for similarity, before, after in scored if similarity >= least)


def _similarity(old: Found, new: Found) -> float:
    if old.name == new.name or old.words == new.words:  # such as a module that became a package
        return 1
    return 2 * len(old.phrases & new.phrases) / (len(old.phrases) + len(new.phrases) or 1)


def _is_telling(old: Found, new: Found) -> bool:
    return min(len(old.phrases), len(new.phrases)) >= TELLING_SIZE


def _grouped(some: Iterable[Found], key: Callable[[Found], Hashable]) -> dict[Hashable, list[Found]]:
    groups = defaultdict(list)
    for one in some:
        groups[key(one)].append(one)
    return groups
