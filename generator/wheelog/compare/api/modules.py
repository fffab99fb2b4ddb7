"""The modules of a release, and what a name in one of them refers to."""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from wheelog.compare.api.outline import Definition, Import, Outline, read_outline
from wheelog.compare.renames import installed_path
from wheelog.model.files import Contents, Member, Snapshot

LONGEST_CHAIN = 40
_MODULE = re.compile(r"((?:\w+/)*\w+)(?:\.(py|pyi)|(?:\.[\w-]+)?\.(?:so|pyd))")
# An sdist does not say what it installs. These are what projects keep beside their code.
_NOT_INSTALLED = re.compile(
    r"setup\w*|\w+_setup|test\w*|\w+_tests?|docs?|examples?|benchmarks?|scripts|tools|"
    r"conftest|noxfile|fabfile|pavement|versioneer|runtests|manage"
)


class Target(NamedTuple):
    """A module (no name), a definition in one, or a name that we cannot look into (no definition)."""

    module: str
    name: str = ""
    definition: Definition | None = None

    @property
    def dotted(self) -> str:
        return f"{self.module}.{self.name}" if self.module and self.name else self.module or self.name


def find_modules(snapshot: Snapshot) -> dict[str, Member]:
    """Source wins over a stub, and a stub over an extension."""
    ranked = []
    for path, member in snapshot.members.items():
        match = _MODULE.fullmatch(
            path if snapshot.is_wheel and ".data/" not in path else installed_path(path)
        )
        if match and member.content != "link":
            ranked.append((("", "pyi", "py").index(match[2] or ""), match[1].replace("/", "."), member))
    dotted_names = {dotted for _, dotted, _ in ranked}
    has_src = any(member.path.startswith("src/") and rank for rank, _, member in ranked)

    def installed(dotted: str, member: Member) -> bool:
        top = dotted.partition(".")[0]
        if snapshot.is_wheel or top.lower() == snapshot.stem or (has_src and member.path.startswith("src/")):
            return True
        is_package = top == dotted or f"{top}.__init__" in dotted_names
        return is_package and not _NOT_INSTALLED.fullmatch(top)

    return {
        dotted.removesuffix(".__init__"): member
        for _, dotted, member in sorted(ranked)
        if installed(dotted, member) and not dotted[0].isdigit()
    }


def module_names(files: Iterable[str]) -> frozenset[str]:
    """A folder without `__init__.py` is a module too."""
    return frozenset(name for dotted in files for name in accumulate(dotted.split("."), "{}.{}".format))


def is_native(path: str) -> bool:
    return not path.endswith((".py", ".pyi"))


def native_stems(snapshot: Snapshot) -> set[str]:
    """The paths of extension modules, without their endings."""
    return {re.sub(r"\.[^/]*$", "", path) for path in snapshot.members if path.endswith((".so", ".pyd"))}


