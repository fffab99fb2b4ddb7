"""What a review's report says, in every format, and what of it goes first when room is short."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from wheelog.model.errors import UsageError
from wheelog.model.text import count
from wheelog.reviews.outdated.results import OutdatedPackage
from wheelog.reviews.report import breaks
from wheelog.reviews.report.breaks import Broken, Group
from wheelog.reviews.results import (
    MOST_TRIED,
    CallChanges,
    Change,
    Impact,
    NotReviewed,
    PackageFinding,
    Remedy,
    RemedyNote,
    Review,
    Searched,
)
from wheelog.wording import Part, plain
from wheelog.wording.notes import advisory_phrase

OWN_CODE = "your code"
ADVICE = "Reading cannot show that an upgrade works: run your tests."
NAMED_REQUIRERS = 4
CALLS_SHOWN = 10


class Report(NamedTuple):
    """The part of a review that is shown. `left_out` is the sentence that counts the rest."""

    review: Review
    groups: list[Group]  # all impacts; `own`, `broken` and `rest` hold the same in the report's order
    findings: list[PackageFinding]
    changes: list[Change]
    not_reviewed: list[NotReviewed]
    limits: list[str]
    left_out: str
    own: list[Group]
    broken: list[Broken]
    rest: list[Group]
    fold: str  # the title under which `rest` is folded; empty if it is too short for that
    beneath: list[CallChanges]

    @property
    def other_findings(self) -> list[PackageFinding]:
        """List the findings that no entry of `broken` shows."""
        return [one for one in self.findings if not breaks.is_unmet(one)]


def whole_report(review: Review) -> Report:
    """Return the report with nothing left out."""
    return _report(review, _pieces(review), [], 0)


def fitted(review: Review, draw: Callable[[Report], str], max_chars: int | None) -> str:
    """Draw as much of the report as fits in `max_chars`, dropping the least important pieces first."""
    whole = draw(whole_report(review))
    if not max_chars or len(whole) <= max_chars:
        return whole
    pieces = _pieces(review)

    def text(kept: int) -> str:
        return draw(_report(review, pieces[:kept], pieces[kept:], max_chars))

    fitting = bisect_right(range(min(len(pieces), max_chars)), max_chars, key=lambda kept: len(text(kept)))
    if not fitting:
        raise UsageError(f"--max-chars is too small: the report's first lines alone take {len(text(0)):,}.")
    return text(fitting - 1)


Piece = Impact | CallChanges | PackageFinding | Change | NotReviewed | Remedy | RemedyNote | str


def _pieces(review: Review) -> list[Piece]:
    """List all that a report can show, by importance. Each change gets one line before any gets two."""
    firsts, others = [], []
    own, leading, rest = breaks.arranged(review)
    for places in (*breaks.alike(own), *breaks.alike(chain(*leading.values(), rest))):
        firsts.append(places[0])
        others += places[1:]
    others.sort(key=lambda impact: (impact.category != "breaking", bool(impact.user)))
    # The line that stands for a locked package comes before those of a change that another shares.
    heads = [one for impacts in leading.values() for one in impacts[:1]]
    pieces: list[Piece] = [
        *(impact for impact in firsts if impact.category == "breaking" and not impact.user),
        *filter(breaks.is_unmet, review.findings),
        *heads,
        *breaks.all_remedies(review),
        *(impact for impact in firsts if impact.category == "breaking"),
        *(one for one in review.not_reviewed if is_pressing(one)),
        *(impact for impact in firsts if impact.category != "breaking"),
        *review.findings,
        *_limits(review),
        *review.changes,
        *(one for one in review.not_reviewed if not is_pressing(one)),
        *others,
        *review.beneath[:CALLS_SHOWN],
    ]
    return list(dict.fromkeys(pieces))


def unread_paths(entry: NotReviewed) -> list[str]:
    """List the entry's files that may hide something, and that `ignore` does not accept."""
    return sorted({*entry.may_hide_impacts, *entry.may_hide_findings})


def is_pressing(entry: NotReviewed) -> bool:
    return entry.failed or bool(unread_paths(entry))


def _report(review: Review, kept: Sequence[Piece], dropped: Sequence[Piece], max_chars: int) -> Report:
    shown = set(kept)
    own, leading, rest = breaks.arranged(review)
    nouns = {Impact: "impact", PackageFinding: "finding", Change: "package"}
    missing = Counter(nouns.get(type(piece), "note") for piece in dropped)
    tally = ", ".join(count(number, noun) for noun, number in missing.items())
    return Report(
        review,
        breaks.groups(review.impacts, shown),
        [one for one in review.findings if one in shown],
        [one for one in review.changes if one in shown],
        [one for one in review.not_reviewed if one in shown],
        [one for one in kept if isinstance(one, str)],
        tally and f"Left out to fit {max_chars:,} characters: {tally}.",
        breaks.groups(own, shown),
        list(breaks.entries(review, leading, shown)),
        breaks.groups(rest, shown),
        breaks.rest_title(rest) if len(rest) >= breaks.FEWEST_FOLDED else "",
        [one for one in kept if isinstance(one, CallChanges)],
    )


