"""A Simple API index, with its listings and archives kept in the cache."""

import gzip
import json
import secrets
import shutil
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import requests

from wheelog.config.settings import Settings
from wheelog.model.addresses import without_credentials
from wheelog.model.errors import UnreadableArchive, WheelogError, did_you_mean
from wheelog.model.keys import key_of
from wheelog.model.releases import Artifact, Listing, ProjectStatus
from wheelog.model.text import byte_size
from wheelog.runtime.progress import progress, warn
from wheelog.sources.archive import check_archive_size, is_broken
from wheelog.sources.background import in_background, result_of
from wheelog.sources.client import Client, PassingFault, shown
from wheelog.sources.filenames import LONGEST_NAME
from wheelog.sources.folder import file_checksum
from wheelog.sources.listing import parse_listing

PARALLEL_DOWNLOADS = 4
LARGEST_LISTING = 200 * 10**6
# Increase this when listings are parsed differently, so that even an unchanged one is fetched again.
LISTING_READER = 5
_ACCEPT = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.5, text/html;q=0.01"


class _SavedListing(msgspec.Struct):
    etag: str | None
    files: list[Artifact]
    reader: int = 1
    status: ProjectStatus | None = None


class Index:
    """Lists and downloads one package's files, through the cache.

    The caller must hold the package's lock, so that no other run writes these cache files.
    """

    def __init__(self, package: str, settings: Settings) -> None:
        url = settings.index_url or _default_index()
        self._package = package
        self._settings = settings
        self._client = Client(url, settings)
        self._root = without_credentials(url)
        self._listing = settings.cache / "listings" / key_of(self._root) / f"{package}.json.gz"
        self._archives = settings.cache / "archives" / package
        self._under_way = self._archives / "downloads.partial"

    def read_listing(self) -> Listing:
        """Return the package's files and status, from the cache if offline or if they have not changed."""
        etag, cached = self._cached_listing()
        if self._settings.offline:
            if not cached.artifacts:
                hint = self._nearest_package()
                raise WheelogError(f"{self._package} is not in the cache.{hint} Run once without --offline.")
            return cached
        url = f"{self._root}{self._package}/"

        def consume(response: requests.Response) -> Listing:
            if response.status_code == 304:
                if not cached.artifacts:
                    raise PassingFault("the server answered HTTP 304 (not modified) to a first request")
                return cached
            if response.status_code in (404, 410):
                hint = self._nearest_package() or " Check the spelling and --index-url."
                raise WheelogError(f"{self._root} has no package named {self._package}.{hint}")
            _expect_success(response)
            etag = response.headers.get("ETag")
            end_is_marked = _marks_its_end(response)
            page = self._read_page(response)
            content_type = response.headers.get("Content-Type", "")
            listing = parse_listing(self._package, page, content_type, response.url, url)
            if not end_is_marked and "json" not in content_type:  # half a page of HTML still parses
                etag = None
                if b"<html" in page[:1000].lower() and b"</html" not in page[-1000:].lower():
                    warn(f"{url} may have been cut off, so releases may be missing. Run again to be sure.")
            self._save_listing(etag, listing)
            return listing

        headers = {"Accept": _ACCEPT} | ({"If-None-Match": etag} if etag else {})
        return self._client.fetch(url, headers, consume)

    def download(self, artifacts: Sequence[Artifact]) -> list[Path | UnreadableArchive]:
        """Return each artifact's verified file in the cache, or the error for one that is too large."""
        distinct = {self._path_of(artifact): artifact for artifact in artifacts}
        self._client.cancelled.clear()
        self._under_way.mkdir(parents=True, exist_ok=True)
        futures = in_background(self._obtain, list(distinct.values()), PARALLEL_DOWNLOADS)
        try:
            counted = progress(map(result_of, futures), len(futures), f"{self._package}: fetching")
            outcomes = dict(zip(distinct, counted, strict=True))
        except BaseException:
            self._client.cancelled.set()
            for future in futures:
                future.cancel()
            raise
        finally:
            shutil.rmtree(self._under_way, ignore_errors=True)
        return [outcomes[self._path_of(artifact)] for artifact in artifacts]

    def _path_of(self, artifact: Artifact) -> Path:
        return self._archives / key_of(artifact.identity) / artifact.filename

    def _obtain(self, artifact: Artifact) -> Path | UnreadableArchive:
        """Return the cached file if it is sound, and download it otherwise."""
        path = self._path_of(artifact)
        if path.exists():
            if not _is_as_listed(path, artifact):
                warn(f"the cached copy of {artifact.filename} is damaged, so it is dropped")
                path.unlink()
            # Without a hash, only asking again tells a broken release from a broken transfer.
            elif artifact.checksum or self._settings.offline or not is_broken(path, self._settings):
                return path
        try:
            check_archive_size(artifact.size or 0, self._settings)
            if self._settings.offline:
                raise WheelogError(f"{artifact.filename} is not in the cache. Run once without --offline.")
            headers = {"Accept-Encoding": "identity"}
            self._client.fetch(artifact.location, headers, lambda reply: self._receive(reply, artifact, path))
        except UnreadableArchive as refusal:
            return refusal
        return path

    def _receive(self, response: requests.Response, artifact: Artifact, path: Path) -> None:
        """Write the reply to `path`, but only once it is complete and as the index lists it."""
        _expect_success(response)
        check_archive_size(response.raw.length_remaining or 0, self._settings)
        end_is_known = artifact.checksum or artifact.size or _marks_its_end(response)
        # Without a hash to fail, a login page would be cached and published as a broken release.
        if not artifact.checksum and "text/html" in response.headers.get("Content-Type", ""):
            raise PassingFault("a web page, perhaps a login page, came in place of the archive")
        download = self._under_way / f"{secrets.token_hex(4)}-{path.name}"
        with download.open("wb") as file:
            # Undecoded: some servers label a .tar.gz with Content-Encoding: gzip.
            for chunk in self._client.body(response, decode=False):
                file.write(chunk)
                check_archive_size(file.tell(), self._settings)
        if not _is_as_listed(download, artifact):
            raise PassingFault("the download does not match the hash or size that the index lists")
        if not end_is_known and is_broken(download, self._settings):
            raise PassingFault(
                "the download is no whole archive, so it was probably cut off; if it is published "
                f"that way, leave it out with --versions '!={artifact.version}'"
            )
        path.parent.mkdir(exist_ok=True)
        download.replace(path)

    def _read_page(self, response: requests.Response) -> bytes:
        page = bytearray()
        for chunk in self._client.body(response, decode=True):
            page += chunk
            if len(page) > LARGEST_LISTING:
                limit = byte_size(LARGEST_LISTING)
                raise WheelogError(f"{shown(response.url)} is larger than {limit}. Check --index-url.")
        return bytes(page)

    def _cached_listing(self) -> tuple[str | None, Listing]:
        """Return the saved listing's ETag, if it may still be used, and the listing."""
        try:
            saved = msgspec.convert(json.loads(gzip.decompress(self._listing.read_bytes())), _SavedListing)
        except FileNotFoundError:
            return None, Listing([])
        except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, msgspec.ValidationError):
            warn(f"the cached listing of {self._package} is damaged, so it is dropped")
            return None, Listing([])
        files = [artifact for artifact in saved.files if len(artifact.filename) <= LONGEST_NAME]
        return saved.etag if saved.reader == LISTING_READER else None, Listing(files, saved.status)

    def _save_listing(self, etag: str | None, listing: Listing) -> None:
        artifacts = listing.artifacts
        # A query in a file's address is usually a signed token: it is neither kept nor reused.
        if any("?" in artifact.location for artifact in artifacts):
            etag, artifacts = None, [replace(one, location=shown(one.location)) for one in artifacts]
        saved = msgspec.to_builtins(_SavedListing(etag, artifacts, LISTING_READER, listing.status))
        self._listing.parent.mkdir(parents=True, exist_ok=True)
        partial = self._listing.with_suffix(".partial")
        try:
            partial.write_bytes(gzip.compress(json.dumps(saved).encode(), compresslevel=1))
            partial.replace(self._listing)
        finally:
            partial.unlink(missing_ok=True)

    def _nearest_package(self) -> str:
        """Suggest a similar name among the packages fetched before, without asking the index for its list."""
        known = {path.name.removesuffix(".json.gz") for path in self._listing.parent.glob("*.json.gz")}
        return did_you_mean(self._package, known - {self._package})


def _default_index() -> str:
    from pypi_simple import PYPI_SIMPLE_ENDPOINT  # slow to import

    return PYPI_SIMPLE_ENDPOINT


def _expect_success(response: requests.Response) -> None:
    if response.status_code != 200:
        raise WheelogError(
            f"{shown(response.url)} answered HTTP {response.status_code}. Check --index-url, or, if "
            "the index has lost one release's file, leave it out with --versions '!=VERSION'."
        )


def _marks_its_end(response: requests.Response) -> bool:
    """Tell whether the reply has a length or chunks. Without either, a cut connection looks complete."""
    return response.raw.length_remaining is not None or bool(response.raw.chunked)


def _is_as_listed(path: Path, artifact: Artifact) -> bool:
    if artifact.checksum:
        return file_checksum(path, artifact.checksum.partition(":")[0]) == artifact.checksum
    return artifact.size in (None, path.stat().st_size)
