"""Definitions over time: which changes belong to one function, method or class, and what people call it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from posixpath import basename
from typing import Protocol, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from wheelog.history.definition_steps import DefinitionStep, NameChange
from wheelog.history.events import CANDIDATES_SHOWN
from wheelog.model.api import Deprecation
from wheelog.model.definitions import DefinitionChange, PublicNames
from wheelog.model.errors import WheelogError, did_you_mean
from wheelog.model.tree import ReleaseTree

LEAST_COPIED = 3  # fewer definitions are alike by chance, unless their files' names agree too


class SymbolEvent(Struct, frozen=True, gc=False):
    """What one release did to a definition."""

    version: str
    change: DefinitionChange
    is_first: bool  # its release is compared with nothing
    namesake: bool = False  # the event is of another definition, which had this name at the time


class Symbol(Struct, eq=False):
    """One definition, under whatever names and in whatever files it has been."""

    last: SymbolEvent  # the newest that is its own: on the main line, if that ever had it
    name: str  # its latest defining name
    events: list[SymbolEvent] = field(default_factory=list)  # oldest first
    api: dict[str, list[NameChange]] = field(default_factory=dict)  # by version
    former_names: dict[str, None] = field(default_factory=dict)  # defining names, oldest first
    aliases: set[str] = field(default_factory=set)  # its public names in the newest release
    former_aliases: set[str] = field(default_factory=set)
    deprecations: dict[str, Deprecation] = field(default_factory=dict)  # in the newest release, by name
    predecessors: Sequence[
        tuple[str, str]
    ] = ()  # aliases that were removed definitions' names, and since when
    unread: list[str] = field(default_factory=list)  # releases that changed its file, which was not read
    # Where a file was copied in one release and deleted in the next: the other's name, and the first release.
    original: tuple[str, str] | None = None
    copy: tuple[str, str] | None = None
    lines: dict[str, str] = field(default_factory=dict)  # by version, for its changes off the main line

    @property
    def is_gone(self) -> bool:
        return not self.last.change.new

    @property
    def side_line(self) -> str:
        """Return the name of the line that has it, if the main line never did."""
        return self.lines.get(self.last.version, "")

    @property
    def names(self) -> tuple[list[str], list[str]]:
        """Return its current names, and the names that it no longer has."""
        now = [self.name, *sorted(self.aliases)]
        return now, sorted(self.former_aliases.union(self.former_names).difference(now))


def trace_symbols(steps: Sequence[DefinitionStep], tree: ReleaseTree, public: PublicNames) -> list[Symbol]:
    """Follow every definition through a history, across moves and renames.

    `steps` has one for each release of the tree. `public` has the newest release's public names.
    """
    position, main = tree.position, set(tree.main.versions)
    # Of tracks that end with one name, one takes in the others' events:
    # the main line's, and then the one that still exists, or went last.
    tracks = sorted(
        (_settled(track, main) for track in _tracks(steps, tree)),
        key=lambda track: (track.last.version in main, not track.is_gone, position[track.last.version]),
    )
    symbols = {track.name: track for track in tracks}
    joining = []
    for track in tracks:
        joining += [
            (symbols[name], _events_under(name, track)) for name in track.former_names if name in symbols
        ]
    for track in tracks:
        if (symbol := symbols[track.name]) is not track:
            joining.append((symbol, track.events))
            symbol.api = track.api | symbol.api
            symbol.former_names = track.former_names | symbol.former_names
            symbol.former_aliases |= track.former_aliases
    for symbol, events in joining:
        symbol.events += events
    for symbol in {symbol for symbol, _ in joining}:
        symbol.events.sort(key=lambda event: (position[event.version], not event.namesake))
    for symbol in symbols.values() if tree.jumps else ():
        versions = (*(event.version for event in symbol.events), *symbol.api)
        symbol.lines = {version: tree.line_of(version).name for version in versions if version not in main}
    _add_public_names(symbols, public)
    _add_unread(symbols.values(), steps, position)
    _link_copies(list(symbols.values()), steps, tree)
    return list(symbols.values())


def _events_under(name: str, track: Symbol) -> list[SymbolEvent]:
    """Return the track's events while it had this name, marked as those of a namesake."""
    return [
        replace(event, namesake=True)
        for event in track.events
        if name in (event.change.name, event.change.old and event.change.old.name)
    ]


def _settled(track: Symbol, main: set[str]) -> Symbol:
    """Give the track the last event and the names that it has on the main line, or else on its own."""
    own = [event for event in track.events if event.version in main] or track.events
    track.last, track.name = own[-1], own[-1].change.name
    track.former_names = _names_in(own)
    del track.former_names[track.name]
    if len(own) < len(track.events):  # what another line calls it finds it too
        track.former_aliases.update(_names_in(track.events))
    return track


