"""The tracks of command-line options and environment variables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from wheelog.compare.deltas import Delta, replayed_interfaces
from wheelog.compare.interface import Standing, judge_standings, module_stem
from wheelog.model.comparison import Comparison
from wheelog.model.files import Place
from wheelog.model.interface import InterfaceName
from wheelog.site.data.ranges.tracks import Judged, Link, Track, TrackStep, Verdict
from wheelog.wording.interface import interface_row


def interface_tracks(
    comparisons: Sequence[Comparison], deltas: Sequence[Delta], link: Link
) -> Iterator[Judged]:
    """Return a track per name that any release spells out."""
    homes: dict[InterfaceName, set[str]] = defaultdict(set)
    for key, place in (entry for delta in deltas for entry in delta.interface.places):
        homes[key].update([module_stem(place.path)] if place else ())
    tracks = {key: Track(key.name, Standing()) for key in sorted(homes)}
    for release, interface in enumerate(replayed_interfaces(deltas)):
        # A line is known only where this release's delta or summary has it.
        places = dict(deltas[release].interface.places)
        places |= {InterfaceName(*one[:2]): one.place for one in comparisons[release].summary.interface}
        # A name that the release spells out stands as before, unless the delta has it.
        for key in tracks.keys() - (interface.places.keys() - places.keys()):
            track = tracks[key]
            place, is_possible, unread = interface.standing(key)
            # Only what the rule reads, so that there are few states.
            state = Standing(place and Place(place.path), is_possible, unread & homes[key])
            if state != track.steps[-1].state:
                track.move(release, state, link(release, places.get(key)))
    return (track.judged(partial(_judge, key)) for key, track in tracks.items())


def _judge(key: InterfaceName, old: TrackStep[Standing], new: TrackStep[Standing]) -> Verdict | None:
    change = judge_standings(key, old.state, new.state)
    return Verdict([interface_row(change)]) if change else None
