"""What the `except` clauses around a line do when it fails. Only one that falls back excuses a use."""

import ast
import re
from collections.abc import Iterator, Sequence

from wheelog.python.expressions import callee, last_name
from wheelog.python.imports import names_imported, statements_in
from wheelog.reviews.uses.shapes import Handlers

# What a use raises when it fails, by the name of each exception that a handler may take it as.
_FAILURES = {
    "ModuleNotFoundError": {"ModuleNotFoundError"},
    "ImportError": {"ModuleNotFoundError", "ImportError"},
    "AttributeError": {"AttributeError"},
    "TypeError": {"TypeError"},
    "NameError": {"NameError"},
    "Exception": {"ModuleNotFoundError", "ImportError", "AttributeError", "TypeError", "NameError"},
}
_FAILURES["BaseException"] = _FAILURES["Exception"]
_CATCH_ALL = {"Exception", "BaseException"}
_STOPS = ("exit", "_exit", "abort", "fail")
_ERROR_WORD = re.compile(r"error|\berr\b|fail|exception", re.IGNORECASE)
_ERROR_STATUSES = range(400, 600)


def exception_names(types: Sequence[ast.expr | None]) -> list[str]:
    listed = [one for named in types for one in (named.elts if isinstance(named, ast.Tuple) else [named])]
    return [getattr(one, "id", getattr(one, "attr", "")) if one else "BaseException" for one in listed]


def takes_only_failures(names: list[str]) -> bool:
    """Tell whether a handler is there for an import, name or call that may fail, and not for bad data."""
    return all(name in _FAILURES and name not in _CATCH_ALL for name in names)


def only_imports(body: Sequence[ast.stmt]) -> bool:
    """Tell whether the statements do nothing but import, and set flags."""
    return all(
        names_imported(node) or (isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant))
        for node in body
    )


def handlers_within(outer: Handlers, body: list[ast.stmt], clauses: Sequence[ast.ExceptHandler]) -> Handlers:
    """Return what becomes of each failure in the `body` of a `try` with these clauses."""
    caught, replaced, hidden = map(set, outer)
    taken: set[str] = set()
    for clause in clauses:
        failures = {one for name in exception_names([clause.type]) for one in _FAILURES.get(name, ())} - taken
        taken |= failures
        last = clause.body[-1]
        if isinstance(last, ast.Raise) and (not last.exc or getattr(last.exc, "id", "") == clause.name):
            continue
        caught, replaced, hidden = caught - failures, replaced - failures, hidden - failures
        if any(map(_stops, statements_in(clause.body, enter_definitions=False))):
            replaced |= failures
        elif _falls_back(clause, body):
            caught |= failures
        else:
            hidden |= failures
    return Handlers(frozenset(caught), frozenset(replaced), frozenset(hidden))


def _stops(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return last_name(callee(node.value)) in _STOPS
    return isinstance(node, ast.Raise)


def _falls_back(clause: ast.ExceptHandler, body: list[ast.stmt]) -> bool:
    """Tell whether the clause carries on without what failed, and does not just report or swallow it."""
    statements = list(statements_in(clause.body, enter_definitions=False))
    results = [node.value for node in statements if isinstance(node, ast.Return) and node.value]
    if any(_is_error(result, clause) for result in results):
        return False
    if only_imports(body) or _CATCH_ALL.isdisjoint(exception_names([clause.type])):
        return True  # its author expected this very failure
    wanted = {name for node in statements_in(body, enter_definitions=False) for name in _subjects(node)}
    return any(isinstance(result, ast.Call | ast.Name | ast.Attribute) for result in results) or any(
        not wanted.isdisjoint(_subjects(node)) and not _is_error(node, clause) for node in statements
    )


def _subjects(node: ast.stmt) -> Iterator[str]:
    """Yield what a statement sets, or the module or object on which it calls something."""
    match node:
        case ast.Assign(targets):
            yield from map(ast.unparse, targets)
        case ast.AnnAssign(target):
            yield ast.unparse(target)
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))) if not re.search("self|log", name, re.I):
            yield f"{name}."
    yield from (imported.bound for imported in names_imported(node))


def _is_error(node: ast.AST, clause: ast.ExceptHandler) -> bool:
    """Tell whether it holds the caught exception, or a word or an HTTP status for a failure."""
    for part in ast.walk(node):
        value = (
            part.value if isinstance(part, ast.Constant) else getattr(part, "id", getattr(part, "attr", 0))
        )
        if isinstance(value, str) and (value == clause.name or _ERROR_WORD.search(value)):
            return True
        if isinstance(value, int) and value in _ERROR_STATUSES:
            return True
    return False
