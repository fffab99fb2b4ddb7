"""What a release declares: requirements, Python range, extras, entry points, licence and wheel tags."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from packaging.utils import canonicalize_name

from wheelog.model.files import Place, Read, Snapshot
from wheelog.model.pythons import ANY_PYTHON, Pythons, pythons_of_range
from wheelog.model.text import decode, shorten, split_lines
from wheelog.sources.dependencies import canonical_range, parse_dependency
from wheelog.sources.licences import Licence

FIELDS = ("Requires-Python", "Provides-Extra", "Requires-Dist", "Entry-Point", "License", "Tag")


class Key(NamedTuple):
    """Identifies one declaration across releases, such as one dependency under one marker."""

    field: str
    scope: str = ""
    name: str = ""


class Declared(NamedTuple):
    """The value of one declaration, and the line that states it."""

    value: str  # what is compared
    shown: str
    place: Place
    floating: str = ""  # a pin that names the package's own version, with that version left out
    licence: Licence | None = None


class Metadata(NamedTuple):
    """All that one release declares."""

    values: Mapping[Key, Declared]
    unstated: tuple[str, ...]  # fields on which this kind of archive is silent

    @property
    def pythons(self) -> Pythons:
        """Return the Pythons that the release is for: any, unless its Requires-Python names some."""
        declared = self.values.get(Key("Requires-Python"))
        return (declared and pythons_of_range(declared.value)) or ANY_PYTHON


def read_metadata(snapshot: Snapshot, read: Read) -> Metadata:
    """Read the declarations from a wheel's .dist-info, or from an sdist's PKG-INFO and .egg-info."""

    def lines(path: str) -> list[str]:
        member = snapshot.members.get(path)
        text = decode(read(member.digest)) if member and member.readable else ""
        return [line.rstrip("\r") for line in split_lines(text.removeprefix("\ufeff"))]

    folder = f"{snapshot.stem}.dist-info" if snapshot.is_wheel else _egg_info(snapshot)
    core = f"{folder}/METADATA" if snapshot.is_wheel else "PKG-INFO"
    headers = list(_headers(core, lines(core)))
    found = list(_core_values(headers))
    stated = {key.field for key, _ in found}
    if _promises_static_requirements(headers):
        stated.add("Requires-Dist")
    if not snapshot.is_wheel and "Requires-Dist" not in stated:
        found += _egg_requirements(f"{folder}/requires.txt", lines(f"{folder}/requires.txt"))
    for group, text, place in _sections(f"{folder}/entry_points.txt", lines(f"{folder}/entry_points.txt")):
        if text:
            name, _, target = text.partition("=")
            shown = f"{name.strip()} = {''.join(target.split())}"
            found.append((Key("Entry-Point", group, name.strip()), Declared(shown, shown, place)))
    for name, text, place in _headers(f"{folder}/WHEEL", lines(f"{folder}/WHEEL")):
        if name == "tag":
            found.append((Key("Tag"), Declared(text, text, place)))

    unstated = [] if snapshot.is_wheel else ["Tag"]
    if not folder:  # only running its build script would tell
        unstated += ["Entry-Point"] + (
            [] if "Requires-Dist" in stated else ["Requires-Dist", "Provides-Extra"]
        )
    values = _merge_repeats(found) | _licence(headers)
    version = next((text for name, text, _ in headers if name == "version"), "")
    values |= {
        key: _with_floating(pin, version) for key, pin in values.items() if key.field == "Requires-Dist"
    }
    return Metadata(values, tuple(unstated if headers else FIELDS))


def _with_floating(pin: Declared, version: str) -> Declared:
    """Set `floating` if the requirement names the package's own version."""
    floating, found = re.subn(rf"(?<==){re.escape(version)}(?=,|$)", "", pin.shown)
    return pin._replace(floating=floating) if found else pin


def _promises_static_requirements(headers: list[tuple[str, str, Place]]) -> bool:
    """Tell whether the listed requirements are all there are: metadata 2.2 or later, and not dynamic."""
    pairs = {(name, text.lower()) for name, text, _ in headers}
    modern = any(name == "metadata-version" and text >= "2.2" for name, text in pairs)
    return modern and ("dynamic", "requires-dist") not in pairs


