"""The names that a `__getattr__` answers for, found by following its tests on the name."""

import ast
from collections.abc import Mapping
from typing import NamedTuple

from wheelog.python.deprecations import from_warning, note_variable
from wheelog.python.expressions import callee, dotted_name, keywords, read_message, string
from wheelog.python.imports import names_imported
from wheelog.python.inventory import Function
from wheelog.python.shapes import Binding, Definition, Served

MOST_STEPS = 500_000
# The names that can reach a statement, each with its entry in a table. None stands for any name.
Names = dict[str, ast.expr] | None


class Hook(NamedTuple):
    served: dict[str, Served]
    open_ended: bool  # it may answer for other names too


def read_hook(node: Function, tables: Mapping[str, ast.expr]) -> Hook:
    """Read a `__getattr__`. `tables` are the module's variables that never change."""
    parameters = node.args.posonlyargs + node.args.args
    if not parameters:
        return Hook({}, True)
    reader = _HookReader(parameters[-1].arg, tables)
    # Running off the end returns None, which is an answer too.
    reader.serve(reader.walk(node.body, None, None, certain=True), node, None)
    return Hook(reader.served, reader.open_ended)


def read_lazy_loader(call: ast.expr) -> Hook:
    """Read `attach(__name__, submodules, attributes)`, the scientific Python convention for lazy imports."""
    if not (isinstance(call, ast.Call) and callee(call).endswith("attach")):
        return Hook({}, True)
    given = dict(zip(("package", "submodules", "submod_attrs"), call.args, strict=False)) | keywords(call)
    modules = table_keys(given["submod_attrs"], {}) if "submod_attrs" in given else {}
    groups = {module: table_keys(names, {}) for module, names in (modules or {}).items()}
    served = {
        name: Served(call.lineno, hints=(f".{module}",)) for module in groups for name in groups[module] or ()
    }
    return Hook(served, modules is None or None in groups.values())


class _HookReader:
    def __init__(self, parameter: str, tables: Mapping[str, ast.expr]) -> None:
        self.served: dict[str, Served] = {}
        self.open_ended = False
        self._parameter = parameter
        self._variables = dict(tables)
        self._imports: dict[str, Binding] = {}
        self._warnings: dict[str, ast.stmt] = {}
        self._steps = 0

    def walk(self, body: list[ast.stmt], names: Names, warning: ast.stmt | None, certain: bool) -> Names:
        """Return the names that get past these statements. `certain` says that all of `names` come here."""
        for node in body:
            self._steps += 1 + len(names or ())
            if self._steps > MOST_STEPS:
                return None
            if isinstance(node, ast.If):
                passing, failing = self._split(node.test, names)
                decided = certain and (passing is not names or failing is not names)
                passing = self.walk(node.body, passing, warning, decided)
                names = _either(passing, self.walk(node.orelse, failing, warning, decided))
            elif isinstance(node, ast.Try):
                after = self.walk(node.body + node.orelse, names, warning, certain)
                for handler in node.handlers:
                    after = _either(after, self.walk(handler.body, names, warning, False))
                names = after
            elif isinstance(node, ast.With):
                names = self.walk(node.body, names, warning, certain)
            elif isinstance(node, ast.For | ast.While):
                self.walk(node.body + node.orelse, names, warning, False)
            elif isinstance(node, ast.Match):
                names = self.walk(_as_tests(node), names, warning, certain)
            elif isinstance(node, ast.Raise):
                return {}
            else:
                names = self._subscripted(node, names)
                if isinstance(node, ast.Return):
                    self.serve(names, node, warning)
                    return {}
                note_variable(node, self._variables)
                self._imports |= {one.bound: one.as_binding() for one in names_imported(node)}
                if certain and from_warning(node, self._variables):
                    warning = node
                    self._warnings.update(dict.fromkeys(names or (), node))
        return names

    def serve(self, names: Names, node: ast.stmt, warning: ast.stmt | None) -> None:
        self.open_ended |= names is None
        line = node.lineno
        for name, entry in (names or {}).items():
            self._variables[self._parameter] = ast.Constant(name)
            warns = self._warnings.get(name, warning)
            hints = tuple(filter(None, map(string, entry.elts if isinstance(entry, ast.Tuple) else [entry])))
            served = Served(
                line,
                self._returned(vars(node).get("value"), line),
                () if hints == (name,) else hints,
                from_warning(warns, self._variables) if warns else None,
            )
            self.served.setdefault(name, served)

    def _returned(self, value: ast.expr | None, line: int) -> Binding | None:
        name = dotted_name(value)
        if isinstance(value, ast.Subscript) and callee(value.value) == "globals":
            name = read_message(value.slice, self._variables)
        first = name.partition(".")[0]
        if first in self._imports:
            return self._imports.get(name)
        if first.isidentifier() and first not in self._variables:
            return Definition("attribute", line, line, alias_of=name, binding="object")
        return None

    def _split(self, test: ast.expr, names: Names) -> tuple[Names, Names]:
        """Return the names that may pass the test, and those that may fail it."""
        keys: Names = None
        match test:
            case ast.UnaryOp(op=ast.Not()):
                return _swapped(self._split(test.operand, names))
            case ast.BoolOp():
                # Read `a or b` as `not (not a and not b)`.
                is_or = isinstance(test.op, ast.Or)
                stopped: Names = {}
                for part in test.values:
                    names, stopping = _swapped(self._split(part, names), is_or)
                    stopped = _either(stopped, stopping)
                return _swapped((names, stopped), is_or)
            case ast.Compare(left, [ast.Is() | ast.IsNot() as operator], [ast.Constant(None)]):
                return _swapped(self._split(left, names), isinstance(operator, ast.Is))
            case ast.Compare(ast.Name(self._parameter), [operator], [other]):
                if isinstance(operator, ast.Eq | ast.NotEq):
                    keys = table_keys(ast.Tuple([other]), {})
                elif isinstance(operator, ast.In | ast.NotIn):
                    keys = table_keys(other, self._variables)
            case ast.NamedExpr():
                return self._split(test.value, names)
            case ast.Name(id=name) if isinstance(self._variables.get(name), ast.Call):
                return self._split(self._variables[name], names)
            case ast.Call(
                ast.Attribute(table, "get"),
                [ast.Name(self._parameter)] | [ast.Name(self._parameter), ast.Constant(None)],
            ):
                keys = table_keys(table, self._variables)
        if keys is None:
            return names, names
        self._steps += len(keys)
        others = names and {name: entry for name, entry in names.items() if name not in keys}
        negated = isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.NotEq | ast.NotIn)
        return _swapped((_both(names, keys), others), negated)

    def _subscripted(self, node: ast.stmt, names: Names) -> Names:
        """Narrow the names to the keys of a `TABLE[name]` in the statement, which raises for any other."""
        for part in ast.walk(node):
            match part:
                case ast.IfExp() | ast.BoolOp():
                    break
                case ast.Subscript(table, ast.Name(self._parameter), ast.Load()):
                    names = _both(names, table_keys(table, self._variables))
        return names


