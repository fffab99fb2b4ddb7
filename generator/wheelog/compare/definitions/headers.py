"""The `def` or `class` line of a definition: its name, and its parameters as written."""

import re

from wheelog.compare.definitions.source import Definition
from wheelog.model.definitions import SignatureChange
from wheelog.model.text import decode, encode
from wheelog.python.logical_lines import STRING_OR_COMMENT

_HEADER = re.compile(rb"^([ \t]*+(?:async[ \t]++)?(?:def|class)[ \t]++)[\w\x80-\xff]+", re.MULTILINE)
_TOKEN = re.compile(rb"%b|\*{0,2}[\w\x80-\xff]+|[^\s\\]" % STRING_OR_COMMENT.pattern, re.DOTALL)
_PARAMETER = re.compile(rb"\*{0,2}[\w\x80-\xff]+")


def parts_named(definition: Definition, name: str) -> list[bytes]:
    """Its text, had it been given this name."""
    if name == definition.bare_name:
        return definition.parts()
    return [_HEADER.sub(lambda header: header[1] + encode(name), part, 1) for part in definition.parts()]


def signature_change(old: Definition, new: Definition) -> SignatureChange | None:
    """Of a function's last part, which after overloads is the one that runs."""
    if "class" in (old.kind, new.kind):
        return None
    before, after = (_after_name(definition.parts()[-1]) for definition in (old, new))
    header, end, _ = before.partition(b":\n")
    if b"#" not in header and after.startswith(header + end):
        return None
    (old_tokens, old_names), (new_tokens, new_names) = _signature(before), _signature(after)
    if old_tokens == new_tokens:
        return None
    gained = tuple(name for name in new_names if name not in old_names)
    return SignatureChange(gained, tuple(name for name in old_names if name not in new_names))


def _after_name(part: bytes) -> bytes:
    header = _HEADER.search(part)
    return part[header.end() :] if header else b""


def _signature(text: bytes) -> tuple[list[bytes], dict[str, None]]:
    """Up to the colon: the tokens that formatters leave alone, and the names of the parameters."""
    tokens: list[bytes] = []
    names: dict[str, None] = {}
    brackets: list[bytes] = []
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == b":" and not brackets:
            break
        if token in (b"(", b"[", b"{", b"lambda"):  # a lambda has parameters of its own, up to its colon
            brackets.append(token)
        elif token in b")]}" or (token == b":" and brackets[-1] == b"lambda"):
            del brackets[-1:]
        elif brackets == [b"("] and tokens[-1] in b"(," and _PARAMETER.fullmatch(token):
            names[decode(token)] = None
        if token[:1] != b"#":
            tokens.append(token.replace(b"'", b'"'))
    return [token for token in tokens if token not in b"(,)"], names