class Modules:
    def __init__(self, snapshot: Snapshot, contents: Contents) -> None:
        self.files = find_modules(snapshot)
        # A folder without __init__.py is a module too.
        self.names = {name for dotted in self.files for name in accumulate(dotted.split("."), "{}.{}".format)}
        self.unparsed: set[str] = set()
        self._contents = contents
        self._outlines: dict[str, Outline | None] = {}
        self._exports: dict[str, tuple[dict[str, int], bool]] = {}

    def outline(self, module: str) -> Outline | None:
        """None for a module that is not ours, is native code or does not parse."""
        if module not in self._outlines:
            member = self.files.get(module)
            outline = Outline() if module in self.names and not member else None
            if member and member.path.endswith((".py", ".pyi")):
                outline = self._contents.analyse(read_outline, member) if member.readable else None
                if not outline:
                    self.unparsed.add(member.path)
            self._outlines[module] = outline
        return self._outlines[module]

    def exports(self, module: str) -> tuple[dict[str, int], bool]:
        """The module's public names, each with its line, and whether there may be more."""
        if module not in self._exports:
            self._exports[module] = {}, False  # ends a circle of star imports
            self._exports[module] = self._find_exports(module)
        return self._exports[module]

    def resolve(self, module: str, dotted: str, trail: tuple[Target, ...] = ()) -> Target:
        first, *rest = dotted.split(".")
        target = self._resolve_name(module, first, trail)
        for name in rest:
            if target.name:
                member = target.definition.members.get(name) if target.definition else None
                target = Target(target.module, f"{target.name}.{name}", member)
            else:
                target = self._resolve_name(target.module, name, trail)
        return target

    def _resolve_name(self, module: str, name: str, trail: tuple[Target, ...]) -> Target:
        here = Target(module, name)
        outline = self.outline(module)
        if outline and here not in trail and len(trail) < LONGEST_CHAIN:
            trail += (here,)
            bound = [value for value in (outline.names.get(name), outline.fallbacks.get(name)) if value]
            if bound:
                # Where a speed-up in native code has a fallback in Python, that one can be read.
                target = self._follow(here, bound[0], trail)
                if target.name and not target.definition and bound[1:]:
                    fallback = self._follow(here, bound[1], trail)
                    return (
                        fallback
                        if fallback.definition and fallback.definition.what != "attribute"
                        else target
                    )
                return target
            for star in reversed(outline.stars):
                if name in self.exports(source := self._source(module, star))[0]:
                    return self._resolve_name(source, name, trail)
        return Target(here.dotted) if here.dotted in self.names else here

    def _follow(self, here: Target, value: Definition | Import, trail: tuple[Target, ...]) -> Target:
        if isinstance(value, Import):
            source = self._source(here.module, value)
            return self._resolve_name(source, value.name, trail) if value.name else Target(source)
        aliased = self.resolve(here.module, value.alias_of, trail) if value.alias_of else None
        if aliased and aliased.definition and aliased.definition.what != "attribute":
            return aliased
        return here._replace(definition=value)

    def _source(self, module: str, imported: Import) -> str:
        if not imported.level:
            return imported.module
        is_package = self.files[module].path.rpartition("/")[2].startswith("__init__.")
        parts = module.split(".")
        return ".".join(filter(None, [*parts[: len(parts) - imported.level + is_package], imported.module]))

    def _find_exports(self, module: str) -> tuple[dict[str, int], bool]:
        outline = self.outline(module)
        if not outline:
            return {}, True
        names = dict(outline.exports or {})
        borrowed = [(self.resolve(module, other).dotted, 0) for other in outline.exports_from]
        if outline.exports is None or outline.computed_exports:
            kinds = {value.what for value in outline.names.values() if isinstance(value, Definition)}
            has_code = bool(kinds - {"attribute"})
            for name, value in outline.names.items():
                if not name.startswith("_") and (
                    isinstance(value, Definition) or self._offers(module, value, has_code)
                ):
                    names.setdefault(name, value.line)
            borrowed += [(self._source(module, star), star.line) for star in outline.stars]
        open_ended = False
        for source, line in borrowed:
            theirs, more = self.exports(source)
            names = dict.fromkeys(theirs, line) | names
            # A star import from native code or another package must not mute the module's own names.
            is_source = source in self.files and self.files[source].path.endswith((".py", ".pyi"))
            open_ended = open_ended or (more and is_source)
        return names, open_ended

    def _offers(self, module: str, imported: Import, has_code: bool) -> bool:
        """Without `__all__`, an import is public where a package gathers names from its own modules."""
        if imported.renamed_to_itself:
            return True
        if imported.typing_only or not imported.name or "/__init__." not in self.files[module].path:
            return False
        # A package with code of its own also imports from elsewhere in the project, for its own use.
        within = module if has_code else module.partition(".")[0]
        return f"{self._source(module, imported)}.".startswith(f"{within}.")
