"""The entries of a zip or tar archive, streamed and within limits. Nothing is extracted."""

import gzip
import hashlib
import io
import lzma
import re
import stat
import struct
import tarfile
import time
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from wheelog.config.settings import Settings
from wheelog.model.errors import UnreadableArchive
from wheelog.model.text import byte_size, encode

CHUNK = 2**20
# zipfile and tarfile read a whole directory or header at once, at whatever size it claims.
LARGEST_TAR_HEADER = 4 * CHUNK
DIRECTORY_BYTES_PER_MEMBER = 1000
# tarfile copies each field of a global header into every entry.
MOST_SHARED_TAR_FIELDS = 100
_PAX_TYPES = (tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.SOLARIS_XHDTYPE)
_PAX_RECORD = re.compile(rb"(\d{1,20}) [^=]+=")
_LONG_NUMBER = re.compile(rb"(?<!\d)\d{256}")
_BROKEN = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, OSError, RuntimeError, ValueError, OverflowError, IndexError),
)


class BrokenArchive(UnreadableArchive):
    def __str__(self) -> str:
        return f"the archive is broken ({self.args[0]})"


class Entry(NamedTuple):
    """One file or link of an archive, as it is being streamed."""

    name: str
    is_link: bool
    executable: bool
    modified: tuple[int, ...]
    chunks: Iterable[bytes]  # read them before asking for the next entry
    # Equal for entries that are named and packed alike, and so hold the same bytes.
    packed: Callable[[], bytes | None] = lambda: None


def check_archive_size(size: int, settings: Settings) -> None:
    """Raise UnreadableArchive if the size is past `max_archive_size`."""
    if size > settings.max_archive_size:
        limit = byte_size(settings.max_archive_size)
        raise UnreadableArchive(f"the archive is larger than {limit} (raise --max-archive-size to read it)")


def read_entries(path: Path, settings: Settings) -> Iterator[Entry]:
    """Yield the archive's files and links. Raise UnreadableArchive if it is broken or past a limit."""
    check_archive_size(path.stat().st_size, settings)
    read = _zip_entries if path.name.lower().endswith((".whl", ".zip")) else _tar_entries
    with path.open("rb") as file:
        yield from _refusing_damage(read(file, settings))


def is_broken(path: Path, settings: Settings) -> bool:
    """Read the whole archive, and tell whether it is damaged. Being past a limit is not damage."""
    try:
        for entry in read_entries(path, settings):
            deque(entry.chunks, maxlen=0)
    except UnreadableArchive as refusal:
        return isinstance(refusal, BrokenArchive)
    return False


def _refusing_damage(items: Iterable[Any]) -> Iterator[Any]:
    """Yield the items, and turn the errors that damaged data causes into BrokenArchive."""
    try:
        yield from items
    except _BROKEN as error:
        # A failing disk is not the archive's fault, and must not be published as a gap.
        if isinstance(error, OSError) and error.errno not in (None, 22):
            raise
        cause = str(error).partition("\n")[0].rstrip(":") or type(error).__name__
        raise BrokenArchive(cause) from None


def check_totals(members: int, inflated: int, settings: Settings) -> None:
    """Raise UnreadableArchive if there are too many entries, or too many inflated bytes."""
    if members > settings.max_members:
        raise UnreadableArchive(
            f"the archive has more than {settings.max_members:,} entries (raise --max-members to read it)"
        )
    if inflated > settings.max_inflated_size:
        limit = byte_size(settings.max_inflated_size)
        raise UnreadableArchive(
            f"the archive inflates to more than {limit} (raise --max-inflated-size to read it)"
        )


