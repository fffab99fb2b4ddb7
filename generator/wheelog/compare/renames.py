"""Which removed file became which added file."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from posixpath import basename, dirname

from wheelog.model.files import Member, Read
from wheelog.model.paths import role_of

LEAST_SIMILARITY = 0.5
# A line in more files than this, such as a licence header, suggests no particular one.
COMMON_LINE = 20
SHORTLIST = 10


class Renames:
    """Pairs removed files with added ones as it is made. `removed` and `added` keep the unpaired rest."""

    def __init__(self, removed: Iterable[Member], added: Iterable[Member], read: Read, limit: int) -> None:
        self.removed = {member.path: member for member in removed}
        self.added = {member.path: member for member in added}
        self.pairs: list[tuple[Member, Member]] = []
        self.past_limit = False
        self._pair_equal(lambda member: role_of(member.path))
        self._pair_equal(lambda member: member.size and (member.digest, basename(member.path)))
        self._pair_equal(lambda member: member.size and member.digest)
        self._pair_similar(read, limit)
        self._pair_empty_files()

    def _pair(self, old: str, new: str) -> None:
        if old in self.removed and new in self.added:
            self.pairs.append((self.removed.pop(old), self.added.pop(new)))

    def _pair_equal(self, key: Callable[[Member], Hashable]) -> None:
        """Pair files that have the same key. A false key pairs nothing."""
        waiting: dict[Hashable, list[str]] = defaultdict(list)
        for member in reversed(self.added.values()):
            waiting[key(member)].append(member.path)
        for member in list(self.removed.values()):
            if (wanted := key(member)) and waiting[wanted]:
                self._pair(member.path, waiting[wanted].pop())

    def _pair_similar(self, read: Read, limit: int) -> None:
        """Pair text files that share enough of their lines, the most similar first."""
        sides = [
            [member for member in side.values() if member.content == "text" and member.size]
            for side in (self.removed, self.added)
        ]
        if not all(sides):
            return
        if max(map(len, sides)) > limit:
            self.past_limit = True
            return
        added = {member.path: _line_counts(read(member.digest)) for member in sides[1]}
        totals = {path: lines.total() for path, lines in added.items()}
        holders: dict[int, list[str]] = defaultdict(list)
        for path, lines in added.items():
            for line in lines:
                holders[line].append(path)
        scored = []
        for member in sides[0]:
            lines = _line_counts(read(member.digest))
            sharing = (holders.get(line, ()) for line in lines)
            votes = Counter(path for paths in sharing if len(paths) <= COMMON_LINE for path in paths)
            total = lines.total()
            for path, _ in votes.most_common(SHORTLIST):
                similarity = (lines & added[path]).total() / max(total, totals[path])
                if similarity >= LEAST_SIMILARITY:
                    scored.append((-similarity, basename(path) != basename(member.path), member.path, path))
        for *_, old, new in sorted(scored):
            self._pair(old, new)

    def _pair_empty_files(self) -> None:
        """Pair each empty file that moved with the rest of its folder, since its content cannot tell."""
        moved = {dirname(old.path): dirname(new.path) for old, new in self.pairs}
        for member in list(self.removed.values()):
            target = f"{moved.get(dirname(member.path))}/{basename(member.path)}"
            if not member.size and target in self.added and not self.added[target].size:
                self._pair(member.path, target)


def _line_counts(data: bytes) -> Counter[int]:
    return Counter(map(hash, filter(None, map(bytes.strip, data.split(b"\n")))))
