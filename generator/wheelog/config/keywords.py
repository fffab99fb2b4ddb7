"""Settings as the Python API takes them: typed values, or the text of their flags."""

import os
from collections.abc import Mapping
from typing import Any

from wheelog.config.settings import OPTIONS, Option
from wheelog.model.errors import UsageError, did_you_mean


def parse_keywords(keywords: Mapping[str, object]) -> dict[str, Any]:
    """Turn the Python API's keywords into flags for `load_project`. None stands for a setting not given."""
    flags = {}
    for name, value in keywords.items():
        if name not in OPTIONS:
            hint = did_you_mean(name, OPTIONS) or " `wheelog build --help` lists them."
            raise UsageError(f"there is no setting {name!r}.{hint}")
        if value is None:
            continue
        try:
            flags[name] = _parse(OPTIONS[name], value)
        except ValueError as error:
            raise UsageError(f"{name}: {error}.") from None
        if name == "find_links" and not (value and flags[name]):  # or a private name is looked up in public
            raise UsageError("find_links is empty. Give it a folder, or leave it out.")
    if flags.keys() >= {"index_url", "find_links"}:
        raise UsageError("give either index_url or find_links.")
    return flags


def _parse(option: Option, value: object) -> object:
    if isinstance(value, list | tuple) and option.repeatable:
        texts = ["...".join(map(str, one)) if isinstance(one, list | tuple) else one for one in value]
        return tuple(parsed for text in texts for parsed in option.parse(_text(text)))
    return option.parse(_text(value))


def _text(value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bytes | list | tuple | set | dict):
        raise ValueError(f"expected a single value, not {type(value).__name__}")
    return str(value)
