"""The tracks of command-line options and environment variables."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from wheelog.compare.deltas import replayed_interfaces
from wheelog.compare.interface import Standing, judge_standings, module_stem
from wheelog.model.files import Place
from wheelog.model.interface import InterfaceName
from wheelog.site.data.ranges.releases import Releases
from wheelog.site.data.ranges.tracks import Judged, Track, TrackStep, Verdict
from wheelog.wording.interface import interface_row


def interface_tracks(releases: Releases) -> Iterator[Judged]:
    """Return a track per name that any release spells out."""
    homes: dict[InterfaceName, set[str]] = defaultdict(set)
    for key, place in (entry for delta in releases.deltas for entry in delta.interface.places):
        homes[key].update([module_stem(place.path)] if place else ())
    tracks = {key: Track(key.name, Standing()) for key in sorted(homes)}
    earlier = None
    for release, interface in enumerate(replayed_interfaces(releases.deltas)):
        changed = dict(releases.deltas[release].interface.places)
        # A name stands as before unless the delta has it, or the release may compute other names.
        is_alike = earlier and (interface.possible, interface.unread) == (earlier.possible, earlier.unread)
        for key in changed if is_alike else tracks.keys() - (interface.places.keys() - changed.keys()):
            track = tracks[key]
            place, is_possible, unread = interface.standing(key)
            # Only what the rule reads, so that there are few states.
            state = Standing(place and Place(place.path), is_possible, unread & homes[key])
            if state != track.steps[-1].state:
                # A line is known only where this release's summary or delta has it.
                line = releases.places(release).interface.get(key, changed.get(key))
                track.move(release, state, releases.link(release, line))
        earlier = interface
    return (track.judged(partial(_judge, key)) for key, track in tracks.items())


def _judge(key: InterfaceName, old: TrackStep[Standing], new: TrackStep[Standing]) -> Verdict | None:
    change = judge_standings(key, old.state, new.state)
    return Verdict([interface_row(change)]) if change else None
