"""Follow an expression to the names of other packages, and record each that it uses."""

import ast
import re
from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from wheelog.model.pythons import ANY_PYTHON
from wheelog.python.expressions import dotted_name
from wheelog.python.signatures import arguments_of, read_parameters
from wheelog.python.stdlib import is_builtin
from wheelog.reviews.uses.conditions import ON_DATA, Conditions, all_of, negated
from wheelog.reviews.uses.shapes import (
    ALWAYS,
    AWAITED,
    CALLED,
    Call,
    Callback,
    Guard,
    Handlers,
    How,
    Use,
    UseTarget,
    call_of,
    parts_after_step,
)
from wheelog.reviews.uses.values import (
    Either,
    Flag,
    Foreign,
    Instance,
    OwnClass,
    OwnFunction,
    OwnModule,
    OwnName,
    Pending,
    SignatureOf,
    Value,
    after_step,
    each,
    either,
    starred,
)

LONGEST_NAME = 300
LONGEST_LINE = 160
_DOTTED = re.compile(r"\w+(\.\w+)*[.:]\w+")


class Code(Protocol):
    """The body of code that a module is part of."""

    platform: str
    is_own: bool  # it is the project's, where weaker signs of a use count too

    def watches(self, name: str) -> bool: ...

    def find_module(self, importer: str, module: str) -> OwnModule | None: ...

    def follow(self, name: OwnName, eagerly: bool) -> Value: ...


