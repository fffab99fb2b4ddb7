"""Untrusted bytes as text that is safe to show, and the wording of quantities."""

import re

# Characters that draw nothing, move the cursor or reorder their neighbours, and undecodable bytes.
_UNSEEN = (
    r"\x00-\x08\x0b-\x1f\x7f-\xa0\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f"
    r"\u2028-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufeff\uffa0\ufff9-\ufffb\ufffe\uffff"
    r"\U000e0000-\U000e01ef"
)
UNSEEN = re.compile(f"[{_UNSEEN}]")
_UNSEEN_OR_BREAK = re.compile(rf"[\t\n{_UNSEEN}]")
_NAMED = {"\t": r"\t", "\n": r"\n", "\r": r"\r"}


def decode(data: bytes) -> str:
    """Decode UTF-8 without loss: any other byte survives, and `visible` later spells it out."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def split_lines(text: str) -> list[str]:
    """Return the lines without their ends. Only a line feed ends a line, as in git."""
    lines = text.split("\n")
    return lines if lines[-1] else lines[:-1]


def spell(character: str) -> str:
    code = ord(character)
    if code < 0x80:
        return _NAMED.get(character, f"\\x{code:02x}")
    if 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code - 0xDC00:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def visible(text: str) -> str:
    """Return the text as one line, with every character that cannot be seen spelled out."""
    return _UNSEEN_OR_BREAK.sub(lambda match: spell(match[0]), text)


def visible_block(text: str) -> str:
    """Spell out what cannot be seen, as `visible` does, but keep tabs and line feeds."""
    return UNSEEN.sub(lambda match: spell(match[0]), text)


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[:limit]}… {count(len(text) - limit, 'more character')}"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def byte_size(size: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("KB", 1e3)):
        if size >= scale:
            return f"{size / scale:.1f}".removesuffix(".0") + f" {unit}"
    return f"{size:.0f} B"
