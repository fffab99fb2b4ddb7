"""The packages that requirement files name, and where they say to find them."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from wheelog.config.requirement_lines import RequirementLine, decode_file, is_structured, read_lines
from wheelog.model.errors import WheelogError
from wheelog.runtime.progress import warn

_FLAGS_NOT_FOLLOWED = {"editables": "-e", "extra_index_urls": "--extra-index-url"}


@dataclass
class Requirements:
    names: list[str] = field(default_factory=list)
    _index_url: str | None = None
    _no_index: str | None = None  # the line that says so
    _links: list[tuple[str, str]] = field(default_factory=list)  # (line, folder or address)
    _seen: set[tuple[Path, bool]] = field(default_factory=set)

    def read(self, path: Path, constraints: bool = False) -> None:
        """Add the packages and options of a file, and of the files that it includes.

        Pins and markers are ignored, since a changelog shows a package's whole history.
        A file of constraints names no packages, but pip follows its options.
        """
        if (path.resolve(), constraints) in self._seen:
            return
        self._seen.add((path.resolve(), constraints))
        try:
            data = path.read_bytes()
        except OSError as error:
            raise WheelogError(
                f"cannot read the requirements file {path}: {error.strerror}. Check its path."
            ) from None
        try:
            lines = read_lines(data, str(path), os.environ)
        except WheelogError as error:
            if not is_structured(decode_file(data)):
                raise
            # In a text file, `name=1.0` is more often a slip than TOML.
            cause = str(error) if path.suffix in (".txt", ".in") else f"{path} is not a requirements file."
            raise WheelogError(f"{cause} For the site of a lock file, use --lock {path} instead.") from None
        for line in lines:
            where = f"{path}, line {line.number}"
            if not line.text:
                self._take_options(line, path.parent, where)
            elif constraints:
                continue
            elif line.requirement and not line.requirement.url:
                self.names.append(line.requirement.name)
            else:
                warn(f"{where} is skipped: it names a path or address, not a package on an index")

    def source(self) -> dict[str, str | list[str]]:
        """Return the settings that the files' options amount to: an index or folders, never both."""
        if not self._no_index:
            for where, _ in self._links:
                warn(f"{where} is skipped: wheelog reads --find-links only together with --no-index")
            return {"index_url": self._index_url} if self._index_url else {}
        if not self._links:
            raise WheelogError(f"{self._no_index}: --no-index leaves nothing to read. Add --find-links DIR.")
        return {"find_links": [link for _, link in self._links]}

    def _take_options(self, line: RequirementLine, folder: Path, where: str) -> None:
        options = line.options
        if "index_urls" in options:
            self._index_url = options["index_urls"][-1]
        if "no_index" in options:
            self._no_index = where
        self._links += [(where, _link_target(link, folder)) for link in options.get("find_links", ())]
        for key, flag in _FLAGS_NOT_FOLLOWED.items():
            if key in options:
                warn(f"{where} is skipped: wheelog reads packages from one index, not from {flag}")
        for key in ("requirements", "constraints"):
            for name in options.get(key, ()):
                if "://" in name or (key == "constraints" and not (folder / name).is_file()):
                    warn(f"{where} is skipped: it names no file on this machine")
                else:
                    self.read(folder / name, constraints=key == "constraints")


def _link_target(link: str, folder: Path) -> str:
    """Return the place that `--find-links` names. As in pip, a folder beside the file comes first."""
    if link.startswith("file:"):
        return url2pathname(urlsplit(link).path)
    if "://" in link:
        return link
    return os.path.abspath(folder / link if (folder / link).exists() else os.path.expanduser(link))
