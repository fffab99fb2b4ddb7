"""The modules of a release, by the names under which they are imported."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from wheelog.model.files import Member, Snapshot
from wheelog.model.paths import installed_path
from wheelog.model.remembering import remembered

MOST_PARTS = 200  # of a dotted name
_MODULE = re.compile(r"((?:\w+/)*\w+)(?:\.(py|pyi)|(?:\.[\w-]+)?\.(?:so|pyd))")
# An sdist does not say what it installs. These are what projects keep beside their code.
_NOT_INSTALLED = re.compile(
    r"setup\w*|\w+_setup|test\w*|\w+_tests?|docs?|examples?|benchmarks?|scripts|tools|"
    r"conftest|noxfile|fabfile|pavement|versioneer|runtests|manage"
)


def find_modules(snapshot: Snapshot) -> dict[str, Member]:
    """Map each module's name to its file. Source wins over a stub, and a stub over an extension."""
    ranked = [
        (*module, member)
        for path, member in snapshot.members.items()
        if (module := _module_at(path, snapshot.is_wheel)) and member.content != "link"
    ]
    dotted_names = {dotted for _, dotted, _ in ranked}
    native = {dotted for rank, dotted, _ in ranked if not rank}
    has_src = any(member.path.startswith("src/") and rank for rank, _, member in ranked)

    def installed(dotted: str, member: Member) -> bool:
        top = dotted.partition(".")[0]
        if snapshot.is_wheel or top.lower() == snapshot.stem or (has_src and member.path.startswith("src/")):
            return True
        is_package = top == dotted or f"{top}.__init__" in dotted_names
        return is_package and not _NOT_INSTALLED.fullmatch(top)

    def is_data(dotted: str, member: Member) -> bool:
        """Tell a stub in a plain folder inside a package, such as a copy of typeshed."""
        if not member.path.endswith(".pyi") or dotted in native:
            return False
        folders = accumulate(dotted.split(".")[:-1], "{}.{}".format)
        return (True, False) in pairwise(f"{folder}.__init__" in dotted_names for folder in folders)

    return {
        dotted.removesuffix(".__init__"): member
        for _, dotted, member in sorted(ranked)
        if installed(dotted, member) and not dotted[0].isdigit() and not is_data(dotted, member)
    }


@remembered(2**12)
def _module_at(path: str, in_wheel: bool) -> tuple[int, str] | None:
    """Return the rank of a module's file, and its name with any `__init__`."""
    match = _MODULE.fullmatch(import_path(path, in_wheel))
    return (("", "pyi", "py").index(match[2] or ""), match[1].replace("/", ".")) if match else None


def import_path(path: str, in_wheel: bool) -> str:
    """Return where a file lands on the import path. In a wheel, `src` and `lib` are packages like any."""
    return path if in_wheel and ".data/" not in path else installed_path(path)


def module_parts(path: str) -> list[str]:
    """Split a path on the import path into its module's name: `a/b/__init__.py` gives `a` and `b`."""
    *folders, file = path.split("/")
    stem = file.removesuffix(".py") if file.endswith(".py") else file.partition(".")[0]
    return folders if stem == "__init__" and folders else [*folders, stem]


def module_name(path: str, in_wheel: bool) -> str:
    return ".".join(module_parts(import_path(path, in_wheel)))


def is_package(path: str) -> bool:
    return path.rpartition("/")[2].startswith("__init__.")


def absolute_parts(written: str, package: Sequence[str]) -> list[str] | None:
    """Resolve the module of an import that stands in a file of `package`. None if it leads out of that."""
    relative = written.lstrip(".")
    dots = len(written) - len(relative)
    if dots > len(package) + 1:
        return None
    above = package[: len(package) - dots + 1] if dots else []
    return [*above, *filter(None, relative.split("."))]


def absolute_name(written: str, importer: str, in_package: bool) -> str:
    """Name the module of an import that stands in the module, or the package, `importer`."""
    package = importer.split(".")[: None if in_package else -1]
    return ".".join(absolute_parts(written, package) or [])


@remembered(2**13)
def prefixes(name: str) -> list[str]:
    """Return `a`, `a.b` and `a.b.c` for `a.b.c`."""
    return list(accumulate(name.split(".")[:MOST_PARTS], "{}.{}".format))


def module_names(files: Iterable[str]) -> frozenset[str]:
    """Return these modules with all their packages, since a folder without `__init__.py` is one too."""
    names: set[str] = set()
    for name in files:
        while name and name not in names:
            names.add(name)
            name = name.rpartition(".")[0]
    return frozenset(names)


def is_extension(path: str) -> bool:
    return not path.endswith((".py", ".pyi"))


def native_stems(snapshot: Snapshot) -> set[str]:
    """Return the paths of extension modules, without their endings."""
    return {re.sub(r"\.[^/]*$", "", path) for path in snapshot.members if path.endswith((".so", ".pyd"))}
