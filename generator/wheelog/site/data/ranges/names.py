"""What each release adds to the tracks of public names, and to the histories of their signatures."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby

from msgspec.structs import replace

from wheelog.api.verdicts import alias_key, judge, name_rank, signature_of, state_of
from wheelog.compare.deltas import Delta
from wheelog.compare.deprecations import deprecated
from wheelog.compare.releases import is_ignored
from wheelog.model.api import State, Value
from wheelog.site.data.ranges.forks import Forks
from wheelog.site.data.ranges.releases import Releases
from wheelog.site.data.ranges.tracks import REACH, SOMEWHERE, Judged, Track, TrackStep, Verdict
from wheelog.wording.api import api_rows

SymbolTrack = Track[State | None]
Signatures = list[tuple[str, str | None, str | None]]  # name, signature or None once it is gone, link
# The pairs grow with the square of a history. The reach halves each time that this many have been judged.
PAIRS_PER_HALVING = 5000
_CUT = "…"


class Replay:
    """What the releases from number `since` to before `stop` add. Only the names they touch are followed.

    What a release adds depends only on the history up to it.
    """

    def __init__(self, releases: Releases, ignore: Sequence[str], stop: int, since: int) -> None:
        deltas = releases.deltas[:stop]
        self.since = since
        self.stretches: dict[int, list[Judged]] = defaultdict(list)
        self.signatures: dict[int, Signatures] = defaultdict(list)
        published: dict[str, int] = {}
        for release, delta in enumerate(deltas):
            for name, state in delta.states.items():
                if state and state.public:
                    published.setdefault(name, release)
        names = _names_to_follow(published, deltas, since)
        # A step needs its link only if it is told in this run.
        tracks = _tracks({name: 0 if published[name] >= since else since for name in names}, releases, stop)
        reach = dict(enumerate(_reaches(deltas))) | {-1: 0}
        for name, track in sorted(tracks.items()):
            # A track is told once its name is public and has changed. Most names never change.
            if len(track.steps) > 1:
                told_from = max(published[name], track.steps[1].release)
                judging = partial(_judge, track, releases.forks, ignore)
                for release, stretch in track.stretches(judging, reach.__getitem__, since):
                    self.stretches[max(release, told_from)].append(stretch)
            for release, text, url in _signatures(name, tracks, published):
                self.signatures[release].append((name, text, url))


class LazyReplay:
    """Replays a history only when asked, and from the earliest release that is asked for."""

    def __init__(self, releases: Releases, ignore: Sequence[str], stop: int) -> None:
        self._replay_since = partial(Replay, releases, ignore, stop)
        self._replay: Replay | None = None

    def covering(self, release: int) -> Replay:
        if not self._replay or release < self._replay.since:
            self._replay = self._replay_since(release)
        return self._replay


def _names_to_follow(published: Iterable[str], deltas: Sequence[Delta], since: int) -> list[str]:
    """List the names that these releases may change, and those of a first release that have a signature."""
    touched = {name for delta in deltas[since or 1 :] for name in delta.states}
    touched |= {name.removesuffix(".__init__") for name in touched}
    first = {} if since else deltas[0].states
    signed = {name for name, state in first.items() if state and not state.inherited}
    return [
        name
        for name in published
        if name in touched
        or name.rpartition(".")[0] in touched
        or name in signed
        or name.removesuffix(".__init__") in signed
    ]


def _reaches(deltas: Sequence[Delta]) -> Iterator[int]:
    """Yield for each release how many earlier states its changes are judged against."""
    changes: Counter[str] = Counter()
    pairs = 0  # besides those of single releases
    for delta in deltas:
        reach = max(1, REACH >> pairs // PAIRS_PER_HALVING)
        yield reach
        names = [name for name, state in delta.states.items() if state and state.public and not state.value]
        pairs += sum(min(changes[name], reach) - 1 for name in names if name in changes)
        changes.update(names)


def _tracks(linked_from: Mapping[str, int], releases: Releases, stop: int) -> dict[str, SymbolTrack]:
    """Follow these names up to `stop`. Each one's steps have links from the release that is given with it."""
    tracks: dict[str, SymbolTrack] = {name: Track(name, None) for name in linked_from}
    # What stands behind a name without an entry depends on its owner.
    below = defaultdict(list)
    for name in tracks:
        below[name.rpartition(".")[0]].append(name)
    jumps = set(releases.forks.jumps)
    entries: dict[str, State] = {}
    for release, delta in enumerate(releases.deltas[:stop]):
        for name, entry in delta.states.items():
            if entry:
                entries[name] = entry
            else:
                del entries[name]
        affected = {name for name in delta.states if name in tracks}
        affected.update(
            name for owner in delta.states for name in below.get(owner, ()) if name not in entries
        )
        for name in affected if release else tracks:
            state, url = state_of(entries, name), None
            if release >= linked_from[name]:
                # After a jump, the delta's old side is not the one on the release's page.
                place = delta.places.get(name) if name in entries or release not in jumps else None
                url = releases.link(release, releases.places(release).api.get(name) or place)
            if state and (value := state.value):
                some_value = Value(_CUT if value.digest else "")
                tracks[name].move(release, replace(state, value=some_value), url, value.digest or value.text)
            else:
                tracks[name].move(release, state, url)
    return tracks


