"""The statements of a module or class, flattened, and the names that each binds."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from wheelog.python.expressions import dotted_name, unparse
from wheelog.python.shapes import Import

_VERSION_INFO = r"version_info(\[:?\d\]|\.major)?"
_THREE = r"(3|\(3,( 0)?\))"
_FOR_PYTHON_2 = re.compile(rf"(\w+\.)*_?((is_)?py2k?|{_VERSION_INFO} (== 2|< {_THREE}))", re.IGNORECASE)
_FOR_PYTHON_3 = re.compile(rf"(\w+\.)*_?((is_)?py3k?|{_VERSION_INFO} (== 3|>= {_THREE}))", re.IGNORECASE)
_FOR_OLDER_PYTHON = re.compile(rf"(\w+\.)*{_VERSION_INFO} <")


class Branch(NamedTuple):
    conditional: bool = False
    fallback: bool = False  # it does not replace what the main branch bound
    typing_only: bool = False
    loop: bool = False


_ALWAYS = Branch()


def flattened(body: list[ast.stmt], branch: Branch = _ALWAYS) -> Iterator[tuple[ast.stmt, Branch]]:
    for node in body:
        if isinstance(node, ast.If):
            for block, inner in _branches(node, branch):
                yield from flattened(block, inner)
        elif isinstance(node, ast.Try | ast.TryStar):
            yield from flattened(node.body + node.orelse + node.finalbody, branch)
            for handler in node.handlers:
                yield from flattened(handler.body, branch._replace(conditional=True, fallback=True))
        elif isinstance(node, ast.With):
            yield node, branch._replace(loop=True)
            yield from flattened(node.body, branch)
        elif isinstance(node, ast.For | ast.While):
            looping = branch._replace(conditional=True, fallback=True, loop=True)
            yield node, looping
            yield from flattened(node.body + node.orelse, looping)
        elif isinstance(node, ast.Match):
            for case in node.cases:
                yield from flattened(case.body, branch._replace(conditional=True, fallback=True))
        else:
            yield node, branch


def _branches(node: ast.If, branch: Branch) -> list[tuple[list[ast.stmt], Branch]]:
    test, body, otherwise = node.test, node.body, node.orelse
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        test, body, otherwise = test.operand, otherwise, body
    if dotted_name(test).endswith("TYPE_CHECKING"):
        return [(body, branch._replace(typing_only=True)), (otherwise, branch)]
    written = unparse(test)
    if written == "__name__ == '__main__'" or _FOR_PYTHON_2.fullmatch(written):
        return [(otherwise, branch)]
    if _FOR_PYTHON_3.fullmatch(written):
        return [(body, branch)]
    if _FOR_OLDER_PYTHON.match(written):
        body, otherwise = otherwise, body
    main = branch._replace(conditional=True)
    return [(body, main), (otherwise, main._replace(fallback=True))]


def read_imports(node: ast.stmt, line_offset: int = 0) -> Iterator[tuple[str, Import]]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        for alias in node.names:
            marks = alias.lineno + line_offset, alias.asname == alias.name
            if isinstance(node, ast.ImportFrom):
                source = "." * node.level + (node.module or "")
                yield alias.asname or alias.name, Import(source, alias.name, *marks)
            else:
                module = alias.name if alias.asname else alias.name.partition(".")[0]
                yield alias.asname or module, Import(module, None, *marks)


def targets(node: ast.AST) -> Iterator[ast.expr]:
    """What a statement assigns to, with tuples taken apart."""
    match node:
        case ast.Assign(targets=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts):
            for part in parts:
                yield from targets(part)
        case ast.AnnAssign(target=part) | ast.For(target=part) | ast.Starred(value=part):
            yield from targets(part)
        case ast.With():
            for item in node.items:
                yield from targets(item.optional_vars) if item.optional_vars else ()
        case ast.expr():
            yield node
        case _ if type(node).__name__ == "TypeAlias":  # Python 3.12 and later
            yield vars(node)["name"]


def changed_variable(node: ast.stmt) -> str:
    """`x` in `x += 1`, `x[key] = 1`, `del x[key]` and `x.append(1)`."""
    match node:
        case (
            ast.AugAssign(target=ast.Name(id=name))
            | ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name)), *_])
            | ast.Delete(targets=[ast.Subscript(value=ast.Name(id=name)), *_])
            | ast.Expr(ast.Call(ast.Attribute(value=ast.Name(id=name))))
        ):
            return name
    return ""
