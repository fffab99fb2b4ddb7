"""The two documents that the browser reads: verdicts for ranges, and the histories of names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from wheelog.compare.deltas import Delta
from wheelog.compare.metadata import Declared, Key
from wheelog.model.comparison import Comparison
from wheelog.render.verdicts import packaging, symbols
from wheelog.render.verdicts.symbols import History
from wheelog.render.verdicts.tracks import NEW, Json, Links, Track, row_as_data, tracks_as_data
from wheelog.render.wording import rows
from wheelog.render.wording.packaging import ignored_row


class Documents(NamedTuple):
    summary: Json  # for `summary.js`
    names: dict[str, dict[str, list[object]]]  # for the search: key → subject → [version, text, link]


def summary_documents(
    comparisons: Sequence[Comparison], deltas: Sequence[Delta], ignore: Sequence[str]
) -> Documents:
    """`comparisons` are a whole history, oldest first, and `deltas` are theirs."""
    versions = [comparison.version for comparison in comparisons]
    link = Links(comparisons)
    api = symbols.symbol_tracks(comparisons, deltas, link)
    metadata = packaging.metadata_tracks(comparisons, deltas, link)
    tracks = [
        *symbols.judged_symbols(api, versions, ignore),
        *(track.judged(partial(packaging.judge_metadata, key)) for key, track in metadata.items()),
        *packaging.mark_tracks(deltas, link, ignore),
        *packaging.listing_tracks([comparison.new.release for comparison in comparisons], ignore),
        *packaging.file_tracks(comparisons, deltas, link),
        *packaging.note_tracks(comparisons, link),
        packaging.unstated_track(deltas),
    ]
    summary = {
        "versions": versions,
        "bumpOnly": [int(comparison.summary.bump_only) for comparison in comparisons],
        "headings": [heading.value for heading in rows.Heading],
        "limits": {"group": rows.SMALLEST_GROUP, "shown": rows.SHOWN_ON_PAGE},
        "ignored": row_as_data(ignored_row(NEW)),
        "tracks": tracks_as_data(tracks),
    }
    names: dict[str, dict[str, list[object]]] = defaultdict(dict)
    # Reversed, so that all symbols that end alike are neighbours.
    histories = [
        (".".join(name.lower().split(".")[::-1]), name, symbols.signature_history(name, api)) for name in api
    ]
    for key, subject, history in (*histories, *_pin_histories(metadata)):
        if history:
            names[key][subject] = [(versions[release], text, url) for release, text, url in history]
    return Documents(summary, names)


def _pin_histories(tracks: Mapping[Key, Track[Declared | None]]) -> Iterator[tuple[str, str, History]]:
    """A dependency's main pin comes first, and those of extras last."""
    for key in sorted(tracks, key=lambda key: ("extra " in key.scope, key)):
        if key.field == "Requires-Dist":
            history: History = []
            for step in tracks[key].steps:
                if step.state != packaging.UNSTATED and (step.shown or None) != (
                    history[-1][1] if history else None
                ):
                    history.append((step.release, step.shown or None, step.url))
            yield f"{key.name}:pin", key.scope, history
