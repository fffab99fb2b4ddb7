"""Where a module's functions, methods and classes begin and end, with a fingerprint of each."""

import ast
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from wheelog.python.functions import first_line, has_body
from wheelog.python.imports import statements_in
from wheelog.python.inventory import DEFINITIONS, Function, Inventory, digest, is_docstring
from wheelog.python.parsing import NotPython
from wheelog.python.shapes import Block, Fingerprint
from wheelog.python.syntax import Syntax

DEEPEST_CLASSES = 10
LONGEST_NAME = 500


def read_blocks(syntax: Syntax) -> list[Block] | None:
    """List them in order of appearance, one for each name. Return None past a limit on names or nesting."""
    parts: dict[str, list[Block]] = {}
    try:
        for block in _read_body(syntax.tree.body, "", syntax):
            parts.setdefault(block.name, []).append(block)
    except NotPython:
        return None
    return [_joined(same) if same[1:] else same[0] for same in parts.values()]


def _read_body(body: Sequence[ast.stmt], owner: str, syntax: Syntax) -> Iterator[Block]:
    for node in statements_in(body, enter_definitions=False):
        if isinstance(node, DEFINITIONS):
            name = f"{owner}.{node.name}" if owner else node.name
            if name.count(".") > DEEPEST_CLASSES or len(name) > LONGEST_NAME:
                raise NotPython
            if isinstance(node, ast.ClassDef):
                yield from _read_class(node, name, syntax)
            else:
                yield _read_function(node, name, syntax)


def _read_function(node: Function, name: str, syntax: Syntax) -> Block:
    facts = syntax.facts[node]
    return Block(
        name,
        "method" if "." in name else "function",
        ((first_line(node), node.end_lineno or node.lineno),),
        facts.fingerprint,
        facts.has_body,
        parameters=tuple((one.kind if "*" in one.kind else "") + one.name for one in facts.parameters),
        signature=facts.signature,
    )


def _read_class(node: ast.ClassDef, name: str, syntax: Syntax) -> list[Block]:
    """Return the class's block, and then those of all that it holds."""
    inner = list(_read_body(node.body, name, syntax))
    members = [block for block in inner if block.name.rpartition(".")[0] == name]
    own = Inventory(node, apart=DEFINITIONS).fingerprint()
    order = [getattr(statement, "name", "") for statement in node.body if not is_docstring(statement)]
    names = digest([order, [member.name.removeprefix(name) for member in members]])
    whole = _combined([own, Fingerprint(names, 0), *(member.fingerprint for member in members)])
    lines = ((first_line(node), node.end_lineno or node.lineno),)
    return [Block(name, "class", lines, whole, has_body(node), without_members=own), *inner]


def _joined(parts: list[Block]) -> Block:
    """Make one block of overloads, or of a property and its setter. The last part is the one that runs."""
    classes = [part.without_members for part in parts if part.without_members]
    return replace(
        parts[-1],
        kind="class" if classes else parts[-1].kind,
        lines=tuple(lines for part in parts for lines in part.lines),
        fingerprint=_combined(part.fingerprint for part in parts),
        without_members=_combined(classes) if classes else None,
    )


def _combined(fingerprints: Iterable[Fingerprint]) -> Fingerprint:
    return Fingerprint(*map(digest, zip(*fingerprints, strict=True)))
