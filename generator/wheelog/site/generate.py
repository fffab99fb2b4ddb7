"""The changelog's root: a folder per package, and a home page over all of them."""

import json
import os
import shutil
import tempfile
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from wheelog.changelog import Changelog, with_changelog
from wheelog.config.project import Project
from wheelog.model.errors import WheelogError
from wheelog.model.keys import key_of
from wheelog.render.templating import HTML_FOLDER, render_page
from wheelog.runtime.locks import exclusive
from wheelog.runtime.progress import log, warn
from wheelog.site.package import generate_package
from wheelog.site.page_parts import OVERVIEW
from wheelog.site.writer import PRIVATE, Folder, is_leftover, refuse_foreign

HOME_ENTRIES = 20


@contextmanager
def only_writer(folder: Path) -> Iterator[None]:
    """The lock is neither in the folder, which is published, nor in a cache, which runs may not share."""
    with exclusive(
        Path(tempfile.gettempdir()) / f"wheelog-{key_of(folder.resolve(), Path.home())}.lock", str(folder)
    ):
        yield


def generate(project: Project, root: Path, root_url: str, merge: bool) -> list[str]:
    """Bring every package's folder up to date, and return the names of those that failed.

    With `merge`, nothing is fetched: the folders were generated elsewhere and copied in.
    """
    _check_root(root)
    built_on = _build_date()
    failed = []
    for package, settings in project.packages.items():
        try:
            if not merge:
                base_url = root_url and f"{root_url}{package}/"
                with_changelog(package, settings, partial(_generate_into, root / package, base_url))
            elif not _is_package(root / package):
                raise WheelogError(
                    f"{root / package} is missing. Copy it in whole, with its {PRIVATE} folder."
                )
        except Exception as error:
            if len(project.packages) == 1 or isinstance(error, OSError):  # a full disk fails them all
                raise
            # Not even a bug in wheelog takes the other packages down; it does keep its traceback.
            log.error(f"{package}: {error if isinstance(error, WheelogError) else traceback.format_exc()}")
            failed.append(package)
    if failed and len(failed) == len(project.packages):
        raise WheelogError("every package failed, so nothing was changed.")
    present = package_folders(root)
    if not present:
        raise WheelogError(f"{root} holds no package folder to merge. Copy them in, or drop --merge.")
    if project.from_settings:
        for extra in sorted(set(present) - set(project.packages)):
            warn(f"{extra} is not in the settings, but is still shown. Delete {root / extra} to drop it.")
    _write_home(root, present, failed, built_on)
    return failed


def package_folders(root: Path) -> list[str]:
    return sorted(path.name for path in root.glob("[!.]*") if _is_package(path))


def drop_other_packages(root: Path, project: Project) -> None:
    """Only for a root in the cache, where nobody else keeps files."""
    for package in set(package_folders(root)) - set(project.packages):
        shutil.rmtree(root / package)


def _generate_into(target: Path, base_url: str, changelog: Changelog) -> None:
    generate_package(Folder(target, "package"), base_url, changelog)


def _is_package(folder: Path) -> bool:
    return (folder / PRIVATE / "package.json").is_file()


def _check_root(root: Path) -> None:
    if not root.exists():
        return
    # A package's or a site's folder has a manifest there; a root has only its home page's HTML.
    is_root = (root / PRIVATE).is_dir() and not any((root / PRIVATE).glob("*.json"))
    if not is_root and not (
        root.is_dir() and all(_is_package(path) or is_leftover(path) for path in root.iterdir())
    ):
        raise refuse_foreign(root)


def _build_date() -> str:
    epoch = os.getenv("SOURCE_DATE_EPOCH")
    try:
        moment = datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        raise WheelogError(f"SOURCE_DATE_EPOCH must be whole seconds since 1970, not {epoch!r}.") from None
    return moment.date().isoformat()


def _write_home(root: Path, packages: Sequence[str], failed: Sequence[str], built_on: str) -> None:
    overviews = [json.loads((root / package / OVERVIEW).read_bytes()) for package in packages]
    latest = [
        entry | {"package": overview["package"]} for overview in overviews for entry in overview["latest"]
    ]
    if len(packages) > 1:
        latest.sort(key=lambda entry: entry["moment"], reverse=True)
    files = render_page(
        "home",
        "",
        "Release changes",
        f"What really changed between the releases of {', '.join(packages[:10])}.",
        package=packages[0],
        overviews=overviews,
        latest=latest[:HOME_ENTRIES],
        failed=failed,
        built_on=built_on,
    )
    files["packages.json"] = json.dumps(packages).encode()
    (root / HTML_FOLDER).mkdir(parents=True, exist_ok=True)
    partial_file = root / PRIVATE / "partial"
    # The HTML lands before the page that names it.
    for name, data in sorted(files.items()):
        if not (root / name).is_file() or (root / name).read_bytes() != data:
            partial_file.write_bytes(data)
            partial_file.replace(root / name)
    for path in (partial_file, *(root / HTML_FOLDER).iterdir()):
        if path.relative_to(root).as_posix() not in files:
            path.unlink(missing_ok=True)
