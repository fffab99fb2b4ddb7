"""The indexes that the user has told pip and uv about. A project's own uv settings are never read."""

import configparser
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wheelog.config.files import ReadFile
from wheelog.model.errors import WheelogError

_MAIN_VARIABLES = "PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"
_EXTRA_VARIABLES = "PIP_EXTRA_INDEX_URL", "UV_INDEX", "UV_EXTRA_INDEX_URL"


class InstallerIndex(NamedTuple):
    url: str
    where: str  # the variable or file that names it
    is_main: bool  # it replaces the public index


def installer_indexes(read: ReadFile) -> list[InstallerIndex]:
    """List the indexes of the environment, then those of pip's files, then those of uv's."""
    found = [
        InstallerIndex(re.sub(r"^[\w.-]+=", "", url), name, name in _MAIN_VARIABLES)  # uv allows NAME=URL
        for name in (*_MAIN_VARIABLES, *_EXTRA_VARIABLES)
        for url in os.getenv(name, "").split()
    ]
    return [*found, *_pip_indexes(read), *_uv_indexes(read)]


def _pip_indexes(read: ReadFile) -> Iterator[InstallerIndex]:
    values = {}
    for path in _pip_files():
        parser = configparser.RawConfigParser()
        try:
            parser.read_string((read(path) or b"").decode("utf-8-sig", "replace"))
        except PermissionError:  # pip passes over it too
            continue
        except configparser.Error:  # its text quotes a line, which may hold a password
            raise WheelogError(f"{path} is not valid. `pip config list` says why.") from None
        for section in parser.sections():
            for key, value in parser.items(section):
                values[section, key.replace("_", "-").removeprefix("--")] = value, str(path)
    for key in ("index-url", "extra-index-url"):
        value, where = values.get(("install", key)) or values.get(("global", key)) or ("", "")
        yield from (InstallerIndex(url, where, key == "index-url") for url in value.split())


def _pip_files() -> list[Path]:
    """List pip's configuration files, as its manual does. A later one overrides an earlier one."""
    from platformdirs import site_config_dir, user_config_path

    named = os.getenv("PIP_CONFIG_FILE", "")
    if named == os.devnull:
        return []
    name, legacy = ("pip.ini", "~/pip") if os.name == "nt" else ("pip.conf", "~/.pip")
    shared = [*site_config_dir("pip", appauthor=False, multipath=True).split(os.pathsep), "/etc"]
    personal = user_config_path("pip", appauthor=False, roaming=True)
    if sys.platform == "darwin" and not personal.is_dir():
        personal = Path("~/.config/pip")
    folders = [*shared, *(() if os.path.exists(named) else (legacy, personal))]
    folders.append(os.getenv("VIRTUAL_ENV") or sys.prefix)
    return [Path(os.path.expanduser(folder), name) for folder in folders] + [Path(named)] * bool(named)


def _uv_indexes(read: ReadFile) -> Iterator[InstallerIndex]:
    for path in _uv_files():
        try:
            table = tomllib.loads((read(path) or b"").decode("utf-8-sig"))
            urls = [(index["url"], bool(index.get("default"))) for index in table.get("index", ())]
            for part in (table, table.get("pip", {})):
                urls += [(part["index-url"], True)] if "index-url" in part else []
                urls += [(url, False) for url in part.get("extra-index-url", ())]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise WheelogError(f"{path} is not valid. Any uv command says why.") from None
        yield from (InstallerIndex(str(url), str(path), is_main) for url, is_main in urls)


def _uv_files() -> list[Path]:
    """List uv's configuration files of the user and of the machine. An earlier one wins."""
    if named := os.getenv("UV_CONFIG_FILE"):
        return [Path(named)]
    if os.getenv("UV_NO_CONFIG", "").lower() in ("1", "true", "yes", "on"):
        return []
    if os.name == "nt":
        folders = [os.getenv("APPDATA", ""), os.getenv("PROGRAMDATA", "")]
    else:
        personal = os.getenv("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        folders = [personal, *(os.getenv("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"), "/etc"]
    return [Path(folder, "uv", "uv.toml") for folder in folders if folder]