def _check_directory_size(size: int, settings: Settings) -> None:
    """Refuse an archive whose names take too much memory, by counting long ones as several entries."""
    check_totals(max(size - CHUNK, 0) // DIRECTORY_BYTES_PER_MEMBER, 0, settings)


class _Wrapper:
    def __init__(self, file: IO[bytes], settings: Settings) -> None:
        self._file = file
        self._settings = settings

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


class _CountingDirectory(_Wrapper):
    """Counts a zip's entries in the raw directory, before zipfile builds an object for each."""

    def read(self, size: int = -1) -> bytes:
        _check_directory_size(size, self._settings)
        data = self._file.read(size)
        if size > CHUNK:
            check_totals(data.count(b"PK\x01\x02"), 0, self._settings)
        return data


class _BoundedHeaders(_Wrapper):
    """A tar stream that refuses oversized or damaged headers before tarfile parses them."""

    last_read = b""
    in_header = True

    def read(self, size: int = -1) -> bytes:
        if not 0 <= size <= LARGEST_TAR_HEADER:
            raise BrokenArchive(f"a header claims {byte_size(size)}")
        check_totals(0, self._file.tell(), self._settings)
        data = self._file.read(size)
        if self.in_header and self.last_read[156:157] in _PAX_TYPES and _is_header(self.last_read):
            _check_pax(data.rstrip(b"\0"))
        self.last_read = data
        return data


def _is_header(block: bytes) -> bool:
    try:
        return bool(tarfile.TarInfo.frombuf(block, "utf-8", "surrogateescape"))
    except tarfile.HeaderError:
        return False


def _check_pax(fields: bytes) -> None:
    """Refuse a malformed extended header.

    Before Python 3.11.10 and 3.12.6, tarfile takes quadratic time and memory over one.
    """
    start = 0
    while (record := _PAX_RECORD.match(fields, start)) and record.end() < start + int(record[1]):
        start += int(record[1])
    if start != len(fields) or fields[-1:] not in b"\n" or _LONG_NUMBER.search(fields):
        raise BrokenArchive("an extended header is damaged")


def _zip_entries(file: IO[bytes], settings: Settings) -> Iterator[Entry]:
    """Yield a zip's entries. None is a link, whatever its mode says: pip writes each as a plain file."""
    length = file.seek(0, io.SEEK_END)
    with zipfile.ZipFile(_CountingDirectory(file, settings)) as archive:
        archive.fp = file  # the directory is read
        infos = archive.infolist()
        check_totals(len(infos), sum(info.file_size for info in infos), settings)
        if sum(info.compress_size for info in infos) > length:
            raise BrokenArchive("its entries overlap")
        for info in infos:
            mode = info.external_attr >> 16
            executable = stat.S_ISREG(mode) and bool(mode & 0o111)
            for name in _zip_names(info):
                if name.endswith("/") and not info.file_size:
                    continue
                if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    # zipfile inflates the other methods without a bound on memory.
                    raise UnreadableArchive("the archive uses a zip compression method other than deflate")
                chunks = _refusing_damage(_inflated(archive, info))
                yield Entry(
                    name, False, executable, info.date_time, chunks, partial(_packed_hash, file, info, name)
                )


def _zip_names(info: zipfile.ZipInfo) -> Iterable[str]:
    """Return the entry's name, and the second one in field 0x7075 that pip follows from Python 3.12 on."""
    names = [info.orig_filename]
    start = 0 if b"up" in info.extra else len(info.extra)
    while start + 4 <= len(info.extra):
        kind, size = struct.unpack_from("<HH", info.extra, start)
        field = info.extra[start + 4 : start + 4 + size]
        start += 4 + size
        if kind == 0x7075 and len(field) > 5:
            stored = info.orig_filename.encode("utf-8" if info.flag_bits & 0x800 else "cp437")
            if field.startswith(struct.pack("<BL", 1, zlib.crc32(stored))):
                names[1:] = [field[5:].decode()]
    return dict.fromkeys(name.partition("\0")[0] for name in names)  # zipfile ends a name at a NUL


def _inflated(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    with archive.open(info) as stream:
        yield from chunks_of(stream)


def _packed_hash(file: IO[bytes], info: zipfile.ZipInfo, name: str) -> bytes | None:
    """Hash all that decides the entry's content, without inflating it; None for a large or misplaced one.

    The CRC alone would not do, since it can be forged.
    """
    if info.compress_size > CHUNK or not 0 <= info.header_offset < 2**62:
        return None
    file.seek(info.header_offset)
    header = file.read(30)
    name_size, extra_size = (int.from_bytes(header[at : at + 2], "little") for at in (26, 28))
    own_name = file.read(name_size + extra_size)[:name_size]
    facts = name, info.orig_filename, info.CRC, info.file_size, info.compress_type, info.flag_bits
    described = ascii((header[:4], header[6:8], own_name, facts)).encode()
    return hashlib.sha256(described + file.read(info.compress_size)).digest()


def _tar_entries(file: IO[bytes], settings: Settings) -> Iterator[Entry]:
    class BoundedTar(tarfile.TarFile):
        @classmethod
        def taropen(cls, name: Any, mode: Any = "r", fileobj: Any = None, **options: Any) -> Any:
            bounded: Any = _BoundedHeaders(fileobj, settings)
            return super().taropen(name, mode, bounded, **options)

    members = inflated = names = 0
    with BoundedTar.open(fileobj=file, encoding="utf-8") as archive:
        unpacked = cast(_BoundedHeaders, archive.fileobj)
        while info := archive.next():
            cast(Any, archive).members.clear()  # or every header stays in memory
            members += 1
            names += len(info.name)
            inflated += info.size + len(info.name) + len(info.linkname)
            check_totals(members, inflated, settings)
            _check_directory_size(names, settings)
            if len(archive.pax_headers) > MOST_SHARED_TAR_FIELDS:
                raise BrokenArchive(f"its global header has more than {MOST_SHARED_TAR_FIELDS} fields")
            if info.isdir():
                continue
            modified = time.gmtime(min(max(info.mtime, 0), 2**32))[:6]
            is_link = info.issym() or info.islnk()
            # A device or pipe has no bytes, and is listed as an empty file.
            # A hard link's target starts with the versioned top folder.
            target = info.linkname.removeprefix(info.name.partition("/")[0] + "/" if info.islnk() else "")
            stream = io.BytesIO(encode(target)) if is_link else archive.extractfile(info)
            executable = info.isreg() and bool(info.mode & 0o111)
            chunks = _refusing_damage(chunks_of(stream or io.BytesIO()))
            unpacked.in_header = False
            yield Entry(info.name, is_link, executable, modified, chunks)
            unpacked.in_header, unpacked.last_read = True, b""
        unpacked.in_header = False
        # tarfile takes a damaged header for the end, and the files behind it would look removed.
        if any(unpacked.last_read):
            raise BrokenArchive("a header is damaged")
        _verify_checksum(unpacked)


def _verify_checksum(unpacked: _BoundedHeaders) -> None:
    """Read the compressed stream to its end, where its checksum is. tarfile stops short of that."""
    try:
        while unpacked.read(CHUNK):
            pass
    except gzip.BadGzipFile as error:
        if "Not a gzipped file" not in str(error):  # other bytes after a whole stream, which pip ignores
            raise


def chunks_of(stream: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    """Yield the stream's bytes in chunks. There is always at least one, which may be empty."""
    while len(chunk := stream.read(CHUNK)) == CHUNK:
        yield chunk
    yield chunk
