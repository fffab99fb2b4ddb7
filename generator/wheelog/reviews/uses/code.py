"""A body of code: a locked package, or the project's own. Only the files that can matter are parsed."""

import posixpath
from collections.abc import Collection, Iterator, Mapping, MutableMapping
from itertools import accumulate
from typing import NamedTuple

from wheelog.python.modules import prefixes
from wheelog.python.parsing import NotPython
from wheelog.reviews.uses.files import SourceFile
from wheelog.reviews.uses.layout import Layout
from wheelog.reviews.uses.shapes import Use
from wheelog.reviews.uses.shipped_tests import shipped_tests
from wheelog.reviews.uses.statements import ModuleReader
from wheelog.reviews.uses.values import (
    Foreign,
    Instance,
    OwnClass,
    OwnFunction,
    OwnModule,
    OwnName,
    Value,
    each,
    either,
    starred,
)

# Modules that wait for each other to be read, and names that lead to each other.
LONGEST_CHAIN = 12
# Of one body of code, in bytes. Further files are listed as not read.
MOST_SOURCE = 200 * 10**6
# Trees are kept for this much of it, since they take some thirty times the room. The rest is parsed again.
MOST_KEPT = 8 * 10**6


class Usage(NamedTuple):
    uses: list[Use]
    unread: list[str]
    files: int = 0  # how many were searched


def find_uses(
    sources: Mapping[str, bytes], watched: Collection[str], platform: str, installed: bool
) -> Usage:
    """Find the uses of `watched` import names. If `installed`, the paths of `sources` are import paths."""
    return _Code(sources, frozenset(watched), platform, installed).read()


