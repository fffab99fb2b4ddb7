"""A lock's site, top to bottom: decide what may be shown, write each package's folder, then the home page."""

import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from wheelog.formats.markdown.assets import Templates
from wheelog.model.errors import WheelogError
from wheelog.reviews.outdated.results import OutdatedPackage
from wheelog.reviews.outdated.survey import Survey
from wheelog.reviews.results import NotReviewed
from wheelog.runtime.progress import log, say
from wheelog.site import pipeline
from wheelog.site.build.layouts import SiteLayout, standalone
from wheelog.site.build.root import Root, build_date
from wheelog.site.locks.feed import lock_feed
from wheelog.site.locks.folders import RowLinks, remove_folders_but, write_folder
from wheelog.site.locks.home import home_files
from wheelog.site.locks.privacy import Published, published
from wheelog.site.scaffold import LOCK_SITE_NAME


def build(survey: Survey, layout: SiteLayout) -> tuple[int, list[str]]:
    """Generate the changelog and build the site. Return its size, and the packages that failed."""
    shown = published(survey)
    fill = partial(_generate, survey, shown, layout.root)
    return pipeline.build_with(fill, list(_rows_by_package(shown)), survey.project.settings, layout)


def build_standalone(survey: Survey, out: Path) -> list[str]:
    """Build the site into `out`, whatever mkdocs.yml says. Return the packages that failed."""
    settings = survey.project.settings
    return build(survey, standalone(settings, out, settings.site_url or "", LOCK_SITE_NAME))[1]


def generate(survey: Survey, root: Root) -> list[str]:
    """Bring the changelog's root up to date, and return the packages that failed."""
    with pipeline.only_writer(root.path):
        return _generate(survey, published(survey), root, lambda package: None)


def _generate(survey: Survey, shown: Published, root: Root, after_each: Callable[[str], None]) -> list[str]:
    outdated, settings = survey.outdated, survey.project.settings
    failures = [one for one in outdated.not_reviewed if one.failed]
    for one in failures:
        log.error(f"{one.package or 'your code'}: {one.reason}")
    failed = [one.package or "your code" for one in shown.outdated.not_reviewed if one.failed]
    if failures and not (outdated.packages or outdated.current):
        raise WheelogError("every package failed, so nothing was changed.")

    by_package = _rows_by_package(shown)
    root.claim(by_package)
    root.path.mkdir(parents=True, exist_ok=True)
    links: dict[tuple[str, str], RowLinks] = {}
    unwritten = []
    for package, rows in by_package.items():
        try:
            links |= zip(
                ((package, row.pinned) for row in rows), write_folder(root, survey, rows), strict=True
            )
        except OSError:  # a full disk fails them all
            raise
        except Exception as error:
            # Not even a bug in wheelog takes the other packages down; it does keep its traceback.
            log.error(f"{package}: {error if isinstance(error, WheelogError) else traceback.format_exc()}")
            unwritten.append(
                NotReviewed(package, "its pages could not be made; the build's log says why", True)
            )
        else:
            after_each(package)
    packages = sorted({package for package, _ in links})
    remove_folders_but(root, packages)

    gaps = (*unwritten, *shown.outdated.not_reviewed)
    shown = replace(shown, outdated=replace(shown.outdated, not_reviewed=gaps))
    templates, built_on = Templates(settings.templates_dir), build_date()
    feed = lock_feed(root, packages, settings.feed_id, templates, built_on)
    root.write_home(home_files(shown, links, packages, templates, built_on) | {"feed.xml": feed})
    for sentence in shown.left_out:
        say(sentence)
    return list(dict.fromkeys([*failed, *(one.package or "" for one in unwritten)]))


def _rows_by_package(shown: Published) -> dict[str, list[OutdatedPackage]]:
    rows: dict[str, list[OutdatedPackage]] = {}
    for row in sorted(shown.outdated.packages, key=lambda row: row.package):
        rows.setdefault(row.package, []).append(row)
    return rows
