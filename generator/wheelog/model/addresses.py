"""Addresses that may hold credentials."""

import re
from urllib.parse import urlsplit


def without_credentials(text: str) -> str:
    """Drop `user:password@` from every address in the text."""
    return re.sub(r"(?<=://)[^/]*@", "", text)


def origin(url: str) -> tuple[str, str]:
    parts = urlsplit(without_credentials(url).lower())
    return parts.scheme, parts.netloc.removesuffix(":443" if parts.scheme == "https" else ":80")