def _judge(
    track: SymbolTrack,
    forks: Forks,
    ignore: Sequence[str],
    old: TrackStep[State | None],
    new: TrackStep[State | None],
) -> Verdict | None:
    name = track.name
    before, after = (
        replace(state, value=Value(value + state.value.text)) if state and state.value else state
        for _, state, _, value, _ in (old, new)
    )
    if not (change := judge(name, before, after)):
        return None
    dates = _deprecation_dates(track, old, new, forks) if before and before.deprecations else {}
    rows = list(api_rows(dataclasses.replace(change, place=SOMEWHERE), dates))
    same = alias_key(name, before, after), change.kind, change.facts
    # An alias that `ignore` names in full speaks for all the others.
    return Verdict(rows, same, (name not in ignore, *name_rank(change)), ignored=is_ignored(name, (), ignore))


def _deprecation_dates(
    track: SymbolTrack, old: TrackStep[State | None], new: TrackStep[State | None], forks: Forks
) -> dict[tuple[str, str], str]:
    """Return when the old state's deprecations came: on the way to the new step, or else to the old."""
    states = [step.state for step in track.steps] + [None]  # the last is step -1
    turns = list(forks.turns([step.release for step in track.steps]))
    dates: dict[tuple[str, str], str] = {}
    for end in (new.release, old.release):
        dates = {}
        for release, before, after in (turn for turn in turns if forks.leads_to(turn[0], end)):
            state = states[after]
            is_first = not forks.has_parent(release)
            if (
                state
                and state.deprecations
                and not is_first
                and (change := judge(track.name, states[before], state))
            ):
                dates |= {
                    (track.name, parameter): forks.versions[release] for parameter in deprecated(change)
                }
            if state == old.state:
                return dates
    return dates


def _signatures(
    name: str, tracks: Mapping[str, SymbolTrack], published: Mapping[str, int]
) -> Iterator[tuple[int, str | None, str | None]]:
    """Yield the release, the new text and the link of each change to the name's signature.

    A class shows its constructor's parameters. What a class only inherits has no history of its own.
    """
    steps = [(step, False) for step in tracks[name].steps]
    if constructor := tracks.get(f"{name}.__init__"):
        steps += [(step, True) for step in constructor.steps if step.release >= published[constructor.name]]
    now: list[State | None] = [None, None]
    last, has_begun = None, False
    for release, together in groupby(sorted(steps, key=_release_of), key=_release_of):
        url = None
        for step, is_constructor in together:
            now[is_constructor] = step.state
            url = url or step.url
        state, made = now
        if not state or state.what == "ownerless":
            text = None
        elif (has_begun or (state.public and not state.inherited)) and (own := signature_of(name, state)):
            called = signature_of(name, made) if made and state.what == "class" else None
            text = str(own._replace(parts=called.parts) if called and called.parts is not None else own)
            text = f"module {text}" if state.what == "module" else text
        else:
            continue
        if text != last:
            yield release, text, url
            last, has_begun = text, True


def _release_of(entry: tuple[TrackStep[State | None], bool]) -> int:
    return entry[0].release
