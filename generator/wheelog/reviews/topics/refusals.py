"""Whether a `__getattr__` raises for one given name. It is followed only while every test can be decided."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from wheelog.api.namespaces import Target
from wheelog.python.expressions import callee, dotted_name, last_name, read_message, string
from wheelog.python.hooks import table_keys
from wheelog.python.inventory import Function
from wheelog.python.shapes import Definition
from wheelog.reviews.topics.inspection import Inspection

MOST_HANDOVERS = 3
# What a module holds by now. A `__getattr__` is asked only for what is not among that.
_OWN_NAMES = re.compile(r"globals\(\)|sys\.modules\[\w+\]\.__dict__")
_Variables = dict[str, ast.expr]


class Refusal(NamedTuple):
    error: str  # the name of the exception
    message: str  # empty if it is what any unknown name gets


class _Undecided(Exception):
    """The hook may answer."""


def refusal(release: Inspection, name: str) -> Refusal | None:
    """Return what the `__getattr__` of a module or class is sure to raise for a name that it lacks."""
    owner, _, rest = release.resolver.walk(name)
    if owner and len(rest) == 1 and (hook := _hook_of(release, owner)):
        with suppress(_Undecided, RecursionError):
            return _call(release, hook, rest[0], 0)
    return None


def may_pass_on(release: Inspection, member: str) -> bool:
    """Tell whether the class's `__getattr__` mentions the member, or asks another object for names."""
    owner, _, name = member.rpartition(".")
    target = release.find(owner)
    hook = target and _hook_of(release, target)
    node = hook and release.function(hook)
    return not node or any(
        string(one) == name or last_name(callee(one)) in ("getattr", "__getattr__") for one in ast.walk(node)
    )


def _hook_of(release: Inspection, owner: Target) -> Target | None:
    if not owner.name:
        return release.spaces.look_up(owner.module, "__getattr__")
    found = release.classes.member(owner, "__getattr__")
    return found[0] if found else None


def _call(release: Inspection, hook: Target, name: str, depth: int) -> Refusal:
    variables: _Variables = {}
    node = release.function(hook)
    if hook.definition and hook.definition.made_by:  # as in `__getattr__ = make_hook(__name__)`
        making = getattr(_statement_of(release, hook.module, hook.definition), "value", None)
        maker = release.spaces.evaluate(hook.module, hook.definition.made_by)
        outer = release.function(maker)
        if not (outer and isinstance(making, ast.Call) and isinstance(last := outer.body[-1], ast.Return)):
            raise _Undecided
        made_in = _Run(release, hook.module, {}, depth)
        variables = {
            one.arg: made_in.value(given) for one, given in zip(outer.args.args, making.args, strict=False)
        }
        inner = (
            one for one in outer.body if isinstance(one, Function) and one.name == dotted_name(last.value)
        )
        hook, node = maker, next(inner, None)
    if not node or node.decorator_list or depth > MOST_HANDOVERS:
        raise _Undecided
    for one in (*node.args.posonlyargs, *node.args.args)[-1:]:
        variables[one.arg] = ast.Constant(name)
    if not (found := _Run(release, hook.module, variables, depth).block(node.body, is_chosen=False)):
        raise _Undecided
    return found


def _statement_of(release: Inspection, module: str, definition: Definition) -> ast.stmt | None:
    return release.statement(module, (definition.line, definition.last_line))


class _Run(NamedTuple):
    """One call of a hook, with the strings that its variables hold."""

    release: Inspection
    module: str
    variables: _Variables
    depth: int

    def block(self, body: Sequence[ast.stmt], is_chosen: bool) -> Refusal | None:
        """Return what the statements raise, or None if they run to their end."""
        for node in body:
            match node:
                case ast.Raise(ast.Call(error, arguments)):
                    message = self._message(arguments[0]) if arguments and is_chosen else ""
                    return Refusal(last_name(dotted_name(error)), message)
                case ast.If(test, first, second):
                    passes = self._holds(test)
                    if found := self.block(first if passes else second, is_chosen or passes):
                        return found
                case ast.Return(ast.Call(called, [argument], [])) if dotted_name(called):
                    if (name := string(self.value(argument))) is None:
                        raise _Undecided
                    hook = self.release.spaces.evaluate(self.module, dotted_name(called))
                    return _call(self.release, hook, name, self.depth + 1)
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                    ast.Name(name), _, ast.expr() as value
                ):
                    self.variables[name] = self.value(value)
                case ast.Import() | ast.ImportFrom() | ast.Expr():
                    pass
                case _:
                    raise _Undecided
        return None

    def value(self, node: ast.expr) -> ast.expr:
        """Return the literal that an expression gives. Where that is not known, the result is no literal."""
        match node:
            case ast.Name("__name__"):
                return ast.Constant(self.module)
            case ast.Name(name):
                return self.variables.get(name) or self._table(name) or node
            case ast.JoinedStr(parts):
                texts = [string(self.value(_unformatted(part))) for part in parts]
                return node if None in texts else ast.Constant("".join(filter(None, texts)))
            case ast.Call(ast.Attribute(table, "keys"), []):
                return self.value(table)
            case ast.Call(ast.Attribute(table, "get"), [key]) | ast.Subscript(table, key) if (
                entries := table_keys(self.value(table), {})
            ) is not None and (text := string(self.value(key))) is not None:
                return entries.get(text, ast.Constant(None))
        return ast.Tuple([]) if _OWN_NAMES.fullmatch(ast.unparse(node)) else node

    def _table(self, name: str) -> ast.expr | None:
        """Return a literal collection of the module that is assigned once, and is not added to."""
        target = self.release.spaces.evaluate(self.module, name)
        if not target.definition:
            return None
        changes = re.findall(
            rf"\b{re.escape(target.name)}(?:\[.*\] *=[^=]|\.(?:update|add|append|extend|setdefault)\b|"
            r"(?::.*?)? *[|+]?= )",
            self.release.text(target.module),
        )
        value = getattr(_statement_of(self.release, target.module, target.definition), "value", None)
        match value:
            case ast.DictComp(key, _, [ast.comprehension(ast.Name(each), items, [])]) if table_keys(
                items, {}
            ):
                runs = (
                    self._replace(variables={each: ast.Constant(one)}) for one in table_keys(items, {}) or ()
                )
                keys = [run.value(key) for run in runs]
                value = ast.Dict([*keys], [value] * len(keys))
        return value if value and len(changes) == 1 and table_keys(value, {}) else None

    def _holds(self, test: ast.expr) -> bool:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return not self._holds(operand)
            case ast.BoolOp(operator, values):
                return (any if isinstance(operator, ast.Or) else all)(map(self._holds, values))
            case ast.Compare(left, [operator], [right]) if isinstance(one := self.value(left), ast.Constant):
                other = self.value(right)
                if isinstance(operator, ast.In | ast.NotIn) and (keys := table_keys(other, {})) is not None:
                    return (one.value in keys) == isinstance(operator, ast.In)
                if isinstance(operator, ast.Eq | ast.NotEq | ast.Is | ast.IsNot) and isinstance(
                    other, ast.Constant
                ):
                    return (one.value == other.value) == isinstance(operator, ast.Eq | ast.Is)
        raise _Undecided

    def _message(self, node: ast.expr) -> str:
        return read_message(self.value(node), self.variables)


def _unformatted(part: ast.expr) -> ast.expr:
    match part:
        case ast.FormattedValue(value, -1, None):
            return value
    return part
