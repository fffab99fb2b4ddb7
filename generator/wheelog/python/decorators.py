"""Whether a release's own decorator leaves a function callable as it is written."""

import ast
import re
from collections.abc import Iterator

from wheelog.python.expressions import callee, dotted_name, last_name
from wheelog.python.imports import statements_in
from wheelog.python.inventory import DEFINITIONS, Function
from wheelog.python.signatures import read_annotation

DEEPEST_FACTORY = 3
# `Callable[P, int]`, or a type variable by its usual spelling.
_PARAMETERS_OF = re.compile(r"Callable\[(\w+),")
_TYPE_VARIABLE = re.compile(r"_?([A-Z]{1,2}|\w*[a-z]T|T[A-Z_]\w+|F\w?_\w+)")


def is_transparent(node: Function, depth: int = 0) -> bool:
    """Tell whether, as a decorator, it returns the function or a wrapper that forwards all arguments.

    Types that promise as much count too. A factory is transparent if the decorator that it returns is.
    """
    written = node.args.posonlyargs + node.args.args
    arguments = [one for one in written if one.arg not in ("self", "cls")]
    if len(arguments) < len(written) and node.name != "__call__":
        return False  # it is reached through an object that we do not follow
    statements = list(statements_in(node.body, enter_definitions=False))
    nested = {inner.name: inner for inner in statements if isinstance(inner, Function)}
    if any(_edits_arguments(inner) for inner in nested.values()):
        return False
    if arguments and _declares(read_annotation(arguments[0].annotation), read_annotation(node.returns)):
        return True
    returned = {_unwrapped(one.value) for one in statements if isinstance(one, ast.Return)}
    if not returned or not returned <= {*nested, *(one.arg for one in arguments[:1])}:
        return False
    own = _own_nodes(node)
    stored = {one.id for one in own if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)}
    function = arguments[0].arg if arguments and arguments[0].arg not in stored else None

    def keeps(name: str) -> bool:
        if name not in nested:
            return name == function
        if function and _forwards(nested[name], function):
            return True
        return depth < DEEPEST_FACTORY and is_transparent(nested[name], depth + 1)

    return all(map(keeps, returned))


def _declares(takes: str, returns: str) -> bool:
    if match := _PARAMETERS_OF.search(takes):
        return f"[{match[1]}," in returns and "Concatenate" not in takes + returns
    return takes == returns and bool(_TYPE_VARIABLE.fullmatch(takes))


def _own_nodes(node: Function) -> Iterator[ast.AST]:
    """Yield all nodes but what stands inside a nested function or class."""
    pending: list[ast.AST] = [*node.body]
    for one in pending:
        yield one
        if not isinstance(one, (*DEFINITIONS, ast.Lambda)):
            pending += ast.iter_child_nodes(one)


def _unwrapped(node: ast.expr | None) -> str:
    if isinstance(node, ast.Call) and node.args:
        position = {"cast": -1, "wraps": 0, "update_wrapper": 0}.get(last_name(callee(node)))
        return "" if position is None else _unwrapped(node.args[position])
    return dotted_name(node)


def _edits_arguments(wrapper: Function) -> bool:
    """Tell whether it changes its keywords, as a decorator does that accepts a parameter's old name."""
    rest = wrapper.args.kwarg
    for node in ast.walk(wrapper) if rest else ():
        edits = isinstance(node, ast.Attribute) and node.attr in ("pop", "update", "setdefault")
        edits = edits or (isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load))
        if edits and rest and dotted_name(vars(node)["value"]) == rest.arg:
            return True
    return False


def _forwards(wrapper: Function, function: str) -> bool:
    arguments = wrapper.args
    if not (arguments.vararg and arguments.kwarg) or arguments.kwonlyargs or arguments.defaults:
        return False
    passed = [one.arg for one in arguments.posonlyargs + arguments.args]
    passed += [f"*{arguments.vararg.arg}", f"**{arguments.kwarg.arg}"]
    calls = {
        ast.unparse(one) for one in _own_nodes(wrapper) if dotted_name(vars(one).get("func")) == function
    }
    return calls == {f"{function}({', '.join(passed)})"}
