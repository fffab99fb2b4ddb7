"""What the project declares beside its lock, for the tools whose locks leave it out."""

import tomllib
from typing import Any

from wheelog.model.pythons import Pythons, pythons_of_range
from wheelog.reviews.locks.pins import Beside, names_in

# Where pyproject.toml lists dependencies; * is any group.
_DEPENDENCIES = (
    "project.dependencies",
    "project.optional-dependencies.*",
    "dependency-groups.*",
    "tool.pdm.dev-dependencies.*",
    "tool.poetry.dependencies",
    "tool.poetry.dev-dependencies",
    "tool.poetry.group.*.dependencies",
)


def direct_dependencies(beside: Beside) -> frozenset[str]:
    project, pipfile = _toml(beside, "pyproject.toml"), _toml(beside, "Pipfile")
    groups = [group for keys in _DEPENDENCIES for group in _at(project, keys)]
    groups += [group for name, group in pipfile.items() if name not in ("source", "requires", "scripts")]
    return names_in(entry for group in groups if isinstance(group, list | dict) for entry in group)


def declared_pythons(beside: Beside) -> Pythons | None:
    """Return the Pythons that pyproject.toml says the project is for."""
    try:
        project = _toml(beside, "pyproject.toml")
    except ValueError:  # reading the lock has complained already, if it needed this file
        return None
    return next((pythons_of_range(str(text)) for text in _at(project, "project.requires-python")), None)


def has_pdm_sources(beside: Beside) -> bool:
    return bool(_at(_toml(beside, "pyproject.toml"), "tool.pdm.source.*"))


def pdm_sources(beside: Beside) -> list[tuple[str, str]]:
    """List patterns of package names, each with the index that such a package is bound to."""
    sources = [
        source for source in _at(_toml(beside, "pyproject.toml"), "tool.pdm.source.*") if _at(source, "url")
    ]
    bound = [(pattern, source) for source in sources for pattern in _at(source, "include_packages.*")]
    bound += [("*", source) for source in sources if source.get("name") == "pypi"]
    return [(str(pattern).lower().replace("_", "-"), str(source["url"])) for pattern, source in bound]


def _toml(beside: Beside, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads((beside(name) or b"").decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the {name} beside it is not valid TOML ({error})") from None


def _at(table: object, keys: str) -> list[Any]:
    found: list[Any] = [table]
    for key in keys.split("."):
        if key == "*":
            groups = (
                value.values() if isinstance(value, dict) else value
                for value in found
                if isinstance(value, dict | list)
            )
            found = [value for group in groups for value in group]
        else:
            found = [value[key] for value in found if isinstance(value, dict) and key in value]
    return found
