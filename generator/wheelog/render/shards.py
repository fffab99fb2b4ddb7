"""A sorted dictionary cut into small files, so that a look-up fetches one of them."""

import json
import zlib
from collections.abc import Mapping
from os.path import commonprefix

from wheelog.render.templating import Files
from wheelog.render.urls import path_id


def shard(entries: Mapping[str, str], folder: str, usual_bytes: int) -> tuple[list[tuple[str, str]], Files]:
    """The table of (lowest key, shard name), and the shards. Values are JSON already.

    The keys decide where a shard ends, so a new release changes only the shards that it adds to.
    """
    groups: list[list[str]] = []
    firsts = []
    size, previous = 2 * usual_bytes, ""
    # JavaScript compares strings by UTF-16 units.
    for key in sorted(entries, key=lambda key: key.encode("utf-16-be", "surrogatepass")):
        entry = f"{json.dumps(key)}:{entries[key]}"
        lucky = zlib.crc32(ascii(key).encode()) % usual_bytes < len(entry)
        if size + len(entry) > 2 * usual_bytes or (lucky and size > usual_bytes / 2):
            firsts.append(key[: len(commonprefix([previous, key])) + 1])
            groups.append([])
            size = 0
        groups[-1].append(entry)
        size, previous = size + len(entry), key
    table = [(first, path_id(first)) for first in firsts]
    files = {
        f"{folder}/{name}.json": ("{" + ",".join(group) + "}").encode()
        for (_, name), group in zip(table, groups, strict=True)
    }
    return table, files