def _merge_repeats(found: list[tuple[Key, Declared]]) -> dict[Key, Declared]:
    """Join the declarations that share a key into one, whatever their order."""
    groups: dict[Key, dict[str, Declared]] = {}
    for key, declared in found:
        groups.setdefault(key, {}).setdefault(declared.value, declared)
    return {
        key: Declared(
            "\n".join(sorted(group)),
            ", ".join(group[value].shown for value in sorted(group)),
            next(iter(group.values())).place,
        )
        for key, group in groups.items()
    }


def _headers(path: str, lines: list[str]) -> Iterator[tuple[str, str, Place]]:
    """Yield each email-style header with its line number, which the standard parser does not give."""
    fields: list[tuple[int, list[str]]] = []
    # For installers a lone CR ends a header too.
    for number, line in ((at, part) for at, whole in enumerate(lines, 1) for part in whole.split("\r")):
        if not line:
            break
        if line[0] in " \t" and fields:
            fields[-1][1].append(line)
        else:
            fields.append((number, [line]))
    for number, parts in fields:
        name, _, value = " ".join(parts).partition(":")
        yield name.lower(), " ".join(value.split()), Place(path, number)


def _core_values(headers: list[tuple[str, str, Place]]) -> Iterator[tuple[Key, Declared]]:
    for name, text, place in headers:
        if not text or text == "UNKNOWN":
            continue
        if name == "requires-dist":
            yield _dependency(text, place)
        elif name == "requires-python":
            yield Key("Requires-Python"), Declared(canonical_range(text), text, place)
        elif name == "provides-extra":
            yield _extra(text, place)


def _licence(headers: list[tuple[str, str, Place]]) -> dict[Key, Declared]:
    fields: dict[str, dict[str, Place]] = {"license-expression": {}, "license": {}, "classifier": {}}
    for name, text, place in headers:
        if name == "classifier":
            text = text.rpartition(":: ")[2] if text.startswith("License ::") else ""
        if name in fields and text not in ("", "UNKNOWN", "OSI Approved"):
            fields[name].setdefault(text, place)
    expression, named, classifiers = fields.values()
    if classifiers and any(len(text) > 200 for text in named):
        named = {}  # it holds the licence's whole text, not its name
    if not (best := expression or named or classifiers):
        return {}
    shown = ", ".join(shorten(text, 80) for text in sorted(best))
    licence = Licence(tuple(expression or named), tuple(classifiers))
    return {Key("License"): Declared("", shown, next(iter(best.values())), licence=licence)}


def _dependency(text: str, place: Place) -> tuple[Key, Declared]:
    parsed = parse_dependency(text)
    return Key("Requires-Dist", parsed.scope, parsed.name), Declared(parsed.value, parsed.shown, place)


def _extra(text: str, place: Place) -> tuple[Key, Declared]:
    name = canonicalize_name(text)
    return Key("Provides-Extra", "", name), Declared(name, name, place)


def _egg_info(snapshot: Snapshot) -> str:
    pattern = re.compile(r"((?:[^/]+/)?([^/]+)\.egg-info)/PKG-INFO")
    matches = filter(None, map(pattern.fullmatch, snapshot.members))
    own = (match[1] for match in matches if canonicalize_name(match[2]) == canonicalize_name(snapshot.stem))
    return next(own, "")


def _sections(path: str, lines: list[str]) -> Iterator[tuple[str, str, Place]]:
    """Yield each line of an INI-like file with its section. A section's own line has no text."""
    section = ""
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1].strip()
            yield section, "", Place(path, number)
        elif line and line[0] not in "#;":
            yield section, line, Place(path, number)


def _egg_requirements(path: str, lines: list[str]) -> Iterator[tuple[Key, Declared]]:
    for section, text, place in _sections(path, lines):
        extra, _, marker = section.partition(":")
        conditions = " and ".join(filter(None, [marker and f"({marker})", extra and f'extra == "{extra}"']))
        if text:
            yield _dependency(f"{text} ; {conditions}" if conditions else text, place)
        elif extra:
            yield _extra(extra, place)
