"""All that is read from one function."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from wheelog.model.api import Deprecation, Parameter
from wheelog.python import deprecations
from wheelog.python.arguments import forwarding_target, with_restored_defaults
from wheelog.python.decorators import is_transparent
from wheelog.python.expressions import callee, dotted_name, string
from wheelog.python.imports import imports_in
from wheelog.python.interface import InterfaceFacts, read_interface_facts
from wheelog.python.inventory import Function, Inventory, digest, is_docstring
from wheelog.python.routes import FunctionCalls
from wheelog.python.shapes import Fingerprint, Trait
from wheelog.python.signatures import last_header_line, read_annotation, read_parameters


class SelfAttribute(NamedTuple):
    name: str
    annotation: str
    below: int  # lines below the `def`


class FunctionFacts(NamedTuple):
    """What a function's own text says. It holds no line numbers, so it is true wherever that stands."""

    parameters: tuple[Parameter, ...]
    returns: str
    header_height: int  # lines of the header after its first
    fingerprint: Fingerprint
    signature: int  # a hash of the parameters' names, kinds and defaults
    has_body: bool
    calls_in_defaults: bool
    deprecations: tuple[Deprecation, ...]
    traits: tuple[Trait, ...]
    set_on_self: tuple[SelfAttribute, ...]
    set_on_class: tuple[str, ...]
    identifiers: frozenset[str]
    imports: frozenset[str]  # modules
    declared_global: tuple[str, ...]
    writes_globals: bool
    edits_exports: bool
    forwards_to: str
    interface: InterfaceFacts  # its lines count from the `def`
    calls: dict[bool, FunctionCalls]  # by whether it is a method; `python/calls.py` fills it on demand


def first_line(definition: Function | ast.ClassDef) -> int:
    return (definition.decorator_list[0] if definition.decorator_list else definition).lineno


def has_body(definition: Function | ast.ClassDef) -> bool:
    """Tell whether it does more than a stub, which only passes, raises or returns a plain value."""
    match [statement for statement in definition.body if not is_docstring(statement)]:
        case [] | [ast.Pass() | ast.Expr(ast.Constant())]:
            return False
        case [ast.Raise(value) | ast.Return(value)]:
            is_bare_call = isinstance(value, ast.Call) and all(
                isinstance(one, ast.Constant) for one in value.args
            )
            name = callee(value) if is_bare_call else dotted_name(value)
            return not (value is None or isinstance(value, ast.Constant) or name.isidentifier())
    return True


def read_function(node: Function) -> FunctionFacts:
    inventory, parameters = Inventory(node), read_parameters(node)
    identifiers = inventory.identifiers()
    may_warn = any(map(deprecations.may_warn, identifiers))
    stated = deprecations.merged(
        deprecations.from_body(node.body, parameters) if may_warn else (),
        deprecations.from_docstring(node.body, {parameter.name for parameter in parameters}),
    )
    traits: dict[Trait, bool] = {
        "transparent": is_transparent(node),
        "sets-attributes": _sets_computed_attributes(inventory),
        "fills-mapping": "update" in identifiers or any(map(_is_stored, inventory.of(ast.Subscript))),
        "fills-caller": not identifiers.isdisjoint(("f_globals", "modules")) and _fills_caller(inventory),
    }
    return FunctionFacts(
        with_restored_defaults(node, parameters),
        read_annotation(node.returns),
        last_header_line(node) - node.lineno,
        inventory.fingerprint(),
        digest(one[:3] for one in parameters),
        has_body(node),
        any("(" in one.default for one in parameters if not one.value),
        stated,
        tuple(trait for trait, holds in traits.items() if holds),
        tuple(sorted(_set_on("self", node, inventory), key=lambda one: one.below)),
        tuple(one.name for one in _set_on("cls", node, inventory)),
        identifiers,
        frozenset(one.module for one in imports_in(inventory)),
        tuple(name for statement in inventory.of(ast.Global) for name in statement.names),
        not identifiers.isdisjoint(("globals", "modules")) and _writes_globals(inventory),
        "__all__" in identifiers and _edits_exports(inventory),
        forwarding_target(node, parameters, inventory),
        read_interface_facts(inventory, identifiers, node.lineno),
        {},
    )


