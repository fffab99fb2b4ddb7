"""A package's changelog as one Markdown document, which links to nothing."""

from collections.abc import Mapping, Sequence

from wheelog.config.settings import Settings
from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.templating import render_text
from wheelog.model.comparison import Comparison
from wheelog.model.releases import Release


def changelog_markdown(
    package: str,
    releases: Sequence[Release],
    summarised: Mapping[str, Comparison],
    left_out: int,
    status: str,
    settings: Settings,
) -> str:
    """Return the document. `summarised` has the comparison that speaks for each readable release."""
    text = render_text(
        Templates(settings.templates_dir),
        "changelog.md",
        pasted=True,
        package=package,
        rows=[(release, summarised.get(release.version)) for release in releases],
        versions={release.version for release in releases},
        left_out=left_out,
        status=status,
        link=lambda markdown, place: markdown,
        line_limit=settings.max_line_length,
    )
    return text.rstrip("\n") + "\n"
