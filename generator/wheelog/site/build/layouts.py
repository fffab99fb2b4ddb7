"""Where a build's pages are generated, and which mkdocs.yml builds them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from wheelog.cache.opening import pages_folder
from wheelog.config.project import Project
from wheelog.config.settings import Settings
from wheelog.model.errors import WheelogError
from wheelog.site.build.root import Root
from wheelog.site.scaffold import LOCK_SITE_NAME, site_name, standalone_config


@dataclass(frozen=True)
class SiteLayout:
    out: Path  # the site's folder
    root: Root
    changelog_dir: str  # the root's place in the site
    site_url: str
    config_file: Callable[[], Path]  # ask once the pages are there
    disposable: bool = False  # wheelog chose the site's folder, so nobody else keeps files in it


def choose_layout(project: Project, out: Path | None, merge: bool, of_lock: bool = False) -> SiteLayout:
    # A lock's settings may stand in a file of their own, which describes no site.
    if project.config_file and (not of_lock or "site_name" in project.mkdocs):
        return _configured(project, project.config_file, out)
    out = out or Path("site")
    if of_lock:
        return standalone(project.settings, out, project.site_url, LOCK_SITE_NAME)
    return _merged(project, out) if merge else standalone(project.settings, out, project.site_url)


def generated_root(project: Project, out: Path | None) -> Root:
    """Return the root that `generate` writes, and that the user's own site is built from."""
    path = out or project.root
    docs = project.docs_dir.resolve()
    inside = path.resolve().is_relative_to(docs)
    below = f"{path.resolve().relative_to(docs).as_posix()}/".removeprefix("./") if inside else ""
    if below and str(project.mkdocs.get("use_directory_urls")).lower() != "false":
        _refuse_page_at(path)
    return Root(path, project.site_url and project.site_url + below)


def standalone(settings: Settings, out: Path, site_url: str, name: str = "") -> SiteLayout:
    """Lay out a site that is only the changelog, with its Markdown in the cache."""
    root = Root(pages_folder(settings.cache, out) / "docs", site_url, disposable=True)
    return _whole_site(settings, out, root, name)


def _merged(project: Project, out: Path) -> SiteLayout:
    """Lay out a site that is only the changelog, from package folders that were copied together."""
    _refuse_overlap(out, project.docs_dir)
    return _whole_site(project.settings, out, Root(project.root, project.site_url), "")


def _configured(project: Project, config_file: Path, out: Path | None) -> SiteLayout:
    """Lay out the user's own site, in which the changelog is one folder."""
    out = out or config_file.parent / str(project.mkdocs.get("site_dir") or "site")
    _refuse_overlap(out, project.docs_dir)
    root = generated_root(project, None)
    return SiteLayout(out, root, project.settings.changelog_dir, project.site_url, lambda: config_file)


def _whole_site(settings: Settings, out: Path, root: Root, name: str) -> SiteLayout:
    def config_file() -> Path:
        title = name or site_name(root.packages())
        return standalone_config(pages_folder(settings.cache, out), title, root.path, settings)

    return SiteLayout(out, root, "", root.url, config_file)


def _refuse_overlap(out: Path, docs: Path) -> None:
    if out.resolve().is_relative_to(docs.resolve()) or docs.resolve().is_relative_to(out.resolve()):
        raise WheelogError(f"the site's folder {out} overlaps the sources in {docs}. Choose another --out.")


def _refuse_page_at(root: Path) -> None:
    """Refuse a `changelog.md` beside `changelog/`: both have one address, and MkDocs silently drops one."""
    for suffix in (".md", ".markdown", ".mdown", ".mkdn", ".mkd"):
        if (page := root.with_name(root.name + suffix)).is_file():
            raise WheelogError(
                f"{page} has the address that the changelog's home page would take. "
                "Rename it, or set changelog_dir to another folder, such as releases."
            )
