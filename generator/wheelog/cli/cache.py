"""The command that shows and trims the cache."""

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence

from wheelog.cache.upkeep import KINDS, CacheItem, list_items, prune
from wheelog.cli.arguments import given_options
from wheelog.cli.console import tell
from wheelog.config.project import load_project
from wheelog.config.settings import GB
from wheelog.model.text import byte_size

USUAL_LIMIT = 5 * GB


def cache(arguments: Namespace) -> None:
    folder = load_project(arguments.config_file, [], [], given_options(arguments)).settings.cache
    if arguments.action == "prune":
        dropped = prune(folder, arguments.max_size or USUAL_LIMIT)
        tell(f"Removed {_described(dropped)}" if dropped else "Nothing to remove")
    items = list(list_items(folder))
    tell(f"{folder} holds {_described(items)}")
    if arguments.action == "info":
        owners: dict[str, list[CacheItem]] = {}
        for item in items:
            owners.setdefault(item.package or "(sites)", []).append(item)
        for owner in sorted(owners):
            tell(f"  {owner:{max(map(len, owners))}}  {_described(owners[owner])}")


def _described(items: Sequence[CacheItem]) -> str:
    sizes = Counter[str]()
    for item in items:
        sizes[item.kind] += item.size
    parts = ", ".join(f"{kind} {byte_size(sizes[kind])}" for kind in KINDS if sizes[kind])
    return byte_size(sizes.total()) + (f" ({parts})" if parts else "")
