"""What a release's functions do with what they are given: the overrides, callbacks and keywords of others."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from wheelog.api.namespaces import Target
from wheelog.python.arguments import keywords_handed_on
from wheelog.python.expressions import callee, dotted_name
from wheelog.python.inventory import Function
from wheelog.python.signatures import arguments_of
from wheelog.reviews.topics.inspection import Inspection
from wheelog.reviews.uses.shapes import Call, call_of

_CHOICES = (ast.If, ast.IfExp, ast.BoolOp, ast.Match, ast.Try, ast.TryStar)


class InnerCall(NamedTuple):
    caller: str  # the name of the function that makes it
    call: Call
    is_certain: bool  # it stands under no test and no handler


class Callers(NamedTuple):
    calls: tuple[InnerCall, ...] = ()
    is_named: bool = True  # the class's modules still mention it


class Forward(NamedTuple):
    name: str  # what gets the keywords
    keeps: frozenset[str]  # those that do not get there


def callers(release: Inspection, method: str) -> Callers:
    """Return how the other methods of its class call a method on `self`."""
    owner, _, name = method.rpartition(".")
    if not (target := release.find(owner)):
        return Callers()
    mention = re.compile(rf"""[."']{re.escape(name)}\b""")
    modules = {one.module for one in release.classes.lineage(target) if one.definition}
    if not any(mention.search(release.text(module)) for module in modules):
        return Callers(is_named=False)
    return Callers(tuple(one for one in _calls_on_self(release, target, name) if one.caller != name))


def callback_calls(release: Inspection, function: str) -> dict[str, list[InnerCall]]:
    """Map each parameter to the calls of it, also where a method stores it on `self` for another to call."""
    target = release.find(function)
    if not (node := target and release.function(target)):
        return {}
    owner = release.find(function.rpartition(".")[0])
    calls = {one.arg: list(_calls_in(node, one.arg)) for one in arguments_of(node)}
    for statement in ast.walk(node) if owner else ():
        match statement:
            case ast.Assign([ast.Attribute(ast.Name("self"), kept)], ast.Name(name)) if (
                name in calls and owner
            ):
                calls[name] += _calls_on_self(release, owner, kept)
    return calls


def forward(release: Inspection, function: str) -> Forward | None:
    """Return the one function that gets this one's `**keywords`."""
    target = release.find(function)
    node = target and release.function(target)
    handed, keeps = keywords_handed_on(node) if node else ([], frozenset())
    if not (target and node and len(handed) == 1):
        return None
    if any(
        isinstance(one, ast.Try) and one.handlers and handed[0] in ast.walk(one) for one in ast.walk(node)
    ):
        return None
    name = _name_of(release, handed[0].func, target, node, function.rpartition(".")[0])
    return Forward(name, keeps) if name else None


def _name_of(release: Inspection, called: ast.expr, function: Target, node: Function, owner: str) -> str:
    """Return the dotted name of what a function calls, or "" if that is a variable."""
    first, dot, rest = dotted_name(called).partition(".")
    definer = function.name.rpartition(".")[0]
    if definer and isinstance(called, ast.Attribute) and callee(called.value) == "super":
        bases = release.classes.lineage(release.spaces.evaluate(function.module, definer))[1:]
        base = next(
            (one for one in bases if not one.definition or called.attr in one.definition.members), None
        )
        return f"{release.shortest_name(base)}.{called.attr}" if base else ""
    if definer and (first == "cls" or (first == "self" and rest)):
        return owner + dot + rest
    local = {one.id for one in ast.walk(node) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)}
    if not first or first in local or first in (one.arg for one in arguments_of(node)):
        return ""
    return release.shortest_name(release.spaces.evaluate(function.module, dotted_name(called)))


def _calls_on_self(release: Inspection, owner: Target, name: str) -> Iterator[InnerCall]:
    seen: set[str] = set()
    word = f"self.{name}("
    for base in release.classes.lineage(owner):
        members = base.definition.members if base.definition else {}
        for method in members if word in release.text(base.module) else ():
            if node := release.function(Target(base.module, f"{base.name}.{method}"), word):
                for one in _calls_in(node, f"self.{name}"):
                    yield one._replace(is_certain=one.is_certain and method not in seen)
        seen.update(members)


def _calls_in(function: Function, name: str) -> Iterator[InnerCall]:
    waiting: list[tuple[ast.AST, bool]] = [(function, True)]
    for node, is_certain in waiting:
        if isinstance(node, ast.Call) and dotted_name(node.func) == name:
            yield InnerCall(function.name, call_of(node), is_certain)
        is_certain = is_certain and not isinstance(node, _CHOICES)
        waiting += ((child, is_certain) for child in ast.iter_child_nodes(node))
