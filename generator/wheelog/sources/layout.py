"""Version-free paths, so that a file keeps its name from one release to the next."""

import posixpath
import re
from collections.abc import Collection

from packaging.utils import canonicalize_name

from wheelog.sources.filenames import LONGEST_NAME
from wheelog.sources.versions import same_version


class Layout:
    """Maps the names in one archive to version-free paths.

    `folders` maps a wheel's version-free .dist-info and .data folders to their names as shipped.
    """

    def __init__(self, names: Collection[str], package: str, version: str, is_wheel: bool) -> None:
        self.stem = package.replace("-", "_")
        self.folders: dict[str, str] = {}
        self._prefix = ""
        if is_wheel:
            tops = sorted({name.partition("/")[0] for name in names if "/" in name})
            for suffix in (".dist-info", ".data"):
                if own := _own_folder(tops, suffix, package, version):
                    self.folders[self.stem + suffix] = own
        else:
            starts = {"".join(_without_dot(name).partition("/")[:2]) for name in names}
            starts = {start for start in starts if not start.startswith("._")}  # macOS tar adds these
            if len(starts) == 1 and (start := starts.pop()).endswith("/") and start not in ("/", "../"):
                self._prefix = start
        self._is_wheel = is_wheel
        self._free = {shipped: free for free, shipped in self.folders.items()}

    def path_of(self, name: str) -> str:
        """Return the version-free path for a name in the archive."""
        if not self._is_wheel:
            return _normal(_without_dot(name).removeprefix(self._prefix))
        name = _normal(name)
        top, slash, rest = name.partition("/")
        if slash and top.rstrip("~") in self.folders and top not in self._free:
            # Payload that really has the version-free name must not hide behind the metadata.
            return f"{top}~/{rest}"
        return self._free.get(top, top) + slash + rest if slash else name


def _normal(name: str) -> str:
    """Resolve `./a.pth` or `b/../a.pth` as pip does. Keep a name that leaves the folder or ends in "/"."""
    normal = posixpath.normpath(name) if "./" in name or "//" in name else name
    return name if name.endswith("/") or normal.partition("/")[0] in ("", ".", "..") else normal


def _without_dot(name: str) -> str:
    return re.sub(r"^(\./)+", "", name) if name.startswith("./") else name


def _own_folder(tops: list[str], suffix: str, package: str, version: str) -> str | None:
    """Find the wheel's own folder with this suffix: the one named for this release, or else the only one."""
    candidates = [top for top in tops if top.endswith(suffix) and "-" in top.removesuffix(suffix)]
    for top in (top for top in candidates if len(top) <= LONGEST_NAME):
        base = top.removesuffix(suffix)
        for dash in re.finditer("-", base):
            if canonicalize_name(base[: dash.start()]) == package and same_version(
                base[dash.end() :], version
            ):
                return top
    return candidates[0] if len(candidates) == 1 else None
