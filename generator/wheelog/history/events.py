"""Files over time: which changes belong to the same file, across renames and gaps."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from wheelog.model.comparison import Comparison, Event, tree_of
from wheelog.model.errors import WheelogError, did_you_mean

FileTrack = tuple[Event, ...]  # one file, from its first release, on every line and under any name
CANDIDATES_SHOWN = 20
_AROUND_PATH = r"""^(File )?["'`]?(\.?/)*|["'`]?((:|#L|, line )\d[^/]*)?$"""


@dataclass(frozen=True)
class FileGroup:
    """Files that shared a path at some time. Most groups are one file with one name."""

    paths: tuple[str, ...]  # in order of first appearance
    tracks: tuple[FileTrack, ...]
    # Per path, the events of every file that had it. The tracks imply them, so keys leave them out.
    histories: dict[str, tuple[Event, ...]] = field(repr=False)


def trace_files(comparisons: Sequence[Comparison]) -> list[FileGroup]:
    """Follow every file through a history, oldest first, and group the files that shared a path."""
    tracks: list[list[Event]] = []
    visitors: dict[str, set[int]] = {}
    tree = tree_of(comparisons)
    # The track at each path. A removed file keeps its path, so that a restored one continues it.
    holders = tree.inherit(dict[str, int], dict.copy)
    for comparison, holder in zip(comparisons, holders, strict=True):
        line = tree.line_of(comparison.version).name
        previous = comparison.old.release.version if comparison.old else None
        date = comparison.new.release.date
        for change in comparison.files:
            if change.recompressed:
                continue
            track = holder.pop(change.old.path if change.old else change.path, len(tracks))
            if track == len(tracks):
                tracks.append([])
            tracks[track].append(Event(comparison.version, previous, date, change, line))
            holder[change.path] = track
            visitors.setdefault(change.path, set()).add(track)

    first_seen = {path: index for index, path in enumerate(visitors)}

    def history(path: str) -> tuple[Event, ...]:
        if len(visitors[path]) == 1:
            return tuple(tracks[min(visitors[path])])
        events = (event for track in sorted(visitors[path]) for event in tracks[track])
        return tuple(sorted(events, key=lambda event: tree.position[event.version]))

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
        paths.sort(key=first_seen.__getitem__)
        own = tuple(tuple(tracks[track]) for track in sorted(members))
        groups.append(FileGroup(tuple(paths), own, {path: history(path) for path in paths}))
    return groups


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
