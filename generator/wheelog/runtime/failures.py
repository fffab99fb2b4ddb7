"""Errors of the system, such as a full disk, turned into messages for the user."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from wheelog.model.addresses import without_credentials
from wheelog.model.errors import WheelogError


@contextmanager
def expected_failures() -> Iterator[None]:
    """Turn OSError and MemoryError into a WheelogError that names the fix. Strip passwords from our own."""
    try:
        yield
    except WheelogError as error:
        error.args = (without_credentials(str(error)),)
        raise
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fix = "Free some disk space" if full else "Check the path and its permissions"
        where = f"{error.filename}: " if error.filename else ""
        raise WheelogError(f"{where}{error.strerror or error}. {fix}, then run again.") from error
    except MemoryError:
        raise WheelogError("out of memory. Run again with fewer --jobs or a lower --max-text-size.") from None