def unchanged(review: Review) -> str:
    """Return the sentence for two locks that lock the same things."""
    unpinned = len(review.not_reviewed)
    aside = f" ({count(unpinned, 'entry', 'entries')} not on an index or not pinned)" if unpinned else ""
    return f"No locked package changed between `{review.old}` and `{review.new}`{aside}."


def lead(review: Review) -> str:
    """Sum up the whole review in one line."""
    statuses = Counter[str](change.status for change in review.changes)
    order = ("upgraded", "downgraded", "added", "removed")
    versions = ", ".join(f"{statuses[status]:,} {status}" for status in order if status in statuses)
    categories = ", ".join(
        f"{n:,} {name}" for name, n in Counter(one.category for one in review.impacts).items()
    )
    failed = len({one.package for one in review.not_reviewed if one.failed})
    files = sum(len(unread_paths(one)) for one in review.not_reviewed)
    unread = " and ".join(count(n, noun) for n, noun in ((failed, "package"), (files, "file")) if n)
    within = " in what was read" if review.not_reviewed else ""
    named = len({one for change in review.changes for one in change.advisories})
    sentences = [
        f"Packages: {versions}" if versions else f"No version of a package on an index changed{within}",
        f"Impacts: {categories or 'none found' + within}" if versions else "",
        f"Findings: {len(review.findings):,}" if review.findings else "",
        f"Advisories named in the notes: {named:,}" if named else "",
        f"Ignored: {review.ignored:,}" if review.ignored else "",
        f"Incomplete: {unread} could not be read" if unread else "",
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def _limits(review: Review) -> list[str]:
    """List the sentences that say where the review looked, and what it could not see."""
    limits = where_searched(review.searched)
    if review.remedies or review.remedy_notes:
        limits.append(f"The search for a remedy reads at most {MOST_TRIED} releases of a package.")
    if review.native:
        limits.append(f"Native code changed, and is not read, in {', '.join(review.native)}.")
    return limits


def where_searched(searched: Searched) -> list[str]:
    """List the sentences that say where uses were sought, and which cannot be seen."""
    if not (searched.packages or searched.own_files):
        return []
    folder = searched.source and f" in `{searched.source}`"
    own = f"{count(searched.own_files, 'Python file')} of yours{folder}"
    hint = "" if searched.own_files else " Name your code's folder with `--source`."
    return [
        f"Uses were sought in {own} and in {count(searched.packages, 'locked package')}, "
        f"as they run on `{searched.platform}`.{hint}",
        "Not seen: most changes inside function bodies, the types of arguments, computed names, and "
        "objects whose class no annotation states.",
    ]


def versions(change: Change | Impact | CallChanges) -> str:
    """Return "1.0 → 2.0", or the only version of a package that is added or removed."""
    if change.old and change.new:
        return f"{change.old} → {change.new}"
    return change.new or change.old or ""


def cause(impact: Impact) -> str:
    """Name the upgrade behind an impact, as in "httpx 0.27.2 → 0.28.0"."""
    return f"{impact.package} {versions(impact)}" + ("" if impact.new else ", removed")


def advice(impact: Impact) -> str:
    """Quote the authors' advice, or return "" if there is none or the message has it already."""
    return (
        f"Its authors say: “{impact.advice}”" if impact.advice and impact.advice not in impact.message else ""
    )


def place(found: Impact | PackageFinding | CallChanges) -> str:
    """Return "path:line", or as much of that as is known."""
    return (found.path or "") + (f":{found.line}" if found.path and found.line else "")


def advisories(change: Change | OutdatedPackage) -> str:
    """List all advisories that the notes of the passed releases name, or return ""."""
    return plain(advisory_phrase(change.advisories, len(change.advisories)))


def beneath_title(review: Review) -> str:
    return (
        f"Code changed in or beneath {count(len(review.beneath), 'thing')} that you call, which is no impact"
    )


def beneath_lines(report: Report) -> list[str]:
    """List a sentence for each call that is shown, and then one on how to see the rest."""

    def line(call: CallChanges) -> str:
        nearest = ", ".join(f"`{'.'.join(one.name.split('.')[-2:])}`" for one in call.nearest)
        more = f" and {call.changed - len(call.nearest):,} more" * (call.changed > len(call.nearest))
        return f"`{call.symbol}` at `{place(call)}` ({call.package} {versions(call)}): {nearest}{more}"

    unshown = len(report.review.beneath) - len(report.beneath)
    rest = f"The JSON has {unshown:,} more. " * bool(unshown)
    hint = "For the chains and the diffs, run `wheelog diff PKG OLD NEW --symbol NAME`."
    return [*map(line, report.beneath), rest + hint] if report.beneath else []


def asked_by(change: Change | OutdatedPackage) -> str:
    """Say why a package is in the lock: "direct", "top-level", "indirect", or "via" its requirers."""
    if change.direct or not change.required_by:
        return "direct" if change.direct else "top-level" if change.direct is None else "indirect"
    more = len(change.required_by) - NAMED_REQUIRERS
    return (
        "via " + ", ".join(change.required_by[:NAMED_REQUIRERS]) + (f" and {more} more" if more > 0 else "")
    )


def parts(text: str) -> list[Part]:
    """Split a text at its backticks into prose and code. A stray one only changes what is shown as code."""
    return [Part(piece, bool(at % 2)) for at, piece in enumerate(text.split("`")) if piece]
