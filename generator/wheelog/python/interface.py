"""The command-line options that a piece of code declares, and the environment variables that it reads."""

import ast
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from wheelog.model.interface import InterfaceKind
from wheelog.python.expressions import dotted_name, keywords, last_name, read_message, string
from wheelog.python.imports import imports_in, meaning_of
from wheelog.python.inventory import Inventory
from wheelog.python.shapes import InterfaceUse, NameForm

# Code that names none of these is not looked at.
TELLING_NAMES = frozenset({"environ", "getenv", "option", "Option", "add_argument", "add_option"})
_ENVIRON_READERS = ("get", "pop", "setdefault")
_PREFIX_KEYWORDS = ("auto_envvar_prefix", "env_prefix")
_WORD = re.compile(r"[\w/;-]{2,60}", re.ASCII)
_FIELD = re.compile(r"(\{\w*\}|…)+")
# The kind, the expression for the name if there is one, the line, and what is called or looked into.
_Site = tuple[InterfaceKind, ast.expr | None, int, str]


class InterfaceFacts(NamedTuple):
    """What a function, or the code outside all functions, says on its own."""

    uses: tuple[tuple[str, InterfaceUse], ...]  # each with the name that it goes through, such as os.getenv
    words: tuple[str, ...]  # the strings that may be a name, or part of one


def read_interface_facts(
    inventory: Inventory, identifiers: frozenset[str], top: int = 0, meanings: Mapping[str, str] | None = None
) -> InterfaceFacts:
    """Return the facts of the function whose `def` is on line `top`, or without that of a module's own code.

    Lines count from `top`. `meanings` has the module's imports, for code that knows them by other names.
    """
    texts = [node.value for node in inventory.of(ast.Constant)]
    words = tuple(text for text in texts if isinstance(text, str) and _WORD.fullmatch(text))
    sites = list(_keyword_sites(inventory))
    meanings = {**(meanings or {}), **{one.bound: one.meaning for one in imports_in(inventory)}}
    if not TELLING_NAMES.isdisjoint([*identifiers, *map(last_name, meanings.values())]):
        sites += _sites(inventory, meanings)
    variables = _variables(inventory) if sites and top else {}
    uses = (
        (through, InterfaceUse(kind, *_name_in(node, variables), (node.lineno if node else line) - top))
        for kind, written, line, through in sites
        for node in (written.elts if isinstance(written, ast.List | ast.Tuple) else [written])
    )
    return InterfaceFacts((*uses, *_prefixes(inventory)), words)


def _keyword_sites(inventory: Inventory) -> Iterator[_Site]:
    for keyword in inventory.of(ast.keyword):
        if keyword.arg == "envvar":
            yield "environment", keyword.value, keyword.lineno, "envvar"


def _prefixes(inventory: Inventory) -> Iterator[tuple[str, InterfaceUse]]:
    """Yield a pattern for each prefix from which a library makes the names of variables."""
    for keyword in inventory.of(ast.keyword):
        if keyword.arg in _PREFIX_KEYWORDS and (prefix := string(keyword.value)):
            yield "envvar", InterfaceUse("environment", "pattern", f"{prefix}*", 0)


def _sites(inventory: Inventory, meanings: Mapping[str, str]) -> Iterator[_Site]:
    """Yield each place that may declare an option or read a variable."""
    nodes: list[ast.expr] = [*inventory.of(ast.Name), *inventory.of(ast.Attribute)]
    named = {node: meaning_of(dotted_name(node), meanings) for node in nodes}
    environs = {node: name for node, name in named.items() if last_name(name) == "environ"}
    for node in inventory.of(ast.Subscript):
        if (through := environs.pop(node.value, "")) and isinstance(node.ctx, ast.Load):
            yield "environment", node.slice, node.lineno, through
    for test in inventory.of(ast.Compare):
        if isinstance(test.ops[0], ast.In | ast.NotIn) and (through := environs.pop(test.comparators[0], "")):
            yield "environment", test.left, test.lineno, through
    for call in inventory.of(ast.Call):
        through = named.get(call.func, "")
        owner, method = getattr(call.func, "value", None), getattr(call.func, "attr", last_name(through))
        first = call.args[0] if call.args else keywords(call).get("key")
        if method == "getenv":
            yield "environment", first, call.lineno, through
        elif method in _ENVIRON_READERS and owner in environs:
            yield "environment", first, call.lineno, environs.pop(owner)
        elif method in ("option", "Option", "add_argument", "add_option"):
            yield from _option_sites(call, method, through)
    # Handed on as a whole, it may be asked for any name.
    yield from (("environment", None, node.lineno, through) for node, through in environs.items())


def _option_sites(call: ast.Call, method: str, through: str) -> Iterator[_Site]:
    given = keywords(call)
    # The options of a browser's driver have an `add_argument` too, which takes one string and no more.
    if method == "add_argument" and (given or call.args[1:] or not re.search("(?i)option|opts", through)):
        through = "add_argument"
    for node in filter(None, [*call.args, given.get("param_decls")]):
        if last_name(dotted_name(given.get("action"))) == "BooleanOptionalAction" and (flag := string(node)):
            negated = ast.Constant(f"{flag}/--no-{flag[2:]}" if flag.startswith("--") else flag)
            node = ast.copy_location(negated, node)
        yield "option", node, call.lineno, through


def _variables(function: Inventory) -> dict[str, ast.expr | None]:
    """Map each of a function's variables to its value, or to None unless it is set just once."""
    values = {one.targets[0]: one.value for one in function.of(ast.Assign)}
    values |= {one.target: one.value for one in function.of(ast.AnnAssign) if one.value}
    variables: dict[str, ast.expr | None] = {one.arg: None for one in function.of(ast.arg)}
    for name in function.of(ast.Name):
        if isinstance(name.ctx, ast.Store):
            variables[name.id] = None if name.id in variables else values.get(name)
    return {name: value for name, value in variables.items() if name not in ("self", "cls")}


def _name_in(node: ast.expr | None, variables: Mapping[str, ast.expr | None]) -> tuple[NameForm, str]:
    """Return how the expression gives a name, with that name, the constant or the pattern."""
    if isinstance(node, ast.Name) and node.id in variables:
        node = variables[node.id]
    if isinstance(node, ast.Constant):
        return "literal", string(node) or ""
    if (written := dotted_name(node)) and written.partition(".")[0] not in variables:
        return "constant", written
    while isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("upper", "lower", "replace"):
        node = vars(node.func)["value"]
    start, *rest = _FIELD.split(read_message(node, {}))
    return "pattern", f"{start}*{rest[-1] if rest else ''}"
