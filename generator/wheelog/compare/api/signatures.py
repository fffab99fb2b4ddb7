"""Parameters, read from syntax and written back as a signature."""

import ast
from functools import lru_cache
from typing import Literal, NamedTuple

Kind = Literal["positional", "either", "*", "keyword", "**"]


class Parameter(NamedTuple):
    name: str
    kind: Kind
    default: str  # empty when there is none
    annotation: str


def unparse(node: ast.expr | None) -> str:
    return (dotted_name(node) or ast.unparse(node)) if node else ""


def dotted_name(node: ast.expr) -> str:
    """`a.b.c` as written, or nothing for any other expression."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and (owner := dotted_name(node.value)):
        return f"{owner}.{node.attr}"
    return ""


def read_parameters(arguments: ast.arguments, bound: bool) -> tuple[Parameter, ...]:
    """As a caller sees them: a bound method has no `self`."""

    def parameter(argument: ast.arg, kind: Kind, default: ast.expr | None = None) -> Parameter:
        return Parameter(argument.arg, kind, unparse(default), read_annotation(argument.annotation))

    ordered = arguments.posonlyargs + arguments.args
    defaults = [*[None] * (len(ordered) - len(arguments.defaults)), *arguments.defaults]
    parameters = [
        parameter(argument, "positional" if argument in arguments.posonlyargs else "either", default)
        for argument, default in zip(ordered, defaults, strict=True)
    ][bound:]
    if arguments.vararg:
        parameters.append(parameter(arguments.vararg, "*"))
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        parameters.append(parameter(argument, "keyword", default))
    if arguments.kwarg:
        parameters.append(parameter(arguments.kwarg, "**"))
    return tuple(parameters)


def read_field(node: ast.AnnAssign, keyword_only: bool) -> Parameter | None:
    """The constructor parameter that a dataclass field makes, if any."""
    annotation = read_annotation(node.annotation)
    default = unparse(node.value)
    if annotation.partition("[")[0].endswith(("ClassVar", "KW_ONLY")):
        return None
    if isinstance(node.value, ast.Call) and dotted_name(node.value.func).rpartition(".")[2] == "field":
        options = {word.arg: unparse(word.value) for word in node.value.keywords}
        if options.get("init") == "False":
            return None
        keyword_only = options.get("kw_only", str(keyword_only)) == "True"
        factory = options.get("default_factory")
        default = options.get("default", f"{factory}()" if factory else "")
    return Parameter(dotted_name(node.target), "keyword" if keyword_only else "either", default, annotation)


@lru_cache(maxsize=2**13)
def format_parameters(parameters: tuple[Parameter, ...]) -> str:
    parts = []
    previous = ""
    for name, kind, default, annotation in parameters:
        if previous == "positional" != kind:
            parts.append("/")
        if kind == "keyword" and previous not in ("*", "keyword"):
            parts.append("*")
        text = (kind if "*" in kind else "") + name + (f": {annotation}" if annotation else "")
        parts.append(text + ((" = " if annotation else "=") + default if default else ""))
        previous = kind
    return ", ".join(parts + ["/"] * (previous == "positional"))


def read_annotation(node: ast.expr | None) -> str:
    """Putting an annotation in quotes does not change it."""
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else unparse(node)
