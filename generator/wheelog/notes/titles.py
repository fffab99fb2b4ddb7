"""Which version, if any, a changelog's heading stands for."""

import re

from wheelog.sources.versions import parse_version

LONGEST_TITLE = 300
_LINK = re.compile(r"\[([^][]*)](?:\([^()]*\)|\[[^][]*])|`([^`<]*)<[^<>]*>`_*")
_DECORATION = re.compile(r"<[^<>]*>|\{[^{}]*}|:\w+:(?=`)|`_+|[*`\\]|(?<!\w)_+|_+(?!\w)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    rf"\d{{4}}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{{4}}|\d\d?/\d\d?/\d\d|\d{{8}}"
    rf"|{_MONTH}\.?,? \d|\d\d?(?:st|nd|rd|th)?[ -]{_MONTH}"
)
_STAGE = r"(?:alpha|beta|preview|pre|rc|dev|post)"
_TITLE = re.compile(
    r"\W*(?:\d{4}[-/]\d\d[-/]\d\d\W+)?(?P<before>\D*?|\S+ (?:version |release )?)(?<![\w.])v?\.?"
    rf"(?P<version>(?:\d+!)?\d+(?:\.\d+)*(?:[-._]?(?:{_STAGE}|[abc])(?:[-.]?\d+)?(?![a-z]))*+)"
    rf"(?: \(?(?P<stage>(?:{_STAGE}|release candidate|[ab](?=\d))(?:[ .]?\d{{1,2}})?)\b\)?)?"
    r"(?![\w+]|\.[\w*]|-[a-z]|-\d+(?![-\d]))(?P<after>.*)"
)
_LEADING_WORDS = re.compile(
    r"(?:what.?s new|new|news|(?:major )?changes|change ?log|release notes)(?: (?:in|for))?\b"
    r"|\b(?:version|revision|released?|ver|rel|patch|bugfix|hotfix)\b"
)
# What may follow the version: a date, a remark set off by punctuation, or a few known words.
_TRAILER = re.compile(
    rf"]?\s*(?:$|[^\w\s]|{_DATE}|(?:on|released?|final|unreleased|yanked|lts|change ?log|changes|notes)\b)"
)
_OTHER_VERSION = re.compile(rf"\W*(?:(?:and|to) )?v?(?!{_DATE})\d+\.[\dx]")
_BARE_TRAILER = re.compile(rf"[]\s:=-]*(?:\([^()]*\)[\s:=]*)?|\W*(?:released? )?(?:on )?(?:{_DATE}).{{0,30}}")
_UNRELEASED = re.compile(r"\W*(?:unreleased|upcoming|in development|next (?:release|version))\b.{0,30}")
_NOTES_TITLE = re.compile(
    r"\W*((recent|latest|full|release|version) )?"
    r"(change ?log|changes|history|news|release (notes|information)|what.?s new)( (in|for|since) .*)?\W*"
)
_CATEGORY = re.compile(
    r"\W*(?:(?:new|other|breaking|minor|major|api|bug|security|internal|what.s) ?)*"
    r"(?:added|changed|changes|deprecat\w+|removed|removals|fixed|fixes|features?|security|improvements"
    r"|enhancements|documentation|docs|misc\w*|highlights|performance|dependencies|contributors)\W*"
)


def version_of(title: str, package: str, bare: bool = False) -> str | None:
    """Return the version that the title is the heading of, or None if it at most mentions one.

    A `bare` line, which nothing marks as a heading, may hold little more than a version and a date.
    """
    found = re.search(r"\d", title) and _TITLE.fullmatch(_plain(title))
    if not found:
        return None
    before, version, stage, after = found.group("before", "version", "stage", "after")
    if squashed(_LEADING_WORDS.sub("", before)) not in ("", squashed(package)):
        return None
    if not _TRAILER.match(after) or _OTHER_VERSION.match(after):
        return None
    if bare and not _BARE_TRAILER.fullmatch(after):
        return None
    if "." not in version and not (before.strip() or found[0].startswith("v")):
        return None  # a year, or the number of a chapter
    return version_key(version + (stage or "").replace("release candidate", "rc").replace(" ", ""))


def version_key(version: str) -> str:
    """Return one spelling for all those of a version, such as "v1.0.0" and "1.0"."""
    parsed = parse_version(version)
    if not parsed:
        return version.lower()
    numbers = re.sub(r"(\.0)+$", "", parsed.base_version)
    return numbers + ".0" * ("." not in numbers) + str(parsed).removeprefix(parsed.base_version)


def squashed(name: str) -> str:
    """Return a project's name without what differs between its spellings: "PyYAML" gives "yaml"."""
    return re.sub(r"^py(?:thon)?(?=.)|(?<=.)(?:py(?:thon)?|\d)$", "", re.sub(r"[\W_]", "", name.lower()))


def is_unreleased(title: str) -> bool:
    return bool(_UNRELEASED.fullmatch(_plain(title)))


def is_notes_title(title: str) -> bool:
    """Tell whether the title opens a changelog, as "Release Information" does in a description."""
    return bool(_NOTES_TITLE.fullmatch(_plain(title)))


def is_category(title: str) -> bool:
    """Tell whether the title only sorts a release's changes, as "Bug fixes" does."""
    return bool(_CATEGORY.fullmatch(_plain(title)))


def _plain(title: str) -> str:
    unlinked = _LINK.sub(lambda link: link[1] or link[2] or "", title[:LONGEST_TITLE])
    return " ".join(_DECORATION.sub("", unlinked).lower().split())
