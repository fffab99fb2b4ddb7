"""One Atom feed for all the packages of a lock, made of the entries of their own."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from wheelog.formats import urls
from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.templating import render_text
from wheelog.model.errors import WheelogError
from wheelog.site.build.root import Root
from wheelog.site.pages.feed import FEED_ENTRIES
from wheelog.sources.versions import comparable

_ATOM = {"": "http://www.w3.org/2005/Atom"}


class MergedEntry(NamedTuple):
    updated: str
    id: str
    title: str
    base: str  # what the links in its content are relative to
    url: str
    summary: str
    content: str


def lock_feed(
    root: Root, packages: Sequence[str], feed_id: str | None, templates: Templates, built_on: str
) -> bytes:
    """Return the feed of the newest releases after the pins. Each keeps the id that its own feed gives it."""
    newest: list[MergedEntry] = []
    total = 0
    for package in packages:
        entries = list(_entries(root, package))
        newest, total = sorted([*newest, *entries], reverse=True)[:FEED_ENTRIES], total + len(entries)
    return render_text(
        templates,
        "lock-feed.xml",
        urn=":".join(filter(None, ["urn:wheelog", feed_id, ".lock"])),  # no package's name has a dot
        entries=newest,
        is_cut=total > len(newest),
        updated=newest[0].updated if newest else f"{built_on}T00:00:00Z",
        base_url=root.url,
    ).encode()


def _entries(root: Root, package: str) -> Iterator[MergedEntry]:
    path, base = root.path / package / "feed.xml", f"{root.url}{package}/"
    oldest = min(map(comparable, root.overview(package)["pins"]))
    try:
        entries = ElementTree.parse(path).findall("entry", _ATOM)
    except ElementTree.ParseError as error:
        raise WheelogError(f"{path} is not XML ({error}). Correct your template of feed.xml.") from None
    for entry in entries:
        updated, urn, title, summary, content = (
            entry.findtext(name, "", _ATOM) for name in ("updated", "id", "title", "summary", "content")
        )
        if comparable(version := urn.rpartition(":")[2]) > oldest:
            yield MergedEntry(updated, urn, title, base, urls.release_url(version), summary, content)