def _names_in(events: Iterable[SymbolEvent]) -> dict[str, None]:
    return {side.name: None for event in events for side in (event.change.old, event.change.new) if side}


Held = tuple[Symbol, SymbolEvent]  # a definition, and its last event on the way to a release


def _tracks(steps: Iterable[DefinitionStep], tree: ReleaseTree) -> list[Symbol]:
    """Chain the changes into one Symbol per definition. Several may end up with the same name."""
    tracks = []
    # A removed definition keeps its name, so that a restored one continues its track.
    holders = tree.inherit(dict[str, Held], dict.copy)
    for step, holder in zip(steps, holders, strict=True):
        version, changes, is_first = step.version, step.listed + step.implied, not tree.parent(step.version)
        # All leave their names before any takes one, as one may take the name that another leaves.
        left = {
            one.old.name: holder.pop(one.old.name) for one in changes if one.old and one.old.name in holder
        }
        for change in changes:
            name, event = change.name, SymbolEvent(version, change, is_first)
            if held := left.get(change.old.name) if change.old else holder.get(name):
                track = held[0]
            else:
                tracks.append(track := Symbol(event, name))
            track.events.append(event)
            if change.new or name not in holder:
                holder[name] = track, event
        for api in step.api:
            _add_api_change(api, version, *((left, holder) if api.is_of_old else (holder, left)))
    return tracks


def _add_api_change(
    change: NameChange, version: str, first: Mapping[str, Held], second: Mapping[str, Held]
) -> None:
    """Give the change to the track that holds its origin, in the `first` table or else in the `second`."""
    held = first.get(change.origin) or second.get(change.origin)
    if not held or (not held[1].change.new and held[1].version != version):
        # The fields of a dataclass are its signature, though it defines no `__init__`.
        owner = change.origin.removesuffix(".__init__")
        held = first.get(owner) or second.get(owner)
    if held:
        track = held[0]
        track.former_aliases.update(change.names)
        if change.facts:
            track.api.setdefault(version, []).append(change)


def _add_public_names(symbols: Mapping[str, Symbol], public: PublicNames) -> None:
    """Give each symbol its aliases, predecessors and deprecations.

    A member, even a private one, also goes by each name of its class.
    """
    classes = [symbol for symbol in symbols.values() if symbol.last.change.kind == "class"]
    owners = {name: one for one in classes for name in one.former_names} | {one.name: one for one in classes}
    for symbol in sorted(symbols.values(), key=lambda symbol: symbol.last.change.depth):
        is_gone = symbol.is_gone or bool(symbol.side_line)  # from the newest release
        symbol.aliases.update(() if is_gone else public.aliases.get(symbol.name, ()))
        for name in (symbol.name, *symbol.former_names):
            owner_name, _, member = name.rpartition(".")
            if owner := owners.get(owner_name):
                names = symbol.former_aliases if is_gone or name != symbol.name else symbol.aliases
                names.update([f"{alias}.{member}" for alias in owner.aliases])
                former = (alias for alias in owner.former_aliases if not alias.endswith(".__init__"))
                symbol.former_aliases.update([f"{alias}.{member}" for alias in former])
        earlier = (symbols[alias] for alias in symbol.aliases if alias in symbols)
        symbol.predecessors = sorted(
            (one.name, one.last.version) for one in earlier if one.is_gone and not one.side_line
        )
        for name in (symbol.name, *symbol.aliases):
            if name in public.deprecations and not is_gone:
                symbol.deprecations[name] = public.deprecations[name]


def _add_unread(
    symbols: Iterable[Symbol], steps: Iterable[DefinitionStep], position: Mapping[str, int]
) -> None:
    """Note on each symbol the releases in which one of its files changed but could not be read."""
    unread = defaultdict(list)
    for step in steps:
        for path in step.unread_modules:
            unread[path].append(step.version)
    for symbol in symbols if unread else ():
        paths = {event.change.path for event in symbol.events}
        symbol.unread = sorted(
            {version for path in paths for version in unread[path]}, key=position.__getitem__
        )


