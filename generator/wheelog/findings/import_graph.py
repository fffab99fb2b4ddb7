"""Which of a release's modules import which, and which of those are not there."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from wheelog.model.files import Member, Snapshot
from wheelog.model.remembering import remembered
from wheelog.python.modules import absolute_name, is_package, module_name, prefixes
from wheelog.python.shapes import Import, Reading, TopImport

_NOT_FOR_USERS = re.compile(
    r"(^|\.)(_?test\w*|\w+_tests?|conftest|examples?|docs?|benchmarks?|setup|__main__)(\.|$)"
)


class Module(NamedTuple):
    """A file's imports, placed in its package."""

    member: Member
    reading: Reading
    imports: tuple[TopImport, ...]  # with absolute names
    runs: frozenset[str]  # all that those may run: each module, its packages, and `module.name`
    asks: frozenset[tuple[str, str]]  # each module that it cannot do without, alone and with each name
    tops: frozenset[str]  # the top-level names of those


@remembered(2**11)
def place_module(name: str, member: Member, reading: Reading) -> Module:
    named = (
        one._replace(module=absolute_name(one.module, name, is_package(member.path)))
        for one in reading.top_imports
    )
    placed = tuple(one for one in named if one.module)
    runs = {package for one in placed for package in prefixes(one.module)}
    runs |= {f"{one.module}.{part}" for one in placed for part in one.names}
    asks = {(one.module, part) for one in placed if not one.optional for part in ("", *one.names)}
    tops = {module.partition(".")[0] for module, _ in asks}
    return Module(member, reading, placed, frozenset(runs), frozenset(asks), frozenset(tops))


class ImportGraph:
    def __init__(self, snapshot: Snapshot, modules: Mapping[str, Module]) -> None:
        self.modules = modules
        self._packages = {name for name, module in modules.items() if is_package(module.member.path)}
        # Generous: any folder can be imported, and any file may be a module in some form.
        self.importable: set[str] = set()
        for path in snapshot.members:
            name = module_name(path, snapshot.is_wheel)
            while name and name not in self.importable:
                self.importable.add(name)
                name = name.rpartition(".")[0]

    @cached_property
    def roots(self) -> list[str]:
        """The top-level packages and modules; in a namespace, those below it."""
        tops = (name for name in self.modules if self.modules.keys().isdisjoint(prefixes(name)[:-1]))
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
        """Tell whether users load it. Tests and examples they do not, unless the package imports them."""
        return not _NOT_FOR_USERS.search(module) or module in self.loaded

    def missing(self) -> Iterator[tuple[str, Module, TopImport]]:
        """Yield each name that is imported from the release's own packages, and is surely not there."""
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
                first = next((one for one in prefixes(target) if one not in self.importable), "")
                if self._is_closed(first.rpartition(".")[0]):
                    yield (target, name), first

    def _is_closed(self, package: str) -> bool:
        """Tell whether its modules are those in its folder: no namespace, and none served from above."""
        above = [name for name in prefixes(package) if name in self.modules]
        return package in above and all(
            name in self._packages and not self.modules[name].reading.may_serve_modules for name in above
        )

    def _may_hold(self, package: str, name: str) -> bool:
        """Tell whether the package's `__init__.py` may have a name that is no file in its folder."""
        module = self.modules[package]
        outline = module.reading.outline
        if not outline or module.reading.may_serve_names or outline.doubt or outline.stars:
            return True
        if name == "*" or name.startswith("__") or name in outline.served:
            return True
        # `from . import name` in the package itself binds it without defining it.
        bindings = (
            names[name] for names in (outline.names, outline.fallbacks, outline.declared) if name in names
        )
        return not all(
            isinstance(one, Import)
            and (absolute_name(one.module, package, in_package=True), one.name) == (package, name)
            for one in bindings
        )
