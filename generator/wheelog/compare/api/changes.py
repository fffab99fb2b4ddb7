"""How a public API changed, and which changes can break a caller.

The browser nets a range with the same rules, in `api-changes.js`; a test holds the two together.
"""

import re
from collections.abc import Callable, Iterator, Mapping

from wheelog.compare.api.signatures import Parameter
from wheelog.compare.api.surface import Shape, Symbol
from wheelog.model.api import ApiChange
from wheelog.model.files import Place

Symbols = Mapping[str, Symbol]
Locate = Callable[[Symbol | None, Symbol | None], Place | None]
Detail = tuple[str, bool]  # what changed, and whether it can break a caller
_ABOUT_ANNOTATION = re.compile(r"changes (the|its)( return)? annotation")
_BY_POSITION = ("positional", "either")


def compare_api(old: Symbols, new: Symbols, locate: Locate) -> list[ApiChange]:
    """Breaking changes first. A definition with several public names is listed under its shortest."""
    groups: dict[tuple[object, ...], list[str]] = {}
    found = {}
    for name in sorted({*old, *new}, key=lambda name: (name.count("."), len(name), name)):
        before, after = look_up(old, name), look_up(new, name)
        if before and after:
            same = before.shape == after.shape
            details = [] if same else list(_details(before.shape, after.shape, old, new))
            if not details:
                continue
        elif worth_listing(name, old if after else new):
            details = []
        else:
            continue
        key = (before and before.origin, after and after.origin, name.rpartition(".")[2], *details)
        groups.setdefault(key, []).append(name)
        found[name] = before, after, details

    changes = []
    for name, *aliases in groups.values():
        before, after, details = found[name]
        changes.append(
            ApiChange(
                symbol=name,
                kind="changed" if before and after else "added" if after else "removed",
                what=next(symbol.shape.what for symbol in (after, before) if symbol),
                breaking=not after or any(breaking for _, breaking in details),
                old=signature_of(name, before.shape) if before else None,
                new=signature_of(name, after.shape) if after else None,
                details=tuple(text for text, _ in sorted(details, key=lambda detail: not detail[1])),
                aliases=tuple(aliases),
                place=locate(before, after),
                category="breaking"
                if not after or any(breaking for _, breaking in details)
                else "minor"
                if before
                else "added",
            )
        )
    return sorted(changes, key=lambda change: (_rank(change), change.symbol))


def _rank(change: ApiChange) -> int:
    """Breaking changes, then changed signatures, then additions, then annotations alone."""
    if change.breaking or change.kind == "added":
        return 0 if change.breaking else 2
    return 3 if all(map(_ABOUT_ANNOTATION.match, change.details)) else 1


def signature_of(name: str, shape: Shape) -> str:
    prefix = "async " if shape.is_async else "class " if shape.what == "class" else ""
    return prefix + name.rpartition(".")[2] + shape.signature


def look_up(symbols: Symbols, name: str) -> Symbol | None:
    if name in symbols:
        return symbols[name]
    owner, _, member = name.rpartition(".")
    ancestors = symbols[owner].shape.ancestors if owner in symbols else ()
    return next(filter(None, (symbols.get(f"{ancestor}.{member}") for ancestor in ancestors)), None)


def worth_listing(name: str, lacking: Symbols) -> bool:
    """Not if it came or went with its owner, nor if the owner may hold it where we cannot see."""
    owner = name.rpartition(".")[0]
    if not owner:
        return True
    return owner in lacking and not lacking[owner].shape.open_ended


def _details(before: Shape, after: Shape, old: Symbols, new: Symbols) -> Iterator[Detail]:
    if "name" in (before.what, after.what):
        return
    if before.what != after.what:
        # An object that we cannot look into, as in `run = wrap(_run)`, may well be callable.
        harmless = before.open_ended or after.open_ended or (before.what, after.what) == ("function", "class")
        yield f"changes from {before.what} to {after.what}", not harmless
        return
    if before.is_async != after.is_async:
        yield "becomes async" if after.is_async else "is no longer async", True
    yield from _parameter_details(before.parameters, after.parameters)
    if before.annotation != after.annotation:
        yield (
            "changes its annotation" if after.what == "attribute" else "changes its return annotation",
            False,
        )
    if after.what == "class" and before.signature != after.signature:
        # A base that lost its public name is reported as removed in its own right.
        lost = [
            base
            for base in before.ancestors
            if base not in after.ancestors and (base in new or base not in old)
        ]
        if lost and not after.open_ended:
            yield f"no longer derives from `{lost[0]}`", True
        else:
            yield "changes its bases", False


def _parameter_details(old: tuple[Parameter, ...], new: tuple[Parameter, ...]) -> Iterator[Detail]:
    def slot(index: int, parameter: Parameter) -> str:
        return (
            str(index) if parameter.kind == "positional" else parameter.kind if "*" in parameter.kind else ""
        )

    # A caller cannot name these, so they pair by their slot. All others pair by name.
    by_slot = {slot(index, parameter) or parameter.name: index for index, parameter in enumerate(new)}
    by_name = {parameter.name: index for index, parameter in enumerate(new) if "*" not in parameter.kind}
    kinds = {parameter.kind for parameter in new}
    paired = set()
    for index, before in enumerate(old):
        position = by_slot.get(slot(index, before), None if "*" in before.kind else by_name.get(before.name))
        if position is None:
            absorbed = before.kind == "keyword" and "**" in kinds
            yield f"loses `{_spelled(before)}`", not absorbed
            continue
        paired.add(position)
        after = new[position]
        name = f"`{_spelled(after)}`"
        if before.kind != after.kind:
            narrowed = {"keyword": "keyword-only", "positional": "positional-only"}.get(after.kind)
            yield f"makes {name} {narrowed or 'positional or keyword'}", bool(narrowed)
        if before.kind in _BY_POSITION and after.kind in _BY_POSITION and position != index:
            yield f"moves {name}", True
        if before.default and not after.default:
            yield f"requires {name}", True
        elif before.default != after.default:
            yield f"changes the default of {name}" if before.default else f"makes {name} optional", False
        if before.annotation != after.annotation:
            yield f"changes the annotation of {name}", False
    for position, after in enumerate(new):
        if position not in paired:
            required = not after.default and "*" not in after.kind
            takes_from_star = after.kind in _BY_POSITION and any(one.kind == "*" for one in old)
            yield f"gains {'required ' if required else ''}`{_spelled(after)}`", required or takes_from_star


def _spelled(parameter: Parameter) -> str:
    return (parameter.kind if "*" in parameter.kind else "") + parameter.name
