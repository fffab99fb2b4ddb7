"""Read a module from top to bottom, keeping track of what each name stands for and when each line runs."""

import ast
from collections import ChainMap, deque
from collections.abc import Sequence
from functools import partial

from wheelog.model.pythons import ANY_PYTHON
from wheelog.python.imports import Imported, names_imported
from wheelog.python.inventory import Function
from wheelog.python.signatures import arguments_of
from wheelog.reviews.uses import conditions, functions, handlers
from wheelog.reviews.uses.expressions import Code, ExpressionReader
from wheelog.reviews.uses.shapes import (
    ALWAYS,
    ENTERED,
    ENTERED_ASYNC,
    MOST_TESTS,
    Guard,
    Handlers,
    Use,
    UseTarget,
)
from wheelog.reviews.uses.values import (
    Foreign,
    Forwarder,
    Instance,
    OwnClass,
    OwnName,
    Value,
    after_step,
    each,
    either,
    instance_of,
)

_LEAVES = ast.Return | ast.Raise | ast.Continue | ast.Break
# From Python 3.14 on, an annotation is evaluated only if something asks for it.
_EAGER_ANNOTATIONS = Guard(frozenset(minor for minor in ANY_PYTHON if minor < 14))
_CONSTRUCTORS = "__init__", "__new__", "__init_subclass__"  # they need not fit those that they replace


