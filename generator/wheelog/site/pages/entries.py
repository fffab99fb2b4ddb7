"""What the timeline and the files' histories say of one release. It is stored, for quick updates."""

from collections import defaultdict
from typing import NamedTuple

from wheelog import wording
from wheelog.cache.package import PackageCache
from wheelog.formats.markdown.escaping import phrase
from wheelog.site.history import Upgrade
from wheelog.wording.items import code, first_few

NAMES_PER_FILE = 3


class TimelineEntry(NamedTuple):
    headline: str  # Markdown
    topics: list[str]
    files: int | None  # none for the first release, which is compared with nothing
    added: int
    removed: int
    definitions: dict[str, str]  # per path, Markdown that names the first few that changed
    first_point: str  # of the authors' notes, as Markdown


def entry_of(cache: PackageCache, upgrade: Upgrade) -> TimelineEntry:
    comparison = upgrade.comparison(cache)
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for change in sorted(comparison.definitions, key=lambda change: "._" in f".{change.short_name}"):
        if not (change.cosmetic or change.follows):
            names[change.path][change.short_name] = None
    return TimelineEntry(
        phrase(wording.headline_parts(comparison)),
        wording.topics(comparison),
        len(comparison.counted) if comparison.old else None,
        comparison.added if comparison.old else 0,
        comparison.removed if comparison.old else 0,
        {path: phrase(first_few(list(map(code, some)), NAMES_PER_FILE)) for path, some in names.items()},
        phrase(wording.notes.first_point(comparison)),
    )
