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


def find_hidden_lines(data: bytes) -> list[Sighting]:
    # Most files hold a few bytes beyond ASCII, and those alone settle it.
    if not _MAYBE_HIDDEN.search(decode(data.translate(None, bytes(range(128))))):
        return []
    text = decode(data).removeprefix("\ufeff")
    return [
        Sighting(number, zlib.crc32(encode(line.strip())), " ".join(map(spell, sorted(set(characters))[:5])))
        for number, line in enumerate(split_lines(text), 1)
        if (characters := _HIDDEN.findall(line))
    ]
