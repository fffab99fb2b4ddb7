"""The commands that write folders: generate, build, serve and init."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from wheelog.cli.arguments import given_options
from wheelog.cli.console import tell
from wheelog.config.project import Project, load_project
from wheelog.model.errors import UsageError, WheelogError
from wheelog.model.keys import key_of
from wheelog.model.text import byte_size
from wheelog.runtime.progress import warn
from wheelog.site import pipeline, scaffold
from wheelog.site.build.layouts import choose_layout, generated_root


def generate(arguments: Namespace) -> None:
    project = _project(arguments)
    root = generated_root(project, arguments.out)
    failed = pipeline.generate(project, root, arguments.merge)
    if project.config_file and not project.mkdocs.keys() & {"nav", "not_in_nav"}:
        warn(f"without `nav` or `not_in_nav` in {project.config_file}, every page will list every other page")
    tell(f"Wrote the changelog to {root.path}")
    if failed:
        raise WheelogError(_not_updated(failed))


def build(arguments: Namespace) -> None:
    project = _project(arguments)
    layout = choose_layout(project, arguments.out, arguments.merge)
    size, failed = pipeline.build(project, layout, arguments.merge)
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
        layout = replace(choose_layout(project, site, merge=False), disposable=True)
        _, failed = pipeline.build(project, layout, merge=False)
        if failed:
            warn(_not_updated(failed))
        tell(f"Serving on http://127.0.0.1:{server.server_port}{base} (Ctrl-C stops it)")
        server.serve_forever()


def init(arguments: Namespace) -> None:
    flags = given_options(arguments)
    named = arguments.packages or arguments.requirements
    if not (named or arguments.review):
        raise UsageError(
            "name at least one package, as in `wheelog init flyte`, or give -r FILE or --review."
        )
    project = load_project(None, arguments.packages, arguments.requirements, flags)
    if named:
        sources = arguments.requirements, arguments.packages
        tell(scaffold.initialize(project, flags, *sources, arguments.install_from, arguments.matrix))
    if arguments.review:
        tell(scaffold.initialize_review(project, arguments.install_from))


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


def _not_updated(failed: list[str]) -> str:
    return f"not updated: {', '.join(failed)} (see above). The other packages are up to date."
