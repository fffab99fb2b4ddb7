"""Configuration that wheelog writes: a GitHub Pages repository, or the mkdocs.yml of a standalone site."""

import json
import os
import re
import shlex
import shutil
import zlib
from collections.abc import Mapping, Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from uuid import uuid4

from jinja2 import DictLoader, Environment, StrictUndefined

from wheelog.config.project import Project, package_name
from wheelog.config.settings import GB, Settings
from wheelog.formats.markdown.assets import Templates
from wheelog.model.addresses import without_credentials
from wheelog.model.errors import UsageError, WheelogError
from wheelog.model.text import byte_size
from wheelog.runtime.progress import warn

LOCK_SITE_NAME = "Dependencies"
# These describe one machine, not a site.
_LOCAL_OPTIONS = ("cache_dir", "offline", "jobs")
# Actions keeps 10 GB, and holds a run's cache beside the previous one.
ACTIONS_CACHE = 4.5 * GB


def standalone_config(folder: Path, name: str, docs: Path, settings: Settings) -> Path:
    """Write the mkdocs.yml and the theme's overrides of a site that is a changelog and nothing else."""
    templates = Templates(settings.templates_dir)
    shutil.rmtree(folder / "overrides", ignore_errors=True)
    text = render_file(templates, "mkdocs.yml", name=name, standalone=True, docs_dir=str(docs.resolve()))
    for path, data in ({"mkdocs.yml": text.encode()} | _overrides(templates)).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder / "mkdocs.yml"


def initialize_review(project: Project, install_from: str | None) -> str:
    """Write the pull-request workflow if it is not there yet, and return what to tell the user."""
    templates = Templates(project.settings.templates_dir)
    index_url = project.settings.index_url
    context = {
        "install": shlex.quote(install_source(install_from)),
        "index_url": without_credentials(index_url or ""),
    }
    written, kept = write_new(
        {".github/workflows/review.yml": render_file(templates, "review.yml", **context).encode()}
    )
    return render_file(templates, "review-steps.txt", written=written, kept=kept, **context).rstrip()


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
    source = install_source(install_from)
    templates = Templates(project.settings.templates_dir)
    settings = saved_settings(project, flags)
    if requirement_files:
        settings["requirements"] = list(map(_setting, requirement_files))
    if not project.config_file:  # else its feeds may be published, and must keep their ids
        settings = {"fit_site_size": True, "feed_id": uuid4().hex} | settings
    context = {
        "name": site_name(list(project.packages)),
        "standalone": False,
        "packages": list(project.packages),
        "named": list(dict.fromkeys(map(package_name, names))),
        "settings": settings,
        "changelog_dir": project.settings.changelog_dir,
        "root": shlex.quote(project.root.as_posix()),
        "install": shlex.quote(source),
        "matrix": matrix,
        "cache_size": byte_size(ACTIONS_CACHE / (len(project.packages) if matrix else 1)).replace(" ", ""),
        "private": "index_url" in settings,
        "minute": nightly_minute(project),
    }
    texts = {".gitignore": "gitignore", ".github/workflows/pages.yml": "pages.yml"}
    theirs = [name for name in ("mkdocs.yml", "mkdocs.yaml") if os.path.lexists(name)]
    if not theirs:  # their site keeps its own home page and theme
        texts = {"mkdocs.yml": "mkdocs.yml", "docs/index.md": "index.md"} | texts
    files = {name: render_file(templates, template, **context).encode() for name, template in texts.items()}
    written, kept = write_new(files if theirs else files | _overrides(templates))
    context |= {"written": written, "kept": theirs + kept, "needs_settings": bool(theirs)}
    return render_file(templates, "steps.txt", **context).rstrip()


def saved_settings(project: Project, flags: Mapping[str, Any], folder: str = "") -> dict[str, object]:
    """Return the flags as settings for a file that reaches the current folder by the path `folder`."""
    settings = {name: _setting(value, folder) for name, value in flags.items() if name not in _LOCAL_OPTIONS}
    if project.settings.index_url and "find_links" not in flags:
        settings["index_url"] = without_credentials(project.settings.index_url)
    if not all(one.resolve().is_relative_to(Path.cwd()) for one in flags.get("find_links", ())):
        warn("GitHub cannot read the find_links folder. Move it into the repository, or use an index.")
    return settings


def nightly_minute(project: Project) -> int:
    """Pick a minute of the hour: GitHub delays or drops runs that all start at once."""
    return 1 + zlib.crc32(" ".join(project.packages).encode()) % 58


def write_new(files: Mapping[str, bytes]) -> tuple[list[str], list[str]]:
    """Write the files that do not exist. Return their names, and the names of those that did."""
    kept = [name for name in files if os.path.lexists(name)]
    written = [name for name in files if name not in kept]
    for name in written:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        with open(name, "xb") as file:
            file.write(files[name])
    return written, kept


def _overrides(templates: Templates) -> dict[str, bytes]:
    return {f"overrides/{name}": data for name, data in templates.below("theme").items()}


def install_source(given: str | None) -> str:
    """Return what the workflows give pip to install wheelog.

    wheelog is on no index, so its bare name would install nothing, or a stranger's package.
    """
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
    if source.startswith(("git+file:", "file:", "/", "~")):
        warn(f"GitHub cannot install wheelog from {source}. Put a public git URL in the workflow's pip line.")
    # The user of an SSH address is no secret, and is needed.
    return source if re.search(r"ssh://[^/:@]+@", source) else without_credentials(source)


def _recorded_source() -> str | None:
    record = json.loads(distribution("wheelog").read_text("direct_url.json") or "{}")
    if "vcs_info" not in record:
        return None
    source = f"{record['vcs_info']['vcs']}+{record['url']}@{record['vcs_info']['commit_id']}"
    return source + (f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else "")


def _setting(value: object, folder: str = "") -> object:
    if isinstance(value, Path):
        inside = value.resolve().is_relative_to(Path.cwd())
        return (folder / value.resolve().relative_to(Path.cwd()) if inside else value).as_posix()
    if isinstance(value, tuple):
        return ["...".join(one) if isinstance(one, tuple) else _setting(one, folder) for one in value]
    return without_credentials(value) if isinstance(value, str) else value


def site_name(packages: Sequence[str]) -> str:
    return f"{packages[0]} changelog" if len(packages) == 1 else "Changelogs"


def render_file(templates: Templates, template: str, **context: Any) -> str:
    # Workflows have their own use for double braces.
    environment = Environment(
        loader=DictLoader(
            {name: data.decode("utf-8-sig") for name, data in templates.below("scaffold").items()}
        ),
        variable_start_string="<<",
        variable_end_string=">>",
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["yaml"] = json.dumps
    return environment.get_template(template).render(context)
