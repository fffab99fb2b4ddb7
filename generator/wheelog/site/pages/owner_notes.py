"""The site owner's notes: `PKG/VERSION.md` in `notes_dir` opens that release's page."""

import re
from pathlib import Path

from packaging.utils import canonicalize_name

from wheelog.changelog import Changelog
from wheelog.config.settings import Settings
from wheelog.model.errors import WheelogError
from wheelog.model.keys import key_of
from wheelog.runtime.progress import warn
from wheelog.site.pages.conversion import markdown_html

_FRONT_MATTER = re.compile(r"\A---\n\w+:(?:.*\n)*?---\n")


def notes_digest(settings: Settings, package: str) -> str:
    return key_of([(path.name, path.read_bytes()) for path in _note_files(settings, package)])


def read_notes(changelog: Changelog) -> dict[str, str]:
    """Return each note's Markdown, by the version as the index spells it."""
    found: dict[str, Path] = {}
    for path in _note_files(changelog.settings, changelog.package):
        try:
            version = changelog.find(path.stem).version
        except WheelogError as error:
            warn(f"{path} is not shown: {error}")
            continue
        if version in found:
            raise WheelogError(f"{found[version]} and {path} are both notes on {version}. Keep one of them.")
        found[version] = path
    return {version: _read(path) for version, path in found.items()}


def _note_files(settings: Settings, package: str) -> list[Path]:
    root = settings.notes_dir
    if not root:
        return []
    if not root.is_dir():
        raise WheelogError(f"notes_dir is {root}, which is no folder. Create it, or drop the setting.")
    folders = (folder for folder in root.iterdir() if canonicalize_name(folder.name) == package)
    return sorted(path for folder in folders for path in folder.glob("[!.]*.[mM][dD]") if path.is_file())


def _read(path: Path) -> str:
    try:
        text = _FRONT_MATTER.sub("", path.read_text("utf-8-sig")).strip("\n")
    except UnicodeDecodeError:
        raise WheelogError(f"{path} is not UTF-8. Save it in that encoding.") from None
    # Left open, it would take in the rest of the page, and a release's text could close it.
    if not markdown_html(f"{text}\n\n***").endswith("<hr />\n"):
        raise WheelogError(f"{path} leaves a code fence, a comment or an HTML block open. Close it.")
    return text
