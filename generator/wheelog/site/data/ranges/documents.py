"""The two documents that the browser reads: verdicts for ranges, and the histories of names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, starmap
from typing import NamedTuple

from wheelog.site.data.ranges import packaging
from wheelog.site.data.ranges.forks import Forks
from wheelog.site.data.ranges.interface import interface_tracks
from wheelog.site.data.ranges.names import Signatures
from wheelog.site.data.ranges.releases import Releases
from wheelog.site.data.ranges.tracks import NEW, Json, Judged, Track, joined, row_as_data
from wheelog.sources.metadata import Declared, Key
from wheelog.wording import notes, rows
from wheelog.wording.packaging import ignored_row, unjudged_row

Steps = list[tuple[int, str | None, str | None]]  # as History, but of a track in version order
History = list[tuple[str, str | None, str | None]]  # version, text or None once it is gone, link


class Documents(NamedTuple):
    summary: Json  # for `summary.js`, which also needs the symbols' tracks
    names: dict[str, dict[str, History]]  # for the search, by key and subject


def symbol_tracks(releases: Iterable[Sequence[Judged]]) -> list[Judged]:
    """Return what a run of releases adds to each name's track."""
    stretches = defaultdict(list)
    for stretch in chain.from_iterable(releases):
        stretches[stretch.name].append(stretch)
    return list(starmap(joined, stretches.items()))


def summary_documents(
    releases: Releases, signatures: Sequence[Signatures], ignore: Sequence[str]
) -> Documents:
    """Return the documents of a whole history. `signatures` has those of each release."""
    forks = releases.forks
    metadata = packaging.metadata_tracks(releases)
    names: dict[str, dict[str, History]] = defaultdict(lambda: defaultdict(list))
    symbols: dict[str, Steps] = defaultdict(list)
    for release, changed in enumerate(signatures):
        for name, text, url in changed:
            symbols[name].append((release, text, url))
    for name, steps in symbols.items():
        # Reversed, so that all symbols that end alike are neighbours.
        names[".".join(name.lower().split(".")[::-1])][name] = _history(steps, forks)
    for key, steps in _pin_steps(metadata):
        names[f"{key.name}:pin"][key.scope] = _history(steps, forks)
    tracks = [
        *(track.judged(partial(packaging.judge_metadata, key)) for key, track in metadata.items()),
        *interface_tracks(releases),
        *packaging.mark_tracks(releases, ignore),
        *packaging.listing_tracks(releases.tree.releases, ignore),
        *packaging.file_tracks(releases),
        packaging.unstated_track(releases.deltas),
    ]
    summary = {
        "versions": forks.versions,
        "bumpOnly": [int(brief.bump_only) for brief in releases.briefs],
        "headings": [heading.value for heading in rows.Heading],
        "limits": {"group": rows.SMALLEST_GROUP, "shown": rows.SHOWN_ON_PAGE},
        "ignored": row_as_data(ignored_row(NEW)),
        "unjudged": row_as_data(unjudged_row(NEW)),
        "notes": {
            "title": notes.NOTES_TITLE,
            "rest": notes.REST,
            "unnamed": notes.UNNAMED,
            "count": notes.UNNAMED_COUNT,
            "lack": notes.LACK,
        },
        "tracks": [track for track in tracks if track.verdicts],
    }
    return Documents(summary, names)


def _pin_steps(tracks: Mapping[Key, Track[Declared | None]]) -> Iterator[tuple[Key, Steps]]:
    """Yield the steps of each requirement: a dependency's main one first, and those of extras last."""
    for key in sorted(tracks, key=lambda key: ("extra " in key.scope, key)):
        steps: Steps = []
        for release, state, url, _, shown in tracks[key].steps if key.field == "Requires-Dist" else ():
            if state != packaging.UNSTATED and (shown or None) != (steps[-1][1] if steps else None):
                steps.append((release, shown or None, url))
        if steps:
            yield key, steps


def _history(steps: Steps, forks: Forks) -> History:
    """List the releases whose text differs from their previous release's."""
    texts = [text for _, text, _ in steps] + [None]  # the last is step -1
    return [
        (forks.versions[release], texts[after], steps[after][2] if steps[after][0] == release else None)
        for release, before, after in forks.turns([release for release, _, _ in steps])
        if texts[before] != texts[after]
    ]
