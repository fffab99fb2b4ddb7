"""Refuse a site that is too large to deploy, as soon as that is known, and say what would fit."""

import json
import os
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, NoReturn

from wheelog.config.settings import Settings
from wheelog.formats import urls
from wheelog.model.errors import WheelogError
from wheelog.model.text import byte_size, count
from wheelog.site.build.root import Root
from wheelog.site.build.staging import list_files
from wheelog.site.build.writer import PRIVATE
from wheelog.site.history import History
from wheelog.site.outputs import OutputWriter

PATCH = "changes.diff"
WEIGHTS = f"{PRIVATE}/weights"
# For advice before MkDocs has run: what Material adds to each page, and to the site.
USUAL_SHELL, USUAL_THEME = 8_000, 1_000_000
USUAL_SIGNPOST = 450
Sizes = Mapping[str, int]


class Weight(NamedTuple):
    """What a package's site would hold if its history began with this release."""

    version: str
    folder: str
    paths: int
    lines: int
    signposts: int = 0  # of its paths, those without a page


def write_weights(history: History, writer: OutputWriter) -> None:
    """Record each release's weight in the folder, for advice on a site that is too large."""
    rows = []
    # For each release, the lines of each path that it ships.
    inherited = history.readable.inherit(dict[str, int], dict.copy)
    totals: dict[str | None, int] = {None: 0}
    for brief, shipped in zip(history.briefs, inherited, strict=True):
        total = totals[history.readable.parent(brief.version)]
        for change in brief.files:
            total -= shipped.pop(change.old.path, 0) if change.old else 0
        for member in filter(None, (change.new for change in brief.files)):
            shipped[member.path] = member.lines
            total += member.lines
        totals[brief.version] = total
        new_paths = sum(change.status in ("added", "renamed") for change in brief.files)
        new_lines = sum(change.added for change in brief.files if change.is_counted)
        rows.append((brief.version, len(shipped), total, new_paths, new_lines))
    weights = []
    later_paths = later_lines = pages = 0
    last_changes = Counter(
        group.histories[names[0]][-1].version for group in history.groups for names in group.names
    )
    for version, paths, lines, new_paths, new_lines in reversed(rows):
        paths, lines = paths + later_paths, lines + later_lines
        weights.append(Weight(version, urls.release_folder(version), paths, lines, max(paths - pages, 0)))
        pages += last_changes[version]
        later_paths, later_lines = later_paths + new_paths, later_lines + new_lines
    writer.write_files("weights", {WEIGHTS: json.dumps(weights[::-1]).encode()})


def read_weights(root: Root, package: str) -> list[Weight]:
    """Return the weight of each release in the package's folder, oldest first."""
    path = root.path / package / WEIGHTS
    try:
        return [Weight(*row) for row in json.loads(path.read_bytes())]
    except (FileNotFoundError, ValueError, TypeError):
        raise WheelogError(
            f"{path} is missing or damaged, or an earlier wheelog generated the folder. "
            f"Run `wheelog generate` for {package}, and copy its folder whole."
        ) from None


def total_size(sizes: Sizes) -> int:
    """Return the bytes that these files take, with their entries in the site's manifest."""
    return sum(size + len(name) + 8 for name, size in sizes.items())


