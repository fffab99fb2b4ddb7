"""Files over time: which changes belong to the same file, across renames and gaps."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from wheelog.model.comparison import Compared, Event, tree_of
from wheelog.model.errors import WheelogError, did_you_mean
from wheelog.model.files import Member
from wheelog.model.tree import ReleaseTree

FileTrack = tuple[Event, ...]  # one file, from its first release, on every line and under any name
CANDIDATES_SHOWN = 20
_AROUND_PATH = r"""^(File )?["'`]?(\.?/)*|["'`]?((:|#L|, line )\d[^/]*)?$"""


@dataclass(frozen=True)
class FileGroup:
    """Files that shared a path at some time. Most groups are one file with one name."""

    tracks: tuple[FileTrack, ...]
    histories: dict[str, tuple[Event, ...]]  # per path, the events of every file that had it
    names: tuple[tuple[str, ...], ...]  # the paths that have the same history, with the latest name last

    @property
    def unchanged(self) -> Member | None:
        """Return the file, if the group is one that came with a first release and that nothing changed."""
        first = self.tracks[0][0]
        return None if len(self.tracks) > 1 or len(self.tracks[0]) > 1 or first.previous else first.change.new

    @property
    def own_events(self) -> dict[str, list[Event]]:
        """Return for each path the events of its history that have it on either side."""
        found = defaultdict(list)
        for names in self.names:
            wanted = set(names)
            for event in self.histories[names[0]]:
                for path in wanted & {side.path for side in (event.change.old, event.change.new) if side}:
                    found[path].append(event)
        return dict(found)


def trace_files(comparisons: Sequence[Compared]) -> list[FileGroup]:
    """Follow every file through a history, oldest first, and group the files that shared a path."""
    tracks: list[list[Event]] = []
    visitors: dict[str, set[int]] = {}
    tree = tree_of(comparisons)
    # The track at each path. A removed file keeps its path, so that a restored one continues it.
    holders = tree.inherit(dict[str, int], dict.copy)
    for comparison, holder in zip(comparisons, holders, strict=True):
        version = comparison.version
        previous, date, line = tree.parent(version), tree[version].date, tree.line_of(version).name
        for change in comparison.files:
            if change.recompressed:
                continue
            track = holder.pop(change.old.path if change.old else change.path, len(tracks))
            if track == len(tracks):
                tracks.append([])
            tracks[track].append(Event(version, previous, date, change, line))
            holder[change.path] = track
            visitors.setdefault(change.path, set()).add(track)

    groups = []
    placed: set[str] = set()
    for start in visitors:
        if start in placed:
            continue
        paths, members = [start], set[int]()
        for path in paths:
            for track in visitors[path] - members:
                members.add(track)
                paths += {event.change.path for event in tracks[track]} - set(paths)
        placed.update(paths)
        own = {track: tuple(tracks[track]) for track in sorted(members)}
        groups.append(_group({path: visitors[path] for path in sorted(paths)}, own, tree))
    return groups


def _group(visitors: Mapping[str, set[int]], tracks: Mapping[int, FileTrack], tree: ReleaseTree) -> FileGroup:
    """Return the group of these files. `visitors` has for each path the numbers of the files that had it."""
    alike = defaultdict(list)
    for path, numbers in visitors.items():
        alike[tuple(sorted(numbers))].append(path)
    histories: dict[str, tuple[Event, ...]] = {}
    names = []
    for shared, paths in alike.items():
        events = [event for number in shared for event in tracks[number]]
        events.sort(key=lambda event: tree.position[event.version])
        histories |= dict.fromkeys(paths, tuple(events))
        # A name on the main line counts as later than any on another.
        latest = {event.change.path: (not event.line, at) for at, event in enumerate(events)}
        names.append(tuple(sorted(paths, key=latest.__getitem__)))
    return FileGroup(tuple(tracks.values()), histories, tuple(names))


def match_paths(typed: str, paths: Collection[str], package: str) -> list[str]:
    """List the paths that best fit what the user typed.

    The browser's `lib/paths.js` does the same; `tests/history/path_cases.json` tests both.
    """
    if typed in paths:
        return [typed]
    plain = _plain_path(typed, package)
    folded = {path: "/" + path.lower().replace("\\", "/") for path in paths}
    wanted = plain.lower()
    pattern = re.escape(wanted).replace(r"\*", ".*").replace(r"\?", ".")
    inside_typed = sorted((path for path in paths if f"/{wanted}".endswith(folded[path])), key=len)
    tiers = (
        [path for path in paths if path == plain],
        [path for path in paths if folded[path] == f"/{wanted}"],
        [path for path in paths if re.search(f"/{pattern}$", folded[path])],
        [path for path in inside_typed if len(path) == len(inside_typed[-1])],
        [path for path in paths if wanted and wanted in folded[path]],
    )
    return sorted(next(filter(None, tiers), []))


def _plain_path(typed: str, package: str) -> str:
    """Strip what a traceback, an editor or an archive puts around a path."""
    plain = re.sub(_AROUND_PATH, "", typed.strip().replace("\\", "/"))
    name = package.replace("-", "[-_.]+")
    stem = package.replace("-", "_")
    plain = re.sub(
        rf"(^|.*/){name}-[^/]+\.(dist-info|data)(?=/|$)", rf"{stem}.\2", plain, flags=re.IGNORECASE
    )
    return re.sub(rf"^{name}-\d[^/]*/", "", plain, flags=re.IGNORECASE)


def find_path(typed: str, paths: Collection[str], package: str) -> str:
    """Return the one path that fits what the user typed. If none or several do, raise an error."""
    matches = match_paths(typed, paths, package)
    if not matches:
        names = {*paths, *(path.rpartition("/")[2] for path in paths)}
        hint = did_you_mean(typed, names) or " Try a shorter part of the path."
        raise WheelogError(f"no release of {package} has a file like {typed}.{hint}")
    if len(matches) > 1:
        listed = [f"  {path}" for path in matches[:CANDIDATES_SHOWN]]
        if len(matches) > len(listed):
            listed.append(f"  and {len(matches) - len(listed)} more")
        raise WheelogError("\n".join([f"{typed} fits {len(matches)} files. Name one of them:", *listed]))
    return matches[0]
