"""The package names in a pip requirements file."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from wheelog.model.addresses import without_credentials
from wheelog.model.errors import WheelogError
from wheelog.runtime.progress import warn

_OPTION = re.compile(r"(--[\w-]+|-\w)[\s=]*(.*)")
_NOT_FROM_AN_INDEX = re.compile(r"[\w+.-]+://|file:|[./~\\]|[^\s;]*[/\\]|\S+\.(whl|zip|tar\.gz)$")
_OTHER_SOURCES = ("--extra-index-url", "-f", "--find-links")


@dataclass
class Requirements:
    names: list[str] = field(default_factory=list)
    index_url: str | None = None
    _seen: set[Path] = field(default_factory=set)

    def read(self, path: Path) -> None:
        """Pins and markers are ignored: a changelog shows a package's whole history."""
        if path.resolve() in self._seen:
            return
        self._seen.add(path.resolve())
        for number, line in _logical_lines(path):
            where = f"{path}, line {number}"
            if option := _OPTION.fullmatch(line):
                self._take_option(option[1], option[2].strip("'\""), path, where)
            elif _NOT_FROM_AN_INDEX.match(line):
                warn(f"{where} is skipped: it names a path or address, not a package on an index")
            else:
                self._take_requirement(re.split(r"\s--?[a-zA-Z]", line)[0], where)

    def _take_option(self, name: str, value: str, path: Path, where: str) -> None:
        if name in ("-r", "--requirement") and "://" not in value:
            self.read(path.parent / value)
        elif name in ("-i", "--index-url"):
            self.index_url = os.path.expandvars(value)
        elif name in ("-r", "--requirement", "-e", "--editable", *_OTHER_SOURCES):
            warn(f"{where} is skipped: wheelog reads packages from one index, not from {name}")

    def _take_requirement(self, text: str, where: str) -> None:
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            raise WheelogError(
                f"{where}: {without_credentials(text)!r} is not a requirement. "
                "Write one per line, like requests>=2."
            ) from None
        if requirement.url:
            warn(f"{where} is skipped: {requirement.name} comes from an address, not from an index")
        else:
            self.names.append(requirement.name)


def _logical_lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise WheelogError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise WheelogError(
            f"cannot read the requirements file {path}: {error.strerror}. Check its path."
        ) from None
    pending = ""
    for number, line in enumerate([*lines, ""], 1):
        pending += re.sub(r"(^|\s)#.*", "", line).rstrip()
        if pending.endswith("\\"):
            pending = pending[:-1]
            continue
        if pending.strip():
            yield number, pending.strip()
        pending = ""
