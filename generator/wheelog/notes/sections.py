"""Cut a changelog's text into one section per version."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wheelog.model.notes import AuthorNote, Markup
from wheelog.notes.headings import UNMARKED, Heading, find_headings
from wheelog.notes.titles import is_category, is_notes_title, is_unreleased

LONGEST_SECTION = 200_000  # characters
_TARGET = re.compile(r" {0,3}\[([^]^[][^][]*)]: +\S+.*|\.\. _`?([^`:]+)`?: +\S+")
_REFERENCE = re.compile(r"\[([^][]+)]|`([^`]+)`_|(?<![\w.-])([\w.-]+)_\b")
# Rules and labels at the end of a section lead up to the next one.
_LEAD_UP = re.compile(r"|([-=*_~])\1{2,}|\.\. _[^:]+:|\([\w.-]+\)=|<a [^<>]*>\s*</a>")


class Document:
    """The lines and headings of a file that may hold notes."""

    def __init__(self, path: str, text: str, markup: Markup, package: str) -> None:
        self._path = path
        self._markup = markup
        self._lines = [line.rstrip() for line in text.split("\n")]
        self._headings = find_headings(self._lines, markup, package)
        targets = filter(None, map(_TARGET.fullmatch, self._lines))
        self._targets = {(target[1] or target[2]).lower(): target[0] for target in targets}

    def sections(self, named_for: str | None = None) -> dict[str, AuthorNote]:
        """Return each version's section, by `version_key`.

        A file that is `named_for` a version, and has no heading of another, is all that version's.
        """
        headings = self._headings
        if named_for and all(one.version in (None, named_for) for one in headings):
            title = next((one for one in headings[:1] if one.version), Heading(0, 0, 0, "", None))
            whole = self._note(named_for, title, len(self._lines))
            return {named_for: whole} if whole.text else {}
        found: dict[str, AuthorNote] = {}
        # "1.5" above "1.5.1" and "1.5.0" is the title of a series, and gives way to the release's own.
        for _, heading, end in sorted(self._spans(), key=lambda span: span[0]):
            assert heading.version
            if heading.version not in found and (note := self._note(heading.version, heading, end)).text:
                found[heading.version] = note
        return found

    @property
    def has_notes_title(self) -> bool:
        return any(is_notes_title(one.title) for one in self._headings)

    def unversioned(self, below_title: bool) -> AuthorNote | None:
        """Return the notes of a file that has no heading of any version: all, or those below their title."""
        headings = self._headings
        if any(one.version or is_unreleased(one.title) for one in headings):
            return None
        if not below_title:
            return self._note("", Heading(0, 0, 0, "", None), len(self._lines))
        title = next((one for one in headings if is_notes_title(one.title)), None)
        if not title:
            return None
        ends = (one.start for one in headings if one.start > title.start and one.level <= title.level)
        return replace(self._note("", title, next(ends, len(self._lines))), heading="")

    def _spans(self) -> Iterator[tuple[bool, Heading, int]]:
        """Yield each version's heading and its section's end, after whether other versions lie within it."""
        heading = None
        for following in self._headings:
            if heading and not _ends(heading, following):
                continue
            if heading:
                yield heading.level < following.level < UNMARKED, heading, following.start
            heading = following if following.version else None
        if heading:
            yield False, heading, len(self._lines)

    def _note(self, version: str, heading: Heading, end: int) -> AuthorNote:
        lines = [line for line in self._lines[heading.end : end] if not _TARGET.fullmatch(line)]
        while lines and _LEAD_UP.fullmatch(lines[-1]):
            lines.pop()
        text, omitted = _limited(lines)
        labels = (" ".join("".join(names).lower().split()) for names in _REFERENCE.findall(text))
        targets = "\n".join(dict.fromkeys(filter(None, map(self._targets.get, labels))))
        written = "\n".join(self._lines[heading.start : heading.end])
        return AuthorNote(
            version, self._path, self._markup, written, text, targets, omitted, heading.start + 1
        )


def added_notes(old: AuthorNote | None, new: AuthorNote | None, version: str) -> list[AuthorNote]:
    """Return the release's part of notes that name no version: the lines that it adds.

    A description or a new file must add a list item, since it often only says where the changelog is.
    """
    if not new:
        return []
    known = {line.strip() for line in old.text.split("\n")} if old else set()
    lines = new.text.split("\n")
    news = [line.strip() for line in lines if line.strip() and line.strip() not in known]
    is_kept_up = old and old.path == new.path and not new.path.endswith(("/METADATA", "PKG-INFO"))
    if not any(is_kept_up or line.startswith(("- ", "* ", "+ ")) for line in news):
        return []
    added = [line for line in lines if not line or line.strip() not in known or line.startswith("#")]
    return [replace(new, version=version, text="\n".join(added).strip("\n"))]


def _ends(heading: Heading, following: Heading) -> bool:
    """Tell whether the following heading ends a version's section."""
    if following.version:
        return following.version != heading.version or following.level <= heading.level
    if is_unreleased(following.title):
        return True
    return following.level <= heading.level and not is_category(following.title)


def _limited(lines: Sequence[str]) -> tuple[str, int]:
    """Join the lines, up to the limit on a section's size. Also return how many did not fit."""
    text = textwrap.dedent("\n".join(lines)).strip("\n")
    if len(text) <= LONGEST_SECTION:
        return text, 0
    kept = text[:LONGEST_SECTION].rpartition("\n")[0]
    return kept, text.count("\n", len(kept)) + (not kept)