class Budget:
    """Holds a site to `max_site_size`, while its packages are generated and once it is built."""

    def __init__(self, settings: Settings, root: Root, packages: Sequence[str]) -> None:
        self.settings = settings
        self.limit = settings.max_site_size
        self._root = root
        self._waiting = list(packages)
        self._admitted: list[str] = []
        self._rough = 0

    def admit(self, package: str) -> None:
        """Stop once the packages generated so far are too large even without the theme."""
        self._waiting.remove(package)
        self._admitted.append(package)
        shrinking = (".md", PATCH) if self.settings.fit_site_size else ()
        self._rough += sum(size for name, size in self._generated(package) if not name.endswith(shrinking))
        if self._rough > self.limit:  # converting every page takes a while, so only now
            sizes = dict(entry for package in self._admitted for entry in self._converted(package))
            if total_size(sizes) > self.limit:
                themed = {name: size + USUAL_SHELL * name.endswith(".html") for name, size in sizes.items()}
                self._refuse(themed | {"theme": USUAL_THEME}, "", "at least " if self._waiting else "about ")

    def check(self, sizes: Sizes, prefix: str) -> int:
        """Return the size of a built site, or refuse it. Its changelog lies below the prefix."""
        self._waiting = []
        if total_size(sizes) > self.limit:
            self._refuse(sizes, prefix, "")
        return total_size(sizes)

    def _generated(self, package: str) -> Iterator[tuple[str, int]]:
        folder = self._root.path / package
        names = (name for name in list_files(folder) if not name.startswith("."))
        return ((f"{package}/{name}", os.lstat(f"{folder}/{name}").st_size) for name in names)

    def _converted(self, package: str) -> Iterator[tuple[str, int]]:
        from wheelog.site.extension import page_html  # Markdown is slow to import

        light = self.settings.fit_site_size
        for name, size in self._generated(package):
            path = self._root.path / name
            if name.endswith(".md"):
                yield name.removesuffix("md") + "html", len((page_html(path, light=light) or "").encode())
            else:
                yield name, len(zlib.compress(path.read_bytes())) if light and path.name == PATCH else size

    def _refuse(self, sizes: Sizes, prefix: str, roughly: str) -> NoReturn:
        packages: dict[str, dict[str, int]] = {name: {} for name in self._root.packages()}
        for name, size in sizes.items():
            package, _, inside = name.removeprefix(prefix).partition("/")
            if name.startswith(prefix) and package in packages:
                packages[package][inside] = size + len(name) - len(inside)
        taken = {package: total_size(own) for package, own in packages.items() if own}
        fixed = total_size(sizes) - sum(taken.values())
        lines = [
            f"the site would take {roughly}{byte_size(total_size(sizes))}, "
            f"past max_site_size ({byte_size(self.limit)}). Not written.",
            f"  the theme and other pages: {byte_size(fixed)}",
        ]
        if fixed >= self.limit:
            raise WheelogError("\n".join([*lines, "That alone is past the limit, so raise it."]))
        share = _fair_share([*taken.values(), *[self.limit] * len(self._waiting)], self.limit - fixed)
        for package, size in taken.items():
            weights = read_weights(self._root, package)
            advice = _advice(packages[package], weights, share) if size > share else "it can stay"
            lines.append(f"  {package}: {byte_size(size)} for {count(len(weights), 'release')}; {advice}")
        if self._waiting:
            lines.append(
                f"  {count(len(self._waiting), 'package')} not read yet: {byte_size(share)} is left for each"
            )
        fit = "" if self.settings.fit_site_size else "`fit_site_size: true`, "
        lines.append(f"{fit}`no_pre: true` or a `versions` range shrink it too. Or raise the limit.")
        raise WheelogError("\n".join(lines))


def _fair_share(sizes: list[int], room: float) -> float:
    """Return the most that each package may take, if the small ones leave their rest to the others."""
    for done, size in enumerate(sorted(sizes)):
        if size > room / (len(sizes) - done):
            return room / (len(sizes) - done)
        room -= size
    return max(sizes)


def _advice(sizes: Sizes, weights: Sequence[Weight], room: float) -> str:
    """Say which `last` would make a package with these files fit the room."""
    by_folder: dict[str, int] = defaultdict(int)
    for name, size in sizes.items():
        top, _, rest = name.partition("/")
        by_folder[f"{top}/{rest.partition('/')[0]}/" if top == "releases" else top] += total_size(
            {name: size}
        )
    pages = [by_folder[weight.folder] for weight in weights]
    steady = total_size(sizes) - sum(pages) - by_folder["files"] - by_folder["data"]
    keep = later_pages = 0
    for weight, page in reversed(list(zip(weights, pages, strict=True))):
        # A short history compresses less well, so data shrinks only with the square root of its lines.
        data = by_folder["data"] * (weight.lines / max(weights[0].lines, 1)) ** 0.5
        files = _files_size(weight, weights[0], by_folder["files"], sizes.get("files/index.html", 0))
        # The oldest release that is shown lists its files, in place of its diffs.
        if steady + pages[0] + later_pages + data + files > room:
            break
        keep, later_pages = keep + 1, later_pages + page
    return f"try `last: {keep}`" if keep > 1 else "no `last` would fit"


def _files_size(weight: Weight, whole: Weight, taken: int, listing: int) -> float:
    """Estimate the bytes below `files/`, from those that the `whole` history and its list of files take."""
    in_pages = max(taken - listing - whole.signposts * USUAL_SIGNPOST, 0)
    return (
        listing * min(weight.paths / max(whole.paths, 1), 1)
        + in_pages * min((weight.paths - weight.signposts) / max(whole.paths - whole.signposts, 1), 1)
        + weight.signposts * USUAL_SIGNPOST
    )
