"""Names for things that are stored by what they were made from."""

import hashlib


def key_of(*inputs: object) -> str:
    """Return a digest of the values. Their `repr` must be complete, and the same in every run."""
    return digest_of(ascii(inputs).encode())


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
