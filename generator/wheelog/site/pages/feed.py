"""A package's Atom feed, and the overview that the home page is made from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from wheelog import wording
from wheelog.cache.package import PackageCache
from wheelog.formats import urls
from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.notes import page_linker
from wheelog.formats.markdown.templating import render_text
from wheelog.model.comparison import Brief, FinalRange
from wheelog.model.releases import Release
from wheelog.site.history import Upgrade
from wheelog.site.pages.timeline import PinMark
from wheelog.wording.lines import lead_in

FEED_ENTRIES = 100
OVERVIEW_ENTRIES = 20


class FeedEntry(NamedTuple):
    version: str
    date: str
    updated: str
    url: str
    labels: list[str]
    topics: list[str]
    headline: str
    parts: list[tuple[str, bool]]  # of the headline: text, and whether it is code
    content: str


def feed_entry(
    cache: PackageCache, upgrade: Upgrade, whole: FinalRange | None, base_url: str, templates: Templates
) -> FeedEntry:
    """Return a release's entry. Its links start with `base_url`, or else are relative to the feed.

    For a final after pre-releases, the upgrade is its `whole` range.
    """
    comparison = upgrade.comparison(cache)
    release, headline = comparison.new.release, wording.headline_parts(comparison)
    if whole:
        headline = (wording.Part(lead_in(whole)), *headline)
    page = base_url + urls.release_url(release.version)
    content = render_text(
        templates,
        "feed-entry.html",
        comparison=comparison,
        headline=headline,
        sections=wording.sections(comparison, for_page=True),
        places=urls.places_of(comparison, whole),
        note_link=page_linker(comparison, urls.places_of(comparison, whole), page, base_url),
        page=page,
        root=base_url,
    )
    labels, parts = wording.release_labels(release), [part[:2] for part in headline]
    return FeedEntry(
        release.version,
        release.date,
        _moment(release, comparison.new.built),
        page,
        labels,
        wording.topics(comparison),
        wording.plain(headline),
        parts,
        content,
    )


def in_feed(briefs: Sequence[Brief]) -> list[Brief]:
    """Return the feed's releases, newest first: by upload time if all have one, so a late backport leads."""
    if all(brief.release.artifact.uploaded for brief in briefs):
        briefs = sorted(briefs, key=lambda brief: _moment(brief.release, brief.built))
    return list(briefs)[::-1][:FEED_ENTRIES]


def render_feed(
    package: str,
    total: int,
    entries: Sequence[FeedEntry],
    base_url: str,
    feed_id: str | None,
    templates: Templates,
) -> bytes:
    # Without `feed_id`, the ids are the same on every site, as in the feeds that are already published.
    urn = ":".join(filter(None, ["urn:wheelog", feed_id, package]))
    return render_text(
        templates,
        "feed.xml",
        package=package,
        urn=urn,
        entries=entries,
        total=total,
        base_url=base_url,
    ).encode()


def overview(
    package: str,
    releases: Sequence[Release],
    entries: Sequence[FeedEntry],
    status: str,
    pins: Sequence[PinMark],
) -> dict[str, Any]:
    readable = [release for release in releases if not release.gap]
    finals = [release.version for release in readable if not release.prerelease]
    shown = ("version", "date", "labels", "topics", "headline", "parts")
    return {
        "package": package,
        "releases": len(releases),
        "newest": readable[-1].version,
        "newest_final": finals[-1] if finals else None,
        "status": status,
        "pins": [pin.version for pin in pins],
        "latest": [
            {key: getattr(entry, key) for key in shown} | {"moment": entry.updated}
            for entry in entries[:OVERVIEW_ENTRIES]
        ],
    }


def _moment(release: Release, built: str) -> str:
    """Return the upload time, or else the archive's own. The clock would change it in every build."""
    return release.artifact.uploaded or built
