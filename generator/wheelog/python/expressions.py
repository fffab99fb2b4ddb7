"""Names, literals and messages, read from expressions without evaluating them."""

import ast
import copy
import re
from collections.abc import Mapping
from zlib import crc32

from wheelog.model.api import Value

LONGEST_VALUE = 200
LONGEST_MESSAGE = 400
_SPELLED_DIFFERENTLY = (ast.JoinedStr, ast.DictComp)
_ROLE = re.compile(r"(?::\w+){1,2}:`([~.!]*)([^`<]+?)(?: *<[^`]*>)?`")  # Sphinx's, as in :func:`~a.b`
_PERCENT_FIELD = re.compile(r"%(\(\w+\))?[srd]")
_FORMAT_FIELD = re.compile(r"\{(?![^\W\d]\w*\})[^{}]*\}")  # any but a plain name
Variables = Mapping[str, ast.expr]


def dotted_name(node: ast.AST | None) -> str:
    """Return `a.b.c` as written, or nothing for any other expression."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and (owner := dotted_name(node.value)):
        return f"{owner}.{node.attr}"
    return ""


def last_name(dotted: str) -> str:
    return dotted.rpartition(".")[2]


def callee(node: ast.AST | None) -> str:
    """Return `f` in `f(x)` and in `f(x)(y)`."""
    return dotted_name(node.func) or callee(node.func) if isinstance(node, ast.Call) else ""


def keywords(node: ast.AST | None) -> dict[str, ast.expr]:
    return {word.arg: word.value for word in getattr(node, "keywords", ()) if word.arg}


def string(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def unparse(node: ast.expr | None) -> str:
    """Spell an expression in one way, whichever Python runs wheelog."""
    if not node:
        return ""
    if plain := _plain_type(node):
        return plain
    if any(isinstance(part, _SPELLED_DIFFERENTLY) for part in ast.walk(node)):
        node = _Respeller().visit(copy.deepcopy(node))
    return ast.unparse(node)


class _Respeller(ast.NodeTransformer):
    """Replaces what versions of `ast.unparse` disagree on by a name that holds our spelling of it."""

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        parts = (
            f"{{{unparse(one.value)}}}" if isinstance(one, ast.FormattedValue) else _text(one, {})
            for one in node.values
        )
        return ast.Name(f"f{''.join(parts)!r}")

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        if node.value:
            return self.generic_visit(node)
        starred = ast.SetComp(ast.Name(f"**{unparse(node.key)}"), node.generators)
        return self.generic_visit(starred)


def _plain_type(node: ast.expr) -> str:
    """Spell the usual annotations as `ast.unparse` does, several times sooner. Any other gives nothing."""
    if isinstance(node, ast.Subscript):
        inner = node.slice.elts if isinstance(node.slice, ast.Tuple) and node.slice.elts[1:] else [node.slice]
        owner, parts = dotted_name(node.value), [_plain_type(part) for part in inner]
        return f"{owner}[{', '.join(parts)}]" if owner and all(parts) else ""
    if (
        isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.BitOr)
        and not isinstance(node.right, ast.BinOp)
    ):
        left, right = _plain_type(node.left), _plain_type(node.right)
        return left and right and f"{left} | {right}"
    if isinstance(node, ast.Constant):
        return "None" if node.value is None else "..." if node.value is ... else ""
    return dotted_name(node)


def read_value(node: ast.expr | None) -> Value | None:
    text = literal(node)
    if len(text) > LONGEST_VALUE:
        # Which characters `repr` escapes depends on the Python, so the digest is of them all escaped.
        digest = crc32(text.encode("ascii", "backslashreplace"))
        return Value(f"{text[:LONGEST_VALUE]}…", f"{digest:x}")
    return Value(text) if text else None


def literal(node: ast.expr | None) -> str:
    """Spell a literal, with sets and dictionaries sorted. Any other expression gives nothing."""
    match node:
        case ast.Constant(value=int() as number) if number.bit_length() > 256:
            return hex(number)  # Python refuses to print very long decimals
        case ast.Constant(value=value):
            return "" if value is ... else repr(value)
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant() as operand):
            return f"-{literal(operand)}"
        case ast.Call(func=ast.Name(id="frozenset" | "set" as name), args=[inner]):
            text = literal(ast.Set(inner.elts) if isinstance(inner, ast.List | ast.Tuple) else inner)
            return text and (text if name == "set" else f"frozenset({text})")
        case ast.Dict():
            pairs = sorted(zip(map(literal, node.keys), map(literal, node.values), strict=True))
            return "{" + ", ".join(map(": ".join, pairs)) + "}" if all(map(all, pairs)) else ""
        case ast.List() | ast.Tuple() | ast.Set() if all(items := list(map(literal, node.elts))):
            if isinstance(node, ast.Set):
                return "{" + ", ".join(sorted(items)) + "}"
            text = ", ".join(items)
            return f"[{text}]" if isinstance(node, ast.List) else f"({text}{',' * (len(items) == 1)})"
    return ""


def read_message(node: ast.expr | None, variables: Variables) -> str:
    """Return the text of a message, on one line. What is filled in at run time is `{name}` or `…`."""
    return one_line(_text(node, variables))


def one_line(text: str) -> str:
    """Return a message on one line, cut short, with Sphinx's cross-references as plain code."""
    text = " ".join(text.split())[: 10 * LONGEST_MESSAGE]
    text = _ROLE.sub(lambda role: f"`{last_name(role[2]) if '~' in role[1] else role[2]}`", text)
    return f"{text[:LONGEST_MESSAGE]}…" if len(text) > LONGEST_MESSAGE else text


def _text(node: ast.expr | None, variables: Variables) -> str:
    match node:
        case ast.Constant(value=str() as text):
            return text[: 10 * LONGEST_MESSAGE]
        case ast.Name(id=name) if name in variables:
            return _text(variables[name], {})
        case ast.JoinedStr():
            return "".join(_text(part, variables) for part in node.values)
        case ast.FormattedValue(value=value):
            known = string(variables.get(dotted_name(value)))
            if known is None:
                return f"{{{value.id}}}" if isinstance(value, ast.Name) else "…"
            return repr(known) if node.conversion == ord("r") else known[:LONGEST_MESSAGE]
        case ast.BinOp(op=ast.Add()):
            left, right = _text(node.left, variables), _text(node.right, variables)
            return (left or "…") + (right or "…") if left or right else ""
        case ast.BinOp(op=ast.Mod(), left=pattern):
            return _PERCENT_FIELD.sub("…", _text(pattern, variables))
        case ast.Call(func=ast.Attribute(pattern, "format")):
            return _FORMAT_FIELD.sub("…", _text(pattern, variables))
        case ast.Call(args=[first, *_]) if callee(node).endswith(("Warning", "dedent")):
            return _text(first, variables)
    return ""