class ModuleReader(ExpressionReader):
    def __init__(self, code: Code, path: str, text: str) -> None:
        super().__init__(code, path, text)
        self.names = self.scope.maps[0]
        self._class: OwnClass | None = None  # whose body is being read
        self._scope_guard = ALWAYS  # under which the function that is being read was defined
        self._lazy_annotations = False
        self._classes: list[tuple[int, Guard, OwnClass]] = []
        # A function's body sees the names around it as they are in the end.
        self._bodies: deque[tuple[Function, ChainMap[str, Value], Guard, OwnClass | None]] = deque()

    def read_top(self, tree: ast.Module) -> None:
        """Read what runs on import, which settles the module's names."""
        self._block(tree.body)

    def read_functions(self) -> list[Use]:
        while self._bodies:
            self._body(*self._bodies.popleft())
        for line, guard, defined in self._classes:
            self.guard = guard
            *own, base = defined.lineage()
            if all(isinstance(one, OwnClass) for one in own):  # another base may implement anything
                self.record(base, line, "subclass", members=defined.own_members())
        return [use for use, heir in self.uses if not (heir and _turns_out_own(use.target, heir))]

    def _block(self, statements: Sequence[ast.stmt], guard: Guard = ALWAYS) -> None:
        outer, self.guard = self.guard, self.guard.within(guard)
        for statement in statements:
            self._statement(statement)
        self.guard = outer

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(value) | ast.Return(value):
                self.read(value)
            case ast.Assign(targets, value):
                self._assign(targets, value)
            case ast.AnnAssign(target, annotation, value):
                if self._class or len(self.scope.maps) == 1:
                    self._annotation(annotation)
                self._declare(target, annotation, value)
            case ast.If(test, body, orelse):
                self._branches(*zip(self.read_test(test), (body, orelse), strict=True))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._function(node)
            case ast.ClassDef():
                self._class_definition(node)
            case ast.Import() | ast.ImportFrom():
                for imported in names_imported(node):
                    self._import(imported)
            case ast.Try() | ast.TryStar():
                self._try(node)
            case ast.With() | ast.AsyncWith():
                self._with(node)
            case ast.For() | ast.AsyncFor():
                self.read(node.iter)
                self.forget(node.target)
                self._block(node.body)
                self._block(node.orelse)
            case ast.While(test, body, orelse):
                self._block(body, self.read_test(test).true)
                self._block(orelse)
            case ast.Delete(targets):
                self.forget(ast.Tuple(targets))
            case ast.Match(subject, cases):
                self.read(subject)
                for case in cases:
                    self._case(case)
            case _:
                for child in ast.iter_child_nodes(node):
                    if isinstance(child, ast.expr):
                        self.read(child)

    def _bind(self, name: str, value: Value, guard: Guard = ALWAYS) -> None:
        """Bind a name. Where the environment chooses between bindings, all of them stay."""
        guard = self.guard.within(guard)
        value = either(
            [
                one._replace(guard=one.guard.within(guard)) if isinstance(one, Foreign) else one
                for one in each(value)
            ]
        )
        earlier = self.scope.maps[0].get(name)
        if not guard.pythons:  # only annotations can use it
            if name not in self.scope and all(isinstance(one, Foreign) for one in each(value)):
                self.scope[name] = value
        elif guard != self._scope_guard:
            others = [one for one in each(earlier) if isinstance(one, Foreign) and one.guard != guard]
            self.scope[name] = either([*others, value])
        else:
            self.scope[name] = value

    def _declare(self, target: ast.expr, annotation: ast.expr, node: ast.expr | None) -> None:
        """Read an annotated assignment. The annotation counts where the value is not followed."""
        declared = instance_of(self.watched_name(functions.annotated_class(annotation)))
        if node:
            self._assign(
                [target], node, declared=None if self._class and isinstance(node, ast.Call) else declared
            )
        elif declared and self._class and isinstance(target, ast.Name):
            self._bind(target.id, declared)

    def _assign(
        self, targets: Sequence[ast.expr], node: ast.expr, step: str = "", declared: Value = None
    ) -> None:
        value: Value
        if isinstance(node, ast.Compare | ast.BoolOp | ast.UnaryOp) or _calls(node, "hasattr"):
            value = self.read_test(node)
        elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
            chosen = self.attempts is not None or self.guard != self._scope_guard
            value = conditions.ON_ENVIRONMENT if chosen else None
        else:
            self.read(node)
            values = each(after_step(self.value_of(node), step) if step else self.value_of(node) or declared)
            value = either(
                [
                    one._replace(named_before=one.target.name) if isinstance(one, Foreign) else one
                    for one in values
                ]
            )
        for target in targets:
            if isinstance(target, ast.Attribute):
                self.record(self.value_of(target), target.lineno, "assignment")
            if isinstance(target, ast.Name):
                self._bind(target.id, value)
            elif isinstance(target, ast.Attribute) and isinstance(
                owner := self.value_of(target.value), Instance
            ):
                owner.of.members[target.attr] = value
            else:
                self.forget(target)

    def _import(self, imported: Imported) -> None:
        module, name, _, line = imported
        self._lazy_annotations |= (module, name) == ("__future__", "annotations")
        if own := self.code.find_module(self.path, module):
            if name == "*":
                self.stars.append(own)
            elif name:
                self._bind(imported.bound, self._import_own(OwnName(own.stem, name), line))
            else:
                self._bind(imported.bound, self.code.find_module(self.path, imported.bound_module))
        elif name and (own := self.code.find_module(self.path, f"{module}.{name}")):
            self._bind(imported.bound, own)  # in a namespace that it shares with a watched package
        else:
            whole = f"{module}.{name}" if name not in ("", "*") else module
            self.record(Foreign(UseTarget(whole, module)), line, "import")
            self.imported.add(module.partition(".")[0])
            # If a handler takes over where this import fails, the name is not bound by it.
            guarded = (self.handlers.caught | self.handlers.hidden) & {"ImportError", "ModuleNotFoundError"}
            worked = conditions.asking(UseTarget(whole, module)).true if guarded else ALWAYS
            if name == "*":
                self.stars.append(Foreign(UseTarget(whole), whole, self.guard.within(worked)))
            else:
                self._bind(imported.bound, Foreign(UseTarget(imported.meaning), whole), worked)

    def _import_own(self, name: OwnName, line: int) -> Value:
        """Return what the import binds. A name that the module has by a star is first used here."""
        match self.code.follow(name, False):
            case Foreign(target, module) as found if found.is_starred:
                self.record(found._replace(target=UseTarget(target.name, module)), line, "import")
                return found._replace(named_before=target.name)
        return name

    def _branches(self, *branches: tuple[Guard, Sequence[ast.stmt]]) -> None:
        """Read the branches. What follows them runs only after one that does not leave."""
        for guard, body in branches:
            self._block(body, guard)
        staying = [guard for guard, body in branches if not (body and isinstance(body[-1], _LEAVES))]
        if len(staying) == 1:
            self.guard = self.guard.within(staying[0])

    def _try(self, node: ast.Try | ast.TryStar) -> None:
        outer_handlers, outer_attempts = self.handlers, self.attempts
        attempts: list[UseTarget] = []
        self.handlers, self.attempts = (
            handlers.handlers_within(outer_handlers, node.body, node.handlers),
            attempts,
        )
        self._block(node.body)
        self.handlers, self.attempts = outer_handlers, outer_attempts
        only_imports = handlers.only_imports(node.body)
        outcome = conditions.asking(*dict.fromkeys(attempts))
        if len(attempts) > MOST_TESTS:
            outcome = conditions.ON_ENVIRONMENT
        branches: list[tuple[Guard, Sequence[ast.stmt]]] = [
            (outcome.true if only_imports else ALWAYS, node.orelse)
        ]
        for handler in node.handlers:
            names = handlers.exception_names([handler.type])
            self.read(handler.type)
            if handler.name:
                self.scope[handler.name] = None
            is_fallback = only_imports or (attempts and handlers.takes_only_failures(names))
            branches.append((outcome.false if is_fallback else ALWAYS, handler.body))
        self._branches(*branches)
        self._block(node.finalbody)

    def _with(self, node: ast.With | ast.AsyncWith) -> None:
        outer = self.handlers
        for item in node.items:
            manager = item.context_expr
            step = ENTERED if isinstance(node, ast.With) else ENTERED_ASYNC
            self._assign([item.optional_vars] if item.optional_vars else [], manager, step)
            if isinstance(manager, ast.Call) and _calls(manager, "suppress", "raises", "assertRaises"):
                passing = ast.ExceptHandler(ast.Tuple(manager.args), None, [ast.Pass()])
                self.handlers = handlers.handlers_within(self.handlers, node.body, [passing])
        self._block(node.body)
        self.handlers = outer

    def _case(self, case: ast.match_case) -> None:
        for pattern in ast.walk(case.pattern):
            self.read(getattr(pattern, "cls", pattern.value if isinstance(pattern, ast.MatchValue) else None))
            if name := getattr(pattern, "name", getattr(pattern, "rest", None)):
                self.scope[name] = None
        self._block(case.body, self.read_test(case.guard).true if case.guard else ALWAYS)

    def _annotation(self, annotation: ast.expr | None) -> None:
        if not self._lazy_annotations:
            with self.under(_EAGER_ANNOTATIONS):
                self.read(annotation)

    def _decorators(self, definition: Function | ast.ClassDef) -> None:
        for decorator in definition.decorator_list:
            self.read(decorator)

    def _function(self, node: Function) -> None:
        self._decorators(node)
        for default in (*node.args.defaults, *node.args.kw_defaults):
            self.read(default)
        for annotation in (*(one.annotation for one in arguments_of(node)), node.returns):
            self._annotation(annotation)
        value = functions.value_of_function(node, bool(self._class), self.watched_name)
        # One that only some environments define may stand in for an import, which is what is followed.
        is_chosen = self.guard != self._scope_guard and not isinstance(value, Forwarder)
        self._bind(node.name, None if is_chosen else value)
        if self.guard.pythons:
            # Constructors go first: they say what the attributes of `self` are.
            wait = self._bodies.appendleft if node.name == "__init__" else self._bodies.append
            wait((node, self.scope.parents if self._class else self.scope, self.guard, self._class))

    def _body(
        self, node: Function, around: ChainMap[str, Value], guard: Guard, owner: OwnClass | None
    ) -> None:
        self.scope, self.guard, self._scope_guard = around, guard, guard
        self.handlers, self.owner = Handlers(), owner
        if owner and functions.is_plain(node) and node.name not in _CONSTRUCTORS:
            replaced = owner.look_up(node.name, inherited=True)
            if isinstance(replaced, Foreign):
                own = {"parameters": functions.method_parameters(node), "members": owner.own_members()}
                self.record(replaced, node.lineno, "override", None, **own)
        arguments = arguments_of(node)
        names: dict[str, Value] = {}
        for argument in arguments:
            single = argument not in (node.args.vararg, node.args.kwarg)
            annotation = functions.annotated_class(argument.annotation) if single else None
            names[argument.arg] = instance_of(self.value_of(annotation)) if annotation else None
        decorators = functions.decorator_names(node)
        if owner and (node.args.posonlyargs or node.args.args) and "staticmethod" not in decorators:
            names[arguments[0].arg] = (
                owner if "classmethod" in decorators or node.name == "__new__" else Instance(owner)
            )
        with self.inside(names):
            self._block(node.body)

    def _class_definition(self, node: ast.ClassDef) -> None:
        self._decorators(node)
        for expression in (*node.bases, *(keyword.value for keyword in node.keywords)):
            self.read(expression)
        bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
        named = (one.id for base in bases for one in ast.walk(base) if isinstance(one, ast.Name))
        defined = OwnClass(
            partial(self._bases, bases, {name: self.scope[name] for name in named if name in self.scope})
        )
        outer, self._class = self._class, defined
        with self.inside(defined.members):
            self._block(node.body)
        self._class = outer
        if node.keywords or not functions.is_plain(node) or "__new__" in defined.members:
            defined.members["__init__"] = None  # it may be made or wrapped, as a dataclass's is
        elif bases:
            self._classes.append((node.lineno, self.guard, defined))
        self._bind(node.name, defined)

    def _bases(self, bases: Sequence[ast.expr], names: dict[str, Value]) -> list[Value]:
        outer, self.scope = self.scope, ChainMap(names)
        found = [_as_base(self.value_of(base, eagerly=True)) for base in bases]
        self.scope = outer
        return found


def _calls(node: ast.expr, *names: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in names


def _as_base(value: Value) -> Value:
    """Return the class that a value stands for at run time, or None for what a call returns."""
    live = [one for one in each(value) if not isinstance(one, Foreign) or one.guard.pythons]
    base = live[0] if len(live) == 1 else None
    return None if isinstance(base, Foreign) and base.target.instance_of else base


def _turns_out_own(target: UseTarget, heir: OwnClass) -> bool:
    """Tell whether what looked inherited is set on `self` by a method further down."""
    member = target.name.removeprefix(f"{target.instance_of}.").partition(".")[0]
    inherited = any(
        isinstance(base, Foreign) and base.target.name == target.instance_of for base in heir.lineage()
    )
    return inherited and member in heir.members
