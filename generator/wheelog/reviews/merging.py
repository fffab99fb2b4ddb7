"""One review from those of several locks, or of several systems."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wheelog.reviews.results import Change, Impact, NotReviewed, Review, Searched


def merged_review(reviews: Sequence[Review]) -> Review:
    """Join the reviews. Paths of own code then start from the folder that holds all their sources."""
    sources = {review.searched.source for review in reviews}
    common = os.path.commonpath([os.path.abspath(source) for source in sources])
    source = min(sources) if len(sources) == 1 else Path(os.path.relpath(common)).as_posix()

    def from_common(path: str, review: Review) -> str:
        return Path(os.path.relpath(review.searched.source, common), path).as_posix()

    def moved(impact: Impact, review: Review) -> Impact:
        return impact if impact.user else replace(impact, path=from_common(impact.path, review))

    def moved_gap(gap: NotReviewed, review: Review) -> NotReviewed:
        paths = tuple(from_common(path, review) for path in gap.may_hide_impacts)
        return gap if gap.package else replace(gap, may_hide_impacts=paths)

    changes: dict[object, Change] = {}
    for change in (change for review in reviews for change in review.changes):
        changes.setdefault((change.package, change.old, change.new), change)
    # Locks of one folder search the same files, and mostly the same packages.
    by_source = [[one.searched for one in reviews if one.searched.source == folder] for folder in sources]
    return Review(
        ", ".join(dict.fromkeys(review.old for review in reviews)),
        ", ".join(dict.fromkeys(review.new for review in reviews)),
        all(review.same for review in reviews),
        tuple(changes.values()),
        tuple(moved(impact, review) for review in reviews for impact in review.impacts),
        tuple(finding for review in reviews for finding in review.findings),
        tuple(moved_gap(gap, review) for review in reviews for gap in review.not_reviewed),
        searched=Searched(
            source,
            sum(max(one.own_files for one in alike) for alike in by_source),
            sum(max(one.packages for one in alike) for alike in by_source),
            reviews[0].searched.platform,
        ),
        beneath=tuple(
            replace(one, path=from_common(one.path, review)) for review in reviews for one in review.beneath
        ),
        native=tuple(sorted({name for review in reviews for name in review.native})),
        remedies=tuple(dict.fromkeys(one for review in reviews for one in review.remedies)),
        remedy_notes=tuple(dict.fromkeys(one for review in reviews for one in review.remedy_notes)),
    )
