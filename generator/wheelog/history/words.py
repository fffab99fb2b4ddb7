"""Which releases added or removed lines that hold a word.

The browser's `words.js` splits by the same rule; `tests/history/word_cases.json` holds the two together.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple

from wheelog.model.files import Diff, FileChange, Hunk, Member, is_record
from wheelog.model.remembering import remembered
from wheelog.model.text import count
from wheelog.model.tree import ReleaseTree

LONGEST_LINE = 20_000  # characters of a line that are indexed
LONGEST_WORD = 80
LONGEST_CHAIN = 4
NEARBY = 3  # lines that are shown on each side of a word in an added or removed file
# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile(
    r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003ffff]"
)
_ASCII_CHAIN = re.compile(r"\w+(?:\.\w+)*")
_DOTTED_CHAIN = re.compile(r"\b\w++(?:\.\w++)+", re.ASCII)
_ASCII_GAPS = {code: " " for code in range(128) if not re.match(r"[\w\n]", chr(code))}
_CLASSED_CHAIN = re.compile(r"w+(?:\.w+)*|u+")


class _Classes(dict[int, str]):
    """A table for `str.translate`: "w" for a word's character, and "u" for one of an unspaced script.

    A regular expression would not do, because `\\w` leaves out combining marks.
    """

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character == "_" or unicodedata.category(character)[0] in "LMN":
            self[code] = "u" if _UNSPACED.match(character) else "w"
        else:
            self[code] = "." if character == "." else " "
        return self[code]


_CLASSES = _Classes()


def _chains(text: str) -> list[str]:
    """List each word or dotted name, and each run of unspaced characters, in lower case."""
    if text.isascii():
        return _ASCII_CHAIN.findall(text.lower())
    text = unicodedata.normalize("NFC", text.lower()).replace("ς", "σ")
    return [text[match.start() : match.end()] for match in _CLASSED_CHAIN.finditer(text.translate(_CLASSES))]


def _parts(name: str) -> tuple[Sequence[str], str]:
    """Return a chain's parts, and the text that joins them."""
    return (name, "") if _UNSPACED.match(name) else (name.split("."), ".")


def words_in(line: str) -> tuple[str, ...]:
    """Return every word of the line, and every run of up to four neighbours in a dotted name."""
    chains = _chains(line[:LONGEST_LINE])
    # The bound may cut the last word, and half of it is a word that the line does not hold.
    return tuple(set().union(*map(_runs, chains[:-1] if len(line) > LONGEST_LINE else chains)))


def _runs(name: str) -> list[str]:
    parts, joint = _parts(name)
    runs = list(parts)
    for size in range(2, min(LONGEST_CHAIN, len(parts)) + 1):
        runs += [joint.join(parts[at : at + size]) for at in range(len(parts) - size + 1)]
    return runs if len(name) <= LONGEST_WORD else [run for run in runs if len(run) <= LONGEST_WORD]


@remembered(2**13)
def _dotted_runs(name: str) -> list[str]:
    return [run for run in _runs(name) if "." in run]


def _words_of_lines(lines: Iterable[str]) -> Iterator[Iterable[str]]:
    """Yield the words of the lines, as `words_in` would but faster. Overlong ASCII words stay in."""
    usual = Counter(lines)  # data files repeat most lines
    for line in [line for line in usual if not line.isascii() or len(line) > LONGEST_LINE]:
        yield words_in(line) * usual.pop(line)
    text = "\n".join(usual).lower()
    spaced = text.translate(_ASCII_GAPS)
    for line, gapped, times in zip(text.split("\n"), spaced.split("\n"), usual.values(), strict=False):
        words = set(gapped.split())
        if "." in line:
            words.update(*map(_dotted_runs, _DOTTED_CHAIN.findall(line)))
        yield words if times == 1 else tuple(words) * times


def query_terms(query: str) -> list[str]:
    """List the indexed words that a change must hold to match. A long name becomes overlapping runs."""
    terms = (
        joint.join(parts[at : at + LONGEST_CHAIN])
        for parts, joint in map(_parts, _chains(query))
        for at in range(max(len(parts) - LONGEST_CHAIN, 0) + 1)
    )
    return list(dict.fromkeys(terms))


def indexed_lines(change: FileChange, diff: Diff) -> Iterator[str]:
    """Yield the change's added and removed lines, each with its sign. RECORD counts as an empty file."""

    def indexed(member: Member | None) -> Member | None:
        return None if member and is_record(member.path) else member

    hunks = diff(indexed(change.old), indexed(change.new))
    return (line for hunk in hunks for line in hunk.lines if line[0] in "+-")


def unindexed(changes: Iterable[FileChange], diff: Diff) -> dict[str, list[str]]:
    """Return the paths whose content a search cannot fully see, by reason."""
    paths = defaultdict(list)
    for change in changes:
        member = change.new
        if not member or change.recompressed:
            continue
        if not member.readable:
            reason = "binary content" if member.content == "binary" else "text past the size limits"
            paths[reason].append(member.path)
        elif (member.size > LONGEST_LINE or member.gzip_digest) and any(
            len(line) - 1 > LONGEST_LINE for line in indexed_lines(change, diff)
        ):
            paths[f"lines past their first {LONGEST_LINE:,} characters"].append(member.path)
    return dict(paths)


