"""A Simple API index, with its listings and archives kept in the cache."""

import gzip
import json
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

import requests
from pypi_simple import ACCEPT_JSON_PREFERRED, PYPI_SIMPLE_ENDPOINT

from wheelog.config.settings import Settings
from wheelog.model.addresses import without_credentials
from wheelog.model.errors import UnreadableArchive, WheelogError, did_you_mean
from wheelog.model.keys import key_of
from wheelog.model.releases import Artifact
from wheelog.runtime.progress import progress, warn
from wheelog.sources.archive import check_archive_size
from wheelog.sources.client import Client, PassingFault, shown
from wheelog.sources.folder import file_checksum
from wheelog.sources.listing import parse_listing

PARALLEL_DOWNLOADS = 4


class Index:
    """The caller holds the package's lock, so no other run writes these cache files."""

    def __init__(self, package: str, settings: Settings) -> None:
        url = settings.index_url or PYPI_SIMPLE_ENDPOINT
        self._package = package
        self._settings = settings
        self._client = Client(url, settings)
        self._root = without_credentials(url)
        self._listing = settings.cache / "listings" / key_of(self._root) / f"{package}.json.gz"

    def list_artifacts(self) -> list[Artifact]:
        etag, cached = self._cached_listing()
        if self._settings.offline:
            if not cached:
                hint = self._nearest_package()
                raise WheelogError(f"{self._package} is not in the cache.{hint} Run once without --offline.")
            return cached
        url = f"{self._root}{self._package}/"

        def consume(response: requests.Response) -> list[Artifact]:
            if response.status_code == 304:
                if not cached:
                    raise PassingFault("the server answered HTTP 304 (not modified) to a first request")
                return cached
            if response.status_code in (404, 410):
                hint = self._nearest_package() or " Check the spelling and --index-url."
                raise WheelogError(f"{self._root} has no package named {self._package}.{hint}")
            _expect_success(response)
            content_type = response.headers.get("Content-Type", "")
            artifacts = parse_listing(self._package, response.content, content_type, response.url, url)
            self._save_listing(response.headers.get("ETag"), artifacts)
            return artifacts

        headers = {"Accept": ACCEPT_JSON_PREFERRED} | ({"If-None-Match": etag} if etag else {})
        return self._client.fetch(url, headers, consume)

    def download(self, artifacts: Sequence[Artifact]) -> list[Path | UnreadableArchive]:
        """Each artifact's verified file in the cache, or its refusal for being too large."""
        with ThreadPoolExecutor(PARALLEL_DOWNLOADS) as threads:
            try:
                results = threads.map(self._obtain, artifacts)
                return list(progress(results, len(artifacts), f"{self._package}: fetching"))
            except BaseException:
                self._client.cancelled.set()
                threads.shutdown(cancel_futures=True)
                raise

    def _obtain(self, artifact: Artifact) -> Path | UnreadableArchive:
        folder = self._settings.cache / "archives" / self._package
        path = folder / key_of(artifact.identity) / artifact.filename
        if path.exists():
            if _is_intact(path, artifact):
                return path
            warn(f"the cached copy of {artifact.filename} is damaged, so it is dropped")
            path.unlink()
        try:
            check_archive_size(artifact.size or 0, self._settings)
            if self._settings.offline:
                raise WheelogError(f"{artifact.filename} is not in the cache. Run once without --offline.")
            path.parent.mkdir(parents=True, exist_ok=True)
            headers = {"Accept-Encoding": "identity"}
            self._client.fetch(artifact.location, headers, lambda reply: self._receive(reply, artifact, path))
        except UnreadableArchive as refusal:
            return refusal
        return path

    def _receive(self, response: requests.Response, artifact: Artifact, path: Path) -> None:
        _expect_success(response)
        check_archive_size(response.raw.length_remaining or 0, self._settings)
        # Without a hash to fail, a login page would be cached and published as a broken release.
        if not artifact.checksum and "text/html" in response.headers.get("Content-Type", ""):
            raise PassingFault("a web page, perhaps a login page, came in place of the archive")
        partial = path.with_name(f"{path.name}.partial")
        try:
            with partial.open("wb") as file:
                # Undecoded: some servers label a .tar.gz with Content-Encoding: gzip.
                for chunk in response.raw.stream(2**16, decode_content=False):
                    if self._client.cancelled.is_set():
                        raise PassingFault("cancelled")
                    file.write(chunk)
                    check_archive_size(file.tell(), self._settings)
            if not _is_intact(partial, artifact):
                raise PassingFault("the download does not match the hash or size that the index lists")
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def _cached_listing(self) -> tuple[str | None, list[Artifact]]:
        try:
            saved = json.loads(gzip.decompress(self._listing.read_bytes()))
        except FileNotFoundError:
            return None, []
        except (gzip.BadGzipFile, zlib.error, EOFError, ValueError):
            warn(f"the cached listing of {self._package} is damaged, so it is dropped")
            return None, []
        return saved["etag"], [Artifact(**entry) for entry in saved["files"]]

    def _save_listing(self, etag: str | None, artifacts: list[Artifact]) -> None:
        # A query in a file's address is usually a signed token: it is neither kept nor reused.
        unsigned = [replace(artifact, location=shown(artifact.location)) for artifact in artifacts]
        saved = {"etag": etag if unsigned == artifacts else None, "files": list(map(asdict, unsigned))}
        self._listing.parent.mkdir(parents=True, exist_ok=True)
        partial = self._listing.with_suffix(".partial")
        partial.write_bytes(gzip.compress(json.dumps(saved).encode(), compresslevel=1))
        partial.replace(self._listing)

    def _nearest_package(self) -> str:
        """Among packages fetched before: the index's whole catalogue is not ours to download."""
        known = {path.name.removesuffix(".json.gz") for path in self._listing.parent.glob("*.json.gz")}
        return did_you_mean(self._package, known - {self._package})


def _expect_success(response: requests.Response) -> None:
    if response.status_code != 200:
        raise WheelogError(
            f"{shown(response.url)} answered HTTP {response.status_code}. Check --index-url, or, if "
            "the index has lost one release's file, leave it out with --versions '!=VERSION'."
        )


def _is_intact(path: Path, artifact: Artifact) -> bool:
    if artifact.checksum:
        return file_checksum(path, artifact.checksum.partition(":")[0]) == artifact.checksum
    return artifact.size in (None, path.stat().st_size)
