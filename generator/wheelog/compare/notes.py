"""The authors' own notes: what a release adds to its changelog file, or to the one in its description."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename

from wheelog.compare.hunks import diff_body, parse_hunks
from wheelog.model.files import Contents, FileChange, Place, lines_with
from wheelog.model.summary import AuthorNote
from wheelog.model.text import decode, split_lines

NOTE_LINES = 60
_CHANGELOG = re.compile(
    r"(change_?log|changes|history|news|release[-_]?notes|whats_?new)(\.(md|rst|txt|markdown))?",
    re.IGNORECASE,
)
_CORE_METADATA = re.compile(r"[^/]+\.dist-info/METADATA|PKG-INFO")
_NOTES_TITLE = re.compile(
    r"\W*((recent|latest|full|release|version) )?"
    r"(change ?log|changes|history|news|release (notes|information)|what.?s new)( (in|for|since) .*)?\W*",
    re.IGNORECASE,
)
_VERSION_TITLE = re.compile(r"\d\.\d|unreleased", re.IGNORECASE)
_HASH_HEADING = re.compile(r"(#{1,6}) (.*)")
_UNDERLINE = re.compile(r"([-=~+^*#])\1{2,}")
# Before metadata 2.1 the description is a header, whose lines are indented.
_HEADER_INDENT = re.compile(r"^ {7}[ |]")
Numbered = list[tuple[int, str]]


def author_notes(changes: Sequence[FileChange], contents: Contents) -> tuple[AuthorNote, ...]:
    """Return the new lines of the release's changelog files, or else of the notes in its description.

    A description usually repeats the changelog file, so it is read only if no such file has new lines.
    """
    compared = [change for change in changes if change.added and not change.one_sided]
    in_files = [
        (change.path, _added_lines(change, contents))
        for change in compared
        if _CHANGELOG.fullmatch(basename(change.path))
    ]
    in_description = (
        (change.path, _added_to_description(change, contents))
        for change in compared
        if _CORE_METADATA.fullmatch(change.path) and change.old and change.new
    )
    return tuple(
        AuthorNote(
            Place(path, lines[0][0]),
            tuple(text for _, text in lines[:NOTE_LINES]),
            len(lines[NOTE_LINES:]),
        )
        for path, lines in (in_files if any(lines for _, lines in in_files) else in_description)
        if lines
    )


def _added_lines(change: FileChange, contents: Contents) -> Numbered:
    """List the added lines with their numbers, without blank ones and those that only changed spacing."""
    body = diff_body(contents.read(change.old), contents.read(change.new), ignore_space=True)
    added = lines_with("+", parse_hunks(body))
    return [(line.new, line.text.rstrip()) for line in added if line.text.strip()]


def _added_to_description(change: FileChange, contents: Contents) -> Numbered:
    """List the new lines of the description's notes, with the headings above them.

    A heading such as "Fixed" is included even if the diff does not show it as new.
    """
    text = decode(contents.read(change.new))
    lines = [line.rstrip() for line in split_lines(text)]
    if re.search(r"^Description:", text.replace("\r", "").partition("\n\n")[0], re.MULTILINE):
        lines = [_HEADER_INDENT.sub("", line) for line in lines]
    if not (notes := list(_lines_of_notes(lines))):
        return []
    added = {number for number, _ in _added_lines(change, contents)}
    quoted: dict[int, str] = {}
    for number, heading in notes:
        if number in added:
            quoted |= {at: lines[at - 1] for at in (heading, number) if at}
    return list(quoted.items())


def _lines_of_notes(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the number of each line below a title such as "Changelog", with its heading's number or 0."""
    styles: list[str] = []  # of underlines; each new one is a level deeper
    notes_level = heading = 0
    fenced = False
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=False), 1):
        fenced ^= line.startswith("```")
        level, title = 0, line
        if not fenced and (match := _HASH_HEADING.fullmatch(line)):
            level, title = len(match[1]), match[2]
        elif not fenced and line and _UNDERLINE.fullmatch(following):
            styles += {following[0]} - set(styles)
            level = styles.index(following[0]) + 1
        if level and _NOTES_TITLE.fullmatch(title[:200]) and not 0 < notes_level < level:
            notes_level, heading = level, 0
            continue
        if level and level <= notes_level and not _VERSION_TITLE.search(title):
            notes_level = 0
        heading = number if level else heading
        if notes_level:
            yield number, heading
