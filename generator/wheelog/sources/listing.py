"""A project's page on a Simple API index, in JSON or HTML, as artifacts."""

import json
from datetime import UTC
from typing import Any

from pypi_simple import DistributionPackage, ProjectPage, UnsupportedRepoVersionError

from wheelog.model.addresses import without_credentials
from wheelog.model.errors import WheelogError
from wheelog.model.releases import Artifact
from wheelog.model.text import count
from wheelog.runtime.progress import warn
from wheelog.sources.filenames import parse_filename

_ALGORITHMS = ("sha256", "sha512", "sha384", "blake2b", "sha3_256", "sha224", "sha1", "md5")


def parse_listing(package: str, body: bytes, content_type: str, url: str, shown_url: str) -> list[Artifact]:
    try:
        if "json" in content_type:
            data = json.loads(body)
            status = (data.get("project-status") or {}).get("status")
            page = ProjectPage.from_json_data(_tolerant(package, data), url)
        else:
            page = ProjectPage.from_html(package, body, url)
            status = page.status
    except UnsupportedRepoVersionError as error:
        raise WheelogError(f"{shown_url} speaks a newer Simple API: {error}. Upgrade wheelog.") from None
    except (ValueError, TypeError, KeyError, AttributeError):
        raise WheelogError(
            f"{shown_url} did not answer with a valid list of files. "
            "Check that --index-url names a Simple API index; its address usually ends in /simple/."
        ) from None
    if status == "quarantined":
        raise WheelogError(f"the index has quarantined {package} and offers no files. Try again later.")
    artifacts = {entry.filename: _artifact(package, entry) for entry in page.packages}
    if not any(artifacts.values()):
        raise WheelogError(
            f"{shown_url} lists no files of {package}. If it is a login page, give credentials; "
            "otherwise check the name and --index-url."
        )
    if odd := [name for name, artifact in artifacts.items() if not artifact]:
        warn(f"{package}: skipped {count(len(odd), 'file')} not named as releases of it, such as {odd[0]}")
    return list(filter(None, artifacts.values()))


def _tolerant(package: str, data: dict[str, Any]) -> dict[str, Any]:
    """Keep one odd optional value from failing the whole page."""
    files = [
        {
            "hashes": {},
            **{key: value for key, value in entry.items() if value is not None},
            "provenance": "https://example.org/" if entry.get("provenance") else None,  # only presence counts
        }
        for entry in data["files"]
    ]
    version = (data.get("meta") or {}).get("api-version", "1.0")
    return {"name": package, "files": files, "meta": {"api-version": version}}


def _artifact(package: str, entry: DistributionPackage) -> Artifact | None:
    name = parse_filename(entry.filename, package)
    if not name or name.project != package:
        return None
    checksums = (f"{kind}:{entry.digests[kind].lower()}" for kind in _ALGORITHMS if entry.digests.get(kind))
    uploaded = entry.upload_time
    if uploaded and uploaded.tzinfo:
        uploaded = uploaded.astimezone(UTC)
    return Artifact(
        filename=entry.filename,
        version=name.version,
        kind=name.kind,
        location=without_credentials(entry.url),
        checksum=next(checksums, None),
        size=entry.size,
        uploaded=uploaded.strftime("%Y-%m-%dT%H:%M:%SZ") if uploaded else None,
        yanked=entry.is_yanked,
        yank_reason=entry.yanked_reason or None,
        provenance=bool(entry.provenance_url),
    )