class _Code:
    def __init__(
        self, sources: Mapping[str, bytes], watched: frozenset[str], platform: str, installed: bool
    ) -> None:
        self.platform = platform
        self.is_own = not installed
        sizes = zip(sources.items(), accumulate(map(len, sources.values())), strict=True)
        self._files = {path: SourceFile(source, so_far <= MOST_KEPT) for (path, source), so_far in sizes}
        for path in shipped_tests(self._files) if installed else ():
            del self._files[path]
        self._layout = Layout(self._files, watched, installed)
        self._paths = self._layout.paths
        self._watched = watched
        self._relevant = [stem for stem, path in self._paths.items() if self._may_name_watched(path)]
        self._passed_over = set(self._paths) - set(self._relevant)
        self._names: dict[str, MutableMapping[str, Value]] = {}
        self._stars: dict[str, list[Foreign | OwnModule]] = {}
        self._unfinished: dict[str, ModuleReader] = {}  # read only as far as their names
        # Of each module, the names that lead to a watched package; `*` if any name may.
        self._offers: dict[str, set[str]] = {}
        self._offering: set[str] = set()  # those modules, and their packages
        self._skipped: set[OwnName] = set()  # asked for while their modules were passed over
        self._following: list[OwnName] = []
        self._reads_functions = False
        self._usage = Usage([], [])

    def read(self) -> Usage:
        """Read the files that import a watched package, then those that get at one through them."""
        # The tops of the modules nearly always tell which of them matter, and are far quicker to read.
        self._spread()
        self._reads_functions = True
        for _ in range(LONGEST_CHAIN):
            self._names, self._stars, self._unfinished, self._skipped = {}, {}, {}, set()
            self._usage = Usage([], [])
            too_far = self._spread()
            # If a name that was skipped has turned out to matter, what asked for it must be read again.
            if all({name, "*"}.isdisjoint(self._offers.get(stem, ())) for stem, name in self._skipped):
                break
        else:
            too_far = [self._paths[stem] for stem in self._relevant]
        # A member that the code itself gives to some object is no sign of another package.
        given = (
            {name for file in self._files.values() for name in file.given_names()} if self.is_own else set()
        )
        kept = (use for use in self._usage.uses if use.how != "untyped" or given.isdisjoint(use.members))
        uses = sorted(kept, key=lambda use: (use.path, use.line))
        return Usage(uses, sorted({*self._usage.unread, *too_far}))

    def _may_name_watched(self, path: str) -> bool:
        file = self._files[path]
        return file.may_import(self._watched) or (self.is_own and file.may_quote(self._watched))

    def _spread(self) -> list[str]:
        """Read the relevant modules and their heirs. Return the paths of those that lie past the limit."""
        done = 0
        for _ in range(LONGEST_CHAIN):
            batch, done = self._relevant[done:], len(self._relevant)
            for stem in batch:
                self._read_module(stem)
            if not (offers := self._new_offers()):
                break
            heirs = sorted(self._importers_of(offers))
            self._passed_over.difference_update(heirs)
            self._relevant += heirs
        return [self._paths[stem] for stem in self._relevant[done:]]

    def watches(self, name: str) -> bool:
        return name.partition(".")[0] in self._watched

    def find_module(self, importer: str, module: str) -> OwnModule | None:
        stem = self._layout.find(importer, module)
        return None if stem is None else OwnModule(stem)

    def follow(self, name: OwnName, eagerly: bool) -> Value:
        value = None
        if name not in self._following and len(self._following) < LONGEST_CHAIN:
            self._following.append(name)
            try:
                value = self._look_up(name, eagerly)
            finally:
                self._following.pop()
        submodule = None if value else self._layout.submodule(name.module, name.name)
        return OwnModule(submodule) if submodule else value

    def _look_up(self, name: OwnName, eagerly: bool) -> Value:
        if name.module in self._passed_over and not eagerly:
            self._skipped.add(name)
        elif name.module in self._paths:
            self._read_module(name.module)
        names = self._names.get(name.module, {})
        if name.name in names:
            values = each(names[name.name])
        else:
            stars = self._stars.get(name.module, [])
            values = tuple(OwnName(star.stem, name.name) for star in stars if isinstance(star, OwnModule))
        values = tuple(self.follow(one, eagerly) if isinstance(one, OwnName) else one for one in values)
        # Kept, or a lattice of star imports would be walked once for each way through it.
        found = either(list(values))
        if name.name not in names and name.module in self._names:
            if not found and not self._layout.submodule(name.module, name.name):
                found = starred(self._stars[name.module], name.name, self.watches)
            names[name.name] = found
        return found

    def _read_module(self, stem: str) -> None:
        """Read a module; if it is only asked for a name, without its functions."""
        path = self._paths[stem]
        try:
            if stem not in self._names:
                reader = ModuleReader(self, path, self._files[path].text())
                self._names[stem], self._stars[stem] = reader.names, reader.stars
                reader.read_top(self._files[path].tree())
                self._unfinished[stem] = reader
            if self._reads_functions and stem in self._unfinished and stem not in self._passed_over:
                self._usage.uses.extend(self._unfinished.pop(stem).read_functions())
        except (NotPython, RecursionError):
            self._usage.unread.append(path)

    def _new_offers(self) -> dict[str, set[str]]:
        """Note and return what the relevant modules offer, where that is more than was known."""
        grown = {}
        for stem in self._relevant:
            known = self._offers.get(stem, set())
            bound = list(self._names.get(stem, {}).items())
            names = {name for name, value in bound if name not in known and self._leads_out(value)}
            for star in self._stars.get(stem, ()):
                if isinstance(star, OwnModule):
                    names |= self._offers.get(star.stem, set())
                elif self.watches(star.target.name):
                    names.add("*")
            if not names <= known:
                grown[stem] = self._offers[stem] = known | names
                self._offering.update(self._layout.packages_of(stem))
        return grown

    def _importers_of(self, carried: Mapping[str, set[str]]) -> Iterator[str]:
        """Yield the unread files that import one of these modules, and may use a name that leads out."""
        for stem in self._passed_over:
            path = self._paths[stem]
            reachable = {one: names for one, names in carried.items() if self._may_take(path, one, names)}
            if reachable and self._takes(path, reachable):
                yield stem

    def _may_take(self, path: str, stem: str, names: set[str]) -> bool:
        """Tell whether the file has the words that it would need to take a module, or one of its names."""
        file = self._files[path]
        package, module = posixpath.split(stem)
        if module in file.imported_words and self._layout.may_reach(path, package):
            return True  # it may hand the whole module on
        is_inside = path.startswith(f"{stem}/") or stem == "__init__"  # then `from . import` names no module
        can_name_module = is_inside or module in file.words
        return can_name_module and (file.may_import_all or "*" in names or not file.words.isdisjoint(names))

    def _takes(self, path: str, offered: Mapping[str, set[str]]) -> bool:
        """Tell whether the file imports one of the offered names or their module, or cannot be read."""
        if (imports := self._files[path].imports) is None:
            return True
        for module, name, *_ in imports:
            for part in [module] if name else prefixes(module):
                if own := self.find_module(path, part):
                    names = offered.get(own.stem, set())
                    is_taken = bool(names) and (name in ("", "*") or not names.isdisjoint((name, "*")))
                    if is_taken or self._layout.submodule(own.stem, name) in offered:
                        return True
            if name and self._layout.find(path, f"{module}.{name}") in offered:
                return True
        return False

    def _leads_out(self, value: Value) -> bool:
        for one in each(value):
            found = self.follow(one, False) if isinstance(one, OwnName) else one
            if isinstance(found, OwnModule) and found.stem in self._offering:
                return True
            found = found.of if isinstance(found, Instance) else found
            found = found.returns or found.forwards_to if isinstance(found, OwnFunction) else found
            reached = found.lineage() if isinstance(found, OwnClass) else each(found)
            if any(isinstance(end, Foreign) and self.watches(end.target.name) for end in reached):
                return True
        return False
