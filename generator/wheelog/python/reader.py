"""The one reading of a Python file, which the API, definitions and findings all start from."""

import ast
import re

from wheelog.model.files import Contents, Member
from wheelog.python.blocks import read_blocks
from wheelog.python.effects import find_effects
from wheelog.python.expressions import dotted_name
from wheelog.python.imports import imports_in, meaning_of, read_top_imports
from wheelog.python.module_interface import read_interface
from wheelog.python.outline import read_outline
from wheelog.python.padding import find_padded_lines
from wheelog.python.parsing import NotPython
from wheelog.python.scopes import Surroundings
from wheelog.python.shapes import Reading
from wheelog.python.syntax import syntax_of

_LONE_RETURN = re.compile(rb"\r(?!\n)")
_IMPORT_MACHINERY = frozenset({"modules", "__path__", "meta_path", "declare_namespace"})
_REFLECTION = frozenset({"globals", "locals", "vars", "setattr", "exec"})


def is_python(member: Member) -> bool:
    return member.path.endswith(".py") and member.content != "link"


def reading_of(member: Member, contents: Contents) -> Reading:
    """Return the stored record of a file. One that is binary or too large cannot be read."""
    return contents.analyse(read_module, member) if member.readable else Reading()


def read_module(source: bytes) -> Reading:
    """Read a file of any version of Python. If that fails, the result has no outline."""
    padded = find_padded_lines(source)
    try:
        reading = _read(source)
    except (NotPython, RecursionError):
        reading = Reading()
    reading.padded = padded
    return reading


def _read(source: bytes) -> Reading:
    syntax = syntax_of(source)
    outside, inside = syntax.outside_functions, syntax.facts.values()
    imports = imports_in(outside)
    meanings = {one.bound: one.meaning for one in imports}

    def name_of(node: ast.expr) -> str:
        return meaning_of(dotted_name(node), meanings)

    identifiers = outside.identifiers().union(*(facts.identifiers for facts in inside))
    imported = {one.module for one in imports}.union(*(facts.imports for facts in inside))
    interface, spelled_names = read_interface(syntax, meanings)
    return Reading(
        outline=read_outline(Surroundings(syntax, name_of), identifiers),
        # Python ends a line at a lone carriage return, and a diff does not.
        blocks=None if _LONE_RETURN.search(source) else read_blocks(syntax),
        top_imports=tuple(read_top_imports(syntax.tree)),
        import_names=tuple(sorted({module.partition(".")[0] for module in imported} - {""})),
        effects=find_effects(syntax),
        interface=interface,
        spelled_names=spelled_names,
        may_serve_modules=not identifiers.isdisjoint(_IMPORT_MACHINERY),
        may_serve_names=not identifiers.isdisjoint(_REFLECTION),
    )