class ExpressionReader:
    def __init__(self, code: Code, path: str, text: str) -> None:
        self.code = code
        self.path = path
        self.scope: ChainMap[str, Value] = ChainMap()
        self.stars: list[Foreign | OwnModule] = []
        self.guard = ALWAYS
        self.handlers = Handlers()
        self.owner: OwnClass | None = None  # the class of the method that is being read
        self.attempts: list[UseTarget] | None = None  # all that the innermost `try` needs, of any package
        # Each with the class that it was inherited through, which may yet turn out to have the member.
        self.uses: list[tuple[Use, OwnClass | None]] = []
        self.imported: set[str] = set()  # the top-level names of other packages
        self._lines = text.split("\n")
        self._conditions = Conditions(self.value_of, code.platform)

    @contextmanager
    def under(self, guard: Guard) -> Iterator[None]:
        outer, self.guard = self.guard, self.guard.within(guard)
        yield
        self.guard = outer

    @contextmanager
    def inside(self, names: dict[str, Value]) -> Iterator[None]:
        outer, self.scope = self.scope, self.scope.new_child(names)
        yield
        self.scope = outer

    def record(
        self,
        value: Value,
        line: int,
        how: How = "reference",
        heir: OwnClass | None = None,
        **details: Any,
    ) -> None:
        for one in each(value):
            if not isinstance(one, Foreign) or not (guard := self.guard.within(one.guard)).pythons:
                continue
            watched = self.code.watches(one.target.name) and len(one.target.name) <= LONGEST_NAME
            if (
                self.attempts is not None
                and how not in ("string", "untyped")
                and (watched or how == "import")
            ):
                self.attempts.append(one.target)
            if watched:
                text = "".join(self._lines[line - 1 : line])
                found = self.path, line, text.strip()[:LONGEST_LINE], guard, self.handlers
                self.uses.append((Use(one.target, how, *found, one.named_before, **details), heir))

    def value_of(self, node: ast.expr, eagerly: bool = False) -> Value:
        """Return what it stands for, recording nothing. `eagerly` reads any module of the same code."""
        if isinstance(node, ast.Name):
            for names in self.scope.maps:  # many times as fast as asking the chain
                if node.id in names:
                    return self._followed(names[node.id], eagerly)
            return self._followed(self._unbound(node.id), eagerly)
        if isinstance(node, ast.Attribute) and (owner := self.value_of(node.value, eagerly)) is not None:
            return self._followed(either([_member(one, node.attr) for one in each(owner)]), eagerly)
        if isinstance(node, ast.Call):
            if self.owner and isinstance(node.func, ast.Name) and node.func.id == "super":
                return Instance(self.owner, inherited=True)
            return either([self._result(one, node.args) for one in each(self.value_of(node.func))])
        if isinstance(node, ast.Await):
            return after_step(self.value_of(node.value), AWAITED)
        return None

    def watched_name(self, node: ast.expr | None) -> Foreign | None:
        """Return what a dotted name stands for, if this module imports it from a watched package."""
        first = self.scope.get(dotted_name(node).partition(".")[0]) if node else None
        value = self.value_of(node) if node and isinstance(first, Foreign) else None
        return value if isinstance(value, Foreign) and self.code.watches(value.target.name) else None

    def read(self, node: ast.expr | None) -> None:
        match node:
            case ast.Constant(str(text)) if self.code.is_own and _DOTTED.fullmatch(text):
                self.record(Foreign(UseTarget(text.replace(":", "."))), node.lineno, "string")
            case ast.Constant() | None:
                pass
            case ast.Name() | ast.Attribute():
                self._read_chain(node, None)
            case ast.Call():
                self._read_call(node)
            case ast.BoolOp():
                self.read_test(node)
            case ast.IfExp(test, body, orelse):
                for guard, branch in zip(self.read_test(test), (body, orelse), strict=True):
                    with self.under(guard):
                        self.read(branch)
            case ast.NamedExpr(target, value):
                self.read(value)
                self.scope[target.id] = None
            case ast.Lambda(arguments, body):
                for default in (*arguments.defaults, *arguments.kw_defaults):
                    self.read(default)
                with self.inside({one.arg: None for one in arguments_of(node)}):
                    self.read(body)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                self._read_comprehension(node)
            case _:
                for child in ast.iter_child_nodes(node):
                    if isinstance(child, ast.expr):
                        self.read(child)

    def read_test(self, test: ast.expr) -> Flag:
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return negated(self.read_test(test.operand))
        if not isinstance(test, ast.BoolOp):
            self.read(test)
            return self._conditions.judge(test)
        flip = negated if isinstance(test.op, ast.Or) else lambda flag: flag
        flags = []
        with self.under(ALWAYS):
            for operand in test.values:
                flags.append(flip(self.read_test(operand)))
                self.guard = self.guard.within(flags[-1].true)
        return ON_DATA if all(flag == ON_DATA for flag in flags) else flip(all_of(flags))

    def forget(self, target: ast.AST) -> None:
        """Bind the target's names to something that is not followed."""
        match target:
            case ast.Name(name):
                self.scope[name] = None
            case ast.Tuple(items) | ast.List(items):
                for item in items:
                    self.forget(item)
            case ast.Starred(item):
                self.forget(item)
            case ast.Attribute(owner, name):
                self.read(owner)
                if isinstance(instance := self.value_of(owner), Instance):
                    instance.of.members[name] = None
            case ast.expr():
                self.read(target)

    def _read_comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> None:
        with self.inside({}), self.under(ALWAYS):
            for loop in node.generators:
                self.read(loop.iter)
                self.forget(loop.target)
                for test in loop.ifs:
                    self.guard = self.guard.within(self.read_test(test).true)
            for result in (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,):
                self.read(result)

    def _read_call(self, node: ast.Call) -> None:
        match node:
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name))]):
                self.record(self.value_of(ast.Attribute(owner, name, ast.Load())), node.lineno)
        self._read_chain(node.func, node)
        for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
            self.read(argument)

    def _read_chain(self, node: ast.expr, calling: ast.Call | None) -> None:
        """Record a chain of attributes as one use, since `a.b.c` needs `a.b` too."""
        first = start = node
        while isinstance(start, ast.Attribute):
            first, start = start, start.value
        if not isinstance(start, ast.Name):
            self.read(start)
        if self.code.is_own:
            self._read_untyped(node)
        if (owner := self.value_of(start)) is None:
            return
        heir = (
            owner.of if isinstance(owner, Instance) and not owner.inherited and first is not start else None
        )
        line = node.end_lineno or node.lineno
        for value in each(owner if node is start else self.value_of(node)):
            if calling and isinstance(value, OwnClass):
                self.record(value.look_up("__init__", call=call_of(calling)), line)
            elif calling and isinstance(value, OwnFunction) and (callee := value.forwards_to):
                passed = tuple(word for word in call_of(calling).keywords if word not in value.keeps)
                target = callee.target._replace(call=Call(0, passed, True, True))
                self.record(
                    callee._replace(target=target, named_before=target.name) if passed else None, line
                )
            elif isinstance(value, Foreign) and value.target.name != value.target.instance_of:
                target = value.target._replace(call=call_of(calling) if calling else None)
                callbacks = (
                    tuple(self._callbacks(calling)) if calling and self.code.watches(target.name) else ()
                )
                self.record(value._replace(target=target), line, heir=heir, callbacks=callbacks)

    def _read_untyped(self, node: ast.expr) -> None:
        """Record each member in a chain whose owner may be an object of any package that is imported."""
        while isinstance(node, ast.Attribute):
            owner = self.value_of(node.value)
            if owner is None or (isinstance(owner, Foreign) and _needs_a_type(owner.target)):
                for package in sorted(self.imported):
                    line, members = node.end_lineno or node.lineno, frozenset([node.attr])
                    self.record(Foreign(UseTarget(package)), line, "untyped", members=members)
            node = node.value

    def _callbacks(self, call: ast.Call) -> Iterator[Callback]:
        placed: list[tuple[int | str, ast.expr]] = [*enumerate(call.args[: call_of(call).positional])]
        placed += [(one.arg, one.value) for one in call.keywords if one.arg]
        for place, argument in placed:
            if isinstance(argument, ast.Lambda):
                yield Callback(place, read_parameters(argument))
            elif (
                dotted_name(argument)
                and isinstance(own := self.value_of(argument), OwnFunction)
                and own.header
            ):
                is_bound = isinstance(argument, ast.Attribute) and isinstance(
                    self.value_of(argument.value), Instance
                )
                if is_bound or not own.is_method:
                    yield Callback(place, read_parameters(own.header)[own.is_method :])

    def _unbound(self, name: str) -> Value:
        if is_builtin(name, ANY_PYTHON):
            return Foreign(UseTarget(f"builtins.{name}")) if name == "object" else None
        if not self.stars:
            return None
        own = (
            self.code.follow(OwnName(star.stem, name), False)
            for star in self.stars
            if isinstance(star, OwnModule)
        )
        found = either(list(own)) or starred(self.stars, name, self.code.watches)
        return either([_as_bare_name(one) for one in each(found)])

    def _followed(self, value: Value, eagerly: bool) -> Value:
        if not isinstance(value, (OwnName, Either)):
            return value
        return either(
            [self.code.follow(one, eagerly) if isinstance(one, OwnName) else one for one in each(value)]
        )

    def _result(self, callee: Value, arguments: list[ast.expr]) -> Value:
        if isinstance(callee, OwnClass):
            return Instance(callee)
        if isinstance(callee, OwnFunction) and callee.returns:
            return Pending(callee.step, callee.returns) if callee.step else callee.returns
        if not isinstance(callee, Foreign):
            return None
        if callee.target.name == "inspect.signature" and arguments:
            function = self.value_of(arguments[0])
            return SignatureOf(function.target) if isinstance(function, Foreign) else None
        if not self.code.watches(callee.target.name) or len(callee.target.name) > LONGEST_NAME:
            return None
        is_instance = callee.target.name == callee.target.instance_of
        return (callee.member("__call__") if is_instance else callee).after(CALLED)


def _needs_a_type(target: UseTarget) -> bool:
    """Tell whether it is a result or a member, whose class only a declaration in the release can tell."""
    return target.instance_of not in ("", target.name) or parts_after_step(target.name) is not None


def _as_bare_name(value: Value) -> Value:
    """Mark what only a star import binds: if it is lost, the error is a NameError."""
    if isinstance(value, Foreign) and value.is_starred:
        return value._replace(target=value.target._replace(starred=value.target.name))
    return value


def _member(owner: Value, name: str) -> Value:
    match owner:
        case Foreign():
            return owner.member(name)
        case OwnModule(stem):
            return OwnName(stem, name)
        case Instance(of, inherited):
            return of.look_up(name, inherited)
        case OwnClass():
            found = owner.look_up(name)
            if isinstance(found, Foreign) and name not in owner.members:
                return found._replace(target=found.target._replace(instance_of=""))
            return found
        case SignatureOf() if name == "parameters":
            return owner
    return None
