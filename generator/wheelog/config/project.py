"""Which packages a run is about, and the settings of each. Flags win over mkdocs.yml."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from packaging.utils import InvalidName, canonicalize_name

from wheelog.config.files import ReadFile, read_if_present
from wheelog.config.installers import InstallerIndex, installer_indexes
from wheelog.config.settings import OPTIONS, Settings
from wheelog.model.addresses import origin, without_credentials
from wheelog.model.errors import UsageError, WheelogError, did_you_mean

Values = dict[str, Any]
CONFIG_NAMES = "mkdocs.yml", "mkdocs.yaml"
_WHERE = "extra.wheelog"
_SOURCES = {"index_url", "find_links"}


@dataclass(frozen=True)
class Project:
    settings: Settings  # of the site as a whole
    packages: Mapping[str, Settings]
    from_settings: bool  # the packages are those of mkdocs.yml, not of the command line
    config_file: Path | None  # set only if it has wheelog's settings
    mkdocs: Mapping[str, Any]
    indexes: Sequence[InstallerIndex] = field(default=(), repr=False)  # an address may hold a password

    @property
    def docs_dir(self) -> Path:
        return (self.config_file or Path("mkdocs.yml")).parent / str(self.mkdocs.get("docs_dir") or "docs")

    @property
    def root(self) -> Path:
        return self.docs_dir / self.settings.changelog_dir

    @property
    def site_url(self) -> str:
        url = without_credentials(self.settings.site_url or str(self.mkdocs.get("site_url") or ""))
        return url and url.rstrip("/") + "/"


def package_name(typed: str) -> str:
    try:
        return canonicalize_name(typed.strip(), validate=True)
    except InvalidName:
        pinned = re.match(r"([\w.-]+) *([<>=!~].*)", typed.strip())
        fix = f"Write {pinned[1]} --versions '{pinned[2]}'." if pinned else "Give its name on the index."
        raise UsageError(f"{without_credentials(typed)!r} is not a package name. {fix}") from None


def load_project(
    config_file: Path | None,
    names: Sequence[str],
    requirement_files: Sequence[Path],
    flags: Values,
    read_base: ReadFile | None = None,
) -> Project:
    """Return the packages and their settings, from the flags, requirement files and mkdocs.yml.

    Without `config_file`, mkdocs.yml in the current folder is used if it has wheelog's settings.
    A review passes `read_base`, through which every file is read that the user has not named.
    """
    read = read_base or read_if_present
    path, mkdocs, section = _read_config(config_file, read_if_present if config_file else read)
    folder = path.parent if path else Path()
    try:
        own = dict(_package_entries(section.pop("packages", None), folder))
        listed_files = [folder / name for name in _texts(section.pop("requirements", None), "requirements")]
        shared = _parse_values(section, folder, _WHERE)
    except WheelogError as error:
        raise WheelogError(f"{path}: {error}") from None

    from_settings = not (names or requirement_files or read_base)
    wanted = list(own if from_settings else map(package_name, names))
    has_source = bool((shared | flags).keys() & _SOURCES)
    source: Values = {}
    if files := listed_files if from_settings else requirement_files:
        from wheelog.config.requirements_file import Requirements  # slow to import

        requirements = Requirements()
        for file in files:
            requirements.read(file)
        wanted += map(package_name, requirements.names)
        if not has_source:
            source = _parse_values(requirements.source(), folder, "the requirements file")
    is_local = flags.get("find_links") or ("index_url" in flags and not flags["index_url"])
    indexes = [] if is_local else installer_indexes(read)
    if not (has_source or source) and (main := next((one for one in indexes if one.is_main), None)):
        source = _parse_values({"index_url": main.url}, folder, main.where)
    shared |= source
    main_index = (shared | flags).get("index_url")
    packages = {name: _settings([shared, own.get(name, {}), flags], main_index, indexes) for name in wanted}
    settings = _settings([shared, flags], main_index, indexes)
    return Project(settings, packages, from_settings, path, mkdocs, indexes)


def _read_config(config_file: Path | None, read: ReadFile) -> tuple[Path | None, Values, Values]:
    path = config_file or next((one for one in map(Path, CONFIG_NAMES) if read(one) is not None), None)
    if not path:
        return None, {}, {}
    from wheelog.config.mkdocs_file import read_mkdocs_file  # YAML is slow to import

    mkdocs = read_mkdocs_file(path, read)
    if "wheelog" in mkdocs:
        raise WheelogError(f"{path}: `wheelog:` belongs below `extra:`. Indent it there.")
    extra = mkdocs.get("extra")
    if not isinstance(extra, dict) or "wheelog" not in extra:
        return (path, mkdocs, {}) if config_file else (None, {}, {})
    if not isinstance(extra["wheelog"] or {}, dict):
        raise WheelogError(f"{path}: {_WHERE} must hold settings, such as `packages: [flyte]`.")
    return path, mkdocs, dict(extra["wheelog"] or {})


def _package_entries(entries: object, folder: Path) -> Iterator[tuple[str, Values]]:
    """Yield the name and the settings of each entry in the list of packages.

    An entry is a name, or `name: …` beside its settings, or a name with its settings below it.
    """
    if isinstance(entries, dict):
        entries = [{name: values} for name, values in entries.items()]
    seen = set()
    for entry in entries if isinstance(entries, list) else _texts(entries, "packages"):
        if isinstance(entry, dict) and "name" not in entry and len(entry) == 1:
            [(name, values)] = entry.items()
        elif isinstance(entry, dict):
            name, values = entry.get("name"), {key: value for key, value in entry.items() if key != "name"}
        else:
            name, values = entry, {}
        if not isinstance(name, str) or not isinstance(values or {}, dict):
            raise WheelogError(f"each entry of {_WHERE}.packages needs a name, as in `- name: flyte`.")
        name = package_name(name)
        if name in seen:
            raise WheelogError(f"{_WHERE}.packages names {name} twice. Keep one entry.")
        seen.add(name)
        parsed = _parse_values(values or {}, folder, f"{_WHERE}.packages ({name})")
        if misplaced := [key for key in parsed if OPTIONS[key].group in ("site", "lock")]:
            raise WheelogError(f"{misplaced[0]} is about the whole site. Move it from {name} up to {_WHERE}.")
        yield name, parsed


def _texts(value: object, key: str) -> list[str]:
    values: list[Any] = value if isinstance(value, list) else [] if value is None else [value]
    if not all(isinstance(text, str) for text in values):
        raise WheelogError(f"{key} must be a value or a list of values, without settings of its own.")
    return values


def _parse_values(raw: Values, folder: Path, where: str) -> Values:
    values: Values = {}
    for key, value in raw.items():
        name = str(key).replace("-", "_")
        if name not in OPTIONS:
            hint = did_you_mean(name.lower(), [*OPTIONS, "packages", "requirements"])
            raise WheelogError(
                f"{where} has no setting {key!r}.{hint or ' `wheelog build --help` lists them.'}"
            )
        if value in (None, "") or (name == "find_links" and not all(_texts(value, name) or [""])):
            if name in _SOURCES:  # or a private name would be looked up in public
                raise WheelogError(f"{where}: {key} is empty. Give it a value, or remove it.")
            continue
        option, texts = OPTIONS[name], _texts(value, f"{where}: {key}")
        try:
            if option.repeatable:
                values[name] = tuple(_anchored(item, folder) for text in texts for item in option.parse(text))
            else:
                values[name] = _anchored(option.parse(",".join(texts)), folder)
        except ValueError as error:
            raise WheelogError(f"{where}: {key}: {error}.") from None
    if values.keys() >= _SOURCES:
        raise WheelogError(f"{where} sets both index_url and find_links. Keep one.")
    return values


def _anchored(value: object, folder: Path) -> object:
    return folder / value if isinstance(value, Path) else value


def _settings(
    layers: Sequence[Values], main_index: str | None, indexes: Sequence[InstallerIndex]
) -> Settings:
    values: Values = {}
    for layer in layers:
        if layer.keys() & _SOURCES:
            values |= {"index_url": None, "find_links": ()}
        values |= layer
    if url := values.get("index_url"):
        values["index_url"] = _with_credentials(url, main_index, indexes)
    return Settings(**values)


def _with_credentials(url: str, main_index: str | None, indexes: Sequence[InstallerIndex]) -> str:
    """Add the environment's credentials to an index's URL, but only those that belong to its origin."""
    if without_credentials(url) != url:
        return url
    user, password = (os.getenv(f"WHEELOG_INDEX_{part}", "") for part in ("USERNAME", "PASSWORD"))
    if (user or password) and main_index and origin(main_index) == origin(url):
        return url.replace("://", f"://{quote(user, safe='')}:{quote(password, safe='')}@", 1)
    for other in filter(None, (main_index, *(one.url for one in indexes))):
        if (login := re.search(r"://[^/]*@", other)) and origin(other) == origin(url):
            return url.replace("://", login[0], 1)
    return url
