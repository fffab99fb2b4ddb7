"""Which branch of an `if` or `try` can run, where that hangs on the environment and not on data."""

import ast
import re
from collections.abc import Callable
from functools import reduce

from wheelog.python.expressions import dotted_name
from wheelog.python.guards import is_for_type_checkers, split_by_python
from wheelog.reviews.uses.shapes import ALWAYS, NEVER, UNSETTLED, Guard, Test, UseTarget
from wheelog.reviews.uses.values import Flag, Foreign, SignatureOf, Value

ON_DATA, TRUE, FALSE = Flag(ALWAYS, ALWAYS), Flag(ALWAYS, NEVER), Flag(NEVER, ALWAYS)
ON_ENVIRONMENT = Flag(UNSETTLED, UNSETTLED)
_ASKS_THE_ENVIRONMENT = re.compile(
    r"(?i:.*version.*|.*_(available|installed))|signature|getfullargspec|find_spec|"
    r"_*((HAS|HAVE|IS)_[A-Z\d_]+|[A-Z_]+_?V?\d[A-Z\d_]*)"
)


def negated(flag: Flag) -> Flag:
    return Flag(flag.false, flag.true)


def asking(*targets: UseTarget) -> Flag:
    """Return a flag that is true where all the targets work."""
    return Flag(Guard(tests=(Test(targets),)), Guard(tests=(Test(targets, working=False),)))


def all_of(flags: list[Flag]) -> Flag:
    return Flag(reduce(Guard.within, (flag.true for flag in flags)), any_of([flag.false for flag in flags]))


def any_of(guards: list[Guard]) -> Guard:
    possible = [guard for guard in guards if guard.pythons]
    if len(possible) < 2:
        return possible[0] if possible else NEVER
    plain = [guard.pythons for guard in possible if not guard.tests and not guard.unsettled]
    pythons = frozenset().union(*(guard.pythons for guard in possible))
    return Guard(pythons, (), unsettled=frozenset().union(*plain) != pythons)


class Conditions:
    """Judges tests. `value_of` says what a name or a chain of attributes stands for."""

    def __init__(self, value_of: Callable[[ast.expr], Value], platform: str) -> None:
        self._value_of = value_of
        self._platform = platform

    def judge(self, test: ast.expr) -> Flag:
        """Say when a test holds and when it fails. It has no `and`, `or` or `not` at its top."""
        if isinstance(test, ast.Constant):
            return TRUE if test.value else FALSE
        if is_for_type_checkers(test, self._name_of):
            return FALSE
        if isinstance(value := self._value_of(test), Flag):
            return value
        if flag := self._probe(test):
            return flag
        if split := split_by_python(test, self._name_of, self._platform):
            return Flag(Guard(split.true), Guard(split.false))
        return ON_ENVIRONMENT if any(map(self._asks_the_environment, ast.walk(test))) else ON_DATA

    def _name_of(self, node: ast.expr) -> str:
        value = self._value_of(node) if dotted_name(node) else None
        return value.target.name if isinstance(value, Foreign) else ""

    def _probe(self, test: ast.expr) -> Flag | None:
        match test:
            case ast.Call(ast.Name("hasattr"), [owner, ast.Constant(str(name))]) | ast.Call(
                ast.Name("getattr"), [owner, ast.Constant(str(name)), ast.Constant(None | False)]
            ) if isinstance(value := self._value_of(ast.Attribute(owner, name, ast.Load())), Foreign):
                return asking(value.target)
            case ast.Compare(ast.Constant(str(name)), [ast.In() | ast.NotIn() as sign], [parameters]) if (
                isinstance(signature := self._value_of(parameters), SignatureOf)
            ):
                flag = asking(signature.target._replace(parameter=name))
                return flag if isinstance(sign, ast.In) else negated(flag)
        return None

    def _asks_the_environment(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("hasattr", "getattr", "dir"):
            return any(isinstance(self._value_of(owner), Foreign) for owner in node.args[:1])
        if isinstance(node, ast.Name):
            value = self._value_of(node)
            if isinstance(value, SignatureOf) or (
                isinstance(value, Flag) and value not in (ON_DATA, TRUE, FALSE)
            ):
                return True
        word = getattr(node, "id", getattr(node, "attr", ""))
        return len(word) < 100 and bool(_ASKS_THE_ENVIRONMENT.fullmatch(word))
