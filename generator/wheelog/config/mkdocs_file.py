"""mkdocs.yml as plain data. Unlike MkDocs' own loader, this one imports nothing that the file names."""

from pathlib import Path
from typing import Any

import yaml
from yaml_env_tag import construct_env_tag

from wheelog.config.files import ReadFile, read_if_present
from wheelog.model.errors import WheelogError


class _Loader(yaml.SafeLoader):
    pass


def _as_written(loader: _Loader, node: Any) -> str:
    return loader.construct_scalar(node)


# Version 2.10 is not the number 2.1, and a package may be called "on".
for _tag in ("int", "float", "bool", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _as_written)
_Loader.add_constructor("!ENV", construct_env_tag)
# Other tags stay text, so an unquoted `versions: !=1.1` means what it says.
_Loader.add_multi_constructor("", lambda _, tag, node: tag + (node.value if node.id == "scalar" else ""))


def read_mkdocs_file(
    path: Path, read: ReadFile = read_if_present, children: tuple[Path, ...] = ()
) -> dict[str, Any]:
    if (content := read(path)) is None:
        raise WheelogError(f"cannot read the settings: there is no file {path}. Check its path.")
    try:
        data = yaml.load(content, _Loader) or {}
    except yaml.YAMLError as error:
        # Not the error's own text, which quotes a line that may hold a password.
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or "it is not UTF-8 text"
        raise WheelogError(
            f"{path}{where} is not valid YAML: {problem}. Indent with spaces, and quote values such as '>=2'."
        ) from None
    if not isinstance(data, dict):
        raise WheelogError(f"{path} must hold `key: value` settings.")
    if parent := data.pop("INHERIT", None):
        if path.resolve() in children:
            raise WheelogError(f"{path} inherits from itself. Correct INHERIT.")
        return _merged(read_mkdocs_file(path.parent / str(parent), read, (*children, path.resolve())), data)
    return data


def _merged(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    nested = {
        key: _merged(parent[key], value)
        for key, value in child.items()
        if isinstance(value, dict) and isinstance(parent.get(key), dict)
    }
    return parent | child | nested
