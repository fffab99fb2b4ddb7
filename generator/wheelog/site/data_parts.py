"""The data of a package's folder, which its scripts read."""

from dataclasses import dataclass
from functools import partial

from wheelog.cache.package import PackageCache
from wheelog.history.events import FileGroup
from wheelog.model.files import FileChange
from wheelog.render import data
from wheelog.render.assets import Templates
from wheelog.render.data import Catalogue
from wheelog.render.documents import manifest
from wheelog.render.templating import Files
from wheelog.site.colours import coloured
from wheelog.site.parts import History, PartWriter


def write_data(history: History, writer: PartWriter) -> None:
    changelog = writer.changelog
    cache = changelog.cache
    largest_first = sorted(history.groups, key=lambda group: -sum(map(len, group.tracks)))
    writer.write(list(map(Weaves, largest_first)), "file histories")

    catalogue = Catalogue(history.releases, history.comparisons, history.groups)
    numbered = list(map(catalogue.numbered, history.comparisons))
    unindexed = [changes for changes in numbered if not cache.has_derived(data.postings, _identity(changes))]
    list(changelog.workers.map(_store_postings, unindexed, f"{changelog.package}: indexing", in_runs=True))
    words = (_postings(cache, changes) for changes in numbered)
    ledgers = (cache.ledger(comparison.pair) for comparison in history.comparisons)
    files = catalogue.files(words, ledgers, changelog.settings)
    writer.write_files("data", files)
    names = [*files]
    assets = Templates(changelog.settings.templates_dir).assets_folder
    writer.write_files("manifest", manifest(names, assets))


@dataclass(frozen=True)
class Weaves:
    """Every line that one file ever had, under all its names."""

    group: FileGroup

    def inputs(self) -> object:
        return self.group.tracks

    def files(self, cache: PackageCache) -> Files:
        return data.weave_files(self.group, cache.diff, partial(coloured, cache))


def _identity(changes: list[tuple[int, FileChange]]) -> object:
    return [
        (number, change.old and change.old[:2], change.new and change.new[:2], change.added + change.removed)
        for number, change in changes
    ]


def _postings(cache: PackageCache, changes: list[tuple[int, FileChange]]) -> dict[str, str]:
    return cache.derive(data.postings, _identity(changes), lambda: (changes, cache.diff))


def _store_postings(cache: PackageCache, changes: list[tuple[int, FileChange]]) -> None:
    _postings(cache, changes)
