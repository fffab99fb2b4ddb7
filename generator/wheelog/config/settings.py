"""Every option, declared once. Flags, mkdocs.yml keys and the manual's table come from here."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from wheelog.model.text import byte_size

T = TypeVar("T")
# Page and site options apply to the commands that write pages; the others to every command.
Group = Literal["source", "selection", "limit", "summary", "page", "site", "lock"]
KB, MB, GB = 10**3, 10**6, 10**9


def _whole_number(text: str, least: int = 1) -> int:
    if not re.fullmatch(r"\d[\d_]{0,20}|\d{1,3}(,\d{3}){1,5}", text) or int(re.sub("[_,]", "", text)) < least:
        raise ValueError(f"expected a whole number from {least} up, not {text!r}")
    return int(re.sub("[_,]", "", text))


def _size(text: str) -> int:
    match = re.fullmatch(r"(\d{1,20}(?:\.\d+)?) *(?:([kmgt])(i)?)?b?", text.lower())
    size = match and round(float(match[1]) * (1024 if match[3] else 1000) ** " kmgt".index(match[2] or " "))
    if not size:
        raise ValueError(f"expected a size such as 500KB, 20MB or 1.5GB, not {text!r}")
    return int(size)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", text) or not float(text):
        raise ValueError(f"expected a number of seconds above 0, not {text!r}")
    return float(text)


def _switch(text: str) -> bool:
    if text.lower() not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError(f"expected true or false, not {text!r}")
    return text.lower() in ("true", "yes", "on", "1")


def _specifier(text: str) -> str:
    try:
        return str(SpecifierSet(f"=={text}" if text[:1].isdigit() else text))
    except InvalidSpecifier:
        raise ValueError(f"expected a version range such as '>=2,<3', not {text!r}") from None


def _artifact(text: str) -> str:
    if text.lower() not in ("auto", "wheel", "sdist"):
        raise ValueError(f"expected auto, wheel or sdist, not {text!r}")
    return text.lower()


def _platform(text: str) -> str:
    if not re.fullmatch(r"win32|any|[a-z0-9]+[-_][\w.-]+", text.lower()):
        raise ValueError(f"expected a wheel's tag, such as win_amd64 or macosx_11_0_arm64, not {text!r}")
    return text.lower()


def _url(text: str) -> str:
    # The value is never quoted: it may hold a password.
    try:
        parts = urlsplit(text)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or "@" in parts.path or parts.query or parts.fragment:
        raise ValueError(
            "expected an address such as https://example.org/simple/ "
            "(percent-encode / ? # in a password, and @ in the path as %40)"
        )
    return text.rstrip("/") + "/"


def _path(text: str) -> Path:
    if "://" in text:  # not quoted: it may hold a password
        raise ValueError("expected a folder on this machine; an index's address goes in index_url")
    return Path(os.path.expanduser(text))


def _subfolder(text: str) -> str:
    parts = re.split(r"[/\\]", text.strip("/"))
    if re.match("[A-Za-z]:", text) or any(part.startswith(".") or not part for part in parts):
        raise ValueError(f"expected a folder inside docs_dir, such as changelog, not {text!r}")
    return "/".join(parts)


def _feed_id(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9._-]+", text):
        raise ValueError(f"expected a name of letters, digits, dots and dashes, not {text!r}")
    return text


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def _pairs(text: str) -> tuple[tuple[str, str], ...]:
    pairs = []
    for pair in filter(None, map(str.strip, text.split(","))):
        versions = re.split(r"\s*(?:\.{2,3}|…)\s*", pair)
        if len(versions) != 2 or not all(versions):
            raise ValueError(f"expected OLD...NEW, not {pair!r}")
        pairs.append((versions[0], versions[1]))
    return tuple(pairs)


@dataclass(frozen=True)
class Option:
    name: str
    default: Any
    group: Group
    reader: Callable[[str], Any]
    metavar: str  # empty for a switch
    help: str

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def shown_default(self) -> str:
        if not self.default:
            return ""
        return byte_size(self.default) if self.reader is _size else str(self.default)

    @property
    def repeatable(self) -> bool:
        """Whether the value is a tuple, to which each use of the flag adds."""
        return isinstance(self.default, tuple)

    def parse(self, text: str) -> Any:
        return self.reader(text.strip())


def _option(default: T, group: Group, reader: Callable[[str], object], metavar: str, help: str) -> T:
    # No repr: an index address may hold a password.
    return field(default=default, repr=False, metadata={"option": (group, reader, metavar, help)})


# fmt: off
@dataclass(frozen=True)
class Settings:
    index_url: str | None = _option(None, "source", _url, "URL",
        "Simple API index to read; without it the index of pip or uv, else PyPI")
    find_links: tuple[Path, ...] = _option((), "source", lambda text: (_path(text),), "DIR",
        "folder of archives to read in place of an index; give it again for more folders")
    cache_dir: Path | None = _option(None, "source", _path, "DIR",
        "where downloads and results are kept; without it WHEELOG_CACHE_DIR, else your user cache")
    offline: bool = _option(False, "source", _switch, "",
        "use only what the cache holds")
    jobs: int | None = _option(None, "source", _whole_number, "N",
        "worker processes; without it one per core")
    timeout: float = _option(30, "source", _seconds, "SECONDS",
        "how long the index may stay silent, or take to send the next 16 KB")
    retries: int = _option(4, "source", lambda text: _whole_number(text, least=0), "N",
        "further attempts after a failed request")

    versions: str | None = _option(None, "selection", _specifier, "SPEC",
        "only releases in this range, such as '>=2,<3'")
    last: int | None = _option(None, "selection", _whole_number, "N",
        "only the newest N releases")
    no_pre: bool = _option(False, "selection", _switch, "",
        "leave out pre-releases")
    artifact: str = _option("auto", "selection", _artifact, "auto|wheel|sdist",
        "which file stands for a release; auto is a pure wheel, else the platform's wheel, else the sdist")
    platform: str = _option("linux_x86_64", "selection", _platform, "TAG",
        "whose wheels to take, such as win_amd64 or macosx_11_0_arm64")

    max_archive_size: int = _option(4 * GB, "limit", _size, "SIZE",
        "a larger archive is not read")
    max_inflated_size: int = _option(16 * GB, "limit", _size, "SIZE",
        "an archive that inflates to more is not read")
    max_members: int = _option(200_000, "limit", _whole_number, "N",
        "an archive with more entries is not read")
    max_text_size: int = _option(16 * MB, "limit", _size, "SIZE",
        "a larger text file is listed with size and hash, without a diff")
    max_text_lines: int = _option(500_000, "limit", _whole_number, "N",
        "a text file with more lines is listed likewise")
    max_rename_candidates: int = _option(2000, "limit", _whole_number, "N",
        "with more added or removed text files than this, renames are not sought by similarity")

    ignore: tuple[str, ...] = _option((), "summary", _names, "PATTERN,...",
        "symbols and files, with * for any text, and finding kinds that summaries and --fail-on pass over")
    no_sdist_notes: bool = _option(False, "summary", _switch, "",
        "fetch no sdist for the sake of the authors' notes")

    notes_dir: Path | None = _option(None, "page", _path, "DIR",
        "folder of your own notes; PKG/VERSION.md in it opens that release's page")
    feed_id: str | None = _option(None, "page", _feed_id, "NAME",
        "tells this site's feed entries from another site's; changing it makes them all come up as new")
    pairs: tuple[tuple[str, str], ...] = _option((), "page", _pairs, "OLD...NEW,...",
        "further pairs that get a full static page")
    page_budget: int = _option(1500 * KB, "page", _size, "SIZE",
        "diff HTML per page; further files load on demand")
    max_line_length: int = _option(2000, "page", _whole_number, "N",
        "a longer line is shortened on pages, and says so")
    max_highlight_size: int = _option(1 * MB, "page", _size, "SIZE",
        "a larger file is shown without colours")
    max_highlight_seconds: float = _option(10, "page", _seconds, "SECONDS",
        "a file that takes more processor time to colour is shown without colours")

    changelog_dir: str = _option("changelog", "site", _subfolder, "DIR",
        "the changelog's folder inside the docs_dir of mkdocs.yml")
    templates_dir: Path | None = _option(None, "site", _path, "DIR",
        "folder whose files replace wheelog's templates of the same name")
    site_url: str | None = _option(None, "site", _url, "URL",
        "public address of the site, for feeds and the sitemap; without it the site_url of mkdocs.yml")
    max_site_size: int = _option(1 * GB, "site", _size, "SIZE",
        "a larger site fails the build; GitHub Pages takes 1 GB")
    fit_site_size: bool = _option(False, "site", _switch, "",
        "give the oldest releases lighter pages where the site would pass max_site_size")

    lock: Path | None = _option(None, "lock", _path, "FILE",
        "lock file whose packages the site shows, each from its pin on")
    source: Path | None = _option(None, "lock", _path, "DIR",
        "your own code, in which impacts are sought; without it the lock file's folder")
    show_own_code: bool = _option(False, "lock", _switch, "",
        "put the paths and lines of your code on the lock's site, which otherwise only counts its impacts")
    show_private: bool = _option(False, "lock", _switch, "",
        "put packages from a private index on the lock's site, with their source code")

    @property
    def cache(self) -> Path:
        from platformdirs import user_cache_path  # comparing two local files needs no cache

        chosen = self.cache_dir or os.getenv("WHEELOG_CACHE_DIR") or user_cache_path("wheelog")
        return Path(os.path.expanduser(chosen)).absolute()

    def values(self, *groups: Group) -> dict[str, Any]:
        return {name: getattr(self, name) for name, option in OPTIONS.items() if option.group in groups}
# fmt: on


OPTIONS: Mapping[str, Option] = {
    entry.name: Option(entry.name, entry.default, *entry.metadata["option"]) for entry in fields(Settings)
}
