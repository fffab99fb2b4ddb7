"""Configuration that wheelog writes: a GitHub Pages repository, or the mkdocs.yml of a standalone site."""

import json
import os
import re
import shlex
import zlib
from collections.abc import Mapping, Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from wheelog.config.project import Project, package_name
from wheelog.model.addresses import without_credentials
from wheelog.model.errors import UsageError, WheelogError
from wheelog.model.keys import key_of
from wheelog.render.assets import TEMPLATES
from wheelog.runtime.progress import warn
from wheelog.site.generate import package_folders

# These describe one machine, not a site.
_LOCAL_OPTIONS = ("cache_dir", "offline", "jobs")


def standalone_config(project: Project, root: Path, out: Path) -> Path:
    """For a build without a config file: the changelog is the whole site."""
    path = project.settings.cache / "pages" / key_of(out.resolve()) / "mkdocs.yml"
    path.parent.mkdir(parents=True, exist_ok=True)
    text = _render(
        "mkdocs.yml",
        name=_site_name(package_folders(root)),
        standalone=True,
        docs_dir=str(root.resolve()),
        overrides=str(TEMPLATES / "theme"),
    )
    path.write_text(text, "utf-8")
    return path


def initialize(
    project: Project,
    flags: Mapping[str, Any],
    requirement_files: Sequence[Path],
    names: Sequence[str],
    install_from: str | None,
    matrix: bool,
) -> str:
    """Write the files that are not there yet, and return what to tell the user."""
    if not project.packages:
        raise UsageError(
            "the requirements file names no package on an index. Name one, as in `wheelog init flyte`."
        )
    source = _install_source(install_from)
    settings = {name: _setting(value) for name, value in flags.items() if name not in _LOCAL_OPTIONS}
    if project.settings.index_url and "find_links" not in flags:
        settings["index_url"] = without_credentials(project.settings.index_url)
    if requirement_files:
        settings["requirements"] = list(map(_setting, requirement_files))
    context = {
        "name": _site_name(list(project.packages)),
        "standalone": False,
        "packages": list(project.packages),
        "named": list(dict.fromkeys(map(package_name, names))),
        "settings": settings,
        "changelog_dir": project.settings.changelog_dir,
        "root": shlex.quote(project.root.as_posix()),
        "overrides": "overrides",
        "install": shlex.quote(source),
        "matrix": matrix,
        "private": "index_url" in settings,
        # Spread over the hour: GitHub delays or drops runs that all start at once.
        "minute": 1 + zlib.crc32(" ".join(project.packages).encode()) % 58,
    }
    files = {
        "mkdocs.yml": _render("mkdocs.yml", **context),
        "docs/index.md": _render("index.md", **context),
        "overrides/404.html": (TEMPLATES / "theme" / "404.html").read_text("utf-8"),
        ".gitignore": _render("gitignore", **context),
        ".github/workflows/pages.yml": _render("pages.yml", **context),
    }
    kept = [name for name in files if os.path.lexists(name)]
    if "mkdocs.yml" not in kept and Path("mkdocs.yaml").exists():
        kept.insert(0, "mkdocs.yml")
    if "mkdocs.yml" in kept:  # their site keeps its own home page and theme
        files = {name: text for name, text in files.items() if not name.startswith(("docs/", "overrides/"))}
    written = [name for name in files if name not in kept]
    for name in written:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        with open(name, "x", encoding="utf-8") as file:
            file.write(files[name])
    needs_settings = "mkdocs.yml" in kept
    if source.startswith(("git+file:", "file:", "/", "~")):
        warn(f"GitHub cannot install wheelog from {source}. Put a public git URL in the workflow's pip line.")
    if "find_links" in flags and Path(str(settings["find_links"])).is_absolute():
        warn("GitHub cannot read the find_links folder. Move it into the repository, or use an index.")
    return _render("steps.txt", written=written, kept=kept, needs_settings=needs_settings, **context).rstrip()


def _install_source(given: str | None) -> str:
    """wheelog is on no index, so its bare name would install nothing, or a stranger's package."""
    source = given.strip() if given else _recorded_source()
    if not source:
        raise WheelogError(
            "this copy of wheelog was not installed from a git URL, so the workflow cannot know where "
            "to get it. Add --install-from git+https://example.org/you/wheelog.git"
        )
    if re.match(r"https?://.*\.git(@[^/]+)?$", source):
        source = f"git+{source}"
    if (
        source.startswith("-")
        or "${{" in source
        or not source.isprintable()
        or not re.search(r"/|^\.$|\.whl$", source)
    ):
        raise UsageError(
            "--install-from takes a git URL (git+https://example.org/you/wheelog.git) or a path."
        )
    # The user of an SSH address is no secret, and is needed.
    return source if re.search(r"ssh://[^/:@]+@", source) else without_credentials(source)


def _recorded_source() -> str | None:
    record = json.loads(distribution("wheelog").read_text("direct_url.json") or "{}")
    if "vcs_info" not in record:
        return None
    source = f"{record['vcs_info']['vcs']}+{record['url']}@{record['vcs_info']['commit_id']}"
    return source + (f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else "")


def _setting(value: object) -> object:
    if isinstance(value, Path):
        inside = value.resolve().is_relative_to(Path.cwd())
        return (value.resolve().relative_to(Path.cwd()) if inside else value).as_posix()
    if isinstance(value, tuple):
        return ["...".join(pair) for pair in value]
    return without_credentials(value) if isinstance(value, str) else value


def _site_name(packages: Sequence[str]) -> str:
    return f"{packages[0]} changelog" if len(packages) == 1 else "Changelogs"


def _render(template: str, **context: Any) -> str:
    # Workflows have their own use for double braces.
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES / "scaffold"),
        variable_start_string="<<",
        variable_end_string=">>",
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["yaml"] = json.dumps
    return environment.get_template(template).render(context)
