"""The names that the body of a module or class defines."""

import ast
from typing import NamedTuple

from msgspec.structs import replace

from wheelog.model.api import DoubtKind
from wheelog.python import deprecations
from wheelog.python.expressions import (
    callee,
    dotted_name,
    keywords,
    last_name,
    read_value,
    string,
    unparse,
)
from wheelog.python.fields import read_fields, read_possible_fields, transform_traits
from wheelog.python.guards import TYPE_CHECKER_FLAG, NameOf
from wheelog.python.hooks import Hook, read_hook
from wheelog.python.imports import names_imported
from wheelog.python.inventory import Function
from wheelog.python.shapes import Binding, Definition, Import, Trait
from wheelog.python.signatures import read_annotation
from wheelog.python.statements import (
    Branch,
    changed_variable,
    flattened,
    targets,
)
from wheelog.python.syntax import Syntax

_CONSTRUCTORS = ("__init__", "__post_init__", "__attrs_post_init__")
_FROM_OVERLOADS = ("transparent", "transform", "keyword-fields")
_TYPE_VARIABLES = ("TypeVar", "ParamSpec", "TypeVarTuple")


class Surroundings(NamedTuple):
    """What every scope needs to know of its module."""

    syntax: Syntax
    name_of: NameOf


class Scope:
    """The body of a module or class, read from top to bottom."""

    def __init__(self, module: Surroundings, body: list[ast.stmt], outer: "Scope | None" = None) -> None:
        self.names: dict[str, Binding] = {}
        self.fallbacks: dict[str, Binding] = {}
        self.declared: dict[str, Binding] = {}
        self.stars: list[Import] = []
        self.constants: dict[str, ast.expr] = {}  # assigned once, and not changed
        self.set_on_self: dict[str, Definition] = {}
        self.set_on_class: list[str] = []
        self.functions: dict[str, Function] = {}
        self.statements = list(flattened(body, module.name_of))
        self.module = module
        self._outer = outer
        for node, branch in self.statements:
            self._read(node, branch)

    def hook(self) -> Hook:
        node = self.functions.get("__getattr__")
        if not node:
            return Hook({}, "__getattr__" in self.names)
        tables = (self._outer or self).constants
        return read_hook(self.module.syntax.whole(node), tables)

    def _read(self, node: ast.stmt, branch: Branch) -> None:
        if isinstance(node, Function):
            self._read_function(node, branch)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for one in names_imported(node):
                if one.name != "*":
                    self._bind(one.bound, one.as_binding(), branch)
                elif not branch.typing_only:
                    self.stars.append(one.as_binding())
        elif isinstance(node, ast.ClassDef):
            self._bind(node.name, self._read_class(node), branch)
        elif name := changed_variable(node):
            self._forget_value(name)
        elif isinstance(node, ast.Delete):
            for target in () if branch.conditional else node.targets:
                for part in targets(target):
                    self.names.pop(dotted_name(part), None)
        elif isinstance(node, ast.Expr):
            if isinstance(node.value, ast.Call) and node.value.args and self._sets_attributes(node.value):
                owner, *rest = node.value.args
                if callee(node.value) == "setattr" and rest and (member := string(rest[0])):
                    self._amend_class(dotted_name(owner), {member: _attribute(node, None, branch)})
                else:
                    self._amend_class(dotted_name(owner), {}, "computed")
        else:
            self._read_assignment(node, branch)

    def _sets_attributes(self, call: ast.Call) -> bool:
        own = self.names.get(callee(call))
        return "sets-attributes" in own.traits if isinstance(own, Definition) else callee(call) == "setattr"

    def _bind(self, name: str, binding: Binding, branch: Branch) -> None:
        if branch.typing_only:
            self.declared[name] = binding
            return
        if known := self.names.get(name):
            self._forget_value(name)
            # A definition stands against one for a special case. A placeholder such as None does not.
            is_placeholder = isinstance(known, Definition) and known.what == "attribute"
            is_overload = isinstance(known, Definition) and "overload" in known.traits
            if branch.fallback or (branch.conditional and not (is_placeholder or is_overload)):
                self.fallbacks.setdefault(name, binding)
                return
        self.names[name] = binding
        if branch.conditional:
            self._forget_value(name)

    def _forget_value(self, name: str) -> None:
        self.constants.pop(name, None)
        known = self.names.get(name)
        if isinstance(known, Definition) and known.value:
            self.names[name] = replace(known, value=None)

    def _amend_class(self, name: str, members: dict[str, Definition], doubt: DoubtKind | None = None) -> None:
        known = self.names.get(name)
        if isinstance(known, Definition) and known.what == "class":
            known.members.update(members)
            self.names[name] = replace(known, doubt=known.doubt or doubt)

    def _read_assignment(self, node: ast.stmt, branch: Branch) -> None:
        value: ast.expr | None = vars(node).get("value")
        whole = vars(node).get("targets") or [vars(node).get("target")]
        if isinstance(node, ast.AnnAssign) and not value:
            branch = branch._replace(typing_only=True)
        for target in targets(node):
            owner, _, name = dotted_name(target).rpartition(".")
            attribute = _attribute(node, value if target in whole else None, branch)
            is_unpacked = target not in whole and name.islower()  # `major, minor = ...`
            if (is_unpacked or TYPE_CHECKER_FLAG.fullmatch(name)) and not self._outer:
                attribute = replace(attribute, traits=("incidental",))
            known = self.names.get(name)
            if owner:
                self._amend_class(owner, {name: replace(attribute, alias_of="")})
            elif known and isinstance(value, ast.Call) and name in map(dotted_name, value.args):
                # `f = wrap(f)` is a decorator written out.
                if isinstance(known, Definition):
                    self.names[name] = replace(
                        known, decorators=(callee(value), *known.decorators), value=None
                    )
            elif name:
                self._bind(name, attribute, branch)
                if value and target in whole and not (known or branch.conditional):
                    self.constants[name] = value

    def _read_function(self, node: Function, branch: Branch) -> None:
        name, facts = node.name, self.module.syntax.facts[node]
        found, traits = facts.deprecations, facts.traits
        self.set_on_class += facts.set_on_class
        for attribute, annotation, below in facts.set_on_self if self._outer else ():
            offered = name in _CONSTRUCTORS
            if attribute not in self.set_on_self or (offered and self.set_on_self[attribute].traits):
                line = node.lineno + below
                marks: tuple[Trait, ...] = () if offered else ("incidental",)
                self.set_on_self[attribute] = Definition(
                    "attribute", line, line, annotation, binding="instance", traits=marks
                )
        decorators = _decorators(node.decorator_list)
        known = self.names.get(name)
        if decorators:
            short_names = {last_name(mark) for mark in decorators}
            if known and short_names & {"setter", "deleter", "getter"}:
                if isinstance(known, Definition) and f"{name}.setter" in decorators:
                    self.names[name] = replace(known, binding="settable")
                return
            names = [parameter.name for parameter in facts.parameters]
            found = deprecations.merged(
                *(deprecations.from_decorator(mark, names) for mark in node.decorator_list), found
            )
            traits += transform_traits(node.decorator_list)
            if "overload" in short_names:  # it speaks only of the calls that it matches
                found = tuple(one._replace(partly=True) for one in found)
        earlier = known or self.declared.get(name)
        if isinstance(earlier, Definition) and "overload" in earlier.traits:
            traits += tuple(one for one in earlier.traits if one in _FROM_OVERLOADS and one not in traits)
            found = deprecations.merged(found, earlier.deprecations)
        if branch.typing_only or "overload" in map(last_name, decorators):
            traits += ("overload",)
        span = node.lineno, node.lineno + facts.header_height
        is_async = isinstance(node, ast.AsyncFunctionDef)
        function = Definition(
            "function",
            *span,
            facts.returns,
            decorators,
            found,
            traits,
            facts.parameters,
            is_async,
            facts.forwards_to,
        )
        self._bind(name, function, branch)
        if not branch.typing_only:
            self.functions[name] = node

    def _read_class(self, node: ast.ClassDef) -> Definition:
        scope = Scope(self.module, node.body, self._outer or self)
        members = scope.set_on_self
        for name, binding in (scope.declared | scope.names).items():
            if isinstance(binding, Import):
                binding = Definition("attribute", binding.line, binding.line, binding="object")
            if binding.binding == "declared" and name in members and not members[name].traits:
                binding = replace(binding, binding="object")  # the constructor sets it
            aliased = scope.names.get(binding.alias_of)
            members[name] = aliased if isinstance(aliased, Definition) else binding
        for slot in vars(scope.constants.get("__slots__", node)).get("elts", ()):
            slotted = Definition(
                "attribute", slot.lineno, slot.lineno, binding="instance", traits=("incidental",)
            )
            members.setdefault(string(slot) or "", slotted)
        for name in scope.set_on_class:  # as by `__init_subclass__`: the value that is written may not last
            unseen = Definition(
                "attribute", node.lineno, node.lineno, binding="object", traits=("incidental",)
            )
            members[name] = replace(members.get(name, unseen), value=None)
        served, open_ended = scope.hook()
        for name, one in served.items():
            stated = (one.deprecation,) if one.deprecation else ()
            members.setdefault(
                name, Definition("attribute", one.line, one.line, deprecations=stated, binding="object")
            )

        # A constructor that warns deprecates its class, and a class's docstring speaks of the constructor.
        constructor = members.get("__init__") or members.get("__new__") or Definition("function", 0, 0)
        names = [parameter.name for parameter in constructor.parameters]
        marked = (deprecations.from_decorator(mark, names) for mark in node.decorator_list)
        found = deprecations.merged(
            *marked, constructor.deprecations, deprecations.from_docstring(node.body, names)
        )
        for name in {"__init__", "__new__"} & members.keys():
            members[name] = replace(members[name], deprecations=tuple(one for one in found if one.parameter))

        bases = list(node.bases)
        metaclass = keywords(node).get("metaclass")
        if bases and isinstance(bases[0], ast.Call) and callee(bases[0]).endswith("with_metaclass"):
            metaclass, *bases = bases[0].args or bases
        fields = read_fields(node)
        for field in fields or ():  # its default is the constructor's, and is reported there
            if field.name in members:
                members[field.name] = replace(members[field.name], value=None, binding="instance")
        return Definition(
            "class",
            node.lineno,
            node.lineno,
            decorators=_decorators(node.decorator_list),
            deprecations=tuple(one for one in found if not one.parameter),
            bases=tuple(unparse(base.value if isinstance(base, ast.Subscript) else base) for base in bases),
            metaclass=unparse(metaclass),
            members=members,
            fields=fields,
            possible_fields=read_possible_fields(node) if fields is None else (),
            traits=transform_traits(node.decorator_list),
            doubt="getattr" if open_ended else scope.class_doubt(),
        )

    def class_doubt(self) -> DoubtKind | None:
        """Say why the class with this body may have members that it does not name."""
        setters = {
            name
            for name in self.functions
            if "sets-attributes" in getattr(self.names.get(name), "traits", ())
        }
        in_loops = (
            node
            for node, branch in self.statements
            if branch.loop and isinstance(node, ast.Assign | ast.Expr)
        )
        calls = {callee(part) for node in in_loops for part in ast.walk(node)}
        if "__init_subclass__" in setters or calls & {"locals", "vars", "exec"}:
            return "computed"
        return "setattr" if setters & {"__new__", *_CONSTRUCTORS} else None