def _is_stored(node: ast.Attribute | ast.Subscript) -> bool:
    return isinstance(node.ctx, ast.Store)


def _set_on(owner: str, function: Function, inventory: Inventory) -> Iterator[SelfAttribute]:
    """Yield the attributes that the function gives to the variable `owner`."""
    if not any(name.id == owner for name in inventory.of(ast.Name)):
        return
    annotated = {statement.target: statement for statement in inventory.of(ast.AnnAssign)}
    not_new: set[ast.AST] = {statement.target for statement in inventory.of(ast.AugAssign)}
    not_new |= {target for target, statement in annotated.items() if not statement.value}
    not_new |= {node for local in inventory.of(ast.ClassDef) for node in ast.walk(local)}
    for node in inventory.of(ast.Attribute):
        if _is_stored(node) and dotted_name(node.value) == owner and node not in not_new:
            annotation = read_annotation(annotated[node].annotation) if node in annotated else ""
            yield SelfAttribute(node.attr, annotation, node.lineno - function.lineno)
    for call in filter(_is_setattr, inventory.of(ast.Call)):
        name = string(call.args[1]) if call.args[2:] and dotted_name(call.args[0]) == owner else None
        if name and call not in not_new:
            yield SelfAttribute(name, "", call.lineno - function.lineno)


def _is_setattr(call: ast.Call) -> bool:
    name = call.func.attr if isinstance(call.func, ast.Attribute) else dotted_name(call.func)
    return name.endswith(("setattr", "__setattr__"))


def _sets_computed_attributes(inventory: Inventory) -> bool:
    def is_dict(node: ast.expr) -> bool:
        return callee(node) == "vars" or (isinstance(node, ast.Attribute) and node.attr == "__dict__")

    return (
        any(_is_setattr(call) and not any(map(string, call.args[:2])) for call in inventory.of(ast.Call))
        or any(
            (node.attr == "update" and is_dict(node.value)) or (node.attr == "__dict__" and _is_stored(node))
            for node in inventory.of(ast.Attribute)
        )
        or any(_is_stored(node) and is_dict(node.value) for node in inventory.of(ast.Subscript))
    )


def _writes_globals(inventory: Inventory) -> bool:
    """Tell whether it adds to the module's namespace, or takes hold of that so that it could."""
    written: list[ast.expr] = [node.value for node in inventory.of(ast.Subscript) if _is_stored(node)]
    written += [node.value for node in inventory.of(ast.Attribute) if node.attr in ("update", "setdefault")]
    written += [statement.value for statement in inventory.of(ast.Assign)]
    return "globals" in map(callee, written) or any(
        dotted_name(node.value).endswith("modules") and dotted_name(node.slice) == "__name__"
        for node in inventory.of(ast.Subscript)
    )


def _fills_caller(inventory: Inventory) -> bool:
    """Tell whether it installs a `__getattr__`, or stores something while it holds a frame's globals."""
    keys = [string(node.slice) for node in inventory.of(ast.Subscript) if _is_stored(node)]
    attributes = {node.attr: node for node in inventory.of(ast.Attribute)}
    if "f_globals" in attributes and (keys or "update" in attributes):
        return True
    return "__getattr__" in keys or ("__getattr__" in attributes and _is_stored(attributes["__getattr__"]))


def _edits_exports(inventory: Inventory) -> bool:
    edited = [node.value for node in inventory.of(ast.Attribute) if node.attr in ("append", "extend")]
    edited += [statement.target for statement in inventory.of(ast.AugAssign)]
    return any(dotted_name(node).endswith("__all__") for node in edited)
