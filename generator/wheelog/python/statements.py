"""The statements of a module or class, flattened, and the names that each binds."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from wheelog.model.pythons import ANY_PYTHON
from wheelog.python.guards import NameOf, is_for_scripts, is_for_type_checkers, split_by_python


class Branch(NamedTuple):
    """When a statement runs."""

    conditional: bool = False
    fallback: bool = False  # it does not replace what the main branch bound
    typing_only: bool = False
    loop: bool = False


_ALWAYS = Branch()


def flattened(
    body: list[ast.stmt], name_of: NameOf, branch: Branch = _ALWAYS
) -> Iterator[tuple[ast.stmt, Branch]]:
    """Yield each statement that an import may run, with the kind of branch that it stands in."""
    for node in body:
        if isinstance(node, ast.If):
            for block, inner in _branches(node, name_of, branch):
                yield from flattened(block, name_of, inner)
        elif isinstance(node, ast.Try | ast.TryStar):
            yield from flattened(node.body + node.orelse + node.finalbody, name_of, branch)
            for handler in node.handlers:
                yield from flattened(handler.body, name_of, branch._replace(conditional=True, fallback=True))
        elif isinstance(node, ast.With):
            yield node, branch._replace(loop=True)
            yield from flattened(node.body, name_of, branch)
        elif isinstance(node, ast.For | ast.While):
            looping = branch._replace(conditional=True, fallback=True, loop=True)
            yield node, looping
            yield from flattened(node.body + node.orelse, name_of, looping)
        elif isinstance(node, ast.Match):
            for case in node.cases:
                yield from flattened(case.body, name_of, branch._replace(conditional=True, fallback=True))
        else:
            yield node, branch


def _branches(node: ast.If, name_of: NameOf, branch: Branch) -> list[tuple[list[ast.stmt], Branch]]:
    test, body, otherwise = node.test, node.body, node.orelse
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        test, body, otherwise = test.operand, otherwise, body
    if is_for_type_checkers(test, name_of):
        return [(body, branch._replace(typing_only=True)), (otherwise, branch)]
    if is_for_scripts(test):
        return [(otherwise, branch)]
    if split := split_by_python(test, name_of):
        if not (split.true and split.false):
            return [(body if split.true else otherwise, branch)]
        if max(ANY_PYTHON) in split.false:  # the branch for the newest Python is the main one
            body, otherwise = otherwise, body
    main = branch._replace(conditional=True)
    return [(body, main), (otherwise, main._replace(fallback=True))]


def targets(node: ast.AST) -> Iterator[ast.expr]:
    """Yield what a statement assigns to, with tuples taken apart."""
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


def changed_variable(node: ast.stmt) -> str:
    """Return `x` in `x += 1`, `x[key] = 1`, `del x[key]` and `x.append(1)`."""
    match node:
        case (
            ast.AugAssign(target=ast.Name(id=name))
            | ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name)), *_])
            | ast.Delete(targets=[ast.Subscript(value=ast.Name(id=name)), *_])
            | ast.Expr(ast.Call(ast.Attribute(value=ast.Name(id=name))))
        ):
            return name
    return ""
