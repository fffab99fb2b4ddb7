"""What the parsers of Markdown and reStructuredText share: blocks, links and Sphinx's roles."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal
from urllib.parse import quote

from wheelog.model.notes import Block, Run

DEEPEST = 6
_WEB_ADDRESS = re.compile(r"https?://[a-z\d][a-z\d.:-]*(?:[/?#]\S*)?", re.IGNORECASE | re.ASCII)
_ADDRESS_IN_TEXT = re.compile(r"""(https?://[^\s<>"]*[^\s<>"'.,;:!?)\]])""")
_TITLED = re.compile(r"(.*\S)\s*<[^<>]*>")
_PREFIXES = {"cve": "CVE-", "ghsa": "GHSA-", "pysec": "PYSEC-", "pep": "PEP ", "rfc": "RFC ", "cwe": "CWE-"}
_PROSE_ROLES = {"ref", "doc", "term", "user", "ghuser", "abbr", "guilabel", "pypi"}


class Blocks:
    """Collects the blocks of one section, as a parser meets them."""

    def __init__(self) -> None:
        self.found: list[Block] = []
        self._depth = 0
        self._number: int | None = None  # of an item that has no block yet

    def open_item(self, number: int = 0) -> None:
        self._begin_item()
        self._depth, self._number = self._depth + 1, number

    def close_item(self) -> None:
        self._depth, self._number = self._depth - 1, None

    def add_text(self, kind: Literal["heading", "paragraph"], runs: Iterable[Run]) -> None:
        if not (tidy := _tidied(runs)):
            return
        if self._number is None:
            self._add(Block(kind, tidy))
        else:
            self._begin_item(tidy)

    def add_code(self, text: str) -> None:
        if text.strip():
            self._begin_item()
            self._add(Block("code", (Run(text.strip("\n"), is_code=True),)))

    def _begin_item(self, runs: tuple[Run, ...] = ()) -> None:
        if self._number is not None:
            self._add(Block("item", runs, number=self._number))
            self._number = None

    def _add(self, block: Block) -> None:
        self.found.append(block._replace(depth=min(self._depth, DEEPEST)))


def web_address(url: str) -> str:
    """Return an http or https address in characters that no markup reads, or "" for any other."""
    return quote(url, safe="%/:?#=&+,;@!~", errors="replace") if _WEB_ADDRESS.fullmatch(url) else ""


def role_run(role: str, text: str) -> Run:
    """Return what a role such as :pr:`12` or :meth:`~a.B.c` reads as."""
    role, text = role.rpartition(":")[2].lower(), " ".join(text.split())
    if titled := _TITLED.fullmatch(text):
        text = titled[1]
    elif prefix := _PREFIXES.get(role):
        return Run(text if text.upper().startswith(prefix) else prefix + text)
    elif re.fullmatch(r"#?\d+(, ?\d+)*", text):
        return Run(re.sub(r"#?(\d+)", r"#\1", text))
    elif text.startswith("~"):
        text = text[1:].rpartition(".")[2]
    return Run(text) if role in _PROSE_ROLES else Run(text.lstrip(".!") or text, is_code=True)


def _tidied(runs: Iterable[Run]) -> tuple[Run, ...]:
    """Join runs that are alike, put each on one line, and link the addresses that stand in prose."""
    joined = [
        Run(re.sub(r"\s+", " ", "".join(run.text for run in alike)), *style)
        for style, alike in groupby((run for run in runs if run.text), key=lambda run: run[1:])
    ]
    if joined:
        joined[0] = joined[0]._replace(text=joined[0].text.lstrip())
        joined[-1] = joined[-1]._replace(text=joined[-1].text.rstrip())
    return tuple(piece for run in joined for piece in _linked(run) if piece.text)


def _linked(run: Run) -> Iterator[Run]:
    if run.is_code or run.url:
        yield run
    else:
        for at, text in enumerate(_ADDRESS_IN_TEXT.split(run.text)):
            yield Run(text, url=web_address(text) if at % 2 else "")
