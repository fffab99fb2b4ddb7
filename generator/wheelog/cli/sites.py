"""The commands that write folders: generate, build, serve and init."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from wheelog.cli.arguments import given_options
from wheelog.cli.console import tell
from wheelog.config.project import Project, load_project
from wheelog.model.errors import UsageError, WheelogError
from wheelog.model.keys import key_of
from wheelog.model.text import byte_size
from wheelog.runtime.progress import warn
from wheelog.site import pipeline, scaffold
from wheelog.site.build.layouts import SiteLayout, choose_layout, generated_root

if TYPE_CHECKING:
    from wheelog.reviews.outdated.survey import Survey


def generate(arguments: Namespace) -> None:
    project = _project(arguments)
    root = generated_root(project, arguments.out)
    if _is_of_lock(project, arguments):
        from wheelog.site.locks import building

        failed = building.generate(_survey(arguments), root)
    else:
        failed = pipeline.generate(project, root, arguments.merge)
    if project.config_file and not project.mkdocs.keys() & {"nav", "not_in_nav"}:
        warn(f"without `nav` or `not_in_nav` in {project.config_file}, every page will list every other page")
    tell(f"Wrote the changelog to {root.path}")
    if failed:
        raise WheelogError(_not_updated(failed))


def build(arguments: Namespace) -> None:
    project = _project(arguments)
    layout = choose_layout(project, arguments.out, arguments.merge, _is_of_lock(project, arguments))
    size, failed = _build(project, layout, arguments)
    tell(f"Built {layout.out} ({byte_size(size)} of {byte_size(project.settings.max_site_size)} allowed)")
    if failed:
        raise WheelogError(_not_updated(failed))


def serve(arguments: Namespace) -> None:
    from wheelog.site.build.server import open_server

    project = _project(arguments)
    site = project.settings.cache / "served" / key_of(Path.cwd(), arguments.port)
    base = urlsplit(project.site_url).path or "/"
    # Listen first: a port in use should not be news after a long build.
    with open_server(site, arguments.port, base) as server:
        layout = choose_layout(project, site, merge=False, of_lock=_is_of_lock(project, arguments))
        _, failed = _build(project, replace(layout, disposable=True), arguments)
        if failed:
            warn(_not_updated(failed))
        tell(f"Serving on http://127.0.0.1:{server.server_port}{base} (Ctrl-C stops it)")
        server.serve_forever()


def init(arguments: Namespace) -> None:
    flags = given_options(arguments)
    named = arguments.packages or arguments.requirements
    if "lock" in flags and (named or arguments.matrix):
        raise UsageError("--lock goes with neither packages nor --matrix: a lock's site is made in one run.")
    if not (named or arguments.review or "lock" in flags):
        raise UsageError(
            "name at least one package, as in `wheelog init flyte`, or give -r FILE, --lock FILE or --review."
        )
    project = load_project(None, arguments.packages, arguments.requirements, flags)
    if named:
        sources = arguments.requirements, arguments.packages
        tell(scaffold.initialize(project, flags, *sources, arguments.install_from, arguments.matrix))
    if "lock" in flags:
        from wheelog.site.locks.publishing import initialize_lock

        tell(initialize_lock(flags, arguments.install_from))
    if arguments.review:
        tell(scaffold.initialize_review(project, arguments.install_from))


def _project(arguments: Namespace) -> Project:
    project = load_project(
        arguments.config_file, arguments.packages, arguments.requirements, given_options(arguments)
    )
    if not (_is_of_lock(project, arguments) or project.packages or getattr(arguments, "merge", False)):
        raise UsageError(
            f"no package to work on. Name one, as in `wheelog {arguments.command} flyte`, give --lock FILE, "
            "or list them in mkdocs.yml under extra: wheelog: packages."
        )
    return project


def _is_of_lock(project: Project, arguments: Namespace) -> bool:
    """Tell whether the site is a lock's. Packages on the command line win over a lock in the settings."""
    named = arguments.packages or arguments.requirements
    if "lock" in arguments and named:
        raise UsageError("give either --lock or packages. A lock's site shows all of its packages.")
    if project.settings.lock and not named and getattr(arguments, "merge", False):
        raise UsageError("a lock's site is made in one run, so it cannot be merged. Drop --merge.")
    return bool(project.settings.lock and not named)


def _survey(arguments: Namespace) -> "Survey":
    from wheelog.reviews.outdated.survey import open_lock, survey  # other sites need no review

    return survey(open_lock(None, arguments.config_file, given_options(arguments)))


def _build(project: Project, layout: SiteLayout, arguments: Namespace) -> tuple[int, list[str]]:
    if not _is_of_lock(project, arguments):
        return pipeline.build(project, layout, getattr(arguments, "merge", False))
    from wheelog.site.locks import building

    return building.build(_survey(arguments), layout)


def _not_updated(failed: list[str]) -> str:
    return f"not updated: {', '.join(failed)} (see above). The other packages are up to date."