def table_keys(node: ast.expr, variables: Mapping[str, ast.expr]) -> Names:
    """Return the strings of a literal collection, or of a variable that holds one; else None."""
    match node:
        case ast.Name(id=name) if name in variables:
            return table_keys(variables[name], {})
        case ast.Call(ast.Name("frozenset" | "set" | "tuple"), [inner]) | ast.Call(
            ast.Attribute(inner, "keys")
        ):
            return table_keys(inner, variables)
        case ast.Dict():
            pairs = list(zip(map(string, node.keys), node.values, strict=True))
        case ast.List() | ast.Tuple() | ast.Set():
            pairs = [(string(item), item) for item in node.elts]
        case _:
            return None
    return {key: entry for key, entry in pairs if key} if all(key for key, _ in pairs) else None


def _swapped(pair: tuple[Names, Names], when: bool = True) -> tuple[Names, Names]:
    return (pair[1], pair[0]) if when else pair


def _both(first: Names, second: Names) -> Names:
    if first is None or second is None:
        return second if first is None else first
    return {name: entry for name, entry in second.items() if name in first}


def _either(first: Names, second: Names) -> Names:
    return None if first is None or second is None else first | second


def _as_tests(node: ast.Match) -> list[ast.stmt]:
    rest: list[ast.stmt] = []
    for case in reversed(node.cases):
        options = case.pattern.patterns if isinstance(case.pattern, ast.MatchOr) else [case.pattern]
        values = [one.value if isinstance(one, ast.MatchValue) else node.subject for one in options]
        test: ast.expr = ast.Compare(node.subject, [ast.In()], [ast.Tuple(values)])
        if case.guard:
            test = ast.BoolOp(ast.And(), [test, case.guard])
        catches_all = isinstance(case.pattern, ast.MatchAs) and not (case.pattern.pattern or case.guard)
        rest = case.body if catches_all else [ast.If(test, case.body, rest)]
    return rest
