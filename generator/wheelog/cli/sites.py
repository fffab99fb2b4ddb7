"""The commands that write folders: generate, build, serve and init."""

from argparse import Namespace
from pathlib import Path
from urllib.parse import urlsplit

from wheelog.cli.arguments import given_options
from wheelog.cli.console import tell
from wheelog.config.project import Project, load_project
from wheelog.model.errors import UsageError, WheelogError
from wheelog.model.keys import key_of
from wheelog.model.text import byte_size
from wheelog.runtime.progress import say, warn
from wheelog.site import scaffold
from wheelog.site.generate import drop_other_packages, only_writer
from wheelog.site.generate import generate as generate_changelog
from wheelog.site.writer import Folder


def generate(arguments: Namespace) -> None:
    project = _project(arguments)
    root = arguments.out or project.root
    with only_writer(root):
        failed = generate_changelog(project, root, _root_url(project, root), arguments.merge)
    if project.config_file and not project.mkdocs.keys() & {"nav", "not_in_nav"}:
        warn(f"without `nav` or `not_in_nav` in {project.config_file}, every page will list every other page")
    tell(f"Wrote the changelog to {root}")
    _report(failed)


def build(arguments: Namespace) -> None:
    project = _project(arguments)
    configured = project.config_file and project.config_file.parent / str(
        project.mkdocs.get("site_dir") or "site"
    )
    _report(_build(project, arguments.out or configured or Path("site"), arguments.merge))


def serve(arguments: Namespace) -> None:
    from wheelog.site.server import open_server

    project = _project(arguments)
    site = project.settings.cache / "served" / key_of(Path.cwd(), arguments.port)
    base = urlsplit(project.site_url).path or "/"
    # Listen first: a port in use should not be news after a long build.
    with open_server(site, arguments.port, base) as server:
        _build(project, site, merge=False, announce=False)
        tell(f"Serving on http://127.0.0.1:{server.server_port}{base} (Ctrl-C stops it)")
        server.serve_forever()


def init(arguments: Namespace) -> None:
    if not (arguments.packages or arguments.requirements):
        raise UsageError("name at least one package, as in `wheelog init flyte`, or give -r FILE.")
    flags = given_options(arguments)
    project = load_project(None, arguments.packages, arguments.requirements, flags)
    tell(
        scaffold.initialize(
            project,
            flags,
            arguments.requirements,
            arguments.packages,
            arguments.install_from,
            arguments.matrix,
        )
    )


def _project(arguments: Namespace) -> Project:
    project = load_project(
        arguments.config_file, arguments.packages, arguments.requirements, given_options(arguments)
    )
    if not project.packages and not getattr(arguments, "merge", False):
        raise UsageError(
            f"no package to work on. Name one, as in `wheelog {arguments.command} flyte`, "
            "or list them in mkdocs.yml under extra: wheelog: packages."
        )
    return project


def _build(project: Project, out: Path, merge: bool, announce: bool = True) -> list[str]:
    if project.config_file or merge:
        root = project.root
        docs, site_folder = project.docs_dir.resolve(), out.resolve()
        if site_folder.is_relative_to(docs) or docs.is_relative_to(site_folder):
            raise WheelogError(
                f"the site's folder {out} overlaps the sources in {docs}. Choose another --out."
            )
    else:
        root = project.settings.cache / "pages" / key_of(out.resolve()) / "docs"
    with only_writer(out), only_writer(root):
        site = Folder(out, "site")  # refuses a foreign folder before any work is done
        if not (project.config_file or merge):
            drop_other_packages(root, project)
        root_url = _root_url(project, root) if project.config_file else project.site_url
        failed = generate_changelog(project, root, root_url, merge)

        from wheelog.site.builder import build_site  # MkDocs is slow to import

        say("building the site")
        config_file = project.config_file or scaffold.standalone_config(project, root, out)
        changelog_dir = project.settings.changelog_dir if project.config_file else ""
        size = build_site(
            config_file, site, project.site_url or None, changelog_dir, project.settings.max_site_size
        )
    if announce:
        tell(f"Built {out} ({byte_size(size)} of {byte_size(project.settings.max_site_size)} allowed)")
    return failed


def _root_url(project: Project, root: Path) -> str:
    docs, root = project.docs_dir.resolve(), root.resolve()
    inside = root.relative_to(docs).as_posix() if root.is_relative_to(docs) else "."
    return project.site_url and project.site_url + f"{inside}/".removeprefix("./")


def _report(failed: list[str]) -> None:
    if failed:
        raise WheelogError(
            f"not updated: {', '.join(failed)} (see above). The other packages are up to date."
        )
