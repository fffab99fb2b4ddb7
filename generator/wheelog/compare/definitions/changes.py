"""The functions, methods and classes that differ between two releases."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from wheelog.compare.definitions.pairing import Found, pair_leftovers
from wheelog.compare.definitions.source import Excerpt, excerpts
from wheelog.model.definitions import DefinitionChange, DefinitionStatus, Location, SignatureChange
from wheelog.model.files import Contents, FileChange, Member, Place, Snapshot
from wheelog.model.paths import installed_path
from wheelog.python.modules import module_name
from wheelog.python.reader import is_python, reading_of
from wheelog.python.shapes import Block


class ChangedDefinitions(NamedTuple):
    """The result of comparing definitions. The fields of `Comparison` say what each part holds."""

    listed: tuple[DefinitionChange, ...]
    implied: tuple[DefinitionChange, ...]
    unread: tuple[str, ...]


def compare_definitions(
    changes: Iterable[FileChange], contents: Contents, before: Snapshot | None, after: Snapshot
) -> ChangedDefinitions:
    """Compare the definitions of the changed files, in their order. Of a first release, none is listed."""
    loose: list[Found] = []  # all but those that stayed as they were
    removed: list[Found] = []
    added: list[Found] = []
    unread = []
    for change in changes:
        old_side = _read_side(change.old, contents, before or after)
        new_side = _read_side(change.new, contents, after)
        if not (old_side and new_side):
            unread.append(change.path)
            continue
        old, new = _join_namesakes(change, old_side, new_side)
        loose += new + [one for one in old if not one.partner]
        removed += [one for one in old if not one.partner]
        added += [one for one in new if not one.partner]
    pair_leftovers(removed, added)

    gone = set(removed)
    listed: list[DefinitionChange] = []
    implied: list[DefinitionChange] = []
    for one in loose:
        if one not in gone or not one.partner:
            described, is_own = _describe(one, None) if one in gone else _describe(one.partner, one)
            only_shipped = not before or (one.file.one_sided and not one.partner)
            (listed if is_own and not only_shipped else implied).append(described)
    for one in loose:  # without these cycles, the files' lines are freed at once
        for side in (one.partner or one, one):
            side.partner = side.owner = None
    return ChangedDefinitions(tuple(listed), tuple(implied), tuple(unread))


class _FileSide(NamedTuple):
    path: str = ""
    module: str = ""
    excerpts: Mapping[str, Excerpt] = {}


def _read_side(member: Member | None, contents: Contents, release: Snapshot) -> _FileSide | None:
    """Return None if the definitions of a Python file cannot be told."""
    if not (member and is_python(member)):
        return _FileSide()
    if (blocks := reading_of(member, contents).blocks) is None:
        return None
    module = module_name(member.path, release.is_wheel)
    return _FileSide(member.path, module, excerpts(blocks, contents.read(member)))


def _join_namesakes(change: FileChange, old: _FileSide, new: _FileSide) -> tuple[list[Found], list[Found]]:
    """Return each side's definitions that changed, came or left. Those with one name are partners."""
    same = set()
    if _is_one_file(old.path, new.path):
        shared = old.excerpts.keys() & new.excerpts.keys()
        same = {name for name in shared if old.excerpts[name].parts() == new.excerpts[name].parts()}
    before, after = _found(old, same, change), _found(new, same, change)
    for name, one in before.items():
        if name in after:
            one.partner, after[name].partner = after[name], one
    return list(before.values()), list(after.values())


def _found(side: _FileSide, same: set[str], change: FileChange) -> dict[str, Found]:
    found: dict[str, Found] = {}
    for name, excerpt in side.excerpts.items():
        if name not in same:
            owner = found.get(name.rpartition(".")[0])
            found[name] = Found(excerpt, side.path, side.module, change, owner)
            if owner:
                owner.members[excerpt.bare_name] = found[name]
    return found


def _describe(old: Found | None, new: Found | None) -> tuple[DefinitionChange, bool]:
    """Return the change, and whether it is its own: that of a class may all lie in its members."""
    one = new or old
    assert one
    block, status = one.block, _status(old, new)
    place = Place(one.path, block.lines[0][0], "R" if new else "L")
    change = partial(
        DefinitionChange, _location(old), _location(new), status, block.kind, block.name.count(".")
    )
    if not (old and new):
        return change(place, follows=bool(one.owner and not one.owner.partner)), True
    edited = old.block.fingerprint != block.fingerprint
    signature = _signature_change(old.block, block)
    if status != "modified":
        follows = status == "moved" and not edited and _is_carried(old, new)
        return change(place, edited=edited, follows=follows, signature=signature), True
    first = _first_difference(old, new)
    was, now = (side.block.without_members or side.block.fingerprint for side in (old, new))
    is_own = not (old.members or new.members) or (bool(first) and (was != now or not edited))
    return change(
        first or place,
        cosmetic=not edited,
        edited=edited,
        signature=signature,
        annotations_only=was != now and was.code == now.code,
    ), is_own


def _signature_change(old: Block, new: Block) -> SignatureChange | None:
    if "class" in (old.kind, new.kind) or old.signature == new.signature:
        return None
    before, after = set(old.parameters), set(new.parameters)
    gained = tuple(name for name in new.parameters if name not in before)
    return SignatureChange(gained, tuple(name for name in old.parameters if name not in after))


def _status(old: Found | None, new: Found | None) -> DefinitionStatus:
    if not (old and new):
        return "added" if new else "removed"
    if old.excerpt.bare_name != new.excerpt.bare_name:
        return "renamed"
    return "modified" if old.name == new.name and _is_one_file(old.path, new.path) else "moved"


def _is_carried(old: Found, new: Found) -> bool:
    """Tell whether it only moved along with its class, or else with its file."""
    if old.owner and new.owner:
        return old.owner.partner is new.owner
    return not (old.owner or new.owner) and old.file is new.file


def _is_one_file(old: str, new: str) -> bool:
    """Tell whether two paths are one file: an sdist keeps in src/ what a wheel has at its top."""
    return old == new or installed_path(old) == installed_path(new)


def _location(one: Found | None) -> Location | None:
    return Location(one.name, one.path, one.block.lines) if one else None


def _first_difference(old: Found, new: Found) -> Place | None:
    """Find the first changed line outside its members: a new one, unless lines were only removed there."""
    (old_numbers, was), (new_numbers, now) = old.own_lines, new.own_lines
    if was == now:
        return None
    at = next(compress(count(), map(ne, was, now)), min(len(was), len(now)))
    if len(was) > len(now) and (at == len(now) or now[at] in was[at + 1 :]):
        return Place(old.path, old_numbers[at], "L")
    return Place(new.path, new_numbers[at])
