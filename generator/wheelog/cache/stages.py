"""A stage is a function whose results are stored. Its version covers the code that it can reach."""

import json
import re
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar, cast, get_type_hints

import msgspec

from wheelog.model.keys import digest_of, key_of

T = TypeVar("T")
_SOURCES = Path(__file__).parents[2]
# `ast` would take many times as long at each start. A test holds both to the same answer.
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*|.*)|import ([\w.]+))", re.MULTILINE)
# The libraries whose upgrade can change a result.
_LIBRARIES = {"docutils", "libcst", "packaging", "pygit2", "pygments", "pyromark", "stdlibs"}
# Marks JSON with the surrogates that stand for bytes that are not UTF-8. msgspec's own codec refuses them.
_SLOW = b" "


class Stage(Generic[T]):
    """Encodes a function's results as plain data, and checks them against its return type when read."""

    def __init__(self, function: Callable[..., T]) -> None:
        self.module = function.__module__
        self.name = f"{self.module}:{function.__qualname__}"
        self._type = get_type_hints(function)["return"]

    def encode(self, result: T) -> bytes:
        if isinstance(result, bytes):
            return result
        try:
            return msgspec.json.encode(result)
        except UnicodeEncodeError:
            return _SLOW + json.dumps(msgspec.to_builtins(result)).encode()

    def decode(self, data: bytes) -> T:
        if self._type is bytes:
            return cast(T, data)
        if data.startswith(_SLOW):
            return cast(T, msgspec.convert(json.loads(data), self._type))
        return cast(T, self._decoder.decode(data))

    @cached_property
    def _decoder(self) -> msgspec.json.Decoder[Any]:
        return msgspec.json.Decoder(self._type)


@cache
def stage_of(function: Callable[..., Any]) -> Stage[Any]:
    return Stage(function)


@cache
def code_version(module: str) -> str:
    """Return a digest of the module, of all of wheelog that it imports, and of the libraries that matter."""
    reached, digests = [module], {}
    for name in reached:
        digests[name], imports = _read_module(name)
        reached += imports - set(reached)
    return key_of(sorted(digests.items()))


@cache
def is_own_module(name: str) -> bool:
    return name.startswith("wheelog.") and _source_of(name).is_file()


def imported_names(source: str) -> set[str]:
    """Return each dotted name that the source imports, and each module that it imports from."""
    named = set()
    for package, members, module in _IMPORT.findall(source):
        named |= {package or module, *(f"{package}.{member}" for member in re.findall(r"\w+", members))}
    return named


@cache
def _read_module(name: str) -> tuple[str, set[str]]:
    """Return the module's digest, and those of its imports that a version covers."""
    if name in _LIBRARIES:
        from importlib.metadata import version  # slow to import, and a temporary store needs no versions

        return version(name), set()
    source = _source_of(name).read_bytes()
    named = imported_names(source.decode())
    own = set(filter(is_own_module, named))
    table = _source_of(name).with_suffix(".txt")  # the facts that the module reads, if it has any
    digest = digest_of(source + (table.read_bytes() if table.is_file() else b""))
    return digest, own | ({name.partition(".")[0] for name in named} & _LIBRARIES)


def _source_of(module: str) -> Path:
    path = _SOURCES / module.replace(".", "/")
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
