"""What to write in place of a use that breaks."""

from collections.abc import Mapping
from dataclasses import replace

from wheelog.reviews.environments import Environment
from wheelog.reviews.results import Impact
from wheelog.wording.advice import advice_on, moved_parts
from wheelog.wording.items import plain

_GONE = "is gone"


def advice_for(symbol: str, message: str, old: Environment, new: Environment) -> str | None:
    """Return the authors' words on a symbol that is gone, or on a lost parameter that `message` names."""
    before, after = old.state(symbol), new.state(symbol)
    if not before:
        return None
    if not after or after.what == "unknown":
        return advice_on(before.deprecations) or None
    kept = {one.name for one in after.parameters or ()}
    lost = (name for name in message.split("`")[1::2] if name not in kept)
    return next(filter(None, (advice_on(before.deprecations, name) for name in lost if name)), None)


def with_destination(impact: Impact, moved: Mapping[str, str]) -> Impact:
    """Return the impact, saying where its symbol went if it only moved."""
    if not impact.message.startswith(_GONE) or impact.symbol not in moved:
        return impact
    return replace(impact, message=impact.message + plain(moved_parts(moved[impact.symbol])))
