"""Which of a release's modules import which, and which of those are not there."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from wheelog.findings.imports import Import
from wheelog.model.files import Contents, Member, Snapshot
from wheelog.model.paths import installed_path

DEEPEST_MODULE = 40
_NOT_FOR_USERS = re.compile(
    r"(^|\.)(_?test\w*|\w+_tests?|conftest|examples?|docs?|benchmarks?|setup|__main__)(\.|$)"
)
_EXPORTS = re.compile(rb"^__all__\b[^])]*", re.MULTILINE)
_SERVES_MODULES = re.compile(rb"sys\.modules|__path__|meta_path|declare_namespace")
_SERVES_NAMES = re.compile(rb"import \*|__getattr__|\b(?:globals|locals|vars|setattr|exec)\(")


class Module(NamedTuple):
    member: Member
    is_package: bool
    imports: tuple[Import, ...]  # with absolute names
    runs: frozenset[str]  # all that those may run: each module, its packages, and `module.name`
    asks: frozenset[tuple[str, str]]  # each module that it cannot do without, alone and with each name
    tops: frozenset[str]  # the top-level names of those


def place_module(name: str, member: Member, imports: tuple[Import, ...]) -> Module:
    is_package = member.path.endswith("/__init__.py")
    folders = name.split(".")[: None if is_package else -1]
    placed = tuple(
        one._replace(module=".".join([*folders[: len(folders) - one.level + 1], one.module]).rstrip("."))
        if one.level
        else one
        for one in imports
        if one.level <= len(folders)
    )
    runs = {package for one in placed for package in lineage(one.module)}
    runs |= {f"{one.module}.{part}" for one in placed for part in one.names}
    asks = {(one.module, part) for one in placed if not one.optional for part in ("", *one.names)}
    tops = {module.partition(".")[0] for module, _ in asks}
    return Module(member, is_package, placed, frozenset(runs), frozenset(asks), frozenset(tops))


class Offer(NamedTuple):
    """What a package's `__init__.py` may hold besides the modules in its folder."""

    any_module: bool
    any_name: bool
    words: dict[str, int]  # how often each occurs outside `__all__`


def read_offer(source: bytes) -> Offer:
    words = Counter(re.findall(r"\w+", _EXPORTS.sub(b"", source).decode(errors="replace")))
    return Offer(bool(_SERVES_MODULES.search(source)), bool(_SERVES_NAMES.search(source)), dict(words))


class ImportGraph:
    def __init__(self, snapshot: Snapshot, modules: Mapping[str, Module], contents: Contents) -> None:
        self.modules = modules
        self._contents = contents
        self._packages = {name for name, module in modules.items() if module.is_package}
        # Generous: any folder can be imported, and any file may be a module in some form.
        self.importable: set[str] = set()
        for path in snapshot.members:
            landed = path if snapshot.is_wheel and ".data/" not in path else installed_path(path)
            folder, slash, file = landed.rpartition("/")
            name = (folder + slash + file.partition(".")[0]).replace("/", ".")
            while name and name not in self.importable:
                self.importable.add(name)
                name = name.rpartition(".")[0]

    @cached_property
    def roots(self) -> list[str]:
        """The top-level packages and modules; in a namespace, those below it."""
        tops = (name for name in self.modules if self.modules.keys().isdisjoint(lineage(name)[:-1]))
        return [name for name in tops if not _NOT_FOR_USERS.search(name)]

    @cached_property
    def outer_modules(self) -> set[str]:
        """The plain modules directly in a root."""
        roots = set(self.roots)
        outer = (name for name in self.modules.keys() - self._packages if name.rpartition(".")[0] in roots)
        return {name for name in outer if not _NOT_FOR_USERS.search(name)}

    @cached_property
    def imported(self) -> set[str]:
        """All that an import of the roots runs."""
        return self._run_by(self.roots)

    @cached_property
    def loaded(self) -> set[str]:
        """All that runs for any user. Where a root gathers nothing, users import its outer modules."""
        bare = {
            root for root in self.roots if self.modules.keys().isdisjoint(self.modules[root].runs - {root})
        }
        return self.imported | self._run_by(
            one for one in self.outer_modules if one.rpartition(".")[0] in bare
        )

    def _run_by(self, modules: Iterable[str]) -> set[str]:
        queue = list(modules)
        run = set(queue)
        for name in queue:
            further = self.modules.keys() & (self.modules[name].runs - run)
            run |= further
            queue += further
        return run

    def is_for_users(self, module: str) -> bool:
        """Tests and examples are not, unless the package itself imports them."""
        return not _NOT_FOR_USERS.search(module) or module in self.loaded

    def missing(self) -> Iterator[tuple[str, Module, Import]]:
        """Each name that a module imports from the release's own packages, and that is surely not there."""
        asked = frozenset[tuple[str, str]]().union(*(module.asks for module in self.modules.values()))
        absent = dict(self._absent(asked))
        for name, module in self.modules.items() if absent else ():
            if not module.asks.isdisjoint(absent) and self.is_for_users(name):
                for one in (one for one in module.imports if not one.optional):
                    wanted = ((one.module, part) for part in ("", *one.names))
                    yield from ((absent[ask], module, one) for ask in wanted if ask in absent)

    def _absent(self, asked: Iterable[tuple[str, str]]) -> Iterator[tuple[tuple[str, str], str]]:
        for target, name in asked:
            if name and target in self._packages:
                whole = f"{target}.{name}"
                if (
                    whole not in self.importable
                    and not self._may_hold(target, name)
                    and self._is_closed(target)
                ):
                    yield (target, name), whole
            elif not name and target not in self.importable and target.partition(".")[0] in self.importable:
                first = next((one for one in lineage(target) if one not in self.importable), "")
                if self._is_closed(first.rpartition(".")[0]):
                    yield (target, name), first

    def _is_closed(self, package: str) -> bool:
        """Its modules are those in its folder: it is no namespace, and nothing above it serves others."""
        above = [name for name in lineage(package) if name in self.modules]
        return package in above and all(
            name in self._packages and not self._offer(name).any_module for name in above
        )

    def _may_hold(self, package: str, name: str) -> bool:
        offer = self._offer(package)
        if offer.any_name or name == "*" or name.startswith("__"):
            return True
        # `from . import name` in the package itself names it without defining it.
        return offer.words.get(name, 0) > self._asked_of_themselves[package, name]

    @cached_property
    def _asked_of_themselves(self) -> Counter[tuple[str, str]]:
        own = (one for name in self._packages for one in self.modules[name].imports if one.module == name)
        return Counter((one.module, part) for one in own for part in one.names)

    def _offer(self, package: str) -> Offer:
        return self._contents.analyse(read_offer, self.modules[package].member)


@lru_cache(maxsize=2**13)
def lineage(module: str) -> list[str]:
    """`a`, `a.b`, `a.b.c`."""
    parts = module.split(".")[:DEEPEST_MODULE]
    return [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
