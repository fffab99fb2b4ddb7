"""Pinned requirements, as pip freeze, pip-compile and the other tools' exports write them."""

import posixpath
import re
from collections import defaultdict
from dataclasses import replace

from packaging.utils import canonicalize_name

from wheelog.config.requirement_lines import RequirementLine, read_lines
from wheelog.model.errors import WheelogError
from wheelog.reviews.locks.pins import (
    Beside,
    Kind,
    Lock,
    NoPinsError,
    Pin,
    address,
    make_pin,
    merged,
    names_in,
)

_EGG = re.compile(r"[#&]egg=([A-Za-z\d](?:[\w.-]*[A-Za-z\d])?)", re.ASCII)
_REPOSITORY = re.compile(r"(git|hg|svn|bzr)\+.*?(?:@([^/@#]+))?(?:#.*)?")


def read_requirements(data: bytes, name: str, beside: Beside) -> Lock:
    lines = _with_included(data, name, beside)
    options = {key: value for line in lines if not line.text for key, value in line.options.items()}
    folders = options.get("find_links") or ["no index"]
    index = folders[0] if "no_index" in options else options.get("index_urls", [""])[-1]
    entries = [(pin, _via(line)) for line in lines if (pin := _pin(line, index))]
    if entries and all(pin.kind == "unpinned" for pin, _ in entries):
        raise NoPinsError("it pins no package to one version")

    # A comment names what requires the entry: a locked package, or else the project or one of its files.
    names = {pin.name for pin, _ in entries if pin.kind != "own"}
    requires, direct = defaultdict(set), set()
    for pin, via in entries:
        for parent in via:
            if "(" in parent or not names_in([parent]) & names:
                direct.add(pin.name)
            else:
                requires[min(names_in([parent]))].add(pin.name)
    pins = (replace(pin, requires=frozenset(requires[pin.name])) for pin, _ in entries)
    has_more = bool(options.keys() & {"extra_index_urls", "find_links"})
    return Lock("requirements", merged(pins), frozenset(direct), has_extra_sources=has_more)


def _with_included(data: bytes, name: str, beside: Beside) -> list[RequirementLine]:
    # No variables: an untrusted file could else have a secret quoted in the report.
    files = [("", read_lines(data, name, {}))]
    seen = {posixpath.basename(name)}
    for folder, lines in files:
        for included in (path for line in lines for path in line.options.get("requirements", ())):
            path = posixpath.normpath(posixpath.join(folder, included))
            if path not in seen:
                seen.add(path)
                if "://" in included or (content := beside(path)) is None:
                    raise WheelogError(
                        f"{name} includes {address(included)}, which is not a file of this project. "
                        "Correct the -r line, or run wheelog in a folder that holds both files."
                    )
                files.append((posixpath.dirname(path), read_lines(content, path, {})))
    return [line for _, lines in files for line in lines]


def _pin(line: RequirementLine, index: str) -> Pin | None:
    requirement = line.requirement
    if requirement and not requirement.url:
        exact = [clause.version for clause in requirement.specifier if clause.operator in ("==", "===")]
        hashes = [("", digest) for digest in line.options.get("hashes", ())]
        version = exact[0] if exact else str(requirement.specifier)
        return make_pin(
            requirement.name, version, "index", index, hashes, markers=[str(requirement.marker or "")]
        )
    target = (requirement.url if requirement else line.text) or next(
        iter(line.options.get("editables", ())), ""
    )
    if not target:
        return None
    kind: Kind = "url" if re.match("https?://", target) else "path"
    source, version = address(target), ""
    if repository := _REPOSITORY.fullmatch(target):
        kind, version = "git", repository[2] or ""
        source = source.removesuffix(f"@{version}").partition("+")[2]
    elif re.fullmatch(r"(file:)?\./?(\[.*\])?", target):
        kind = "own"
    name = requirement.name if requirement else egg[1] if (egg := _EGG.search(target)) else ""
    return Pin(canonicalize_name(name) or source, version, kind, source)


def _via(line: RequirementLine) -> list[str]:
    parents: list[str] = []
    listing = False
    for comment in line.comments:
        if via := re.fullmatch(r"# via\b(.*)", comment):
            parents += via[1].split(",")
            listing = not via[1]
        elif listing := listing and comment.startswith("#   "):
            parents.append(comment[1:])
    return [
        parent.strip() for parent in parents if parent.strip() and not parent.strip().startswith(("-c", "--"))
    ]
