"""Long signatures, cut only between parameters."""

import re
from collections.abc import Collection
from itertools import groupby

from wheelog.model.api import Signature

WHOLE_SIGNATURE = 100
LONGEST_PART = 200
_NAME = re.compile(r"\**\w*")


def shortened(
    old: Signature | None, new: Signature | None, concerned: Collection[str]
) -> tuple[str | None, str | None]:
    """Return both signatures as text. If one is long, parameters that are not `concerned` become `…`."""
    if old and new and old.parts and new.parts and max(len(str(old)), len(str(new))) > WHOLE_SIGNATURE:
        old, new = (_only({*concerned, "*", ""}, side) for side in (old, new))
    before, after = (side and _text(side) for side in (old, new))
    return before, after


def _only(names: set[str], signature: Signature) -> Signature:
    if signature.head.startswith("class "):
        return signature
    parts = (part if _name(part) in names else "…" for part in signature.parts or ())
    return signature._replace(parts=tuple(part for part, _ in groupby(parts)))


def _text(signature: Signature) -> str:
    head, parts, tail = signature
    parts = parts and tuple(part if len(part) <= LONGEST_PART else f"{_name(part)}…" for part in parts)
    return str(Signature(head, parts, tail if len(tail) <= LONGEST_PART else " …"))


def _name(part: str) -> str:
    name = _NAME.match(part, 0, LONGEST_PART)
    return name[0] if name else ""
