"""A project's page on a Simple API index, in JSON or HTML, as artifacts."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from string import hexdigits
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote, urljoin, urlsplit

from wheelog.model.addresses import without_credentials
from wheelog.model.errors import WheelogError
from wheelog.model.releases import Artifact, Listing, ProjectStatus
from wheelog.model.text import count, shorten, visible
from wheelog.runtime.progress import warn
from wheelog.sources.filenames import parse_filename

T = TypeVar("T")
LONGEST_RANGE = 200
LONGEST_REASON = 500
_ALGORITHMS = ("sha256", "sha512", "sha384", "blake2b", "sha3_256", "sha224", "sha1", "md5")
_HTTP_ORIGIN = re.compile(r"https?://[\w[][\w.:\]-]*([/?#]|$)", re.IGNORECASE)
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError)


class _Page(NamedTuple):
    entries: list[Any]  # shaped like the JSON form, and not yet checked
    status: object
    reason: object = None
    too_new: bool = False


def parse_listing(package: str, body: bytes, content_type: str, url: str, shown_url: str) -> Listing:
    """List the package's files on an index's page. An odd entry or value is skipped with a warning."""
    try:
        page = _json_page(body) if "json" in content_type else _html_page(body)
    except _MALFORMED:
        raise WheelogError(
            f"{shown_url} did not answer with a valid list of files. "
            "Check that --index-url names a Simple API index; its address usually ends in /simple/."
        ) from None
    if page.too_new:
        raise WheelogError(f"{shown_url} speaks a newer Simple API than version 1. Upgrade wheelog.")
    if page.status == "quarantined":
        raise WheelogError(f"the index has quarantined {package} and offers no files. Try again later.")
    reader = _EntryReader(package, url)
    artifacts = {artifact.filename: artifact for artifact in map(reader.read, page.entries) if artifact}
    if not artifacts:
        raise WheelogError(
            f"{shown_url} lists no files of {package}. If it is a login page, give credentials; "
            "otherwise check the name and --index-url."
        )
    for complaint, names in reader.oddities.items():
        example = visible(shorten(names[0], 80))
        warn(f"{package}: {complaint.format(count(len(names), 'file'))}, such as {example}")
    return Listing(list(artifacts.values()), _status(page))


def _status(page: _Page) -> ProjectStatus | None:
    reason = shorten(" ".join(page.reason.split()), LONGEST_REASON) if isinstance(page.reason, str) else ""
    match page.status:
        case "archived" | "deprecated" as status:
            return ProjectStatus(status, visible(reason) or None)
    return None


def _json_page(body: bytes) -> _Page:
    # Python refuses to convert a number of thousands of digits, which would fail the whole page.
    data = json.loads(body, parse_int=lambda digits: int(digits[:30]))
    if int(str((data.get("meta") or {}).get("api-version") or 1).partition(".")[0]) > 1:
        return _Page([], None, too_new=True)
    status = data.get("project-status")
    marker = status if isinstance(status, dict) else {"status": status}
    return _Page(list(data["files"]), marker.get("status"), marker.get("reason"))


def _html_page(body: bytes) -> _Page:
    from pypi_simple import RepositoryPage, UnsupportedRepoVersionError  # slow to import

    try:
        page = RepositoryPage.from_html(body)
    except UnsupportedRepoVersionError:
        return _Page([], None, too_new=True)
    entries = []
    for link in page.links:
        url, _, fragment = link.url.strip().partition("#")
        algorithm, _, digest = fragment.partition("=")
        entry = {
            # As in pip, the link's text counts for nothing.
            "filename": unquote(url.partition("?")[0].rstrip("/").rpartition("/")[2]),
            "url": url,
            "hashes": {algorithm: digest},
            "yanked": "data-yanked" in link.attrs and (link.attrs["data-yanked"] or True),
            "provenance": link.attrs.get("data-provenance"),
            "requires-python": link.attrs.get("data-requires-python"),
        }
        entries.append(entry)
    status, reason = (
        page.pypi_meta.get(key, [None])[0] for key in ("project-status", "project-status-reason")
    )
    return _Page(entries, status, reason)


class _EntryReader:
    def __init__(self, package: str, page_url: str) -> None:
        self._package = package
        self._page_url = page_url
        self.oddities: dict[str, list[str]] = defaultdict(list)  # complaint → file names

    def read(self, entry: Any) -> Artifact | None:
        filename = str(entry.get("filename")) if isinstance(entry, dict) else "an entry without a name"
        name = parse_filename(filename, self._package)
        if not name or name.project != self._package:
            self.oddities["skipped {} not named as releases of it"].append(filename)
            return None
        try:
            location = _address(self._page_url, entry["url"])
        except _MALFORMED:
            self.oddities["skipped {} without a valid HTTP address"].append(filename)
            return None
        yanked, pythons = entry.get("yanked"), entry.get("requires-python")
        return Artifact(
            filename=filename,
            version=name.version,
            kind=name.kind,
            location=location,
            checksum=self._optional(entry, "hashes", _checksum),
            size=self._optional(entry, "size", _size),
            uploaded=self._optional(entry, "upload-time", _timestamp),
            yanked=bool(yanked),
            yank_reason=yanked if yanked and isinstance(yanked, str) else None,
            provenance=bool(entry.get("provenance")),
            requires_python=pythons if isinstance(pythons, str) and len(pythons) <= LONGEST_RANGE else None,
        )

    def _optional(self, entry: Mapping[str, Any], key: str, parse: Callable[[Any], T]) -> T | None:
        try:
            return None if entry.get(key) is None else parse(entry[key])
        except _MALFORMED:
            self.oddities[f"skipped the invalid {key} of {{}}"].append(entry["filename"])
            return None


def _address(page_url: str, link: str) -> str:
    url = without_credentials(urljoin(page_url, link))
    # Asking for the port checks it.
    if not link or not _HTTP_ORIGIN.match(url) or urlsplit(url).port == 0 or not url.isprintable():
        raise ValueError(link)
    return url


def _checksum(hashes: Mapping[str, str]) -> str | None:
    algorithm = next(filter(hashes.get, _ALGORITHMS), None)
    if not algorithm:
        return None
    digest = hashes[algorithm].lower()
    if len(digest) != 2 * hashlib.new(algorithm, usedforsecurity=False).digest_size or digest.strip(
        hexdigits
    ):
        raise ValueError(digest)  # no download could ever match it
    return f"{algorithm}:{digest}"


def _size(value: object) -> int:
    """Parse a file's size. Refuse 0, which a mirror gives when it does not know."""
    if not re.fullmatch(r"[1-9][0-9]{0,17}", str(value)):
        raise ValueError(value)
    return int(str(value))


def _timestamp(text: str) -> str:
    moment = datetime.fromisoformat(text)
    moment = moment.astimezone(UTC) if moment.tzinfo else moment
    return moment.isoformat(timespec="seconds")[:19] + "Z"
