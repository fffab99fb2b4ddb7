"""Whether a call fits a signature, and whether a method can stand in for the one that it overrides."""

from collections.abc import Sequence

from wheelog.api.parameters import is_respelled
from wheelog.model.api import Parameter
from wheelog.model.text import count
from wheelog.reviews.uses.shapes import Call

Parameters = Sequence[Parameter]


def positional_names(parameters: Parameters) -> list[str]:
    """List the parameters that can be passed by position."""
    return [one.name for one in parameters if one.kind in ("positional", "either")]


def keyword_names(parameters: Parameters) -> list[str]:
    """List the parameters that can be passed by keyword."""
    return [one.name for one in parameters if one.kind in ("either", "keyword")]


def takes(parameters: Parameters, kind: str) -> bool:
    """Tell whether there is a parameter of this kind, such as "*" or "**"."""
    return any(one.kind == kind for one in parameters)


def passed(call: Call, parameters: Parameters) -> list[str]:
    """List the parameters that the call is sure to fill."""
    by_keyword = [name for name in call.keywords if name in keyword_names(parameters)]
    return positional_names(parameters)[: call.positional] + by_keyword


def parameter_at(place: int | str, parameters: Parameters) -> str:
    """Return the parameter that gets the argument at a position or under a keyword, or ""."""
    return place if isinstance(place, str) else "".join(positional_names(parameters)[place : place + 1])


def described(call: Call) -> str:
    """Return the call's arguments in words, as in "1 argument and `fast=`"."""
    by_position = [count(call.positional, "argument")] if call.positional or not call.keywords else []
    return " and ".join([*by_position, *(f"`{name}=`" for name in call.keywords)])


def misfit(call: Call, parameters: Parameters) -> str | None:
    """Say why the call is sure to raise TypeError, in words to follow the function's name, or None."""
    by_position, by_keyword = positional_names(parameters), keyword_names(parameters)
    for name in call.keywords:
        if name in by_keyword and name in by_position[: call.positional]:
            return f"now gets `{name}` twice, by position and by keyword"
        if name not in by_keyword and not takes(parameters, "**"):
            return f"takes `{name}` only by position" if name in by_position else f"no longer takes `{name}`"
    if call.positional > len(by_position) and not takes(parameters, "*"):
        return f"now takes at most {len(by_position)} by position, and gets {call.positional}"
    filled = passed(call, parameters)
    for one in _required(parameters):
        unpacked = (call.more_positional and one.name in by_position) or (
            call.more_keywords and one.name in by_keyword
        )
        if one.name not in filled and not unpacked:
            return f"now requires `{one.name}`"
    return None


def shifted(call: Call, old: Parameters, new: Parameters) -> str | None:
    """Say which positional argument now lands in another parameter, or None. A rename does not count."""
    names = {one.name for one in new}
    for was, now in list(zip(positional_names(old), positional_names(new), strict=False))[: call.positional]:
        if not is_respelled(was, now) and (was in names or now in positional_names(old)):
            return f"now takes the argument for `{was}` as `{now}`"
    return None


def can_stand_in(override: Parameters, base: Parameters) -> bool:
    """Tell whether some call of the base method, with what either one requires, also fits the override."""
    wanted = {one.name for one in (*_required(base), *_required(override))}
    by_position = positional_names(base)
    least = sum(one.kind == "positional" for one in _required(base))
    for given in range(least, max(len(by_position), len(override) * takes(base, "*")) + 1):
        keywords = [
            name for name in keyword_names(base) if name in wanted and name not in by_position[:given]
        ]
        if not misfit(Call(given, tuple(keywords), more_keywords=takes(base, "**")), override):
            return True
    return False


def untaken(override: Parameters, old: Parameters, new: Parameters) -> list[Parameter]:
    """List the base's new parameters that the override cannot take, the required ones first."""
    known = {one.name for one in (*old, *override)}
    places = positional_names(new)[: None if takes(override, "*") else len(positional_names(override))]
    fresh = [
        one for one in new if one.name not in known and one.kind not in ("*", "**") and one.name not in places
    ]
    return sorted(
        (one for one in fresh if one.kind == "positional" or not takes(override, "**")),
        key=lambda one: bool(one.default),
    )


def _required(parameters: Parameters) -> list[Parameter]:
    return [one for one in parameters if not one.default and one.kind not in ("*", "**")]
