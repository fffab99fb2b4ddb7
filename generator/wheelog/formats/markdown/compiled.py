"""Compiled templates, kept between runs: compiling them would be a tenth of an update."""

from contextlib import suppress

from jinja2 import BytecodeCache, FileSystemBytecodeCache, __version__
from jinja2.bccache import Bucket

from wheelog.model.keys import key_of


class _IfPossible(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def compiled_templates(*options: object) -> BytecodeCache | None:
    """Return the cache for environments with these options. Jinja itself checks each template's source.

    It is Jinja's private folder among the temporary files. Code never goes into wheelog's cache, since
    workflows restore that from elsewhere.
    """
    try:
        return _IfPossible(pattern=f"wheelog-{key_of(__version__, options)}-%s")
    except (OSError, RuntimeError):  # there is no folder that only this user can write
        return None
