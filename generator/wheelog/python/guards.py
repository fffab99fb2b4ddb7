"""What the test of an `if` says of when its branches run: never, or for some Pythons or systems."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from wheelog.model.pythons import ANY_PYTHON, Pythons
from wheelog.python.expressions import dotted_name, last_name, string

# Gives the dotted name of what a variable or attribute holds, such as `sys.platform`; or nothing.
NameOf = Callable[[ast.expr], str]
TYPE_CHECKER_FLAG = re.compile(r"\w*TYPE_CHECKING|_*MYPY(_CHECK_RUNNING)?")
_MAJOR_VERSION_FLAG = re.compile(r"_?(?:is_)?py([23])k?", re.IGNORECASE)
_SYSTEM_NAMES = ("sys.platform", "os.name", "platform.system")
_SYSTEMS = {"win": ("win32", "nt", "Windows"), "mac": ("darwin", "posix", "Darwin")}
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda part, whole: part in whole,
    ast.NotIn: lambda part, whole: part not in whole,
}


class Split(NamedTuple):
    """The versions of Python 3 on which a test may hold, and those on which it may fail."""

    true: Pythons
    false: Pythons


def is_for_type_checkers(test: ast.expr, name_of: NameOf) -> bool:
    """Tell whether the test is false whenever the code runs, as `TYPE_CHECKING` is."""
    if isinstance(test, ast.BoolOp):
        settles = any if isinstance(test.op, ast.And) else all
        return settles(is_for_type_checkers(part, name_of) for part in test.values)
    if isinstance(test, ast.Constant):
        return not test.value
    return any(TYPE_CHECKER_FLAG.fullmatch(last_name(name)) for name in (dotted_name(test), name_of(test)))


def is_for_scripts(test: ast.expr) -> bool:
    """Tell whether the test is false on import, as `__name__ == "__main__"` is."""
    match test:
        case ast.Compare(left, [ast.Eq()], [right]):
            return {dotted_name(side) or string(side) for side in (left, right)} == {"__name__", "__main__"}
        case ast.BoolOp(ast.And(), parts):
            return any(map(is_for_scripts, parts))
    return False


def split_by_python(test: ast.expr, name_of: NameOf, platform: str | None = None) -> Split | None:
    """Settle a test of Python's version or, given a `platform`, of the system. Any other gives None."""
    system = () if platform is None else _SYSTEMS.get(platform[:3], ("linux", "posix", "Linux"))
    true, false = set[int](), set[int]()
    try:
        for minor in ANY_PYTHON:
            for patch in (0, 99):
                facts: dict[str, object] = dict(zip(_SYSTEM_NAMES, system, strict=False))
                facts["sys.version_info"] = 3, minor, patch, "final", 0
                facts |= {"sys.version_info.major": 3, "sys.version_info.minor": minor}
                (true if _evaluate(test, name_of, facts) else false).add(minor)
    except (ValueError, TypeError, LookupError):
        return None
    return Split(frozenset(true), frozenset(false))


def _evaluate(node: ast.expr, name_of: NameOf, facts: dict[str, object]) -> Any:
    """Work out an expression of constants and `facts`. Anything else in it raises LookupError."""

    def part(inner: ast.expr | None) -> Any:
        return inner and _evaluate(inner, name_of, facts)

    match node:
        case ast.Constant(value):
            return value
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return tuple(map(part, items))
        case ast.Compare(left, signs, others):
            sides = [part(left), *map(part, others)]
            return all(_OPERATORS[type(sign)](*sides[at : at + 2]) for at, sign in enumerate(signs))
        case ast.UnaryOp(ast.Not(), operand):
            return not part(operand)
        case ast.BoolOp(joint, parts):
            return (all if isinstance(joint, ast.And) else any)(map(part, parts))
        case ast.Subscript(whole, ast.Slice(lower, upper, None)):
            return part(whole)[part(lower) : part(upper)]
        case ast.Subscript(whole, index):
            return part(whole)[part(index)]
        case ast.Call(ast.Attribute(text, "startswith"), [start]):
            return str.startswith(part(text), part(start))
        case ast.Call(function, []):
            return facts[name_of(function)]
    if flag := _MAJOR_VERSION_FLAG.fullmatch(last_name(dotted_name(node))):
        return flag[1] == "3"
    return facts[name_of(node)]
