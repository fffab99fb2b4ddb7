"""The security advisories that notes name."""

import re
from collections.abc import Iterable

from wheelog.model.notes import AuthorNote

# Between the kind and the number stands a dash, or the marks of a role such as :cve:`2024-27351`.
_ADVISORY = re.compile(
    r"(?<![a-z\d])(?:(?P<kind>cve|pysec)(?:[-‑ ]|[:}]`)(?P<number>\d{4}[-‑]\d+)"
    r"|ghsa(?:-|[:}]`)(?P<code>[a-z\d]{4}-[a-z\d]{4}-[a-z\d]{4}))(?![a-z\d])",
    re.IGNORECASE | re.ASCII,
)


def advisories_in(sections: Iterable[AuthorNote]) -> tuple[str, ...]:
    """List the CVE, GHSA and PYSEC ids in the sections, each once, in the order in which they are named."""
    texts = (f"{section.heading}\n{section.text}" for section in sections)
    return tuple(dict.fromkeys(_id(found) for text in texts for found in _ADVISORY.finditer(text)))


def _id(found: re.Match[str]) -> str:
    if found["code"]:
        return f"GHSA-{found['code'].lower()}"
    return f"{found['kind'].upper()}-{found['number'].replace('‑', '-')}"
