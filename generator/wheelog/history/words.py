"""Which releases added or removed lines that hold a word.

The browser's `words.js` splits by the same rule; `tests/history/word_cases.json` holds the two together.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from wheelog.model.files import Diff, FileChange, Member, is_record

LONGEST_LINE = 500
LONGEST_WORD = 80
LONGEST_CHAIN = 4
# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile(
    r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003ffff]"
)
_ASCII_CHAIN = re.compile(r"\w+(?:\.\w+)*")
_CLASSED_CHAIN = re.compile(r"w+(?:\.w+)*|u+")


class _Classes(dict[int, str]):
    """For `str.translate`: "w" for a word's character, "u" in an unspaced script. `\\w` omits marks."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character == "_" or unicodedata.category(character)[0] in "LMN":
            self[code] = "u" if _UNSPACED.match(character) else "w"
        else:
            self[code] = "." if character == "." else " "
        return self[code]


_CLASSES = _Classes()


def _chains(text: str) -> list[str]:
    """Each run of dotted words, or of unspaced characters."""
    if text.isascii():
        return _ASCII_CHAIN.findall(text.lower())
    text = unicodedata.normalize("NFC", text.lower()).replace("ς", "σ")
    return [text[match.start() : match.end()] for match in _CLASSED_CHAIN.finditer(text.translate(_CLASSES))]


def _parts(chain: str) -> tuple[Sequence[str], str]:
    """A chain's parts, and what joins them."""
    return (chain, "") if _UNSPACED.match(chain) else (chain.split("."), ".")


@lru_cache(maxsize=2**14)
def words_in(line: str) -> tuple[str, ...]:
    """Every word of the line, and every run of up to four neighbours in a dotted name."""
    if len(line) > LONGEST_LINE:
        return ()
    return tuple({word for chain in _chains(line) for word in _runs(chain)})


@lru_cache(maxsize=2**15)
def _runs(chain: str) -> tuple[str, ...]:
    parts, joint = _parts(chain)
    spans = ((at, at + size) for size in range(1, LONGEST_CHAIN + 1) for at in range(len(parts) - size + 1))
    return tuple(word for start, end in spans if len(word := joint.join(parts[start:end])) <= LONGEST_WORD)


def query_terms(query: str) -> list[str]:
    """The indexed words that a change must all hold. A longer name becomes overlapping runs."""
    terms = (
        joint.join(parts[at : at + LONGEST_CHAIN])
        for parts, joint in map(_parts, _chains(query))
        for at in range(max(len(parts) - LONGEST_CHAIN, 0) + 1)
    )
    return list(dict.fromkeys(terms))


def indexed_lines(change: FileChange, diff: Diff) -> Iterator[str]:
    """The change's added and removed lines, each with its sign. RECORD counts as an empty file."""

    def indexed(member: Member | None) -> Member | None:
        return None if member and is_record(member.path) else member

    hunks = diff(indexed(change.old), indexed(change.new))
    return (line for hunk in hunks for line in hunk.lines if line[0] in "+-")


def count_words(change: FileChange, diff: Diff) -> dict[str, tuple[int, int]]:
    """Per word, the number of added and of removed lines that hold it."""
    words: dict[str, list[str]] = {"+": [], "-": []}
    for line in indexed_lines(change, diff):
        words[line[0]] += words_in(line[1:])
    added, removed = Counter(words["+"]), Counter(words["-"])
    return {word: (added.get(word, 0), removed.get(word, 0)) for word in {*added, *removed}}


class Hit(NamedTuple):
    version: str
    change: FileChange
    added: int
    removed: int


def find_hits(version: str, changes: Iterable[FileChange], terms: Sequence[str], diff: Diff) -> list[Hit]:
    """The changes that hold all terms, with the line counts of the first."""
    hits = []
    for change in changes:
        counts: Mapping[str, list[int]] = {term: [0, 0] for term in terms}
        for line in indexed_lines(change, diff):
            if not line.isascii() or any(term in line.lower() for term in terms):
                for term in counts.keys() & words_in(line[1:]):
                    counts[term][line[0] == "-"] += 1
        if all(map(any, counts.values())):
            hits.append(Hit(version, change, *counts[terms[0]]))
    return hits


@dataclass(frozen=True)
class Answer:
    first_added: str | None
    since_first_release: bool
    gone_since: str | None


def answer(hits: Sequence[Hit], first_release: str) -> Answer:
    """For one word, whose hits are oldest first: it is gone when as many lines went as came."""
    lines = 0
    gone_since = None
    for version, group in groupby(hits, key=lambda hit: hit.version):
        lines += sum(hit.added - hit.removed for hit in group)
        gone_since = None if lines else version
    first = hits[0].version if hits else None
    return Answer(first, first == first_release, gone_since)
