"""Every URL and anchor, relative to a package's folder. The browser's twin is `site.js`.

An archive's path never becomes an output path: it gets an id, and a slug that ends in that id.
"""

import hashlib
import re
from collections.abc import Collection
from urllib.parse import quote

from wheelog.model.comparison import Compared, Comparison, FinalRange
from wheelog.model.files import Place
from wheelog.model.remembering import remembered
from wheelog.model.text import encode

SHARED_FILE_PAGE = "files/unchanged/"  # no slug is so short
_FILE_URL = re.compile(r"files/[a-z0-9-]+-[0-9a-f]{12}/([?#]|$)")


@remembered(2**14)
def path_id(path: str) -> str:
    return hashlib.sha256(encode(path)).hexdigest()[:12]


def history_folder(path: str) -> str:
    readable = re.sub(r"[^A-Za-z0-9]+", "-", path).lower()[-60:].strip("-")
    return f"files/{readable or 'file'}-{path_id(path)}/"


def release_folder(version: str) -> str:
    return f"releases/{version}/"


def pinned_folder(old: str, new: str) -> str:
    return f"compare/{old}...{new}/"


def release_url(version: str) -> str:
    return quote(release_folder(version))


def pinned_url(old: str, new: str) -> str:
    return quote(pinned_folder(old, new))


def compare_url(old: str, new: str) -> str:
    return f"compare/?from={quote(old)}&to={quote(new)}"


def file_anchor(path: str) -> str:
    return f"f-{path_id(path)}"


def view_url(path: str, version: str, line: int = 0) -> str:
    return f"{history_folder(path)}?at={quote(version)}" + (f"#L{line}" if line else "")


def page_link(url: str) -> str:
    """Return a page's URL as Markdown links to it: by the name of the page's file."""
    return re.sub(r"[?#]|$", r"index.md\g<0>", url, count=1)


def link(markdown: str, url: str) -> str:
    """Return the text as a link to a page of the site.

    A later release decides whether a file's address holds Markdown or a signpost. So a link to it
    names only the folder, and is HTML, of which no site builder warns.
    """
    return f'<a href="{url}">{markdown}</a>' if _FILE_URL.search(url) else f"[{markdown}]({page_link(url)})"


def symbol_url(name: str) -> str:
    return f"symbols/?name={quote(encode(name))}"


class Places:
    """Links from a comparison's summary to the lines behind it."""

    def __init__(self, comparison: Compared, left_out: Collection[str] = ()) -> None:
        self._old, self._new = comparison.pair
        shown = [
            change for change in comparison.files if not (change.recompressed or change.path in left_out)
        ]
        self._shown_as = {("L", change.old.path): change.path for change in shown if change.old}
        self._shown_as |= {("R", change.path): change.path for change in shown if change.new}

    def anchor(self, place: Place | None) -> str | None:
        """Return the place's id on the comparison's own page, if the file has a diff there."""
        if not place or not self._old or (place.side, place.path) not in self._shown_as:
            return None
        anchor = file_anchor(self._shown_as[place.side, place.path])
        return f"{anchor}-{place.side}{place.line}" if place.line else anchor

    def url(self, place: Place | None, page: str, root: str = "") -> str | None:
        """Return the URL of the line in the diff on `page`, else in the whole file's view below `root`."""
        if anchor := self.anchor(place):
            return f"{page}#{anchor}"
        side = self._old if place and place.side == "L" else self._new
        return root + view_url(place.path, side.version, place.line) if place and side else None

    def link(self, markdown: str, place: Place | None, root: str | None) -> str:
        """Return the text as a Markdown link. Without `root` there are no other pages to link to.

        A fence has no anchors for its lines, so the line goes in the link's title, where the site finds it.
        """
        if place and (anchor := self.anchor(Place(place.path, 0, place.side))):
            title = f' "{"old line" if place.side == "L" else "line"} {place.line}"' if place.line else ""
            return f"[{markdown}](#{anchor}{title})"
        url = root is not None and self.url(place, "", root)
        return link(markdown, url) if url else markdown


class RangePlaces(Places):
    """Links from a final release's summary to the lines of its whole range, which its own page lacks."""

    def __init__(self, comparison: Comparison, whole: FinalRange) -> None:
        super().__init__(comparison)
        self._whole = whole

    def url(self, place: Place | None, page: str, root: str = "") -> str | None:
        """Return the URL of the line on the compare page, else in the whole file's view, if there is one."""
        whole = self._whole
        if not place or (place.side == "L" and not whole.is_in_history):
            return None
        # The compare page follows renames step by step, so it may show an old file under another name.
        stays = self._shown_as.get(("L", place.path)) == place.path and place.path not in whole.renamed
        if whole.is_in_history and (place.side == "R" or stays) and (anchor := self.anchor(place)):
            return f"{root}{compare_url(whole.since.version, whole.final.version)}#{anchor}"
        release = whole.since if place.side == "L" else whole.final
        return root + view_url(place.path, release.version, place.line)

    def link(self, markdown: str, place: Place | None, root: str | None) -> str:
        url = root is not None and self.url(place, "", root)
        return link(markdown, url) if url else markdown


def places_of(comparison: Comparison, whole: FinalRange | None) -> Places:
    """Return the links for a summary, which is of a final's `whole` range if that is given."""
    return RangePlaces(comparison, whole) if whole else Places(comparison)
