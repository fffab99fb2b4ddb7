"""A package's Atom feed, and the overview that the home page is made from."""

from collections.abc import Sequence
from typing import Any

from wheelog.model.comparison import Comparison
from wheelog.model.releases import Release
from wheelog.render import urls, wording
from wheelog.render.assets import Templates
from wheelog.render.templating import render_text

FEED_ENTRIES = 100
OVERVIEW_ENTRIES = 20


def render_feed(
    comparisons: Sequence[Comparison], base_url: str, feed_id: str | None, templates: Templates
) -> bytes:
    """`base_url` is the package folder's address; when it is empty, links are relative to the feed."""
    entries = []
    for comparison in _newest_first(comparisons)[:FEED_ENTRIES]:
        page = base_url + urls.release_url(comparison.version)
        content = render_text(
            templates,
            "feed-entry.html",
            comparison=comparison,
            sections=wording.sections(comparison, for_page=True),
            places=urls.Places(comparison),
            page=page,
            root=base_url,
        )
        entries.append(
            {"comparison": comparison, "url": page, "updated": _moment(comparison), "content": content}
        )
    package = comparisons[0].package
    # Without `feed_id`, the ids are the same on every site, as in the feeds that are already published.
    urn = ":".join(filter(None, ["urn:wheelog", feed_id, package]))
    return render_text(
        templates,
        "feed.xml",
        package=package,
        urn=urn,
        entries=entries,
        total=len(comparisons),
        base_url=base_url,
    ).encode()


def overview(releases: Sequence[Release], comparisons: Sequence[Comparison]) -> dict[str, Any]:
    return {
        "package": comparisons[0].package,
        "releases": len(releases),
        "newest": comparisons[-1].version,
        "latest": [
            {
                "version": comparison.version,
                "date": comparison.new.release.date,
                "moment": _moment(comparison),
                "labels": wording.release_labels(comparison.new.release),
                "headline": wording.headline(comparison),
                "parts": [part[:2] for part in wording.headline_parts(comparison)],
            }
            for comparison in _newest_first(comparisons)[:OVERVIEW_ENTRIES]
        ],
    }


def _moment(comparison: Comparison) -> str:
    """Without an upload time, the archive's own: never the clock, which would change every build."""
    return comparison.new.release.artifact.uploaded or comparison.new.built


def _newest_first(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """By upload time, so that a late backport comes to the top; by version where times are unknown."""
    dated = all(comparison.new.release.artifact.uploaded for comparison in comparisons)
    return (sorted(comparisons, key=_moment) if dated else list(comparisons))[::-1]
