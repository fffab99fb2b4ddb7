"""The whole job, top to bottom: from a list of packages to a site."""

import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from wheelog.cache.briefs import load_briefs
from wheelog.cache.call_graphs import store_calls
from wheelog.cache.opening import lock_of, pages_folder
from wheelog.cache.stages import code_version
from wheelog.changelog import Changelog, with_changelog
from wheelog.config.project import Project
from wheelog.config.settings import Settings
from wheelog.formats.markdown.assets import Templates
from wheelog.model.errors import WheelogError
from wheelog.model.keys import key_of
from wheelog.model.remembering import forget_package
from wheelog.model.tree import ReleaseTree
from wheelog.release_notes import ReleaseNotes
from wheelog.runtime.locks import exclusive
from wheelog.runtime.progress import log, say, warn
from wheelog.site.build.budget import Budget, read_weights, write_weights
from wheelog.site.build.known_files import KnownFiles
from wheelog.site.build.layouts import SiteLayout, standalone
from wheelog.site.build.root import Root, build_date
from wheelog.site.build.writer import PRIVATE, Folder
from wheelog.site.data.write_data import writing_data
from wheelog.site.history import Causes, History
from wheelog.site.outputs import OutputWriter
from wheelog.site.pages.owner_notes import notes_digest
from wheelog.site.pages.package import home_files
from wheelog.site.pages.timeline import PinMark
from wheelog.site.pages.write_pages import write_pages


def build(project: Project, layout: SiteLayout, merge: bool) -> tuple[int, list[str]]:
    """Generate the changelog and build the site. Return its size, and the packages that failed."""
    fill = partial(_generate, project, layout.root, merge)
    return build_with(fill, list(project.packages), project.settings, layout)


def build_with(
    fill: Callable[[Callable[[str], None]], list[str]],
    packages: list[str],
    settings: Settings,
    layout: SiteLayout,
) -> tuple[int, list[str]]:
    """Build the site that `fill` generates. It reports each finished package, and returns the failed."""
    budget = Budget(settings, layout.root, packages)
    with _site_folder(layout, settings) as site:
        failed = fill(budget.admit)
        return _build_site(layout, site, budget), failed


def generate(project: Project, root: Root, merge: bool) -> list[str]:
    """Bring every package's folder up to date, and return the names of those that failed."""
    with only_writer(root.path):
        return _generate(project, root, merge, after_each=lambda package: None)


def _generate(project: Project, root: Root, merge: bool, after_each: Callable[[str], None]) -> list[str]:
    """Write each package's folder and the home page. With `merge`, the folders were copied in ready-made."""
    root.claim(project.packages)
    built_on = build_date()
    failed = []
    for package, settings in project.packages.items():
        try:
            if not merge:
                with_changelog(package, settings, partial(generate_package, root))
            elif package not in root.packages():
                raise WheelogError(
                    f"{root.path / package} is missing. Copy it in whole, with its {PRIVATE} folder."
                )
        except Exception as error:
            if len(project.packages) == 1 or isinstance(error, OSError):  # a full disk fails them all
                raise
            # Not even a bug in wheelog takes the other packages down; it does keep its traceback.
            log.error(f"{package}: {error if isinstance(error, WheelogError) else traceback.format_exc()}")
            failed.append(package)
        else:
            after_each(package)
    if failed and len(failed) == len(project.packages):
        raise WheelogError("every package failed, so nothing was changed.")

    present = root.packages()
    if lost := sorted(set(project.packages) - {*present, *failed}):
        raise WheelogError(f"{root.path / lost[0]} was deleted while wheelog ran. Run it again.")
    if not present:
        raise WheelogError(f"{root.path} holds no package folder to merge. Copy them in, or drop --merge.")
    for package in present if merge else ():
        read_weights(root, package)  # refuses a folder whose pages could not be shown
    for extra in sorted(set(present) - set(project.packages)) if project.from_settings else ():
        warn(f"{extra} is not in the settings, but is still shown. Delete {root.path / extra} to drop it.")
    templates = Templates(project.settings.templates_dir)
    root.write_home(home_files(templates, list(map(root.overview, present)), failed, built_on))
    return failed


def generate_package(
    root: Root,
    changelog: Changelog,
    tree: ReleaseTree | None = None,
    causes: Causes | None = None,
    pins: tuple[PinMark, ...] = (),
) -> None:
    """Bring one package's folder up to date with these stored releases, or else with the selected ones.

    Given releases are a review's: each speaks from the one before it, even if that is a pre-release.
    """
    package, settings = changelog.package, changelog.settings
    folder = root.folder(package)
    if tree:
        starts = {}
    else:
        tree = changelog.history()
        starts = changelog.finals_before(tree)
    pinned = changelog.pinned_pairs(tree.shown)
    left_out = len(changelog.published) - len(tree.shown)
    url = root.url and f"{root.url}{package}/"

    style = key_of(
        code_version(__name__), Templates(settings.templates_dir).cache_key, changelog.cache.cache_key
    )
    wholes = [(since, tree[version]) for version, since in starts.items()]
    notes = ReleaseNotes(changelog, [*tree.pairs, *pinned, *wholes])
    key = key_of(
        style,
        tree,
        starts,
        pinned,
        left_out,
        url,
        changelog.status,
        notes_digest(settings, package),
        notes.cache_key,
        causes,
        pins,
    )
    known = KnownFiles(changelog.cache.store)
    if folder.is_current(key, known):
        return

    forget_package()
    segments = changelog.segments(tree, store_calls)
    briefs = load_briefs(changelog.cache, segments)
    ranges = changelog.compare_finals(starts, briefs)
    history = History(
        tree, segments, briefs, pinned, left_out, url, changelog.status, ranges, notes, causes or {}, pins
    )
    with folder.replacing(known, key) as (staging, manifest):
        writer = OutputWriter(staging, manifest, changelog, style)
        # Data comes first: a file's versions share most lines, so they are coloured together.
        with writing_data(history, writer):
            write_pages(history, writer)
            write_weights(history, writer)
        writer.finish()


@contextmanager
def standalone_site(out: Path, settings: Settings, name: str) -> Iterator[Root]:
    """Yield an empty root for a home page and package folders, and then build it into `out`."""
    layout = standalone(settings, out, settings.site_url or "", name)
    with _site_folder(layout, settings) as site:
        layout.root.claim([])
        layout.root.path.mkdir(parents=True, exist_ok=True)
        yield layout.root
        _build_site(layout, site, Budget(settings, layout.root, []))


def _build_site(layout: SiteLayout, site: Folder, budget: Budget) -> int:
    from wheelog.site.build.builder import build_site  # MkDocs is slow to import

    say("building the site")
    return build_site(layout, site, budget)


@contextmanager
def _site_folder(layout: SiteLayout, settings: Settings) -> Iterator[Folder]:
    """Yield the site's folder, and keep other builds and `cache prune` waiting. A foreign one is refused."""
    pages = lock_of(pages_folder(settings.cache, layout.out))
    with only_writer(layout.out), only_writer(layout.root.path), exclusive(pages, "the cache of this site"):
        yield Folder(layout.out, "site", layout.disposable)


@contextmanager
def only_writer(folder: Path) -> Iterator[None]:
    """Keep other runs from writing the folder."""
    # The lock is neither in the folder, which is published, nor in a cache, which runs may not share.
    name = f"wheelog-{key_of(folder.resolve(), Path.home())}.lock"
    with exclusive(Path(tempfile.gettempdir(), name), str(folder)):
        yield
