"""Data for the browser: gzipped JSON, named by its content, behind one manifest. `lib/site.js` reads it.

The manifest is made from file names alone, so an output that is reused is never opened.
"""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import isqrt
from os.path import commonprefix

from wheelog.model.keys import digest_of

MANIFEST = "data/manifest.json"
# The home page searches folders that other versions of wheelog wrote. Raise this when it no longer can.
FORMAT = 1
LEAST_SHARD_BYTES = 16_000
LONGEST_BOUND = 32  # bytes of a shard's lowest key, which is part of its file's name
_NAME = re.compile(r"data/([\w-]+)([./])([\w-]+)\.json\.gz")

compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


class Encoded(str):
    """An entry of a sharded document that is JSON already."""


def json_bytes(text: str) -> bytes:
    """Encode JSON as UTF-8. A surrogate, which stands for a byte that is not, becomes JSON's own escape."""
    return text.encode(errors="backslashreplace")


def document(name: str, value: object) -> dict[str, bytes]:
    """Return the file behind `site.data(name)`."""
    return _packed(f"data/{name}.", compact(value))


def sharded(name: str, entries: Mapping[str, object]) -> dict[str, bytes]:
    """Return the files behind `site.entry(name, key)` and `site.entries(name, prefix)`."""
    texts = {
        key: f"{compact(key)}:{value if isinstance(value, Encoded) else compact(value)}"
        for key, value in entries.items()
    }
    # Shards grow with the whole, so that the manifest which lists them stays small.
    usual_bytes = max(LEAST_SHARD_BYTES, 24 * isqrt(sum(map(len, texts.values()))))
    shard: list[str] = []
    shards = {b"": shard}
    size, previous = 0, ""
    for key in sorted(texts):
        if size >= usual_bytes:
            bound = key[: len(commonprefix([previous, key])) + 1].encode("utf-8", "surrogatepass")
            if len(bound) <= LONGEST_BOUND:
                shard = shards[bound] = []
                size = 0
        shard.append(texts[key])
        size, previous = size + len(texts[key]), key
    files: dict[str, bytes] = {}
    for bound, shard in shards.items():
        files |= _packed(f"data/{name}/{bound.hex()}-", "{" + ",".join(shard) + "}")
    return files


def unlisted(identity: str, value: object) -> dict[str, bytes]:
    """Return a file that the manifest does not list, because there are too many of its kind.

    Another document holds `id_of` its name, for `site.unlisted(id)`.
    `identity` keeps apart the files of outputs that happen to hold the same value.
    """
    return _packed("data/unlisted/", compact(value), identity)


def id_of(file_name: str) -> str:
    return file_name.rpartition("/")[2].partition(".")[0]


def manifest(file_names: Iterable[str], assets_folder: str) -> dict[str, bytes]:
    documents: dict[str, str] = {}
    shards: dict[str, list[str]] = defaultdict(list)
    for name, separator, version in _NAME.findall(" ".join(sorted(file_names))):
        if separator == ".":
            documents[name] = version
        elif name != "unlisted":
            shards[name].append(version)
    listed = {"format": FORMAT, "assets": assets_folder, "documents": documents, "shards": shards}
    return {MANIFEST: json_bytes(compact(listed))}


def _packed(prefix: str, text: str, salt: str = "") -> dict[str, bytes]:
    data = json_bytes(text)
    return {f"{prefix}{digest_of(salt.encode() + data)[:16]}.json.gz": gzip.compress(data, 6, mtime=0)}
