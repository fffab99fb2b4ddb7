"""The functions, methods and classes that differ between two releases."""

from collections.abc import Iterable
from functools import partial
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from wheelog.compare.definitions.cosmetic import Difference, difference
from wheelog.compare.definitions.headers import parts_named, signature_change
from wheelog.compare.definitions.pairing import Found, pair_leftovers
from wheelog.compare.definitions.source import Definition, read_definitions
from wheelog.model.definitions import DefinitionChange, DefinitionStatus, Location
from wheelog.model.files import Contents, FileChange, Member, Place
from wheelog.model.paths import installed_path
from wheelog.python.logical_lines import NotPython


class ChangedDefinitions(NamedTuple):
    """The fields of a `Comparison` say what each holds."""

    listed: tuple[DefinitionChange, ...]
    implied: tuple[DefinitionChange, ...]
    unread: tuple[str, ...]


def compare_definitions(
    changes: Iterable[FileChange], contents: Contents, first: bool = False
) -> ChangedDefinitions:
    """In the order of the files. Of a `first` release, nothing is listed."""
    loose: list[Found] = []  # all but those that stayed as they were
    removed: list[Found] = []
    added: list[Found] = []
    unread = []
    for change in changes:
        try:
            old, new = _read_file(change, contents)
        except NotPython:
            unread.append(change.path)
            continue
        loose += new + [one for one in old if not one.partner]
        removed += [one for one in old if not one.partner]
        added += [one for one in new if not one.partner]
    pair_leftovers(removed, added)

    gone = set(removed)
    listed: list[DefinitionChange] = []
    implied: list[DefinitionChange] = []
    for one in loose:
        if one not in gone or not one.partner:
            before, after = (one, None) if one in gone else (one.partner, one)
            described, is_own = _describe(before, after)
            only_shipped = first or (one.file.one_sided and not one.partner)
            (listed if is_own and not only_shipped else implied).append(described)
    for one in loose:  # without these cycles, the files' lines are freed at once
        for side in (one.partner or one, one):
            side.partner = side.owner = None
    return ChangedDefinitions(tuple(listed), tuple(implied), tuple(unread))


def module_name(path: str) -> str:
    return installed_path(path).removesuffix(".py").replace("/", ".").removesuffix(".__init__")


def _read_file(change: FileChange, contents: Contents) -> tuple[list[Found], list[Found]]:
    """Each side's definitions that changed or left, with namesakes joined."""
    sides = [side if side and side.path.endswith(".py") else None for side in (change.old, change.new)]
    if any(side and side.content in ("binary", "large") for side in sides):
        raise NotPython
    old, new = (read_definitions(contents.read(side)) if side else {} for side in sides)
    same = set()
    if change.old and change.new and _is_one_file(change.old.path, change.new.path):
        same = {name for name in old if name in new and old[name].same_text(new[name])}
    before, after = _found(old, same, change.old, change), _found(new, same, change.new, change)
    for name, one in before.items():
        if name in after:
            one.partner, after[name].partner = after[name], one
    return list(before.values()), list(after.values())


def _found(
    definitions: dict[str, Definition], same: set[str], member: Member | None, change: FileChange
) -> dict[str, Found]:
    found: dict[str, Found] = {}
    path = member.path if member else ""
    module = module_name(path)
    for name, definition in definitions.items():
        if name not in same:
            owner = found.get(name.rpartition(".")[0])
            found[name] = Found(definition, path, module, change, owner)
            if owner:
                owner.members[definition.bare_name] = found[name]
    return found


def _describe(old: Found | None, new: Found | None) -> tuple[DefinitionChange, bool]:
    """Also whether the change is its own: that of a class may all be told by its members' changes."""
    one = new or old
    assert one
    definition, status = one.definition, _status(old, new)
    place = Place(one.path, definition.lines[0][0], "R" if new else "L")
    change = partial(
        DefinitionChange, _location(old), _location(new), status, definition.kind, definition.name.count(".")
    )
    if not (old and new):
        return change(place, follows=bool(one.owner and not one.owner.partner)), True
    own = _difference(old, new)
    edited = own != "cosmetic"
    signature = signature_change(old.definition, definition) if edited else None
    if status != "modified":
        follows = status == "moved" and not edited and _is_carried(old, new)
        return change(place, edited=edited, follows=follows, signature=signature), True
    first = _first_difference(old, new)
    is_own = True
    if old.members or new.members:
        own = difference(*([b"\n".join(side.own_lines[1])] for side in (old, new)))
        is_own = bool(first) and (own != "cosmetic" or not edited)
    return change(
        first or place,
        cosmetic=not edited,
        edited=edited,
        signature=signature,
        annotations_only=edited and own == "annotations",
    ), is_own


def _status(old: Found | None, new: Found | None) -> DefinitionStatus:
    if not (old and new):
        return "added" if new else "removed"
    if old.definition.bare_name != new.definition.bare_name:
        return "renamed"
    return "modified" if old.name == new.name and _is_one_file(old.path, new.path) else "moved"


def _is_carried(old: Found, new: Found) -> bool:
    """By its class, or else by its file."""
    if old.owner and new.owner:
        return old.owner.partner is new.owner
    return not (old.owner or new.owner) and old.file is new.file


def _is_one_file(old: str, new: str) -> bool:
    """An sdist keeps in src/ what a wheel has at its top."""
    return old == new or installed_path(old) == installed_path(new)


def _difference(old: Found, new: Found) -> Difference:
    if not new.difference:
        # A class is long, so first see whether a member settles it.
        is_settled = old.members.keys() != new.members.keys() or any(
            member.partner is not new.members[name] or _difference(member, new.members[name]) != "cosmetic"
            for name, member in old.members.items()
        )
        name = new.definition.bare_name
        new.difference = (
            "code" if is_settled else difference(parts_named(old.definition, name), new.definition.parts())
        )
    return new.difference


def _location(one: Found | None) -> Location | None:
    return Location(one.name, one.path, tuple(one.definition.lines)) if one else None


def _first_difference(old: Found, new: Found) -> Place | None:
    """Outside a class's members. It is a new line, unless lines were only removed there."""
    (old_numbers, was), (new_numbers, now) = old.own_lines, new.own_lines
    if was == now:
        return None
    at = next(compress(count(), map(ne, was, now)), min(len(was), len(now)))
    if len(was) > len(now) and (at == len(now) or now[at] in was[at + 1 :]):
        return Place(old.path, old_numbers[at], "L")
    return Place(new.path, new_numbers[at])
