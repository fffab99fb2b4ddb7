"""Pages that wheelog 0.1 generated: a marker names their whole HTML, somewhere below the docs folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

MARKER = re.compile(r"\s*<!-- wheelog:([0-9a-f]{32}) -->")
_known_folders: list[Path] = []


def whole_page(key: str, docs_dir: Path) -> str | None:
    """A file is named by the hash of its content, so any folder that has it has the right one."""
    for rescan in (False, True):
        if rescan:
            _known_folders[:] = _html_folders(docs_dir)
        for folder in list(_known_folders):
            if (folder / f"{key}.html").is_file():
                _known_folders.sort(key=lambda other: other != folder)  # the next page is its neighbour
                return (folder / f"{key}.html").read_text("utf-8")
    return None


def _html_folders(root: Path) -> Iterator[Path]:
    for parent, folders, _ in os.walk(os.path.abspath(root), followlinks=True):
        private = Path(parent, ".wheelog")
        if ".wheelog" in folders:
            yield private / "html"
        # A package or a built site has a manifest, and no further changelog inside.
        inside = [] if any(private.glob("*.json")) else folders
        folders[:] = [name for name in inside if _may_hold_pages(Path(parent, name))]


def _may_hold_pages(folder: Path) -> bool:
    leads_astray = folder.is_symlink() and not (folder / ".wheelog").is_dir()
    return not (leads_astray or folder.name.startswith(".") or folder.name == "node_modules")
