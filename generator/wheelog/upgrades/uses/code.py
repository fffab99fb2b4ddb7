"""A body of code: a locked package, or the project's own. Only the files that can matter are parsed."""

import ast
import posixpath
import re
import warnings
from collections.abc import Collection, Iterator, Mapping, MutableMapping
from typing import NamedTuple

from wheelog.upgrades.uses.shapes import Use
from wheelog.upgrades.uses.statements import ModuleReader
from wheelog.upgrades.uses.values import Foreign, Instance, OwnClass, OwnModule, OwnName, Value, each, either

# Modules that wait for each other to be read, and names that lead to each other.
LONGEST_CHAIN = 12
# Of one body of code, in bytes. Further files are listed as not read.
MOST_SOURCE = 200 * 10**6
_IMPORT = re.compile(
    rb"(?:^|[:;])[ \t]*((?:from [ \t]*[\w.]+[ \t]+)?import\b(?: *\([^()]*\)|(?:\\\r?\n|[^\n;#])*))",
    re.MULTILINE,
)


class Usage(NamedTuple):
    uses: list[Use]
    unread: list[str]
    files: int = 0  # how many were searched


def find_uses(
    sources: Mapping[str, bytes], watched: Collection[str], platform: str, installed: bool
) -> Usage:
    """`sources` are Python files by their paths; if `installed`, those are also their import paths."""
    with warnings.catch_warnings(action="ignore"):  # the parser's, about code that is not ours
        return _Code(sources, frozenset(watched), platform, installed).read()


class _Code:
    def __init__(
        self, sources: Mapping[str, bytes], watched: frozenset[str], platform: str, installed: bool
    ) -> None:
        self.platform = platform
        self._sources = sources
        self._watched = watched
        self._installed = installed
        self._paths = {path.removesuffix(".py").removesuffix("/__init__"): path for path in sorted(sources)}
        self._folders = {path[: slash.start()] for path in sources for slash in re.finditer("/", path)}
        self._relevant = [stem for stem, path in self._paths.items() if _imports_any(sources[path], watched)]
        self._passed_over = set(self._paths) - set(self._relevant)
        self._names: dict[str, MutableMapping[str, Value]] = {}
        self._stars: dict[str, list[Foreign | OwnModule]] = {}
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
        if stem in self._names:
            return
        path = self._paths[stem]
        reader = ModuleReader(self, path, self._sources[path])
        self._names[stem], self._stars[stem] = reader.names, reader.stars
        try:
            self._usage.uses.extend(reader.read_module(ast.parse(self._sources[path])))
        except (
            SyntaxError,
            ValueError,
            RecursionError,
            MemoryError,
        ):  # the last is how the parser says "too deep"
            self._usage.unread.append(path)

    def _importers_of(self, stems: list[str]) -> Iterator[str]:
        """The unread files that name one of these modules, and a name in it that leads out."""
        carried: dict[bytes, set[bytes]] = {}
        for stem in stems:
            names = {
                name.encode() for name, value in list(self._names[stem].items()) if self._leads_out(value)
            }
            if names:
                # Below a package, a relative import need not name it.
                is_package = self._paths[stem].endswith("__init__.py")
                carried.setdefault(
                    b"import" if is_package else posixpath.basename(stem).encode(), set()
                ).update(names)
        for stem in self._passed_over if carried else ():
            source = self._sources[self._paths[stem]]
            imported = set(re.findall(rb"\w+|\*", b" ".join(_IMPORT.findall(source))))
            names = set().union(*(carried[module] for module in carried.keys() & imported))
            if names and (
                b"*" in imported or names & imported or names & set(re.findall(rb"\.(\w+)", source))
            ):
                yield stem

    def _leads_out(self, value: Value) -> bool:
        for one in each(value):
            found = self.follow(one, False) if isinstance(one, OwnName) else one
            found = found.of if isinstance(found, Instance) else found
            reached = found.lineage() if isinstance(found, OwnClass) else each(found)
            if any(isinstance(end, Foreign) and self.watches(end.target.name) for end in reached):
                return True
        return False


def _imports_any(source: bytes, names: Collection[str]) -> bool:
    mentioned = [name for name in map(str.encode, names) if name in source]
    if not mentioned:
        return False
    first_names = rb"(?:^from\s+|^import\s+|,[\s\\]*)(\w+)"
    lines = _IMPORT.findall(source.removeprefix(b"\xef\xbb\xbf"))
    return any(
        name in mentioned
        for line in lines
        for name in re.findall(first_names, line)[: 1 if line.startswith(b"from") else None]
    )
