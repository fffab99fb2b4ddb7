"""The command that shows and trims the cache."""

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence

from wheelog.cache.upkeep import KINDS, Entry, list_entries, prune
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
    entries = list(list_entries(folder))
    tell(f"{folder} holds {_described(entries)}")
    if arguments.action == "info":
        owners: dict[str, list[Entry]] = {}
        for entry in entries:
            owners.setdefault(entry.package or "(sites)", []).append(entry)
        for owner in sorted(owners):
            tell(f"  {owner:{max(map(len, owners))}}  {_described(owners[owner])}")


def _described(entries: Sequence[Entry]) -> str:
    sizes = Counter[str]()
    for entry in entries:
        sizes[entry.kind] += entry.size
    parts = ", ".join(f"{kind} {byte_size(sizes[kind])}" for kind in KINDS if sizes[kind])
    return byte_size(sizes.total()) + (f" ({parts})" if parts else "")
