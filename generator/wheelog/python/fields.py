"""The constructor that Python makes for a dataclass, a named tuple or a class like them."""

import ast
from collections.abc import Iterator

from wheelog.model.api import Parameter
from wheelog.python.expressions import (
    callee,
    dotted_name,
    keywords,
    last_name,
    string,
    unparse,
)
from wheelog.python.shapes import Trait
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


def read_possible_fields(node: ast.ClassDef) -> tuple[Parameter, ...]:
    """Return the fields that the class has if a decorator, base or metaclass is a `dataclass_transform`."""
    if not (node.decorator_list or node.bases or node.keywords):
        return ()
    options = {name: value for one in (node, *node.decorator_list) for name, value in keywords(one).items()}
    if unparse(options.get("init")) == "False":
        return ()
    return tuple(_fields(node, unparse(options.get("kw_only")) == "True"))


def transform_traits(decorators: list[ast.expr]) -> tuple[Trait, ...]:
    """Return what a `dataclass_transform` among the decorators says."""
    for mark in decorators:
        if callee(mark).endswith("dataclass_transform"):
            by_keyword = unparse(keywords(mark).get("kw_only_default")) == "True"
            return ("transform", "keyword-fields") if by_keyword else ("transform",)
    return ()


def _fields(node: ast.ClassDef, keyword_only: bool) -> Iterator[Parameter]:
    for statement in node.body:
        if not isinstance(statement, ast.AnnAssign):
            continue
        marker = last_name(read_annotation(statement.annotation).partition("[")[0])
        keyword_only = keyword_only or marker == "KW_ONLY"
        default, options = statement.value, {}
        if last_name(callee(default)).lower() == "field":
            options = keywords(default)
            factory = options.get("default_factory") or options.get("factory")
            made = factory and (
                factory.body if isinstance(factory, ast.Lambda) else ast.Call(factory, [], [])
            )
            default = made or options.get("default") or next(iter(vars(default)["args"]), None)
        if marker not in ("ClassVar", "KW_ONLY") and unparse(options.get("init")) != "False":
            by_keyword = unparse(options["kw_only"]) == "True" if "kw_only" in options else keyword_only
            name = string(options.get("alias")) or dotted_name(statement.target)
            yield read_parameter(name, "keyword" if by_keyword else "either", default, statement.annotation)
