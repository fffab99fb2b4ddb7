"""Long signatures, cut only between parameters."""

from itertools import groupby

from wheelog.model.api import Signature
from wheelog.model.text import shorten

WHOLE_SIGNATURE = 100
LONGEST_PARAMETER = 300


def shortened(old: Signature | None, new: Signature | None) -> tuple[str | None, str | None]:
    """Of two long signatures, each run of parameters that they share in the same order becomes `…`."""
    if old and new and old.parts and new.parts and max(len(str(old)), len(str(new))) > WHOLE_SIGNATURE:
        both = set(old.parts) & set(new.parts)
        ours, theirs = ([part for part in parts if part in both] for parts in (old.parts, new.parts))
        steady = {one for one, other in zip(ours, theirs, strict=False) if one == other} - {"*", "/"}
        old, new = (side._replace(parts=_without(steady, side.parts or ())) for side in (old, new))
    before, after = (side and _text(side) for side in (old, new))
    return before, after


def _without(steady: set[str], parts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(part for part, _ in groupby("…" if part in steady else part for part in parts))


def _text(signature: Signature) -> str:
    parts = signature.parts and tuple(shorten(part, LONGEST_PARAMETER) for part in signature.parts)
    return str(signature._replace(parts=parts, tail=shorten(signature.tail, LONGEST_PARAMETER)))
