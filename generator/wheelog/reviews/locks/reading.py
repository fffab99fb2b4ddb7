"""Tell a lock file's format by its content, since a copy may have any name."""

import json
import re
import tomllib
from collections.abc import Callable
from dataclasses import replace

from wheelog.config.requirement_lines import decode_file, first_line, is_structured
from wheelog.model.addresses import without_credentials
from wheelog.model.errors import WheelogError
from wheelog.model.text import shorten
from wheelog.reviews.locks import formats
from wheelog.reviews.locks.declared import direct_dependencies
from wheelog.reviews.locks.pins import Beside, Lock, NoPinsError
from wheelog.reviews.locks.requirements import read_requirements

KNOWN = "uv.lock, pylock.toml, poetry.lock, pdm.lock, Pipfile.lock, or requirements pinned with =="
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)


def read_lock(data: bytes, name: str, beside: Beside) -> Lock:
    try:
        lock = _read(data, name, beside)
        return lock if lock.direct else replace(lock, direct=direct_dependencies(beside))
    except (ValueError, LookupError, RecursionError, NoPinsError) as error:
        cause = shorten(without_credentials(str(error)), 200)
        refusal = NoPinsError if isinstance(error, NoPinsError) else WheelogError
        raise refusal(f"{name} cannot be read as a lock file: {cause}. Give a {KNOWN}.") from None


def _read(data: bytes, name: str, beside: Beside) -> Lock:
    text = decode_file(data)
    if _CONFLICT.search(text):
        raise WheelogError(f"{name} has an unresolved merge conflict. Resolve it, or lock again.")
    first = first_line(text)
    if first.startswith("{"):
        table = json.loads(data)
    elif is_structured(text):
        table = tomllib.loads(decode_file(data, "strict"))
    else:
        try:
            return read_requirements(data, name, beside)
        except WheelogError as error:
            if isinstance(error, NoPinsError) or "==" in text or first.startswith("-"):
                raise
            raise NoPinsError("it is not in TOML or JSON, and pins nothing") from error
    return _reader(table)(table, beside)


def _reader(table: formats.Table) -> Callable[[formats.Table, Beside], Lock]:
    metadata = table.get("metadata")
    if "_meta" in table:
        return formats.read_pipfile
    if "lock-version" in table:
        return formats.read_pylock
    if isinstance(metadata, dict) and metadata.keys() & {"lock_version", "content_hash"}:
        return formats.read_pdm
    if isinstance(metadata, dict) and metadata.keys() & {"lock-version", "content-hash"}:
        return formats.read_poetry
    if isinstance(table.get("version"), int) and table.keys() & {"requires-python", "package"}:
        if table["version"] != 1:
            raise ValueError(
                f"its version is {table['version']}, and this wheelog knows version 1 of uv.lock"
            )
        return formats.read_uv
    raise ValueError("it has the keys of no known format")
