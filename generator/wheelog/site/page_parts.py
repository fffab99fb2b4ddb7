"""The pages of a package's folder, with the patches, JSON, feed and assets that go with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from wheelog.cache.package import PackageCache
from wheelog.history.events import FileGroup
from wheelog.model.releases import Pair, Release
from wheelog.render import feed, pages, records, urls
from wheelog.render.assets import Templates
from wheelog.render.data import compact
from wheelog.render.pages import Position
from wheelog.render.patch import render_patch
from wheelog.render.templating import Files
from wheelog.site.colours import coloured
from wheelog.site.parts import History, PartWriter, describe

OVERVIEW = "data/overview.json"


def write_pages(history: History, writer: PartWriter) -> None:
    versions = [(old.version, new.version) for old, new in history.pinned]
    pinned = [
        ReleasePage(pair, Position(urls.pinned_folder(*names)))
        for pair, names in zip(history.pinned, versions, strict=True)
    ]
    writer.write([*_release_pages(history.releases), *pinned], "release pages")
    writer.write(list(map(HistoryPages, history.groups)), "file pages")
    releases, comparisons = history.releases, history.comparisons
    histories = {path: events for group in history.groups for path, events in group.histories.items()}
    templates = Templates(None)
    writer.write_files(
        "overview",
        pages.overview_pages(releases, comparisons, histories, versions, history.left_out)
        | {"feed.xml": feed.render_feed(comparisons, history.base_url)}
        | {OVERVIEW: compact(feed.overview(releases, comparisons)).encode()}
        | {templates.assets_folder + name: data for name, data in templates.assets.items()},
    )


@dataclass(frozen=True)
class HistoryPages:
    """The history of one file, with a page under each of its names."""

    group: FileGroup

    def inputs(self) -> object:
        return self.group.tracks

    def files(self, cache: PackageCache) -> Files:
        files: Files = {}
        for path, events in self.group.histories.items():
            files |= pages.history_page(cache.package, path, events)
        return files


@dataclass(frozen=True)
class ReleasePage:
    """The page of one pair, with its patch and JSON; or the page of a first release or a gap."""

    pair: Pair
    position: Position

    def inputs(self) -> object:
        position = self.position
        releases = [release and describe(release) for release in (*self.pair, *position.skipped)]
        return releases, position.folder, position.previous, position.next

    def files(self, cache: PackageCache) -> Files:
        old, new = self.pair
        if new.gap:
            return pages.gap_page(cache.package, new, self.position)
        comparison = cache.compare(self.pair)
        if not old:
            return pages.first_page(comparison, self.position)
        colours = partial(coloured, cache)
        record = records.dumps(cache.package, records.diff_record(comparison))
        return pages.pair_page(comparison, self.position, cache.diff, colours, cache.settings) | {
            f"{self.position.folder}changes.diff": render_patch(comparison.files, cache.diff_body),
            f"{self.position.folder}changes.json": record.encode(),
        }


def _release_pages(releases: Sequence[Release]) -> list[ReleasePage]:
    """A gap gets a page too, and its neighbours are paired across it."""
    versions = [None, *(release.version for release in releases), None]
    found = []
    old = None
    skipped: tuple[Release, ...] = ()
    for index, release in enumerate(releases):
        position = Position(
            urls.release_folder(release.version), versions[index], versions[index + 2], skipped
        )
        found.append(ReleasePage((old, release), position))
        old, skipped = (old, (*skipped, release)) if release.gap else (release, ())
    return found
