"""Changed functions, methods and classes, as one row per file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from wheelog.model.definitions import DefinitionChange
from wheelog.model.files import Place
from wheelog.render.wording.items import Item, Part, code, first_few, joined, say
from wheelog.render.wording.rows import OPEN, Folding, Heading, Row

NAMES_ON_PAGE = 600
_COSMETIC = Folding("Only docstrings, comments or formatting, by file")
_ANNOTATIONS = Folding("Only annotations, by file")
_VERBS = {
    "modified": "changes",
    "added": "adds",
    "removed": "removes",
    "renamed": "renames",
    "moved": "takes in",
}


def definition_rows(changes: Sequence[DefinitionChange], for_page: bool) -> Iterator[Row]:
    """What only came, went or moved with its class or file is not named again."""
    files = defaultdict(list)
    for change in changes:
        if not change.follows:
            files[change.path, _folding(change)].append(change)
    most = _most_per_file([len(listed) for listed in files.values()]) if for_page else len(changes)
    for number, ((path, folding), listed) in enumerate(files.items()):
        parts = joined(_phrases(listed[:most]), "; ")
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
    """The longest lists are cut first, and each file keeps a name."""
    room = NAMES_ON_PAGE
    for done, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - done)):
            return max(share, 1)
        room -= size
    return NAMES_ON_PAGE


def _phrases(changes: Sequence[DefinitionChange]) -> Iterator[tuple[Part, ...]]:
    kinds: dict[tuple[str, str], list[Part]] = defaultdict(list)
    for change in sorted(changes, key=lambda change: list(_VERBS).index(change.status)):
        origin = ""
        if change.old and change.status in ("renamed", "moved"):
            origin = change.old_path or change.old.name
            origin = change.old.name.rpartition(".")[2] if change.status == "renamed" else origin
        verb = _VERBS[change.status] + " and edits" * bool(origin and change.edited)
        kinds[verb, origin].append(code(change.short_name, change.place))
    for (verb, origin), names in kinds.items():
        listed = first_few(names, len(names))
        if verb.startswith("renames"):
            yield (*say(f"{verb} {{}} to ", origin), *listed)
        else:
            yield (Part(f"{verb} "), *listed, *(say(" from {}", origin) if origin else ()))
