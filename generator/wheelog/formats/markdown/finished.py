"""The file that holds a page's finished diffs, each under the hash of its fence."""

from collections.abc import Iterable

import msgspec
import zstandard

from wheelog.model.keys import digest_of

# Equal fences can differ in colours, so a hash has the HTML of each, in the page's order.
Finished = dict[str, list[str]]


def finished_file(name: str) -> str:
    return f".wheelog/diffs/{name}.zst"


def fence_key(fence: str) -> str:
    return digest_of(fence.encode())


def pack(diffs: Iterable[tuple[str, str]]) -> tuple[str, bytes]:
    """Pack (fence, HTML) pairs into a file. Return a name that stands for its content, and its bytes."""
    finished: Finished = {}
    for fence, html in diffs:
        finished.setdefault(fence_key(fence), []).append(html)
    data = msgspec.json.encode(finished)
    return digest_of(data), zstandard.compress(data)


def unpack(data: bytes) -> Finished | None:
    """Read the diffs that `pack` wrote. Return None if the file is damaged."""
    try:
        return msgspec.json.decode(zstandard.decompress(data), type=Finished)
    except (zstandard.ZstdError, msgspec.DecodeError):
        return None
