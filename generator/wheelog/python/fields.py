"""The constructor that Python makes for a dataclass or a named tuple."""

import ast
from collections.abc import Iterator

from wheelog.model.api import Parameter
from wheelog.python.expressions import (
    callee,
    dotted_name,
    keywords,
    last_name,
    unparse,
)
from wheelog.python.signatures import read_annotation, read_parameter


def read_fields(node: ast.ClassDef) -> tuple[Parameter, ...] | None:
    """Return the parameters of a dataclass or named tuple, and None for any other class."""
    marks = (
        mark for mark in node.decorator_list if last_name(dotted_name(mark) or callee(mark)) == "dataclass"
    )
    if mark := next(marks, None):
        is_made = unparse(keywords(mark).get("init")) != "False"
    else:
        is_made = any(last_name(dotted_name(base)) == "NamedTuple" for base in node.bases)
    return tuple(_fields(node, unparse(keywords(mark).get("kw_only")) == "True")) if is_made else None


def _fields(node: ast.ClassDef, keyword_only: bool) -> Iterator[Parameter]:
    for statement in node.body:
        if not isinstance(statement, ast.AnnAssign):
            continue
        marker = last_name(read_annotation(statement.annotation).partition("[")[0])
        keyword_only = keyword_only or marker == "KW_ONLY"
        default, options = statement.value, {}
        if last_name(callee(default)).lower() == "field":
            options = keywords(default)
            factory = options.get("default_factory")
            made = factory and (
                factory.body if isinstance(factory, ast.Lambda) else ast.Call(factory, [], [])
            )
            default = made or options.get("default")
        if marker not in ("ClassVar", "KW_ONLY") and unparse(options.get("init")) != "False":
            by_keyword = unparse(options["kw_only"]) == "True" if "kw_only" in options else keyword_only
            name = dotted_name(statement.target)
            yield read_parameter(name, "keyword" if by_keyword else "either", default, statement.annotation)
