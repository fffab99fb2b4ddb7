"""A body of code: a locked package, or the project's own. Only the files that can matter are parsed."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, MutableMapping
from typing import NamedTuple

from wheelog.python.expressions import parse
from wheelog.reviews.uses.shapes import Use, prefixes
from wheelog.reviews.uses.sketch import imports_any, sketch_imports
from wheelog.reviews.uses.statements import ModuleReader
from wheelog.reviews.uses.values import Foreign, Instance, OwnClass, OwnModule, OwnName, Value, each, either

# Modules that wait for each other to be read, and names that lead to each other.
LONGEST_CHAIN = 12
# Of one body of code, in bytes. Further files are listed as not read.
MOST_SOURCE = 200 * 10**6


class Usage(NamedTuple):
    uses: list[Use]
    unread: list[str]
    files: int = 0  # how many were searched


def find_uses(
    sources: Mapping[str, bytes], watched: Collection[str], platform: str, installed: bool
) -> Usage:
    """`sources` are Python files by their paths; if `installed`, those are also their import paths."""
    return _Code(sources, frozenset(watched), platform, installed).read()


class _Code:
    def __init__(
        self, sources: Mapping[str, bytes], watched: frozenset[str], platform: str, installed: bool
    ) -> None:
        self.platform = platform
        self._sources = sources
        self._installed = installed
        self._paths = {path.removesuffix(".py").removesuffix("/__init__"): path for path in sorted(sources)}
        self._folders = {path[: slash.start()] for path in sources for slash in re.finditer("/", path)}
        self._watched = watched
        self._relevant = [stem for stem, path in self._paths.items() if imports_any(sources[path], watched)]
        self._passed_over = set(self._paths) - set(self._relevant)
        self._names: dict[str, MutableMapping[str, Value]] = {}
        self._stars: dict[str, list[Foreign | OwnModule]] = {}
        self._imports: dict[str, list[tuple[str, tuple[str, ...]]]] = {}
        self._unfinished: dict[str, ModuleReader] = {}  # read only as far as their names
        self._following: list[OwnName] = []
        self._usage = Usage([], [])

    def read(self) -> Usage:
        """First the files that import a watched package, then those that get at one through them."""
        done = 0
        for _ in range(LONGEST_CHAIN):
            batch, done = self._relevant[done:], len(self._relevant)
            for stem in batch:
                self._read_module(stem)
            heirs = sorted(self._importers_of(batch))
            self._passed_over.difference_update(heirs)
            self._relevant += heirs
        return Usage(
            sorted(self._usage.uses, key=lambda use: (use.path, use.line)), sorted(self._usage.unread)
        )

    def watches(self, name: str) -> bool:
        return name.partition(".")[0] in self._watched

    def find_module(self, importer: str, module: str, level: int) -> OwnModule | None:
        folders = importer.split("/")[:-1]
        if level:
            stem = "/".join(filter(None, [*folders[: len(folders) - level + 1], *module.split(".")]))
            return OwnModule(stem if stem or "__init__" not in self._paths else "__init__")
        roots = [""]
        if not self._installed:
            while folders and "/".join([*folders, "__init__.py"]) in self._sources:
                folders.pop()
            roots += ["/".join(folders), "src"]
        for root in roots:
            stem = posixpath.join(root, module.replace(".", "/"))
            # A folder without __init__.py, such as a project's alembic/, hides no installed package.
            if (stem in self._paths and self._paths[stem] != importer) or (
                stem in self._folders and not self.watches(module)
            ):
                return OwnModule(stem)
        return None

    def follow(self, name: OwnName, eagerly: bool) -> Value:
        value = None
        if name not in self._following and len(self._following) < LONGEST_CHAIN:
            self._following.append(name)
            try:
                value = self._look_up(name, eagerly)
            finally:
                self._following.pop()
        submodule = posixpath.join(name.module, name.name)
        return value or (
            OwnModule(submodule) if submodule in self._paths or submodule in self._folders else None
        )

    def _look_up(self, name: OwnName, eagerly: bool) -> Value:
        if name.module in self._paths and (eagerly or name.module not in self._passed_over):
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
            names[name.name] = found
        return found

    def _read_module(self, stem: str) -> None:
        """Of a module that is only asked for a name, the functions are left unread."""
        path = self._paths[stem]
        try:
            if stem not in self._names:
                reader = ModuleReader(self, path, self._sources[path])
                self._names[stem], self._stars[stem] = reader.names, reader.stars
                reader.read_top(parse(self._sources[path]))
                self._unfinished[stem] = reader
            if stem in self._unfinished and stem not in self._passed_over:
                self._usage.uses.extend(self._unfinished.pop(stem).read_functions())
        except (SyntaxError, ValueError, RecursionError):
            self._usage.unread.append(path)

    def _importers_of(self, stems: list[str]) -> Iterator[str]:
        """The unread files that import one of these modules, and may use a name in it that leads out."""
        carried = {
            stem: names
            for stem in stems
            if (names := {name for name, value in list(self._names[stem].items()) if self._leads_out(value)})
        }
        for stem in self._passed_over if carried else ():
            path = self._paths[stem]
            for module, taken in self._own_imports(path):
                if module in carried and _takes(self._sources[path], taken, carried[module]):
                    yield stem
                    break

    def _own_imports(self, path: str) -> list[tuple[str, tuple[str, ...]]]:
        """Each module of this code that the file may import, with the names that it takes from it."""
        if path not in self._imports:
            found = self._imports[path] = []
            for module, level, names in sketch_imports(self._sources[path]):
                for part in prefixes(module) if not names else [module]:
                    if own := self.find_module(path, part, level):
                        found += [
                            (own.stem, names),
                            *((posixpath.join(own.stem, name), ()) for name in names),
                        ]
        return self._imports[path]

    def _leads_out(self, value: Value) -> bool:
        for one in each(value):
            found = self.follow(one, False) if isinstance(one, OwnName) else one
            found = found.of if isinstance(found, Instance) else found
            reached = found.lineage() if isinstance(found, OwnClass) else each(found)
            if any(isinstance(end, Foreign) and self.watches(end.target.name) for end in reached):
                return True
        return False


def _takes(source: bytes, imported: tuple[str, ...], wanted: set[str]) -> bool:
    if imported:
        return "*" in imported or not wanted.isdisjoint(imported)
    # The module itself is imported, so any attribute in the file may be one of its names.
    return any(name.decode() in wanted for name in set(re.findall(rb"\.(\w+)", source)))
