"""Checks a wheel's RECORD against the bytes that the wheel really holds."""

import base64
import csv
import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from wheelog.model.files import Member
from wheelog.model.text import split_lines


class RecordRow(NamedTuple):
    path: str
    hash: str
    size: str


def parse_record(text: str) -> Iterator[RecordRow]:
    lines = (line.rstrip("\r") for line in split_lines(text.removeprefix("\ufeff")))
    for line in filter(str.strip, lines):
        try:
            fields = next(csv.reader([line])) if '"' in line else line.split(",")
        except csv.Error:
            fields = line.split(",")
        fields += [""] * (3 - len(fields))
        # Old builders did not quote a comma in a path.
        yield RecordRow(",".join(fields[:-2]), fields[-2].strip(), fields[-1].strip())


def find_mismatches(
    text: str, record_name: str, members: Mapping[str, Member], rehash: Callable[[str, str], str]
) -> Iterator[tuple[str, str]]:
    """Yield (name in the archive, what is wrong). `rehash(name, algorithm)` serves other algorithms."""
    by_plain_name = cache(lambda: {_plain(name): name for name in members})
    unlisted = set(members) - {record_name, f"{record_name}.jws", f"{record_name}.p7s"}
    for row in dict.fromkeys(parse_record(text)):
        name = row.path if row.path in members else by_plain_name().get(_plain(row.path))
        if name is None:
            if not row.path.endswith("/"):
                yield row.path, "RECORD lists this file, but the wheel does not hold it"
            continue
        unlisted.discard(name)
        if name == record_name:
            continue
        algorithm, _, claimed = row.hash.partition("=")
        algorithm = algorithm.lower()
        if row.hash and (algorithm not in hashlib.algorithms_guaranteed or algorithm.startswith("shake")):
            yield name, "RECORD gives a hash of an unknown kind"
        elif row.hash and not _spells(
            claimed, members[name].sha256 if algorithm == "sha256" else rehash(name, algorithm)
        ):
            yield name, "its hash is not the one that RECORD gives"
        elif row.size and row.size.lstrip("0") != str(members[name].size).lstrip("0"):
            yield name, f"it has {members[name].size} bytes, but RECORD says {row.size[:30]}"
    for name in sorted(unlisted):
        yield name, "the wheel holds this file, but RECORD does not list it"


def _plain(name: str) -> str:
    return re.sub(r"^(\.?/)+", "", name.replace("\\", "/"))


def _spells(claimed: str, hex_digest: str) -> bool:
    """Tell whether RECORD's hash is this digest, in any of the hex and base64 spellings that wheels use."""
    encoded = base64.urlsafe_b64encode(bytes.fromhex(hex_digest)).decode().rstrip("=")
    return claimed.rstrip("=").replace("+", "-").replace("/", "_") == encoded or claimed.lower() == hex_digest
