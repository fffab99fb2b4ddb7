"""The track of each public name, and the history of its signature."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby, pairwise

from msgspec.structs import replace

from wheelog.compare.api.verdicts import alias_key, judge, name_rank, signature_of, state_of
from wheelog.compare.deltas import Delta
from wheelog.compare.deprecations import deprecated
from wheelog.compare.releases import is_ignored
from wheelog.model.api import State, Value
from wheelog.model.comparison import Comparison
from wheelog.render.verdicts.tracks import SOMEWHERE, Judged, Links, Step, Track, Verdict
from wheelog.render.wording.api import api_rows

SymbolTrack = Track[State | None]
History = list[tuple[int, str | None, str | None]]  # release, signature or None once it is gone, link
_SOME_VALUE = Value("")


def symbol_tracks(
    comparisons: Sequence[Comparison], deltas: Sequence[Delta], link: Links
) -> dict[str, SymbolTrack]:
    public = (name for delta in deltas for name, state in delta.states.items() if state and state.public)
    tracks: dict[str, SymbolTrack] = {name: Track(name, None) for name in public}
    # What stands behind a name without an entry depends on its owner.
    below = defaultdict(list)
    for name in tracks:
        below[name.rpartition(".")[0]].append(name)
    entries: dict[str, State] = {}
    for release, (comparison, delta) in enumerate(zip(comparisons, deltas, strict=True)):
        for name, entry in delta.states.items():
            if entry:
                entries[name] = entry
            else:
                del entries[name]
        places = delta.places | {
            name: change.place
            for change in comparison.summary.api
            for name in (change.symbol, *change.aliases)
            if change.place
        }
        affected = {name for name in delta.states if name in tracks}
        affected.update(
            name for owner in delta.states for name in below.get(owner, ()) if name not in entries
        )
        for name in affected if release else tracks:
            state = state_of(entries, name)
            value = state and state.value
            url = link(release, places.get(name))
            if state and value:
                shown = value.text if value.digest else ""
                tracks[name].move(
                    release, replace(state, value=_SOME_VALUE), url, value.digest or value.text, shown
                )
            else:
                tracks[name].move(release, state, url)
    return tracks


def judged_symbols(
    tracks: Mapping[str, SymbolTrack], versions: Sequence[str], ignore: Sequence[str]
) -> Iterator[Judged]:
    for name, track in tracks.items():
        yield track.judged(partial(_judge, track, versions, ignore, name))


def _judge(
    track: SymbolTrack,
    versions: Sequence[str],
    ignore: Sequence[str],
    name: str,
    old: Step[State | None],
    new: Step[State | None],
) -> Verdict | None:
    before, after = (
        replace(end.state, value=Value(end.value)) if end.state and end.state.value else end.state
        for end in (old, new)
    )
    if not (change := judge(name, before, after)):
        return None
    dates = _deprecation_dates(track, old, versions) if before and before.deprecations else {}
    rows = list(api_rows(dataclasses.replace(change, place=SOMEWHERE), dates))
    same = alias_key(name, before, after), change.kind, change.facts
    # An alias that `ignore` names in full speaks for all the others.
    return Verdict(rows, same, (name not in ignore, name_rank(change)), ignored=is_ignored(name, (), ignore))


def _deprecation_dates(
    track: SymbolTrack, until: Step[State | None], versions: Sequence[str]
) -> dict[tuple[str, str], str]:
    dates = {}
    for old, new in pairwise(step for step in track.steps if 0 <= step.release <= until.release):
        if new.state and new.state.deprecations and (change := judge(track.name, old.state, new.state)):
            dates |= {(track.name, parameter): versions[new.release] for parameter in deprecated(change)}
    return dates


def signature_history(name: str, tracks: Mapping[str, SymbolTrack]) -> History:
    """A class shows its constructor's parameters. What a class only inherits has no history of its own."""
    steps = [(step, False) for step in tracks[name].steps[1:]]
    if constructor := tracks.get(f"{name}.__init__"):
        steps = sorted(
            [*steps, *((step, True) for step in constructor.steps[1:])], key=lambda one: one[0].release
        )
    history: History = []
    now: list[State | None] = [None, None]
    for release, together in groupby(steps, key=lambda one: one[0].release):
        url = None
        for step, is_constructor in together:
            now[is_constructor] = step.state
            url = url or step.url
        state, made = now
        if not state or state.what == "ownerless":
            text = None
        elif (history or (state.public and not state.inherited)) and (signature := signature_of(name, state)):
            if (
                state.what == "class"
                and made
                and (called := signature_of(name, made))
                and called.parts is not None
            ):
                signature = signature._replace(parts=called.parts)
            text = str(signature)
        else:
            continue
        if text != (history[-1][1] if history else None):
            history.append((release, text, url))
    return history
