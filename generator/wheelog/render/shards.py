"""A sorted dictionary cut into small files, so that a look-up fetches one of them."""

import json
import zlib
from collections.abc import Mapping

from wheelog.render.templating import Files
from wheelog.render.urls import path_id

USUAL_BYTES = 16_000
MOST_BYTES = 32_000


def shard(entries: Mapping[str, str], folder: str) -> tuple[list[tuple[str, str]], Files]:
    """The table of (first key, shard name), and the shards. Values are JSON already.

    The keys decide where a shard ends, so a new release changes only the shards that it adds to.
    """
    groups: list[list[str]] = []
    firsts = []
    size = MOST_BYTES
    # JavaScript compares strings by UTF-16 units.
    for key in sorted(entries, key=lambda key: key.encode("utf-16-be", "surrogatepass")):
        entry = f"{json.dumps(key)}:{entries[key]}"
        lucky = zlib.crc32(ascii(key).encode()) % USUAL_BYTES < len(entry)
        if size + len(entry) > MOST_BYTES or (lucky and size > USUAL_BYTES / 2):
            firsts.append(key)
            groups.append([])
            size = 0
        groups[-1].append(entry)
        size += len(entry)
    table = [(first, path_id(first)) for first in firsts]
    files = {
        f"{folder}/{name}.json": ("{" + ",".join(group) + "}").encode()
        for (_, name), group in zip(table, groups, strict=True)
    }
    return table, files
