"""A review for programs: its JSON, and annotations for GitHub Actions."""

import json
import posixpath
from collections.abc import Iterator
from dataclasses import asdict, replace

from wheelog.model.text import visible
from wheelog.reviews.outdated.results import Outdated
from wheelog.reviews.report import breaks
from wheelog.reviews.report import content as words
from wheelog.reviews.results import Impact, NotReviewed, PackageFinding, Review

_LEVELS = {"breaking": "error", "unsure": "warning"}


def review_json(review: Review | Outdated) -> str:
    return json.dumps({"format": review.format} | asdict(review), indent=1) + "\n"


def review_annotations(review: Review) -> str:
    """Return the review as annotations for GitHub Actions, followed by its one-line summary.

    The most pressing come first, because a step shows only ten of each level. Whatever is not in the
    project's own code is annotated on the lock file.
    """
    if review.same:
        return f"{visible(words.unchanged(review))}\n"
    return "".join(f"{line}\n" for line in (*annotations(review), words.lead(review)))


def annotations(review: Review) -> list[str]:
    review = replace(review, new=review.new.partition(", ")[0])  # of several locks, the first
    lines = [line for one in review.not_reviewed if words.is_pressing(one) for line in _gaps(one, review)]
    lines += (_impact(one, review) for one in review.impacts if _is_own_break(one))
    lines += (_finding(found, review) for found in review.findings if breaks.is_unmet(found))
    lines += (
        annotation("notice", f"{one.action}: {one.package}", breaks.remedy_text(one), review.new)
        for one in breaks.all_remedies(review)
    )
    lines += (_impact(one, review) for one in review.impacts if not _is_own_break(one))
    lines += (_finding(found, review) for found in review.findings if not breaks.is_unmet(found))
    lines += (
        line for one in review.not_reviewed if not words.is_pressing(one) for line in _gaps(one, review)
    )
    return lines


def _is_own_break(impact: Impact) -> bool:
    return impact.category == "breaking" and not impact.user


def _impact(impact: Impact, review: Review) -> str:
    level, title = _LEVELS.get(impact.category, "notice"), f"{impact.category}: {words.cause(impact)}"
    message = ". ".join(filter(None, (f"{impact.symbol} {impact.message}", words.advice(impact))))
    if impact.user:
        return annotation(level, title, f"{impact.user}, {words.place(impact)}: {message}", review.new)
    return annotation(level, title, message, posixpath.join(review.searched.source, impact.path), impact.line)


def _finding(found: PackageFinding, review: Review) -> str:
    message = ": ".join(filter(None, (words.place(found), found.message)))
    return annotation("warning", f"{found.kind}: {found.package} {found.version}", message, review.new)


def _gaps(entry: NotReviewed, review: Review) -> Iterator[str]:
    """Yield an annotation for each unread file that may hide something, or else one for the entry."""
    title = f"{entry.package or words.OWN_CODE} is not reviewed"
    paths = words.unread_paths(entry)
    for path in paths:
        file = review.new if entry.package else posixpath.join(review.searched.source, path)
        yield annotation("warning", f"{title} in full", f"{path} could not be read as Python", file)
    if not paths:
        yield annotation("error" if entry.failed else "notice", title, entry.reason, review.new)


def annotation(level: str, title: str, message: str, file: str, line: int = 1) -> str:
    """Return one workflow command. `visible` removes line breaks, so no text can start a second one."""

    def escaped(text: str, marks: str = "%") -> str:
        return "".join(f"%{ord(mark):02X}" if mark in marks else mark for mark in visible(text))

    where = f"file={escaped(posixpath.normpath(file), '%:,')},line={line}"
    return f"::{level} {where},title={escaped(title, '%:,')}::{escaped(message)}"
