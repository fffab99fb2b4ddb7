"""The files of an archive that hold notes, and the sections in them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wheelog.config.settings import Settings
from wheelog.model.notes import AuthorNote, Markup
from wheelog.notes.prose import web_address
from wheelog.notes.sections import Document
from wheelog.notes.titles import squashed, version_key
from wheelog.sources.archive import read_entries
from wheelog.sources.layout import Layout

LARGEST_FILE = 4 * 10**6
LARGEST_TOTAL = 32 * 10**6
_WORDS = (
    r"change[-_]?logs?|changes|(?:version|release)?[-_]?history|news|releases?(?:[-_]?notes?)?|whats[-_]?new"
)
_SUFFIX = r"(?:\.(?:md|markdown|rst|txt))?"
_CHANGELOG = re.compile(
    rf"(?:\d{{4}}[-_])?(?:{_WORDS}|versions)(?:[-_.]?v?\d[\d._x-]*|[-_.](?:old|archive))?{_SUFFIX}"
)
# Such as whatsnew/3/3.1/index.rst or whatsnew/version8.rst.
_OF_A_SERIES = re.compile(rf"(?:^|/)(?:{_WORDS})/(?:(?:[\d.x]+/)+index|version\d+)\.(?:md|rst)$")
_OF_ONE_RELEASE = re.compile(
    rf"(?:({_WORDS}|version)[-_]?)?v?(\d+(?:\.\d+)+(?:(?:a|b|rc|\.post)\d+)?)(?:[-_](?:notes|{_WORDS}))?{_SUFFIX}"
)
_NOTES_FOLDER = re.compile(_WORDS)
# Any other folder may hold a bundled project, whose versions are not this package's.
_OWN_FOLDER = re.compile(
    rf"{_WORDS}|docs?|documentation|source|src|build|sphinx|content|en|about|project|reference|community"
    r"|dev|development|user|misc|markdown|data|share|licenses|v?\d[\d.x]*"
)
_DESCRIPTION = re.compile(r"[^/]+\.dist-info/METADATA|PKG-INFO")
_SIGNS_OF_RST = re.compile(r"(?<!`)``\w|:`|`_\b|^\.\. |^(?:~{4}|\^{4})", re.MULTILINE)
_SIGNS_OF_MARKDOWN = re.compile(r"^#{1,6} |]\(http", re.MULTILINE)
_PROJECT_URL = re.compile(r"^project-url:([^,\n]*),(.*)", re.IGNORECASE | re.MULTILINE)
# Before metadata 2.1 the description is a header, whose lines are indented.
_HEADER_INDENT = re.compile(r"^ {7}[ |]", re.MULTILINE)


class ArchiveNotes(NamedTuple):
    """All that one archive says about releases."""

    sections: dict[str, AuthorNote]  # by `version_key`
    unversioned: AuthorNote | None = None  # notes that name no version
    changelog_url: str = ""


def may_hold_notes(path: str, package: str, is_wheel: bool) -> bool:
    """Tell whether a version-free path is that of the package's own changelog or description."""
    *folders, name = path.lower().split("/")
    if not (_CHANGELOG.fullmatch(name) or _OF_A_SERIES.search(path.lower()) or _named_for(path)):
        return bool(_DESCRIPTION.fullmatch(path))
    inner = folders[is_wheel:]  # a wheel's top folders are its own, whatever they are called
    return all(_OWN_FOLDER.fullmatch(folder) or squashed(folder) == squashed(package) for folder in inner)


def read_notes(files: Mapping[str, bytes], package: str) -> ArchiveNotes:
    """Cut the files into sections. Where several have a version, the one nearest the top folder wins."""
    sections: dict[str, AuthorNote] = {}
    unversioned, url = None, ""
    for path in sorted(files, key=_rank):
        text = files[path].decode("utf-8-sig", "replace").replace("\r\n", "\n")
        if is_description := bool(_DESCRIPTION.fullmatch(path)):
            url, text = url or _changelog_url(text), _description(text)
        document = Document(path, text, _markup(path, text), package)
        found = document.sections(_named_for(path))
        if not is_description or len(found) > 1 or document.has_notes_title:
            sections = found | sections
        if not (unversioned and not is_description):
            unversioned = document.unversioned(below_title=is_description) or unversioned
    return ArchiveNotes(sections, unversioned, url)


def read_sdist(path: Path, package: str, settings: Settings) -> dict[str, AuthorNote]:
    """Return the sections in an sdist, by `version_key`. Raise UnreadableArchive if it cannot be read."""
    texts = dict(_texts(path, package, settings))
    layout = Layout(texts, package, "", is_wheel=False)
    files = {layout.path_of(name): text for name, text in texts.items() if text}
    own = {name: text for name, text in files.items() if may_hold_notes(name, package, is_wheel=False)}
    return {key: replace(note, line=0) for key, note in read_notes(own, package).sections.items()}


def _texts(path: Path, package: str, settings: Settings) -> Iterator[tuple[str, bytes]]:
    """Yield the name of each entry, with its bytes if it may hold notes."""
    room = LARGEST_TOTAL
    for entry in read_entries(path, settings):
        text = b""
        names = entry.name, entry.name.removeprefix("./").partition("/")[2]  # most have a top folder
        if not entry.is_link and any(may_hold_notes(name, package, is_wheel=False) for name in names):
            for chunk in entry.chunks:
                if len(text := text + chunk) > min(LARGEST_FILE, room) or b"\0" in chunk:
                    text = b""
                    break
        room -= len(text)
        yield entry.name, text


def _named_for(path: str) -> str | None:
    """Return the version of a file such as `docs/releases/4.2.11.txt`, or None for any other."""
    *folders, name = path.lower().split("/")
    found = _OF_ONE_RELEASE.fullmatch(name)
    is_notes = found and (found[1] or any(map(_NOTES_FOLDER.fullmatch, folders)))
    return version_key(found[2]) if found and is_notes else None


def _rank(path: str) -> tuple[object, ...]:
    # Beside a release's notes, a file called its "changelog" tends to list commits.
    lists_commits = bool(_named_for(path)) and "changelog" in path.lower()
    return bool(_DESCRIPTION.fullmatch(path)), lists_commits, path.count("/"), path


def _markup(path: str, text: str) -> Markup:
    """Tell how a file is written. Plain text reads well as Markdown."""
    if path.lower().endswith((".md", ".markdown", ".rst")):
        return "rst" if path.lower().endswith(".rst") else "markdown"
    is_rst = len(_SIGNS_OF_RST.findall(text)) > len(_SIGNS_OF_MARKDOWN.findall(text))
    return "rst" if is_rst else "markdown"


def _description(metadata: str) -> str:
    """Return the description in core metadata, on the lines where it stands there."""
    headers, _, body = metadata.partition("\n\n")
    if header := re.search(r"^Description: ?(.*(?:\n[ \t].*)*)", headers, re.MULTILINE):
        return "\n" * headers.count("\n", 0, header.start()) + _HEADER_INDENT.sub("", header[1])
    return "\n" * (headers.count("\n") + 2) + body


def _changelog_url(metadata: str) -> str:
    for label, url in _PROJECT_URL.findall(metadata.partition("\n\n")[0]):
        if re.search(_WORDS, re.sub(r"\W", "", label.lower())) and (address := web_address(url.strip())):
            return address
    return ""
