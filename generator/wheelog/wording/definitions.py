"""Changed functions, methods and classes, as one row per file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from wheelog.model.definitions import DefinitionChange
from wheelog.model.files import Place
from wheelog.wording.items import Item, Part, code, joined, say
from wheelog.wording.rows import OPEN, Folding, Heading, Row

NAMES_ON_PAGE = 600
_COSMETIC = Folding("Only docstrings, comments or formatting, by file")
_ANNOTATIONS = Folding("Only annotations, by file")
_VERBS = {
    "modified": "changes",
    "added": "adds",
    "removed": "removes",
    "renamed": "renames",
    "moved": "takes over",
}


def definition_rows(changes: Sequence[DefinitionChange], for_page: bool) -> Iterator[Row]:
    """Yield a row for each file's changed definitions, and further rows for those that are folded.

    What only came, went or moved with its class or file is not named again.
    """
    files = defaultdict(list)
    successors = {
        one.old.name: one.new.name for one in changes if one.old and one.new and one.kind == "class"
    }
    for change in changes:
        if not change.follows:
            files[change.path, _folding(change)].append(change)
    most = _most_per_file([len(listed) for listed in files.values()]) if for_page else len(changes)
    for number, ((path, folding), listed) in enumerate(files.items()):
        parts = joined(_phrases(listed[:most], successors), "; ")
        if left := len(listed[most:]):
            parts += say(f"; and {left:,} more, listed in the JSON")
        symbol = listed[0].name if len(listed) == 1 else ""
        item = Item("", code(path), parts, Place(path, 0, listed[0].place.side), symbol=symbol)
        yield Row(Heading.DEFINITIONS, item, f"{number:06}", folding)


def _folding(change: DefinitionChange) -> Folding:
    if change.status != "modified":
        return OPEN
    return _COSMETIC if change.cosmetic else _ANNOTATIONS if change.annotations_only else OPEN


def _most_per_file(sizes: list[int]) -> int:
    """Return how many names a page shows per file. The longest lists are cut first, never below one."""
    room = NAMES_ON_PAGE
    for done, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - done)):
            return max(share, 1)
        room -= size
    return NAMES_ON_PAGE


def _phrases(
    changes: Sequence[DefinitionChange], successors: Mapping[str, str]
) -> Iterator[tuple[Part, ...]]:
    """Yield a phrase per kind of change, such as "adds a and b". `successors` maps old classes to new."""
    kinds: dict[tuple[str, bool, str], list[tuple[Part, ...]]] = defaultdict(list)
    for change in changes:
        name = code(change.short_name, change.place)
        owner, _, old_name = change.old.name.rpartition(".") if change.old else ("", "", "")
        if change.status == "renamed":
            kinds["renamed", change.edited, ""].append(say("{} to {}", old_name, name))
        elif change.status != "moved":
            kinds[change.status, False, ""].append((name,))
        elif change.edited and successors.get(owner) == change.name.rpartition(".")[0]:
            kinds["modified", False, ""].append((name,))  # the move is its class's
        else:
            kinds["moved", change.edited, change.old_path or owner].append((name,))
    for kind in sorted(kinds, key=lambda kind: list(_VERBS).index(kind[0])):
        (status, edited, origin), (*others, last) = kind, kinds[kind]
        listed = joined(filter(None, [joined(others, ", "), last]), " and ")
        verb = _VERBS[status] + " and edits" * edited
        yield (Part(f"{verb} "), *listed, *(say(" from {}", origin) if origin else ()))
