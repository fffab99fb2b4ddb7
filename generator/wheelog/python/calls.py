"""What each function of a file uses and returns, as routes. Only the graph of calls asks for this.

The order of statements is ignored: a variable may hold whatever is assigned to it anywhere in its function.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from wheelog.python.expressions import callee, dotted_name, last_name
from wheelog.python.functions import first_line
from wheelog.python.imports import imports_in
from wheelog.python.inventory import Function, Inventory
from wheelog.python.parsing import NotPython
from wheelog.python.routes import (
    CALL,
    EACH,
    IMPORT,
    INDEX,
    OWN_CLASS,
    SELF,
    SUPER,
    FunctionCalls,
    Route,
    declared_type,
    extended,
    written_type,
)
from wheelog.python.shapes import Block
from wheelog.python.syntax import Syntax, syntax_of

MOST_ROUTES = 8  # to one variable
LONGEST_ROUTE = 300  # characters
_RETURN_TYPE = re.compile(r"^\s*:rtype: *(?::class:)?[`~]*([\w.]+)`?\s*$", re.MULTILINE)
_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
Assigned = ast.expr | list[Route]


class FileCalls(Struct, omit_defaults=True):
    """Routes, by the name of a function within its module."""

    uses: dict[str, list[Route]] = {}  # in the order of the text
    returns: dict[str, list[Route]] = {}
    attributes: dict[str, dict[str, list[Route]]] = {}  # by class, what its methods assign to those of `self`
    properties: list[str] = []


def read_calls(source: bytes, blocks: Sequence[Block]) -> FileCalls:
    """Read the functions and methods among a file's blocks."""
    syntax, found = syntax_of(source), FileCalls()
    starting_at = {first_line(function): function for function in syntax.facts}
    for block in (block for block in blocks if block.kind != "class"):
        owner = block.name.rpartition(".")[0]
        for first, _ in block.lines:
            part = _read_once(syntax, starting_at[first], bool(owner))
            _add(found.uses, block.name, part.uses)
            _add(found.returns, block.name, part.returns)
            for name, route in part.attributes:
                _add(found.attributes.setdefault(owner, {}), name, [route])
            found.properties += [block.name] * part.is_property
    return found


def _add(table: dict[str, list[Route]], name: str, routes: Sequence[Route]) -> None:
    if routes:
        table[name] = list(dict.fromkeys([*table.get(name, ()), *routes]))


def _read_once(syntax: Syntax, function: Function, is_method: bool) -> FunctionCalls:
    known = syntax.facts[function].calls  # most functions are the same in every version of their file
    if is_method not in known:
        try:
            known[is_method] = _Body(syntax.whole(function), is_method).read()
        except (NotPython, RecursionError):
            known[is_method] = FunctionCalls()
    return known[is_method]


