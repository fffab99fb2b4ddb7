"""The marks of one release: each fact that is a finding in a pair whose older release lacks it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from wheelog.findings.broken_imports import missing_modules, undeclared_imports
from wheelog.findings.hidden import find_hidden_lines
from wheelog.findings.import_graph import ImportGraph, place_module
from wheelog.findings.native import is_native
from wheelog.model.files import Contents, Member, Snapshot
from wheelog.model.findings import Mark, Marks
from wheelog.model.paths import installed_path, role_of
from wheelog.model.pythons import Pythons, allows, pythons_of_range
from wheelog.python.effects import find_install_effects, find_startup_effects
from wheelog.python.modules import find_modules, prefixes
from wheelog.python.padding import find_padded_lines
from wheelog.python.reader import is_python, reading_of
from wheelog.python.shapes import Sighting
from wheelog.python.standard_modules import standard_modules
from wheelog.sources.metadata import Key, Metadata

# Each with what makes it the same mark, among those of its kind, in another release.
Found = Iterator[tuple[object, Mark]]
# Elsewhere, a .pth file is not read by Python; it is usually a model.
_STARTUP_FILE = re.compile(r"(?:[^/]+\.data/(?:purelib|platlib|data|data/.*-packages)/)?([^/]*\.(pth|start))")
_ENTRY_POINTS_UNSTATED = "entry points unstated"


def find_marks(snapshot: Snapshot, version: str, metadata: Metadata, contents: Contents) -> Marks:
    """Return every fact of the release that can become a finding, by its key."""
    modules = find_modules(snapshot)
    marks: dict[str, Mark] = {}
    for found in (
        _archive_faults(snapshot, version),
        _files(snapshot, contents),
        _entry_points(metadata),
        _packages(snapshot, modules),
        _code(snapshot, modules, metadata, contents),
    ):
        for identity, mark in found:
            marks.setdefault(f"{mark.kind} {identity}".lstrip(), mark)
    return marks


def newly_typed(old: Marks, new: Marks) -> tuple[str, ...]:
    """List the packages that both releases have, and only the newer one marks with `py.typed`."""
    typed = (key.removeprefix("typed ") for key in new if key.startswith("typed "))
    return tuple(name for name in typed if f"lost-py-typed {name}" in old)


def _archive_faults(snapshot: Snapshot, version: str) -> Found:
    """Mark what is wrong with the archive. Each release that has a fault reports it, not only the first."""
    for path, problem in snapshot.mismatches:
        yield (version, path), Mark("record-mismatch", path, problem)
    for path in snapshot.conflicts:
        message = "stored more than once with differing content; the last copy is shown"
        yield (version, path), Mark("duplicate-member", path, message)


def _files(snapshot: Snapshot, contents: Contents) -> Found:
    for path, member in snapshot.members.items():
        if startup := _startup_file(snapshot, path):
            # setuptools names a namespace's file after the version and the Python that built it.
            name = re.sub(r"-\d.*-nspkg\.pth", "-nspkg.pth", startup[1])
            what = f".{startup[2]} file, which Python reads at every start"
            yield name, Mark("new-pth", path, f"a new {what}")
            yield (
                (name, member.digest),
                Mark("changed-pth", path, f"a changed {what}", needs=f"new-pth {name}"),
            )
        if path.endswith((".pyc", ".pyo")):
            yield re.sub(r"\.cpython-\d+", "", path), Mark("new-binary", path, "new compiled Python bytecode")
        elif is_native(member):
            yield role_of(path), Mark("new-binary", path, "new native code")
        if path.startswith(f"{snapshot.stem}.data/scripts/"):
            yield path, Mark("new-script", path, "a new script, installed on the PATH")
        # Translations are prose, where many scripts need such characters.
        if "non-ascii" in member.traits and not path.endswith((".po", ".pot")):
            for (line, checksum, characters), is_data in contents.analyse(find_hidden_lines, member):
                what = "a table of characters" if is_data else "a line"
                message = f"{what} new to this path holds invisible or bidirectional characters: {characters}"
                mark = Mark("hidden-characters", path, message, line, is_data=is_data)
                yield (role_of(path), checksum), mark


def _startup_file(snapshot: Snapshot, path: str) -> re.Match[str] | None:
    if not path.endswith((".pth", ".start")):
        return None
    return _STARTUP_FILE.fullmatch(path if snapshot.is_wheel else installed_path(path))


def _entry_points(metadata: Metadata) -> Found:
    if "Entry-Point" in metadata.unstated:
        yield _ENTRY_POINTS_UNSTATED, Mark()
    for key, declared in metadata.values.items():
        if key.field == "Entry-Point":
            path, line, _ = declared.place
            message = f"a new entry point in {key.scope}: {declared.shown}"
            yield (
                (key.scope, key.name),
                Mark("new-entry-point", path, message, line, unless=_ENTRY_POINTS_UNSTATED),
            )


def _packages(snapshot: Snapshot, modules: Mapping[str, Member]) -> Found:
    typed = {
        installed_path(path).removesuffix("/py.typed").replace("/", ".")
        for path in snapshot.members
        if path.endswith("/py.typed")
    }
    roots: set[str] = set()
    for name, member in sorted(modules.items()):
        top = name.partition(".")[0]
        if top not in roots:
            roots.add(top)
            yield top, Mark("new-top-level", member.path, f"a new top-level import name: {top}")
        # In a namespace, the marker stands in each package below it.
        if name == top or (
            top not in modules and name.rpartition(".")[0] not in modules and "/__init__." in member.path
        ):
            if not typed.isdisjoint(prefixes(name)):
                yield f"typed {name}", Mark()
            else:
                path = f"{name.replace('.', '/')}/py.typed"
                message = f"is gone, so type checkers pass over the annotations of {name}"
                yield name, Mark("lost-py-typed", path, message, needs=f"typed {name}")


def _code(snapshot: Snapshot, modules: Mapping[str, Member], metadata: Metadata, contents: Contents) -> Found:
    members = snapshot.members
    readings = {path: reading_of(member, contents) for path, member in members.items() if is_python(member)}
    sources = {name: member for name, member in sorted(modules.items()) if member.path in readings}
    placed = {name: place_module(name, member, readings[member.path]) for name, member in sources.items()}
    graph = ImportGraph(snapshot, placed)
    if snapshot.is_wheel:  # an sdist's build may still generate modules
        yield from missing_modules(graph, metadata)
    if "Requires-Dist" not in metadata.unstated:
        mentioned = {name for module in placed.values() for name in module.reading.import_names}
        mentioned -= standard_modules(_python_3_only(metadata))
        yield from undeclared_imports(graph, metadata, mentioned)

    effects = [
        (member.path, "on import", readings[member.path].effects)
        for name, member in sources.items()
        if readings[member.path].effects and graph.is_for_users(name)
    ]
    padded = [(path, reading.padded) for path, reading in readings.items()]
    if not snapshot.is_wheel and "setup.py" in members:
        effects.append(
            ("setup.py", "on install", contents.analyse(find_install_effects, members["setup.py"]))
        )
    for path, member in members.items():
        if _startup_file(snapshot, path):
            effects.append((path, "at every start of Python", contents.analyse(find_startup_effects, member)))
            padded.append((path, contents.analyse(find_padded_lines, member)))
    yield from _copies(
        (one, Mark("import-time-effect", path, f"code that runs {when} can {one.what}", one.line))
        for path, when, found in effects
        for one in found
    )
    yield from _copies(
        (one, Mark("padded-line", path, f"code stands after {one.what} columns of white space", one.line))
        for path, found in padded
        for one in found
    )


def _python_3_only(metadata: Metadata) -> Pythons | None:
    """Return the Pythons that the release is for; None if it does not say, or allows Python 2 too."""
    stated = metadata.values.get(Key("Requires-Python"))
    return pythons_of_range(stated.value) if stated and not allows(stated.value, "2.7") else None


def _copies(found: Iterator[tuple[Sighting, Mark]]) -> Found:
    """Key the marks so that code which moves to another file is not new, and a further copy of it is."""
    everywhere, here = Counter[int](), Counter[tuple[str, int]]()
    sightings = list(found)
    total = Counter(sighting.checksum for sighting, _ in sightings)
    for (_, checksum, _), mark in sightings:
        place = role_of(mark.path), checksum
        everywhere[checksum] += 1
        here[place] += 1
        yield f"copy {everywhere[checksum]} of {checksum}", Mark()
        yield (*place, here[place]), mark._replace(unless=f"copy {total[checksum]} of {checksum}")
