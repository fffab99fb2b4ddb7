"""One function, read from its text. Most functions are the same in every version of their file."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wheelog.model.api import Deprecation, Parameter, ParameterKind
from wheelog.python import deprecations
from wheelog.python.decorators import is_transparent, may_decorate
from wheelog.python.expressions import literal, parse, read_annotation, unparse
from wheelog.python.shapes import Trait
from wheelog.python.skeleton import Function

_HEADER = re.compile(r"\s*(async +)?def +(\w+)((?:[^:]*+:)+?)[ \t]*+(?:\.\.\.|pass)?[ \t]*+(?:#[^\n]*+)?\n")
# `self.a = ` and `self.a, self.b = `.
_ASSIGNED = r"\.(?P<name>\w++)(?: *+=|(?:, *+[\w.]++){1,9}\)? ++=)(?!=)"
_ON_CLASS = re.compile(rf"cls(?<![\w.]cls){_ASSIGNED}")
_ON_SELF = re.compile(
    rf"""self(?<![\w.]self) (?: {_ASSIGNED.replace(" ", "[ ]")}
    | (?<=\s\sself|\n\tself) \.(?P<annotated>\w++) :[ ]*
        (?P<annotation> [^=\n]{{1,300}}+ (?: (?<=[\[(,]) [^=]{{1,600}}+ )? ) =
    | (?:(?<=setattr\(self) | (?<=setattr__\(self)) ,[ ]['"] (?P<quoted>\w++) ['"], )""",
    re.VERBOSE,
)
_LINE_BREAKS = re.compile(r"(?<=[\[(])\s++|,?\n\s*+(?=[\])])")
_SETS_ATTRIBUTES = re.compile(
    r"setattr(?:__)?\((?!\s*[^,\n]{1,80},\s*['\"]\w+['\"],)|__dict__(?:\.update| = |\[\w)"
)


class Header(NamedTuple):
    parameters: tuple[Parameter, ...]
    returns: str


class ReadFunction(NamedTuple):
    name: str
    is_async: bool
    header: Header
    height: int  # lines of the header after its first
    deprecations: tuple[Deprecation, ...]
    traits: tuple[Trait, ...]
    attributes: tuple[tuple[str, str, int], ...]  # set on `self`: name, annotation, lines below the `def`
    class_attributes: tuple[str, ...]  # set on `cls`


@lru_cache(maxsize=2**13)
def read_function(text: str) -> ReadFunction:
    """The body is parsed only where it may matter, so a mistake in it is not noticed."""
    match = _HEADER.match(text)
    if match and (header := _read_header(match[3])):
        name, is_async, height = match[2], bool(match[1]), match[3].count("\n")
    else:
        whole = parse_function(text)
        name, is_async, header = whole.name, isinstance(whole, ast.AsyncFunctionDef), _header(whole)
        height = max(0, whole.body[0].lineno - whole.lineno - 1)
    traits: list[Trait] = []
    found: tuple[Deprecation, ...] = ()
    if _mentions_deprecation(text) and (node := try_function(text)):
        names = {parameter.name for parameter in header.parameters}
        in_body = deprecations.from_body(node.body, header.parameters)
        found = deprecations.merged(in_body, deprecations.from_docstring(node.body, names))
    if may_decorate(name, text, header.parameters, header.returns) and (node := try_function(text)):
        traits += ["transparent"] * is_transparent(node)
    if ("setattr" in text or "__dict__" in text) and _SETS_ATTRIBUTES.search(text):
        traits.append("sets-attributes")
    if text[0] not in " \t" and ("] = " in text or ".update(" in text):
        traits.append("fills-mapping")
    on_class = tuple(_ON_CLASS.findall(text))
    return ReadFunction(
        name, is_async, header, height, found, tuple(traits), tuple(_attributes(text)), on_class
    )


def _mentions_deprecation(text: str) -> bool:
    return "warn(" in text or "eprecat" in text or "EPRECAT" in text


def parse_function(text: str) -> Function:
    indented = text[0] in " \t"
    node = parse("if 1:\n" * indented + text).body[0]
    node = node.body[0] if isinstance(node, ast.If) else node
    if not isinstance(node, Function):
        raise SyntaxError("not a function")
    return node


def try_function(text: str) -> Function | None:
    try:
        return parse_function(text)
    except SyntaxError:
        return None


@lru_cache(maxsize=2**12)
def _read_header(after_name: str) -> Header | None:
    node = try_function(f"def _{after_name} pass")
    return _header(node) if node else None


def _header(node: Function) -> Header:
    def parameter(argument: ast.arg, kind: ParameterKind, default: ast.expr | None = None) -> Parameter:
        return read_parameter(argument.arg, kind, default, argument.annotation)

    arguments = node.args
    ordered = arguments.posonlyargs + arguments.args
    # Before `/`, two leading underscores were the way to say that a parameter goes by position.
    marked = (index + 1 for index, one in enumerate(ordered) if one.arg[:2] == "__" != one.arg[-2:])
    by_position = max([len(arguments.posonlyargs), *marked])
    defaults = [*[None] * (len(ordered) - len(arguments.defaults)), *arguments.defaults]
    parameters = [
        parameter(argument, "positional" if index < by_position else "either", defaults[index])
        for index, argument in enumerate(ordered)
    ]
    if arguments.vararg:
        parameters.append(parameter(arguments.vararg, "*"))
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        parameters.append(parameter(argument, "keyword", default))
    if arguments.kwarg:
        parameters.append(parameter(arguments.kwarg, "**"))
    return Header(tuple(parameters), read_annotation(node.returns))


def read_parameter(
    name: str, kind: ParameterKind, default: ast.expr | None, annotation: ast.expr | None
) -> Parameter:
    value = literal(default)
    return Parameter(name, kind, value or unparse(default), read_annotation(annotation), value)


def _attributes(text: str) -> Iterator[tuple[str, str, int]]:
    line, position = 0, 0
    while match := _ON_SELF.search(text, position):
        line += text.count("\n", position, match.start())
        position = match.start() + 1
        written = " ".join(_LINE_BREAKS.sub("", match["annotation"]).split()) if match["annotation"] else ""
        yield match["name"] or match["annotated"] or match["quoted"], written.strip("'\""), line
