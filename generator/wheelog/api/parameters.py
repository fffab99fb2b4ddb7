"""How parameters changed, and how they are written in a signature."""

import re
from bisect import bisect
from collections.abc import Iterator

from wheelog.model.api import Category, Fact, FactKind, Parameter

Parameters = tuple[Parameter, ...]
_BY_POSITION = ("positional", "either")
# A default that only marks an argument as not given.
_SENTINEL = re.compile(
    r"object\(\)|[\w.]*(unset|undefined|missing|sentinel|no_?(default|value|arg)|not_?(set|given|provided))\w*",
    re.IGNORECASE,
)
_BECOMES: dict[str, FactKind] = {
    "keyword": "keyword-only",
    "positional": "positional-only",
    "either": "positional-or-keyword",
}


def written(parameters: Parameters) -> tuple[str, ...]:
    parts = []
    previous = ""
    for one in parameters:
        if previous == "positional" != one.kind:
            parts.append("/")
        if one.kind == "keyword" and previous not in ("*", "keyword"):
            parts.append("*")
        text = _spelled(one) + (f": {one.annotation}" if one.annotation else "")
        parts.append(text + ((" = " if one.annotation else "=") + one.default if one.default else ""))
        previous = one.kind
    return (*parts, *["/"] * (previous == "positional"))


def compare_parameters(old: Parameters, new: Parameters) -> Iterator[Fact]:
    partners = _pair(old, new)
    kinds = {one.kind for one in new}
    for index, before in enumerate(old):
        # Starred parameters take it in, if no other has taken its position.
        by_position = before.kind == "keyword" or ("*" in kinds and not _is_positional(new, index))
        if index in partners:
            respelled = _is_positional(new, index) and is_respelled(before.name, new[index].name)
            yield from _compare_pair(before, new[partners[index]], by_position or respelled)
        else:
            by_keyword = before.kind == "positional" or "**" in kinds
            absorbed = "*" not in before.kind and by_keyword and by_position
            yield _fact("loses", "minor" if absorbed else "breaking", before)

    kept = [
        pair for pair in partners.items() if _is_positional(old, pair[0]) and _is_positional(new, pair[1])
    ]
    # A parameter that only follows one that came, went or moved has not moved in its own right.
    in_order = _longest_rising([position for _, position in kept])
    for index, position in kept:
        if index != position and position not in in_order:
            yield _fact("moves", "breaking", new[position])
    shifted = iter(sorted(position for index, position in kept if position > index))
    follower = next(shifted, None)
    had = {one.kind for one in old}
    taken, stayed = set(partners.values()), {position for _, position in kept}
    for position, after in enumerate(new):
        while follower is not None and follower <= position:
            follower = next(shifted, None)
        if position in taken:
            if follower is not None and position not in stayed:  # it was keyword-only
                yield _fact("inserts", "breaking", after, new=new[follower].name)
        elif _is_required(after):
            # One that starred parameters took in may always have been needed.
            was_absorbed = had == {"*", "**"} or (had == {"*"} and after.kind == "positional")
            yield _fact("gains-required", "minor" if was_absorbed else "breaking", after)
        elif follower is not None:
            yield _fact("inserts", "breaking", after, new=new[follower].name)
        elif after.kind == "either" and "*" in had and "*" in kinds:
            yield _fact(
                "inserts", "breaking", after, new=next(_spelled(one) for one in new if one.kind == "*")
            )
        else:
            was_taken = "**" in had and after.kind in ("either", "keyword")
            yield _fact("gains", "minor" if was_taken else "added", after)


def _pair(old: Parameters, new: Parameters) -> dict[int, int]:
    """Map old positions to new ones: by name or, where a caller cannot name the parameter, by slot."""
    by_name = {one.kind if "*" in one.kind else one.name: index for index, one in enumerate(new)}
    partners = {}
    for index, one in enumerate(old):
        namesake = by_name.get(one.kind if "*" in one.kind else one.name)
        if namesake is not None and (one.kind != "positional" or _is_positional(new, namesake)):
            partners[index] = namesake
    taken = set(partners.values())
    for index, one in enumerate(old):
        is_free = index not in partners and index not in taken and _is_positional(new, index)
        if is_free and (
            one.kind == "positional" or (one.kind == "either" and new[index].kind == "positional")
        ):
            partners[index] = index
    return dict(sorted(partners.items()))


def _longest_rising(numbers: list[int]) -> set[int]:
    ends: list[int] = []  # the least last number of a rising run of each length
    previous: dict[int, int] = {}
    for number in numbers:
        length = bisect(ends, number)
        previous[number] = ends[length - 1] if length else -1
        ends[length : length + 1] = [number]
    run = ends[-1:]
    while run and previous[run[-1]] >= 0:
        run.append(previous[run[-1]])
    return set(run)


def _compare_pair(before: Parameter, after: Parameter, keeps_position: bool) -> Iterator[Fact]:
    if before.kind != after.kind:
        still_works = after.kind == "either" or (after.kind == "keyword" and keeps_position and after.default)
        yield _fact(_BECOMES[after.kind], "minor" if still_works else "breaking", before)
    if before.default and not after.default:
        yield _fact("requires", "breaking", after)
    elif after.default and not before.default:
        yield _fact("optional", "added", after)
    elif before.value and after.value:
        if before.value != after.value:
            yield _fact("default", _default_category(before, after), after, before.value, after.value)
    elif before.default != after.default and "..." not in (before.default, after.default):  # as in a stub
        yield _fact("default", _default_category(before, after), after, before.default, after.default)
    if before.annotation != after.annotation:
        yield _fact("parameter-annotation", "minor", after, before.annotation, after.annotation)


def _default_category(before: Parameter, after: Parameter) -> Category:
    """Return "behaviour" if a call that leaves the parameter out now works with another value."""
    old, new = (one.restored or one.value or one.default for one in (before, after))
    # Behind a sentinel, the body decides.
    is_hidden = _SENTINEL.fullmatch(new) or (_SENTINEL.fullmatch(old) and new == "None")
    are_unset = all(one.default == "None" or _SENTINEL.fullmatch(one.default) for one in (before, after))
    is_literal = before.value and after.value and not (before.restored or after.restored)
    return "minor" if is_hidden or are_unset or (not is_literal and _is_respelled(old, new)) else "behaviour"


def _is_respelled(before: str, after: str) -> bool:
    """Return whether two defaults may be one value: `m.x` and `x`, or two private markers."""
    old, new = (re.sub(r"\b[^\W\d]\w*+\.(?![^'\"]*['\"]$)", "", one) for one in (before, after))
    are_markers = all(one.isidentifier() and one.startswith("_") for one in (old, new))
    return are_markers or old.lstrip("_") == new.lstrip("_")


def _fact(kind: FactKind, category: Category, parameter: Parameter, old: str = "", new: str = "") -> Fact:
    is_private = parameter.name.startswith("_") and parameter.default and kind not in ("inserts", "moves")
    return Fact(kind, "minor" if is_private else category, _spelled(parameter), old, new)


def is_respelled(old: str, new: str) -> bool:
    """Tell whether two names differ only as `parseAll` and `parse_all` do. The old may stay as a keyword."""
    return old.replace("_", "").lower() == new.replace("_", "").lower()


def _is_positional(parameters: Parameters, index: int) -> bool:
    return index < len(parameters) and parameters[index].kind in _BY_POSITION


def _is_required(parameter: Parameter) -> bool:
    return not parameter.default and "*" not in parameter.kind


def _spelled(parameter: Parameter) -> str:
    return (parameter.kind if "*" in parameter.kind else "") + parameter.name
