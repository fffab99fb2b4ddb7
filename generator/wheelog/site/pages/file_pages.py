"""What stands at each file's address: the page of its history, or a signpost that leads on to a shared page.

A signpost is a few hundred bytes of HTML, which a site builder copies as it is.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from posixpath import basename

from wheelog.cache.package import PackageCache
from wheelog.formats import urls
from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.templating import Files, render_page, render_text
from wheelog.history.events import FileGroup
from wheelog.history.weave import packs
from wheelog.model.comparison import Event
from wheelog.model.text import count
from wheelog.site.pages.charts import churn_chart
from wheelog.site.pages.entries import TimelineEntry


@dataclass(frozen=True)
class HistoryPage:
    """The history of a file under its last name, and a signpost at each of its other names."""

    path: str
    other_names: tuple[str, ...]
    events: tuple[Event, ...]
    named: dict[tuple[str, str], str]  # the changed definitions, by version and path

    def files(self, cache: PackageCache) -> Files:
        templates, events = Templates(cache.settings.templates_dir), self.events
        folder = urls.history_folder(self.path)
        changes = [event.change for event in events]
        sizes = [change.new.size if change.new else 0 for change in changes]
        last = events[-1].version
        return _signposts(templates, self.other_names, folder) | render_page(
            templates,
            "history",
            folder,
            self.path,
            f"{count(len(events), 'change')} to {self.path} in {cache.package}, the last in {last}.",
            data={"id": urls.path_id(self.path)},
            searchable=True,
            package=cache.package,
            events=events,
            named=self.named,
            largest=max(sizes),
            chart=churn_chart([(change.added, change.removed) for change in changes], sizes),
        )


@dataclass(frozen=True)
class UnchangedFiles:
    """The signposts of some files that no release changed."""

    paths: tuple[str, ...]

    def files(self, cache: PackageCache) -> Files:
        return _signposts(Templates(cache.settings.templates_dir), self.paths, urls.SHARED_FILE_PAGE)


def file_pages(
    groups: Sequence[FileGroup], entries: Mapping[str, TimelineEntry]
) -> Iterator[HistoryPage | UnchangedFiles]:
    """Yield the outputs that together put something at the address of every path."""
    for group in groups:
        for *other_names, path in () if group.unchanged else group.names:
            events = group.histories[path]
            changes = ((event.version, event.change.path) for event in events)
            named = {(version, name): entries[version].definitions.get(name, "") for version, name in changes}
            yield HistoryPage(path, tuple(other_names), events, named)
    for pack in packs(group.unchanged for group in groups if group.unchanged):
        yield UnchangedFiles(tuple(member.path for member in pack))


def _signposts(templates: Templates, paths: Sequence[str], target: str) -> Files:
    files = {}
    for path in paths:
        folder = urls.history_folder(path)
        html = render_text(
            templates,
            "signpost.html",
            path=path,
            slug=_name(folder),
            target=_name(target),
            is_unchanged=target == urls.SHARED_FILE_PAGE,
        )
        files[f"{folder}index.html"] = html.encode()
    return files


def _name(folder: str) -> str:
    return basename(folder.rstrip("/"))