def describe_unindexed(changes: Iterable[FileChange], diff: Diff, skipped_releases: int) -> str:
    """Say in words what a search cannot see, or return "" if it sees everything."""
    found = sorted(unindexed(changes, diff).items())
    parts = [f"{reason} in {count(len(set(paths)), 'file')}" for reason, paths in found]
    return ", ".join(parts + [count(skipped_releases, "skipped release")] * bool(skipped_releases))


class Postings(NamedTuple):
    """The word index of one release.

    Each word maps to "change,added,removed;…": the number of a file's change, and how many added and removed
    lines hold the word. A trailing ",0" or ",1,0" is left out.
    """

    words: dict[str, str]
    unindexed: dict[str, list[str]]


def postings(changes: Sequence[FileChange], diff: Diff) -> Postings:
    """Index the words of the lines that one release added and removed."""
    found: dict[str, bytearray] = defaultdict(bytearray)
    for number, change in enumerate(changes):
        lines = list(indexed_lines(change, diff))
        added, removed = (
            Counter(chain.from_iterable(_words_of_lines([line[1:] for line in lines if line[0] == sign])))
            for sign in "+-"
        )
        once = b";%d" % number
        for word, times in removed.items():
            found[word] += b";%d,%d,%d" % (number, added.pop(word, 0), times)
        for word, times in added.items():
            found[word] += once if times == 1 else b";%d,%d" % (number, times)
    words = {word: found.pop(word)[1:].decode() for word in list(found) if len(word) <= LONGEST_WORD}
    return Postings(words, unindexed(changes, diff))


class Hit(NamedTuple):
    """A file's change that matches a search, and how many added and removed lines hold the first term."""

    version: str
    change: FileChange
    added: int
    removed: int


def find_hits(version: str, changes: Iterable[FileChange], terms: Sequence[str], diff: Diff) -> list[Hit]:
    """List the changes of one release that hold all the terms."""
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


def hunks_holding(terms: Sequence[str], diff: Diff) -> Diff:
    """Return a diff with only the hunks that add or remove a line that holds one of the terms.

    A file that comes or goes is one hunk, so only the lines around the terms are kept of that.
    """

    def holds(line: str) -> bool:
        return line[0] in "+-" and not set(terms).isdisjoint(words_in(line[1:]))

    def narrowed(old: Member | None, new: Member | None) -> list[Hunk]:
        hunks = [hunk for hunk in diff(old, new) if any(map(holds, hunk.lines))]
        return hunks if old and new else [part for hunk in hunks for part in _around(holds, hunk.lines)]

    return narrowed


def _around(holds: Callable[[str], bool], lines: Sequence[str]) -> Iterator[Hunk]:
    """Cut the lines of an added or removed file into hunks around those that hold a term."""
    texts = [line for line in lines if line[0] != "\\"]
    near = {at + by for at, line in enumerate(texts) if holds(line) for by in range(-NEARBY, NEARBY + 1)}
    for is_near, run in groupby(range(len(texts)), near.__contains__):
        if is_near:
            first, *_ = kept = list(run)
            span, part = f"{first + 1},{len(kept)}", texts[first : first + len(kept)]
            if part[0][0] == "+":
                yield Hunk(f"@@ -0,0 +{span} @@", 1, first + 1, part)
            else:
                yield Hunk(f"@@ -{span} +0,0 @@", first + 1, 1, part)


def words_containing(part: str, changes: Iterable[FileChange], diff: Diff) -> list[str]:
    """List the indexed words that contain the text and have no more dots than it, the shortest first."""
    lines = {line[1:] for change in changes for line in indexed_lines(change, diff) if part in line.lower()}
    words = {word for line in lines for word in words_in(line) if word.count(".") == part.count(".")}
    return sorted((word for word in words if part in word), key=lambda word: (len(word), word))


@dataclass(frozen=True)
class Presence:
    """What one line of releases did to a word: where it first appeared, and since where it is gone."""

    first_added: str | None  # none on a side line that had the word from its fork on
    since_first_release: bool
    gone_since: str | None
    line: str = ""  # its name, unless it is the main one


def earliest(hits: Sequence[Hit], tree: ReleaseTree) -> list[str]:
    """List the releases with a hit that no other such release led to, in the order of their lines."""
    matching = {hit.version for hit in hits}
    firsts = (next((one for one in line.versions if one in matching), None) for line in tree.lines)
    return [first for first in firsts if first and matching.isdisjoint(tree.ancestors(first))]


def answer(hits: Sequence[Hit], tree: ReleaseTree) -> list[Presence]:
    """Work out when a word came and went, for each line on which it did. The main line is first.

    It is gone once as many lines with it have been removed as were added.
    """
    gained: Counter[str] = Counter()
    for hit in hits:
        gained[hit.version] += hit.added - hit.removed
    held: dict[str | None, int] = {None: 0}
    for version in tree.position:
        held[version] = held[tree.parent(version)] + gained[version]
    found = []
    for name, versions in tree.lines:
        if turns := [one for one in versions if bool(held[one]) != bool(held[tree.parent(one)])]:
            first = turns[0] if held[turns[0]] else None
            gone_since = None if held[turns[-1]] else turns[-1]
            if first or gone_since:
                found.append(Presence(first, bool(first and not tree.parent(first)), gone_since, name))
    return found
