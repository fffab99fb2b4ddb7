"""The modules of a release, by the names under which they are imported."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, pairwise

from wheelog.model.files import Member, Snapshot
from wheelog.model.paths import installed_path

_MODULE = re.compile(r"((?:\w+/)*\w+)(?:\.(py|pyi)|(?:\.[\w-]+)?\.(?:so|pyd))")
# An sdist does not say what it installs. These are what projects keep beside their code.
_NOT_INSTALLED = re.compile(
    r"setup\w*|\w+_setup|test\w*|\w+_tests?|docs?|examples?|benchmarks?|scripts|tools|"
    r"conftest|noxfile|fabfile|pavement|versioneer|runtests|manage"
)


def find_modules(snapshot: Snapshot) -> dict[str, Member]:
    """Source wins over a stub, and a stub over an extension."""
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
        """A stub in a plain folder inside a package, such as a copy of typeshed, stands for no module."""
        if not member.path.endswith(".pyi") or dotted in native:
            return False
        folders = accumulate(dotted.split(".")[:-1], "{}.{}".format)
        return (True, False) in pairwise(f"{folder}.__init__" in dotted_names for folder in folders)

    return {
        dotted.removesuffix(".__init__"): member
        for _, dotted, member in sorted(ranked)
        if installed(dotted, member) and not dotted[0].isdigit() and not is_data(dotted, member)
    }


@lru_cache(maxsize=2**12)
def _module_at(path: str, in_wheel: bool) -> tuple[int, str] | None:
    """Its rank and its name."""
    match = _MODULE.fullmatch(path if in_wheel and ".data/" not in path else installed_path(path))
    return (("", "pyi", "py").index(match[2] or ""), match[1].replace("/", ".")) if match else None


def module_names(files: Iterable[str]) -> frozenset[str]:
    """A folder without `__init__.py` is a module too."""
    names: set[str] = set()
    for name in files:
        while name and name not in names:
            names.add(name)
            name = name.rpartition(".")[0]
    return frozenset(names)


def is_native(path: str) -> bool:
    return not path.endswith((".py", ".pyi"))


def native_stems(snapshot: Snapshot) -> set[str]:
    """The paths of extension modules, without their endings."""
    return {re.sub(r"\.[^/]*$", "", path) for path in snapshot.members if path.endswith((".so", ".pyd"))}
