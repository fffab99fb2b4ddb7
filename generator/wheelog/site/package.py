"""One package's generated folder. It stands alone: pages, data and assets are all inside."""

from collections.abc import Sequence

from wheelog.cache.stages import code_version
from wheelog.changelog import Changelog
from wheelog.history.events import trace_files
from wheelog.model.errors import WheelogError
from wheelog.model.keys import key_of
from wheelog.model.releases import Release
from wheelog.render.assets import Templates
from wheelog.runtime.progress import warn
from wheelog.site.data_parts import write_data
from wheelog.site.page_parts import write_pages
from wheelog.site.parts import History, PartWriter, describe
from wheelog.site.writer import Folder


def generate_package(folder: Folder, base_url: str, changelog: Changelog) -> None:
    releases = changelog.history()
    pinned = _pinned_pairs(changelog, releases)
    left_out = len(changelog.published) - len(releases)
    settings = changelog.settings.values("page", "summary", "limit")
    del settings["pairs"], settings["notes_dir"]
    templates = Templates(changelog.settings.templates_dir)
    style = key_of(code_version(__name__), templates.version, changelog.package, settings)
    versions = [(old.version, new.version) for old, new in pinned]
    key = key_of(style, list(map(describe, releases)), versions, left_out, base_url)
    if folder.is_current(key):
        return

    comparisons = changelog.compare_all(releases)
    history = History(releases, comparisons, trace_files(comparisons), pinned, left_out, base_url)
    writer = PartWriter(folder, changelog, style)
    with folder.replacing(key):
        # Data comes first: a file's versions share most lines, so they are coloured together.
        write_data(history, writer)
        write_pages(history, writer)


def _pinned_pairs(changelog: Changelog, releases: Sequence[Release]) -> list[tuple[Release, Release]]:
    readable = {release.version: release for release in releases if not release.gap}
    pairs = []
    for typed in changelog.settings.pairs:
        try:
            old, new = (changelog.find(version).version for version in typed)
        except WheelogError as error:
            raise WheelogError(f"correct or drop {'...'.join(typed)} in `pairs`: {error}") from None
        if old == new:
            raise WheelogError(
                f"the pinned pair {'...'.join(typed)} names one release twice. Correct `pairs`."
            )
        if old in readable and new in readable:
            pairs.append((readable[old], readable[new]))
        else:
            why = "one of its releases is skipped, or is outside `versions`, `last` or `no_pre`"
            warn(f"{changelog.package}: the pinned pair {old}...{new} is left out: {why}")
    return list(dict.fromkeys(pairs))