def _link_copies(symbols: Sequence[Symbol], steps: Sequence[DefinitionStep], tree: ReleaseTree) -> None:
    """Point the definitions of a file that was copied, and deleted a release later, at each other."""
    with_files = {step.version: step for step in steps if step.whole_files and tree.parent(step.version)}
    copies = [
        (first.version, added, second.version, removed)
        for second in with_files.values()
        if (first := with_files.get(tree.parent(second.version) or ""))
        for added, removed in _copied(_of_whole_files(first, "added"), _of_whole_files(second, "removed"))
    ]
    versions = {version for copy in copies for version in copy[::2]}
    owners = {
        (event.version, event.change.name, event.change.status): symbol
        for symbol in (symbols if copies else ())
        for event in symbol.events
        if event.version in versions and not event.namesake
    }
    for copied_in, added, deleted_in, removed in copies:
        copy, original = owners[copied_in, added, "added"], owners[deleted_in, removed, "removed"]
        if copy is not original:
            copy.original, original.copy = (original.name, copied_in), (copy.name, copied_in)


_Files = Mapping[str, Mapping[str, DefinitionChange]]  # by path, then by the name within the file


def _of_whole_files(step: DefinitionStep, status: str) -> _Files:
    """Return the definitions that were "added" or "removed" together with their file."""
    paths = set(step.whole_files)
    files: dict[str, dict[str, DefinitionChange]] = defaultdict(dict)
    for change in step.listed:
        if change.status == status and change.path in paths:
            files[change.path][change.short_name] = change
    return files


def _copied(added: _Files, removed: _Files) -> Iterator[tuple[str, str]]:
    """Yield the names of each copy and its original. Most of both files must agree in names and lengths."""

    def shape(change: DefinitionChange) -> tuple[str, int]:
        return change.short_name, sum(last - first for first, last in change.location.lines)

    holders = defaultdict(list)
    for path, definitions in added.items() if removed else ():
        for change in definitions.values():
            holders[shape(change)].append(path)
    for old_path, old in removed.items():
        alike = [
            added[path]
            for path, shared in Counter(path for one in old.values() for path in holders[shape(one)]).items()
            if 2 * shared > max(len(old), len(added[path]))
            and (shared >= LEAST_COPIED or basename(path).lstrip("_") == basename(old_path).lstrip("_"))
        ]
        if len(alike) == 1:
            yield from ((alike[0][name].name, old[name].name) for name in old if name in alike[0])


def dotted_name(typed: str) -> str:
    """Turn a spelling such as `Image.clone()` or `flyte/_image.py::Image::clone` into a dotted name."""
    name = re.sub(r"^(?:async\s+)?(?:def|class)\s+", "", typed.strip(" \t\r\n`'\"@")).partition("(")[0]
    name = re.sub(r"(?:[/\\]__init__)?\.py(?=:)", "", name.partition(".<locals>")[0])
    return re.sub(r"[.:/\\]+", ".", name).strip(". ")


class Findable(Protocol):
    """What it takes to find a definition by a typed name. `Symbol` says what each part means."""

    @property
    def name(self) -> str: ...
    @property
    def names(self) -> tuple[list[str], list[str]]: ...
    @property
    def is_gone(self) -> bool: ...


Found = TypeVar("Found", bound=Findable)


def match_symbols(typed: str, symbols: Iterable[Found]) -> list[Found]:
    """List the symbols that best fit what the user typed, as the browser's `lib/symbols.js` does.

    A match in the same case wins, then a whole name over the end of one. After that, what still exists wins
    over what is gone, and a current name over a former one.
    """
    wanted = dotted_name(typed)
    folded = f".{wanted.lower()}"
    ranked = defaultdict(list)
    for symbol in symbols:
        ranks = [
            (not f".{name}".endswith(f".{wanted}"), len(name) != len(wanted), symbol.is_gone, is_former)
            for is_former, names in enumerate(symbol.names)
            for name in names
            if f".{name.lower()}".endswith(folded)
        ]
        if ranks:
            ranked[() if symbol.name == wanted else min(ranks)].append(symbol)
    return sorted(ranked[min(ranked)], key=lambda symbol: symbol.name) if ranked else []


def find_symbol(typed: str, symbols: Sequence[Found], package: str) -> Found:
    """Return the one symbol that fits what the user typed. If none or several do, raise an error."""
    matches = match_symbols(typed, symbols)
    if not matches:
        parts = dotted_name(typed).count(".") + 1
        names = {".".join(symbol.name.split(".")[-parts:]) for symbol in symbols}
        hint = did_you_mean(dotted_name(typed), names) or " For any other name, search with `log -S`."
        raise WheelogError(f"no function, method or class {typed} was found in {package}.{hint}")
    if len(matches) > 1:
        listed = [f"  {symbol.name}" for symbol in matches[:CANDIDATES_SHOWN]]
        if len(matches) > len(listed):
            listed.append(f"  and {len(matches) - len(listed)} more")
        raise WheelogError(
            "\n".join([f"{typed} fits {len(matches)} definitions. Name one of them:", *listed])
        )
    return matches[0]
