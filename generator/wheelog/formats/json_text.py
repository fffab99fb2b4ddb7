"""Write an answer as the public JSON: `--format json`, and `changes.json` beside each page."""

import json
from dataclasses import fields
from functools import cache
from typing import Any

from wheelog.model.answers import Answer


def answer_json(answer: Answer) -> str:
    """Return the answer with a line for each key and for each entry of a list, so that grep can read it."""
    lines = (f' "{key}": {_spread(value)}' for key, value in _as_dict(answer).items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _spread(value: object) -> str:
    if value and isinstance(value, tuple):
        return "[\n  " + ",\n  ".join(map(_encode, value)) + "\n ]"
    return _encode(value)


def _as_dict(record: Any) -> dict[str, Any]:
    """Return a dataclass's attributes, without those that are at their default of None."""
    return {
        name: value
        for name, optional in _keys(record.__class__)
        if (value := getattr(record, name)) is not None or not optional
    }


@cache
def _keys(kind: Any) -> list[tuple[str, bool]]:
    return [(field.name, field.default is None) for field in fields(kind)]


_encode = json.JSONEncoder(default=_as_dict).encode
