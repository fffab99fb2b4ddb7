"""Invisible and bidirectional characters, which a reader of the file would not see."""

import re
import zlib

from wheelog.model.text import decode, encode, spell, split_lines
from wheelog.python.shapes import Sighting

# Joiners and direction marks belong in Persian or emoji, so they count only inside an ASCII word.
_JOINERS = r"\u200c-\u200f\u061c\xad"
_ALWAYS = r"\u202a-\u202e\u2066-\u2069\u200b\u2060-\u2064\ufeff\u115f\u1160\u3164\uffa0\U000e0000-\U000e01ef"
_HIDDEN = re.compile(rf"[{_ALWAYS}{_JOINERS}](?:(?<![{_JOINERS}])|(?<=[A-Za-z0-9_].)(?=[A-Za-z0-9_]))")
_MAYBE_HIDDEN = re.compile(rf"[{_ALWAYS}{_JOINERS}\udc80-\udcff]")
# Characters beyond ASCII, alone or as ranges, as in a regular expression's class.
_RUN = re.compile(r"(?:[^\0-\x7f]-?)+")
SHORTEST_TABLE = 8


def find_hidden_lines(data: bytes) -> list[tuple[Sighting, bool]]:
    """List the lines with hidden characters, each with whether all of those lie in tables of characters."""
    # Most files hold a few bytes beyond ASCII, and those alone settle it.
    if not _MAYBE_HIDDEN.search(decode(data.translate(None, bytes(range(128))))):
        return []
    text = decode(data).removeprefix("\ufeff")
    return [
        (
            Sighting(number, zlib.crc32(encode(line.strip())), " ".join(map(spell, sorted(set(found))[:5]))),
            not _HIDDEN.search(_RUN.sub(lambda run: " " if _is_table(run[0]) else run[0], line)),
        )
        for number, line in enumerate(split_lines(text), 1)
        if (found := _HIDDEN.findall(line))
    ]


def _is_table(run: str) -> bool:
    """Tell whether a run has a range, and lists its characters in order, as no text or payload does."""
    characters = list(run.replace("-", ""))
    return "-" in run[:-1] and len(characters) >= SHORTEST_TABLE and characters == sorted(set(characters))
