"""Names for things that are stored by what they were made from."""

import hashlib


def key_of(*inputs: object) -> str:
    """A digest of values whose `repr` is complete and the same in every run."""
    return digest_of(ascii(inputs).encode())


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
