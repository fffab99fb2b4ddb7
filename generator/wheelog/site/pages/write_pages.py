"""The pages of a package's folder, with the patches, JSON, feed and assets that go with them."""

from collections.abc import Iterator
from dataclasses import dataclass

from wheelog import wording
from wheelog.cache.package import PackageCache
from wheelog.formats import urls
from wheelog.formats.answering import diff_answer
from wheelog.formats.json_text import answer_json
from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.templating import Files
from wheelog.formats.patch import render_patch
from wheelog.model.comparison import FinalRange
from wheelog.model.tree import ReleaseTree
from wheelog.site.data.documents import compact, json_bytes
from wheelog.site.history import History, Upgrade
from wheelog.site.outputs import OutputWriter
from wheelog.site.pages import feed
from wheelog.site.pages import package as pages
from wheelog.site.pages.colours import Colourist
from wheelog.site.pages.entries import entry_of
from wheelog.site.pages.file_pages import file_pages
from wheelog.site.pages.owner_notes import read_notes
from wheelog.site.pages.package import OtherLine, Position
from wheelog.site.pages.timeline import row_shapes
from wheelog.sources.succession import is_younger

OVERVIEW = "data/overview.json"


def write_pages(history: History, writer: OutputWriter) -> None:
    """Queue the pages of releases and files, and write those that every release changes."""
    changelog, releases = writer.changelog, history.tree.shown
    cache, package = changelog.cache, changelog.package
    shown = [brief for brief in history.briefs if brief.version not in history.tree.bases]
    versions = [(old.version, new.version) for old, new in history.pinned]
    pinned = [
        ReleasePage(
            Upgrade(pair, notes=history.notes.of(pair)),
            Position(
                urls.pinned_folder(*names),
                reversed=releases.index(pair[0]) > releases.index(pair[1]),
                causes=history.causes.get(names, ()),
            ),
        )
        for pair, names in zip(history.pinned, versions, strict=True)
    ]
    writer.queue([*_release_pages(history, read_notes(changelog)), *pinned], "release pages")
    entries = {version: cache.derive(entry_of, cache, one) for version, one in history.upgrades.items()}
    writer.queue(list(file_pages(history.groups, entries)), "file pages")
    entries |= {
        version: cache.derive(entry_of, cache, history.summarised(version)) for version in history.ranges
    }
    rows = [(release, entries.get(release.version)) for release in releases]
    templates = Templates(changelog.settings.templates_dir)
    writer.queue([FixedFiles()], "scripts")
    latest = [
        cache.derive(
            feed.feed_entry,
            cache,
            history.summarised(one.version),
            history.ranges.get(one.version),
            history.base_url,
            templates,
        )
        for one in feed.in_feed(shown)
    ]
    status = wording.status_text(package, history.status) if history.status else ""
    feed_id = changelog.settings.feed_id
    writer.write_files(
        "overview",
        pages.overview_pages(
            templates,
            package,
            rows,
            row_shapes(history.tree, history.ranges),
            history.groups,
            versions,
            history.left_out,
            status,
            history.tree.is_dated,
            history.pins,
        )
        | {"feed.xml": feed.render_feed(package, len(shown), latest, history.base_url, feed_id, templates)}
        | {OVERVIEW: json_bytes(compact(feed.overview(package, releases, latest, status, history.pins)))},
    )


@dataclass(frozen=True)
class FixedFiles:
    """What no release changes: scripts, styles, and the pages that scripts fill."""

    def files(self, cache: PackageCache) -> Files:
        templates = Templates(cache.settings.templates_dir)
        assets = {templates.assets_folder + name: data for name, data in templates.assets.items()}
        return assets | pages.browser_pages(templates, cache.package)


@dataclass(frozen=True)
class ReleasePage:
    """The page of one pair, with its patch and JSON; or the page of a first release or a gap."""

    upgrade: Upgrade
    position: Position
    whole: FinalRange | None = None  # for a final after pre-releases
    summarised: Upgrade | None = None  # of that range

    def files(self, cache: PackageCache) -> Files:
        old, new = self.upgrade.pair
        if new.gap:
            return pages.gap_page(cache.package, new, self.position, cache.settings)
        comparison = self.upgrade.comparison(cache)
        if not old:
            return pages.first_page(comparison, self.position, cache.settings)
        colours = Colourist(cache).step
        record = answer_json(diff_answer(comparison, wording.headline(comparison)))
        summarised = self.summarised.comparison(cache) if self.summarised else comparison
        page = pages.pair_page(
            comparison, summarised, self.whole, self.position, cache.diff, colours, cache.settings
        )
        return page | {
            f"{self.position.folder}changes.diff": render_patch(comparison.files, cache.diff_body),
            f"{self.position.folder}changes.json": record.encode(),
        }


def _release_pages(history: History, notes: dict[str, str]) -> list[ReleasePage]:
    """Return a page for each release. A gap gets one too, and its neighbours are paired across it."""
    tree = history.tree
    found = []
    for release in tree.releases:
        version = release.version
        old = tree[previous] if (previous := tree.previous(version)) else None
        position = Position(
            urls.release_folder(version),
            previous=tree.parent(version),
            next=next(reversed(tree.children(version)), None),
            skipped=tuple(tree.skipped(version)),
            notes=notes.get(version, ""),
            previous_is_younger=bool(old and is_younger(old, release)),
            other_lines=() if release.gap else tuple(_other_lines(history.readable, version)),
            is_base=version in tree.bases,
            causes=history.causes.get((previous or "", version), ()),
        )
        upgrade, whole = history.upgrades.get(version, Upgrade((None, release))), history.ranges.get(version)
        found.append(ReleasePage(upgrade, position, whole, whole and history.summarised(version)))
    return found


def _other_lines(tree: ReleaseTree, version: str) -> Iterator[OtherLine]:
    """Yield the lines that part from this release's own, at its previous release or at itself."""
    for fork in filter(None, (tree.parent(version), version)):
        for first in tree.children(fork):
            if (line := tree.line_of(first)) is not tree.line_of(version):
                end = line.end if line.name else "latest"
                is_lower = tree.position[line.end] < tree.position[version]
                yield OtherLine(fork, line.name, first, end, (end, version) if is_lower else (version, end))