class _Body:
    """One function with those inside it. A class inside it is left out, as its `self` is another."""

    def __init__(self, function: Function, is_method: bool) -> None:
        self._function = function
        self._nodes = Inventory(function, apart=(ast.ClassDef,))
        self._decorators = {last_name(callee(one) or dotted_name(one)) for one in function.decorator_list}
        self._assigned: dict[str, list[Assigned]] = defaultdict(list)  # by variable, or by `self.name`
        self._known: dict[str, list[Route]] = {}
        self._locals = {one.id for one in self._nodes.of(ast.Name) if not isinstance(one.ctx, ast.Load)}
        self._locals |= {one.arg for one in self._nodes.of(ast.arg)}
        self._locals |= {one.name for one in self._inner_functions()}
        self._locals -= {name for statement in self._nodes.of(ast.Global) for name in statement.names}
        self._imported = {
            one.bound: f"{IMPORT} {one.bound_module} {one.name}".rstrip() for one in imports_in(self._nodes)
        }
        positional = [*function.args.posonlyargs, *function.args.args]
        self._self = ""
        if is_method and positional and "staticmethod" not in self._decorators:
            self._self = positional[0].arg
            takes_class = "classmethod" in self._decorators or function.name in _IMPLICIT_CLASS_METHODS
            self._known[self._self] = [OWN_CLASS if takes_class else SELF]

    def read(self) -> FunctionCalls:
        for target, value in self._assignments():
            if name := dotted_name(target):
                self._assigned[name].append(value)
        attributes = [
            (name.removeprefix(f"{self._self}."), route)
            for name in list(self._assigned)
            if self._self and name.rpartition(".")[0] == self._self
            for route in self._held_by(name)
        ]
        is_property = any(name.endswith("property") for name in self._decorators)
        return FunctionCalls(tuple(dict.fromkeys(self._uses())), self._returns(), attributes, is_property)

    def _inner_functions(self) -> list[Function]:
        functions: list[Function] = [*self._nodes.of(ast.FunctionDef), *self._nodes.of(ast.AsyncFunctionDef)]
        return [one for one in functions if one is not self._function]

    def _entered(self) -> Iterator[tuple[ast.withitem, str]]:
        """Yield what each `with` enters, and the `a` that an asynchronous one puts in its methods' names."""
        yield from ((item, "") for one in self._nodes.of(ast.With) for item in one.items)
        yield from ((item, "a") for one in self._nodes.of(ast.AsyncWith) for item in one.items)

    def _assignments(self) -> Iterator[tuple[ast.expr | None, Assigned]]:
        """Yield each target with its value. A step that a statement implies is written as an attribute."""
        of = self._nodes.of
        for parameter in of(ast.arg):
            yield ast.Name(parameter.arg), self._declared(parameter.annotation)
        for annotated in of(ast.AnnAssign):
            yield annotated.target, self._declared(annotated.annotation)
            yield annotated.target, annotated.value or []
        yield from ((target, one.value) for one in of(ast.Assign) for target in one.targets)
        yield from ((one.target, one.value) for one in of(ast.NamedExpr))
        loops: list[ast.For | ast.AsyncFor | ast.comprehension] = [*of(ast.For), *of(ast.AsyncFor)]
        loops += of(ast.comprehension)
        yield from ((loop.target, ast.Attribute(loop.iter, EACH)) for loop in loops)
        for item, prefix in self._entered():
            yield item.optional_vars, ast.Attribute(item.context_expr, f"__{prefix}enter__ {CALL}")

    def _uses(self) -> Iterator[Route]:
        """Yield the route of each outermost expression, which covers those that it starts with."""
        of = self._nodes.of
        inner = {one.value for one in of(ast.Attribute) if one.attr != "__class__"}
        inner |= {one.func for one in of(ast.Call)}
        named: list[ast.expr] = [*of(ast.Call), *of(ast.Attribute)]
        named += [one for one in of(ast.Name) if one.id not in self._locals]
        outermost = [one for one in named if one not in inner]
        for node in sorted(outermost, key=lambda one: (one.lineno, one.col_offset)):
            yield from self._routes(node)
        for item, prefix in self._entered():
            for method in (f"__{prefix}enter__", f"__{prefix}exit__"):
                yield from extended(self._routes(item.context_expr), method)

    def _returns(self) -> list[Route]:
        function = self._function
        inner = {one for local in self._inner_functions() for one in range(local.lineno, _end(local) + 1)}
        values = [one.value for one in self._nodes.of(ast.Return) if one.value and one.lineno not in inner]
        returned = self._all_routes(values)
        if function.returns:  # a type variable often stands for `self`
            return self._declared(function.returns) + [SELF] * (SELF in returned)
        documented = _RETURN_TYPE.search(ast.get_docstring(function, clean=False) or "")
        if not documented:
            return returned
        # Documentation names a type as its reader would import it.
        top, _, rest = documented[1].partition(".")
        imported = [f"{IMPORT} {top} {route}" for route in written_type(rest)]
        return [*written_type(documented[1]), *imported, *returned]

    def _declared(self, annotation: ast.expr | None) -> list[Route]:
        parts = (route.partition(" ") for route in declared_type(annotation))
        return [self._imported.get(root, root) + gap + steps for root, gap, steps in parts]

    def _held_by(self, variable: str) -> list[Route]:
        if variable not in self._known:
            self._known[variable] = []  # for a variable that is made from itself
            self._known[variable] = self._all_routes(self._assigned.get(variable, ()))
        return self._known[variable]

    def _all_routes(self, values: Iterable[Assigned]) -> list[Route]:
        routes = (route for one in values for route in (one if isinstance(one, list) else self._routes(one)))
        return [route for route in dict.fromkeys(routes) if len(route) <= LONGEST_ROUTE][:MOST_ROUTES]

    def _routes(self, node: ast.expr) -> list[Route]:
        match node:
            case ast.Name(name) if name in self._imported:
                return [self._imported[name]]
            case ast.Name(name):
                return self._held_by(name) if name in self._locals else [name]
            case ast.Attribute(owner, "__class__") | ast.Call(ast.Name("type"), [owner]):
                return [OWN_CLASS] if self._routes(owner) == [SELF] else []
            case ast.Attribute(owner, name):
                return extended(self._routes(owner), name)
            case ast.Call(ast.Name("super")):
                return [SUPER]
            case ast.Call(ast.Name("cast") | ast.Attribute(ast.Name("typing" | "t"), "cast"), [kind, _]):
                return self._declared(kind)
            case ast.Call(function):
                return extended(self._routes(function), CALL)
            case ast.Subscript(owner):
                return extended(self._routes(owner), INDEX)
            case ast.Await(value) | ast.NamedExpr(_, value):
                return self._routes(value)
            case ast.BoolOp(_, values):
                return self._all_routes(values)
            case ast.IfExp(_, body, orelse):
                return self._all_routes([body, orelse])
        return []


def _end(function: Function) -> int:
    return function.end_lineno or function.lineno
