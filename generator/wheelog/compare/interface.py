"""The options and environment variables of a release, and which of them another release adds or drops."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, get_args

from wheelog.model.files import Contents, Place, Snapshot
from wheelog.model.interface import InterfaceChange, InterfaceKind, InterfaceName, folded
from wheelog.model.paths import installed_path, is_test_or_example, is_vendored
from wheelog.model.text import decode
from wheelog.python.modules import absolute_name, find_modules, is_package, prefixes
from wheelog.python.reader import is_python, reading_of
from wheelog.python.shapes import Import, Reading

KINDS: tuple[InterfaceKind, ...] = get_args(InterfaceKind)
_NAMES = {"option": re.compile(r"--?[^\W_][\w.-]{0,80}"), "environment": re.compile(r"\w[\w.()-]{0,80}")}
_TEST_HELPERS = re.compile(r"/test(ing)?/")
_MOST_IMPORTS_FOLLOWED = 8
_ANYTHING = [InterfaceName(kind, "*") for kind in KINDS]


class Standing(NamedTuple):
    """What one release says of one name."""

    place: Place | None = None  # where it first spells the name out
    is_possible: bool = False  # it may compute the name, or have it in code that is not read
    unread: frozenset[str] = frozenset()  # files, as `module_stem` names them


@dataclass(frozen=True)
class Interface:
    """The names that a release surely has, and those that it may have."""

    places: Mapping[InterfaceName, Place]
    possible: frozenset[InterfaceName]  # folded; a `*` stands for any text
    unread: frozenset[str]

    def standing(self, key: InterfaceName) -> Standing:
        if key in self.places:
            return Standing(self.places[key])
        name = folded(key.name)
        is_possible = (key.kind, name) in self.possible or any(
            kind == key.kind and name.startswith(start) and name.endswith(end)
            for kind, start, end in self._patterns
        )
        return Standing(None, is_possible, self.unread)

    @cached_property
    def _patterns(self) -> list[tuple[str, ...]]:
        return [(kind, *name.partition("*")[::2]) for kind, name in self.possible if "*" in name]


def compare_interfaces(old: Interface, new: Interface) -> tuple[InterfaceChange, ...]:
    """List the options and variables that `new` adds or drops."""
    names = sorted(old.places.keys() ^ new.places.keys(), key=lambda key: (KINDS.index(key.kind), key.name))
    return tuple(filter(None, (judge_standings(key, old.standing(key), new.standing(key)) for key in names)))


def judge_standings(key: InterfaceName, old: Standing, new: Standing) -> InterfaceChange | None:
    """Return a change if one release surely has the name, and the other surely lacks it."""
    place, other = (new.place, old) if new.place else (old.place, new)
    if not place or other.place or other.is_possible or module_stem(place.path) in other.unread:
        return None
    if new.place:
        return InterfaceChange(*key, "added", place)
    return InterfaceChange(*key, "removed", place._replace(side="L"))


def module_stem(path: str) -> str:
    """Return what a module's path keeps when it is packed another way, or compiled."""
    return installed_path(path).partition(".")[0]


def find_interface(snapshot: Snapshot, contents: Contents) -> Interface:
    """Return the interface of the modules that a release installs, apart from its tests and examples."""
    modules = {
        name: member
        for name, member in sorted(find_modules(snapshot).items())
        if not is_test_or_example(member.path) or _TEST_HELPERS.search(member.path)
    }
    readings = {name: reading_of(member, contents) for name, member in modules.items() if is_python(member)}
    packages = {name for name in readings if is_package(modules[name].path)}
    places: dict[InterfaceName, Place] = {}
    possible: set[InterfaceName] = set()
    computed: set[InterfaceKind] = set()
    for module, reading in readings.items():
        member = modules[module]
        if not reading.outline:
            computed.update(KINDS)
            possible.update(_words_of(decode(contents.read(member))) if member.readable else _ANYTHING)
        for use in reading.interface:
            text = use.text if use.form == "literal" else None
            if use.form == "constant":
                text = _constant(f"{module}.{use.text}", readings, packages)
            if text is None:
                computed.add(use.kind)
                if use.form == "pattern" and use.text.strip("-_*"):
                    possible.add(InterfaceName(use.kind, folded(use.text)))
            for key in _names_in(use.kind, text or ""):
                # A name that moves into such code may still work, but that code's own names are no news.
                if is_vendored(member.path) or is_test_or_example(member.path):
                    possible.add(key._replace(name=folded(key.name)))
                else:
                    places.setdefault(key, Place(member.path, use.line))
    spelled = {name for reading in readings.values() for name in reading.spelled_names}
    possible.update(InterfaceName(kind, name) for kind in computed for name in spelled if _suits(kind, name))
    unread = (one.path for name, one in modules.items() if not (name in readings and readings[name].outline))
    return Interface(places, frozenset(possible), frozenset(map(module_stem, unread)))


def _suits(kind: InterfaceKind, folded_name: str) -> bool:
    return kind == "environment" or folded_name.startswith("_")


def _words_of(text: str) -> Iterator[InterfaceName]:
    """Yield every name that a file which does not parse might give."""
    for word in set(re.findall(r"[\w-]+", folded(text))):
        yield from (InterfaceName(kind, word) for kind in KINDS if _suits(kind, word))


def _names_in(kind: InterfaceKind, text: str) -> list[InterfaceName]:
    """List the names that a string declares. For click, `--color/--no-color` is two."""
    names = map(str.strip, re.split("[/;]", text)) if kind == "option" else [text]
    return [InterfaceName(kind, name) for name in names if _NAMES[kind].fullmatch(name)]


def _constant(dotted: str, readings: Mapping[str, Reading], packages: Collection[str]) -> str | None:
    """Return the string behind a full dotted name, following imports, or None if that is not known."""
    for _ in range(_MOST_IMPORTS_FOLLOWED):
        module = next((one for one in reversed(prefixes(dotted)[:-1]) if one in readings), "")
        outline = readings[module].outline if module else None
        first, *rest = dotted[len(module) + 1 :].split(".")
        found = outline.names.get(first) if outline else None
        if isinstance(found, Import):
            source = absolute_name(found.module, module, module in packages)
            dotted = ".".join(filter(None, [source, found.name, *rest]))
            continue
        for member in rest:
            found = found.members.get(member) if found else None
        quoted = re.fullmatch(r"'([^'\\]*)'", found.value.text) if found and found.value else None
        return quoted[1] if quoted else None
    return None
