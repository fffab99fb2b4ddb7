"""The home page of a lock's site: the table of its packages, with its JSON."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wheelog.formats.markdown.assets import Templates
from wheelog.formats.markdown.templating import Files, render_page
from wheelog.model.api import Category
from wheelog.reviews.outdated import report
from wheelog.reviews.outdated.results import OutdatedPackage
from wheelog.reviews.report import breaks, content
from wheelog.reviews.report.breaks import Group
from wheelog.site.locks.folders import RowLinks
from wheelog.site.locks.privacy import Published, Withheld

# Of the lines that one change touches in locked packages. The JSON has them all.
PLACES_SHOWN = 3


class TableRow(NamedTuple):
    package: OutdatedPackage
    links: RowLinks | None  # None if its pages could not be made
    own: list[Category]  # of each impact, shown or not
    locked: list[Category]
    groups: list[Group]
    withheld: int
    labels: list[str]

    @property
    def anchor(self) -> str:
        return f"impacts-{self.package.package}-{self.package.pinned}"

    @property
    def topics(self) -> list[str]:
        """List the filters that keep this row."""
        row = self.package
        applying = {
            "direct": report.seems_direct(row),
            "security": row.advisories,
            "breaking": "breaking" in self.own + self.locked,
            "own": self.own,
            "clear": row.clear_to == row.latest,
            "held": row.held_back_by,
        }
        return [topic for topic, applies in applying.items() if applies]


def home_files(
    published: Published,
    links: Mapping[tuple[str, str], RowLinks],
    packages: Sequence[str],
    templates: Templates,
    built_on: str,
) -> Files:
    """Return the home page's files. `links` are by package and pin; `packages` are those with a folder."""
    outdated = published.outdated

    def table_row(row: OutdatedPackage, withheld: Withheld) -> TableRow:
        shown = {
            *report.own(row),
            *(one for alike in breaks.alike(report.locked(row)) for one in alike[:PLACES_SHOWN]),
        }
        kinds = {
            one.kind for one in outdated.findings if (one.package, one.version) == (row.package, row.pinned)
        }
        leads = links.get((row.package, row.pinned))
        return TableRow(
            row,
            leads,
            [*withheld.own, *(one.category for one in report.own(row))],
            [*withheld.locked, *(one.category for one in report.locked(row))],
            breaks.groups(row.impacts, shown),
            len(withheld.own) + len(withheld.locked),
            ["direct"] * bool(row.direct) + ["failed"] * (not leads) + ["yanked"] * ("yanked" in kinds),
        )

    rows = list(map(table_row, outdated.packages, published.withheld))
    judged = {row.package for row in outdated.packages}
    lead = report.lead(outdated, sum("breaking" in row.topics for row in rows))
    folder = f"home.{templates.assets_folder}"  # no package's normalised name has a dot
    return (
        {folder + name: data for name, data in templates.assets.items()}
        | {"packages.json": json.dumps(list(packages)).encode()}
        | {"outdated.json": f"{json.dumps(published.record(), indent=1)}\n".encode()}
        | render_page(
            templates,
            "lock",
            "",
            report.TITLE,
            lead,
            data={"packages": " ".join(packages), "assets": folder},
            feed="feed.xml",
            lead=lead,
            outdated=outdated,
            rows=rows,
            topics=Counter(topic for row in rows for topic in row.topics),
            failed=[one for one in outdated.not_reviewed if one.failed and one.package not in judged],
            left_out=published.left_out,
            on_private=published.on_private,
            report=report,
            words=content,
            built_on=built_on,
        )
    )
