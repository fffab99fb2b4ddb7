"""The entries of a zip or tar archive, streamed and within limits. Nothing is extracted."""

import hashlib
import io
import lzma
import stat
import struct
import tarfile
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from wheelog.config.settings import Settings
from wheelog.model.errors import UnreadableArchive
from wheelog.model.text import byte_size, encode

CHUNK = 2**20
# zipfile and tarfile read a whole directory or header at once, at whatever size it claims.
LARGEST_TAR_HEADER = 4 * CHUNK
DIRECTORY_BYTES_PER_MEMBER = 1000
_BROKEN = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, OSError, RuntimeError, ValueError, OverflowError, IndexError),
)


class Entry(NamedTuple):
    name: str
    is_link: bool
    modified: tuple[int, ...]
    chunks: Iterable[bytes]  # read them before asking for the next entry
    packed: bytes | None = None  # equal for entries that are packed alike, and so hold the same bytes


def check_archive_size(size: int, settings: Settings) -> None:
    if size > settings.max_archive_size:
        limit = byte_size(settings.max_archive_size)
        raise UnreadableArchive(f"the archive is larger than {limit} (raise --max-archive-size to read it)")


def read_entries(path: Path, settings: Settings) -> Iterator[Entry]:
    check_archive_size(path.stat().st_size, settings)
    read = _zip_entries if path.name.lower().endswith((".whl", ".zip")) else _tar_entries
    with path.open("rb") as file:
        for entry in _refusing_damage(read(file, settings)):
            yield entry._replace(chunks=_refusing_damage(entry.chunks))


def _refusing_damage(items: Iterable[Any]) -> Iterator[Any]:
    try:
        yield from items
    except _BROKEN as error:
        # A failing disk is not the archive's fault, and must not be published as a gap.
        if isinstance(error, OSError) and error.errno not in (None, 22):
            raise
        cause = str(error).partition("\n")[0].rstrip(":") or type(error).__name__
        raise UnreadableArchive(f"the archive is broken ({cause})") from None


def _check_totals(members: int, inflated: int, settings: Settings) -> None:
    if members > settings.max_members:
        raise UnreadableArchive(
            f"the archive has more than {settings.max_members:,} entries (raise --max-members to read it)"
        )
    if inflated > settings.max_inflated_size:
        limit = byte_size(settings.max_inflated_size)
        raise UnreadableArchive(
            f"the archive inflates to more than {limit} (raise --max-inflated-size to read it)"
        )


class _Wrapper:
    def __init__(self, file: IO[bytes], settings: Settings) -> None:
        self._file = file
        self._settings = settings

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


class _CountingDirectory(_Wrapper):
    """Counts a zip's entries in the raw directory, before zipfile builds an object for each."""

    opening = True

    def read(self, size: int = -1) -> bytes:
        if not self.opening:
            return self._file.read(size)
        _check_totals(max(size - CHUNK, 0) // DIRECTORY_BYTES_PER_MEMBER, 0, self._settings)
        data = self._file.read(size)
        if size > CHUNK:
            _check_totals(data.count(b"PK\x01\x02"), 0, self._settings)
        return data


class _BoundedHeaders(_Wrapper):
    last_read = b""

    def read(self, size: int = -1) -> bytes:
        if not 0 <= size <= LARGEST_TAR_HEADER:
            raise UnreadableArchive(f"the archive is broken (a header claims {byte_size(size)})")
        _check_totals(0, self._file.tell(), self._settings)
        self.last_read = self._file.read(size)
        return self.last_read


def _zip_entries(file: IO[bytes], settings: Settings) -> Iterator[Entry]:
    counting = _CountingDirectory(file, settings)
    with zipfile.ZipFile(counting) as archive:
        counting.opening = False
        infos = archive.infolist()
        _check_totals(len(infos), sum(info.file_size for info in infos), settings)
        for info in infos:
            if info.orig_filename.endswith("/") and not info.file_size:
                continue
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # zipfile inflates the other methods without a bound on memory.
                raise UnreadableArchive("the archive uses a zip compression method other than deflate")
            is_link = stat.S_ISLNK(info.external_attr >> 16)
            yield Entry(
                info.orig_filename, is_link, info.date_time, _inflated(archive, info), _packed(file, info)
            )


def _inflated(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    with archive.open(info) as stream:
        yield from _chunks(stream)


def _packed(file: IO[bytes], info: zipfile.ZipInfo) -> bytes | None:
    """A hash of all that decides the entry's content. Its CRC alone could be forged."""
    if info.compress_size > CHUNK:
        return None
    file.seek(info.header_offset)
    signature, name_size, extra_size = struct.unpack("<4s22xHH", file.read(30))
    name = file.read(name_size + extra_size)[:name_size]
    facts = (
        info.orig_filename,
        info.CRC,
        info.file_size,
        info.compress_type,
        info.flag_bits,
        info.external_attr,
    )
    return hashlib.sha256(ascii((signature, name, facts)).encode() + file.read(info.compress_size)).digest()


def _tar_entries(file: IO[bytes], settings: Settings) -> Iterator[Entry]:
    class BoundedTar(tarfile.TarFile):
        @classmethod
        def taropen(cls, name: Any, mode: Any = "r", fileobj: Any = None, **options: Any) -> Any:
            bounded: Any = _BoundedHeaders(fileobj, settings)
            return super().taropen(name, mode, bounded, **options)

    members = inflated = 0
    with BoundedTar.open(fileobj=file, encoding="utf-8") as archive:
        for info in archive:
            members += 1
            inflated += info.size + len(info.name) + len(info.linkname)
            _check_totals(members, inflated, settings)
            if info.isdir():
                continue
            modified = time.gmtime(min(max(info.mtime, 0), 2**32))[:6]
            is_link = info.issym() or info.islnk()
            # A device or pipe has no bytes, and is listed as an empty file.
            # A hard link's target starts with the versioned top folder.
            target = info.linkname.removeprefix(info.name.partition("/")[0] + "/" if info.islnk() else "")
            stream = io.BytesIO(encode(target)) if is_link else archive.extractfile(info)
            yield Entry(info.name, is_link, modified, _chunks(stream or io.BytesIO()))
        # tarfile takes a damaged header for the end, and the files behind it would look removed.
        if any(cast(_BoundedHeaders, archive.fileobj).last_read):
            raise UnreadableArchive("the archive is broken (a header is damaged)")


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    while chunk := stream.read(CHUNK):
        yield chunk
