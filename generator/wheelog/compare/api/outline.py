"""What one module defines, imports and exports, from its syntax tree alone."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wheelog.compare.api.bodies import without_bodies
from wheelog.compare.api.signatures import (
    Parameter,
    dotted_name,
    read_annotation,
    read_field,
    read_parameters,
    unparse,
)

_PROPERTIES = {"property", "cached_property", "abstractproperty", "classproperty"}
# Python passes their arguments by position, whatever they are called.
_OPERATOR = re.compile(r"__(?!init|new|call)\w+__")
_FOR_OLD_PYTHON = re.compile(r"^(\w+\.)?(version_info\S* (<|== 2)|(is_)?py2$)", re.IGNORECASE)
_ACCESSORS = {"setter", "deleter", "getter"}


class Import(NamedTuple):
    level: int
    module: str
    name: str | None  # None for `import module`
    line: int
    renamed_to_itself: bool = False  # `import x as x` marks a re-export
    typing_only: bool = False


@dataclass(slots=True)
class Definition:
    what: str  # class, function or attribute
    line: int
    last_line: int
    annotation: str = ""  # of an attribute, or of what a function returns
    parameters: tuple[Parameter, ...] = ()
    is_async: bool = False
    alias_of: str = ""  # `new = old.name`
    opaque: bool = False  # an attribute whose value could be anything
    bases: tuple[str, ...] = ()
    members: dict[str, "Definition"] = field(default_factory=dict)
    fields: tuple[Parameter, ...] | None = None  # of a dataclass
    plain: bool = False  # a class with no base, metaclass or decorator to give it a constructor


@dataclass(slots=True)
class Outline:
    names: dict[str, Definition | Import] = field(default_factory=dict)
    fallbacks: dict[str, Definition | Import] = field(default_factory=dict)  # as after `except ImportError`
    stars: list[Import] = field(default_factory=list)
    exports: dict[str, int] | None = None  # `__all__`, with the line of each name
    exports_from: list[str] = field(default_factory=list)  # modules whose `__all__` it takes in
    computed_exports: bool = False


def read_outline(source: bytes) -> Outline | None:
    """None if the module does not parse."""
    try:
        tree = _parse(source)
        outline = Outline()
        for node, fallback, typing_only in _statements(tree.body):
            _note_exports(outline, node)
            if isinstance(node, ast.Delete):
                for target in node.targets:
                    outline.names.pop(dotted_name(target), None)
            bound: list[tuple[str, Definition | Import]] = [*_imports(node, typing_only)]
            bound += _definitions(node, in_class=False)
            for name, value in bound:
                if name == "*" and isinstance(value, Import):
                    outline.stars.append(value)
                elif name not in outline.names or not (fallback or _rebinds(name, node)):
                    outline.names[name] = value
                elif fallback:
                    outline.fallbacks.setdefault(name, value)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return outline


def _parse(source: bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(without_bodies(source))
        except SyntaxError:  # perhaps only because a body was cut in the wrong place
            return ast.parse(source)


def _statements(
    body: list[ast.stmt], fallback: bool = False, typing_only: bool = False
) -> Iterator[tuple[ast.stmt, bool, bool]]:
    """Flatten `if`, `try` and `with`. A fallback branch does not replace what the main one bound."""
    for node in body:
        if isinstance(node, ast.If) and node.orelse and _FOR_OLD_PYTHON.search(unparse(node.test)):
            yield from _statements(node.orelse, fallback, typing_only)
            yield from _statements(node.body, True, typing_only)
        elif isinstance(node, ast.If):
            if not (isinstance(node.test, ast.Compare) and dotted_name(node.test.left) == "__name__"):
                guarded = dotted_name(node.test).endswith("TYPE_CHECKING")
                yield from _statements(node.body, fallback, typing_only or guarded)
            yield from _statements(node.orelse, True, typing_only)
        elif isinstance(node, ast.Try):
            yield from _statements(node.body + node.orelse + node.finalbody, fallback, typing_only)
            for handler in node.handlers:
                yield from _statements(handler.body, True, typing_only)
        elif isinstance(node, ast.With):
            yield from _statements(node.body, fallback, typing_only)
        else:
            yield node, fallback, typing_only


def _rebinds(name: str, node: ast.stmt) -> bool:
    """`f = wrap(f)` is a decorator written out."""
    value = node.value if isinstance(node, ast.Assign) else None
    return isinstance(value, ast.Call) and any(dotted_name(argument) == name for argument in value.args)


def _imports(node: ast.stmt, typing_only: bool) -> Iterator[tuple[str, Import]]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        for alias in node.names:
            marks = (alias.lineno, alias.asname == alias.name, typing_only)
            if isinstance(node, ast.ImportFrom):
                yield alias.asname or alias.name, Import(node.level, node.module or "", alias.name, *marks)
            else:
                module = alias.name if alias.asname else alias.name.partition(".")[0]
                yield alias.asname or module, Import(0, module, None, *marks)


def _targets(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            yield from map(dotted_name, target.elts if isinstance(target, ast.Tuple) else [target])


def _attribute(node: ast.stmt) -> Definition:
    annotation = read_annotation(node.annotation) if isinstance(node, ast.AnnAssign) else ""
    return Definition(
        "attribute",
        node.lineno,
        node.end_lineno or node.lineno,
        annotation,
        alias_of=dotted_name(node.value) if isinstance(node, ast.Assign) else "",
        opaque=isinstance(getattr(node, "value", None), ast.Call | ast.Name | ast.Attribute | ast.Lambda),
    )


def _definitions(node: ast.stmt, in_class: bool) -> Iterator[tuple[str, Definition]]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        decorators = _decorators(node).keys()
        span = (node.lineno, max(node.lineno, node.body[0].lineno - 1), read_annotation(node.returns))
        if in_class and decorators & _PROPERTIES:
            yield node.name, Definition("attribute", *span)
        elif not decorators & _ACCESSORS:
            parameters = read_parameters(node.args, bound=in_class and "staticmethod" not in decorators)
            if in_class and _OPERATOR.fullmatch(node.name):
                parameters = tuple(
                    one._replace(kind="positional") if one.kind == "either" else one for one in parameters
                )
            yield node.name, Definition("function", *span, parameters, isinstance(node, ast.AsyncFunctionDef))
    elif isinstance(node, ast.ClassDef):
        yield node.name, _class(node)
    elif type(node).__name__ == "TypeAlias":  # Python 3.12 and later
        yield dotted_name(vars(node)["name"]), _attribute(node)
    else:
        yield from ((name, _attribute(node)) for name in _targets(node) if name.isidentifier())


def _decorators(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> dict[str, ast.expr]:
    return {
        dotted_name(mark.func if isinstance(mark, ast.Call) else mark).rpartition(".")[2]: mark
        for mark in node.decorator_list
    }


def _class(node: ast.ClassDef) -> Definition:
    members: dict[str, Definition] = {}
    instance_attributes: dict[str, Definition] = {}
    for statement, fallback, _ in _statements(node.body):
        for name, member in _definitions(statement, in_class=True):
            if name not in members or not (fallback or _rebinds(name, statement)):
                members[name] = members.get(member.alias_of, member)
        if isinstance(statement, ast.FunctionDef) and statement.name in ("__init__", "__post_init__"):
            for inner, _, _ in _statements(statement.body):
                for target in _targets(inner):
                    if target.startswith("self.") and target.count(".") == 1:
                        instance_attributes.setdefault(target.removeprefix("self."), _attribute(inner))
    named = (dotted_name(base.value if isinstance(base, ast.Subscript) else base) for base in node.bases)
    bases = tuple(base for base in named if base not in ("", "object"))
    return Definition(
        "class",
        node.lineno,
        node.lineno,
        bases=bases,
        members=instance_attributes | members,
        fields=_dataclass_fields(node),
        plain=not (node.decorator_list or node.keywords or "__new__" in members)
        and all(dotted_name(base) == "object" for base in node.bases),
    )


def _dataclass_fields(node: ast.ClassDef) -> tuple[Parameter, ...] | None:
    decorator = _decorators(node).get("dataclass")
    options = {word.arg: unparse(word.value) for word in getattr(decorator, "keywords", [])}
    if not decorator or options.get("init") == "False":
        return None
    keyword_only = options.get("kw_only") == "True"
    fields = []
    for statement in node.body:
        if isinstance(statement, ast.AnnAssign):
            keyword_only = keyword_only or dotted_name(statement.annotation).endswith("KW_ONLY")
            fields.append(read_field(statement, keyword_only))
    return tuple(filter(None, fields))


def _note_exports(outline: Outline, node: ast.stmt) -> None:
    if isinstance(node, ast.Assign | ast.AnnAssign) and node.value and "__all__" in _targets(node):
        if not any(dotted_name(part) == "__all__" for part in _export_parts(node.value)):
            outline.exports = {}
        values = [node.value]
    elif isinstance(node, ast.AugAssign) and dotted_name(node.target) == "__all__":
        values = [node.value]
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        if dotted_name(node.value.func) not in ("__all__.extend", "__all__.append"):
            return
        values = node.value.args
    else:
        return
    outline.exports = outline.exports or {}
    for part in (part for value in values for part in _export_parts(value)):
        if isinstance(part, ast.Constant) and isinstance(part.value, str):
            outline.exports[part.value] = part.lineno
        elif dotted_name(part).endswith(".__all__"):
            outline.exports_from.append(dotted_name(part).removesuffix(".__all__"))
        elif dotted_name(part) != "__all__":
            outline.computed_exports = True


def _export_parts(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        inner = node.elts
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.BitOr):
        inner = [node.left, node.right]
    elif isinstance(node, ast.Starred):
        inner = [node.value]
    elif isinstance(node, ast.Call) and dotted_name(node.func) in ("list", "tuple", "set", "sorted"):
        inner = node.args
    else:
        return [node]
    return [part for child in inner for part in _export_parts(child)]