def _decorators(marks: list[ast.expr]) -> tuple[str, ...]:
    return tuple([dotted_name(mark) or callee(mark) or unparse(mark) for mark in marks])


def _binding(value: ast.expr | None, is_literal: bool) -> str:
    match value:
        case ast.Constant(None):
            return "placeholder"
        case ast.Call(ast.Name("property")):
            setter = keywords(value).get("fset") or next(iter(value.args[1:]), None)
            return "read-only" if unparse(setter) in ("", "None") else "settable"
        case ast.Tuple([ast.Call()]):  # `name = make(),` most likely has a stray comma
            return "object"
    return "plain" if is_literal or isinstance(value, ast.List | ast.Tuple | ast.Dict | ast.Set) else "object"


def _attribute(node: ast.stmt, value: ast.expr | None, branch: Branch) -> Definition:
    literal = read_value(value)
    is_bare = isinstance(node, ast.AnnAssign) and not node.value
    return Definition(
        "attribute",
        node.lineno,
        node.end_lineno or node.lineno,
        read_annotation(vars(node).get("annotation")),
        deprecations=tuple(deprecations.from_decorator(value)) if isinstance(value, ast.Call) else (),
        traits=("incidental",) if branch.loop or last_name(callee(value)) in _TYPE_VARIABLES else (),
        binding="declared" if is_bare else _binding(value, bool(literal)),
        alias_of=dotted_name(value),
        made_by=callee(value),
        value=literal,
    )
