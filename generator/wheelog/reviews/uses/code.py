"""A body of code: a locked package, or the project's own. Only the files that can matter are parsed."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, MutableMapping
from typing import NamedTuple

from wheelog.python.modules import absolute_parts, module_parts, prefixes
from wheelog.python.parsing import NotPython, parse
from wheelog.reviews.uses.files import SourceFile
from wheelog.reviews.uses.shapes import Use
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
    """Find the uses of `watched` import names. If `installed`, the paths of `sources` are import paths."""
    return _Code(sources, frozenset(watched), platform, installed).read()


class _Code:
    def __init__(
        self, sources: Mapping[str, bytes], watched: frozenset[str], platform: str, installed: bool
    ) -> None:
        self.platform = platform
        self._files = {path: SourceFile(source) for path, source in sources.items()}
        self._installed = installed
        self._paths = {"/".join(module_parts(path)): path for path in sorted(sources)}
        self._folders = {path[: slash.start()] for path in sources for slash in re.finditer("/", path)}
        self._watched = watched
        self._relevant = [stem for stem, path in self._paths.items() if self._files[path].may_import(watched)]
        self._passed_over = set(self._paths) - set(self._relevant)
        self._names: dict[str, MutableMapping[str, Value]] = {}
        self._stars: dict[str, list[Foreign | OwnModule]] = {}
        self._unfinished: dict[str, ModuleReader] = {}  # read only as far as their names
        self._following: list[OwnName] = []
        self._usage = Usage([], [])

    def read(self) -> Usage:
        """Read the files that import a watched package, then those that get at one through them."""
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

    def find_module(self, importer: str, module: str) -> OwnModule | None:
        folders = importer.split("/")[:-1]
        if module.startswith("."):
            stem = "/".join(absolute_parts(module, folders) or [])
            return OwnModule(stem if stem or "__init__" not in self._paths else "__init__")
        roots = [""]
        if not self._installed:
            while folders and "/".join([*folders, "__init__.py"]) in self._files:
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
        """Read a module; if it is only asked for a name, without its functions."""
        path = self._paths[stem]
        try:
            if stem not in self._names:
                text = self._files[path].text()
                reader = ModuleReader(self, path, text)
                self._names[stem], self._stars[stem] = reader.names, reader.stars
                reader.read_top(parse(text))
                self._unfinished[stem] = reader
            if stem in self._unfinished and stem not in self._passed_over:
                self._usage.uses.extend(self._unfinished.pop(stem).read_functions())
        except (NotPython, RecursionError):
            self._usage.unread.append(path)

    def _importers_of(self, stems: list[str]) -> Iterator[str]:
        """Yield the unread files that import one of these modules, and may use a name that leads out."""
        carried = {
            stem: names
            for stem in stems
            if (
                names := {
                    name for name, value in list(self._names.get(stem, {}).items()) if self._leads_out(value)
                }
            )
        }
        for stem in self._passed_over:
            path = self._paths[stem]
            reachable = {one: names for one, names in carried.items() if self._may_take(path, one, names)}
            if reachable and self._takes(path, reachable):
                yield stem

    def _may_take(self, path: str, stem: str, names: set[str]) -> bool:
        """Tell whether the file has the words that it would need to take one of a module's names."""
        file = self._files[path]
        is_inside = path.startswith(f"{stem}/") or stem == "__init__"  # then `from . import` names no module
        can_name_module = is_inside or posixpath.basename(stem) in file.words
        return can_name_module and (file.may_import_all or not file.words.isdisjoint(names))

    def _takes(self, path: str, offered: Mapping[str, set[str]]) -> bool:
        """Tell whether the file imports one of the offered names or their module, or cannot be read."""
        if (imports := self._files[path].imports) is None:
            return True
        for module, name, *_ in imports:
            for part in [module] if name else prefixes(module):
                if own := self.find_module(path, part):
                    is_taken = own.stem in offered and name in ("", "*", *offered[own.stem])
                    if is_taken or posixpath.join(own.stem, name) in offered:
                        return True
        return False

    def _leads_out(self, value: Value) -> bool:
        for one in each(value):
            found = self.follow(one, False) if isinstance(one, OwnName) else one
            found = found.of if isinstance(found, Instance) else found
            reached = found.lineage() if isinstance(found, OwnClass) else each(found)
            if any(isinstance(end, Foreign) and self.watches(end.target.name) for end in reached):
                return True
        return False
