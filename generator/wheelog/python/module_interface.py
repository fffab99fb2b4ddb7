"""A module's options and environment variables, put together from the facts of its functions."""

import ast
import re
from collections.abc import Iterator, Mapping

from wheelog.model.interface import folded
from wheelog.python.expressions import dotted_name, last_name
from wheelog.python.imports import meaning_of
from wheelog.python.interface import TELLING_NAMES, InterfaceFacts, read_interface_facts
from wheelog.python.inventory import Inventory
from wheelog.python.shapes import InterfaceUse
from wheelog.python.syntax import Syntax

# Such as `rich_click.option`, which stands in for click's.
_KNOWN = re.compile(
    r"(.*\.)?(os\.(environ|getenv)|(\w*click|typer)\.(\w+\.)?[oO]ption)|add_argument|envvar",
)
_LIKE_A_NAME = re.compile(r"--?[A-Za-z].*|[A-Z][A-Z0-9_]+")


def read_interface(syntax: Syntax, meanings: Mapping[str, str]) -> tuple[list[InterfaceUse], list[str]]:
    """Return the module's uses, and the folded names that a computed use in any module may stand for.

    `meanings` maps each variable that the module imports to its dotted name.
    """
    uses, words = [], set[str]()
    for facts, top, owner in _pieces(syntax, meanings):
        words.update(facts.words)
        for through, use in facts.uses:
            if not _KNOWN.fullmatch(meaning_of(through, meanings)):
                use = use._replace(form="pattern", text="*")  # perhaps a wrapper, perhaps something else
            elif use.form == "constant" and owner:
                use = use._replace(text=re.sub(r"^(self|cls)(?=\.)", owner, use.text))
            uses.append(use._replace(line=use.line + top))
    spelled = {part for word in words if _LIKE_A_NAME.fullmatch(word) for part in re.split("[/;]", word)}
    patterns = {use.text for use in uses if use.form == "pattern"}
    if "--*" in patterns:  # options are often made from the fields of a class
        words.update(dotted_name(field.target) for field in syntax.outside_functions.of(ast.AnnAssign))
    spelled.update(pattern.replace("*", word) for pattern in patterns & {"*", "--*"} for word in words)
    if any(meaning.partition(".")[0] == "typer" for meaning in meanings.values()):
        # typer makes an option of a parameter that names none.
        names = {one.name for facts in syntax.facts.values() for one in facts.parameters}
        spelled.update(f"--{no}{name}" for name in names for no in ("", "no-"))
        uses.append(InterfaceUse("option", "pattern", "*", 0))
    return sorted(set(uses), key=lambda use: (use.line, use)), sorted(set(map(folded, spelled)))


def _pieces(syntax: Syntax, meanings: Mapping[str, str]) -> Iterator[tuple[InterfaceFacts, int, str]]:
    """Yield the facts of each piece of the module, with the line that they count from, and its class."""
    outside = syntax.outside_functions
    yield read_interface_facts(outside, outside.identifiers()), 0, ""
    renamed = {
        bound: meaning
        for bound, meaning in meanings.items()
        if last_name(meaning) in TELLING_NAMES and bound != last_name(meaning)
    }
    owners = {member: one.name for one in outside.of(ast.ClassDef) for member in one.body}
    for function, facts in syntax.facts.items():
        found = facts.interface
        if not facts.identifiers.isdisjoint(renamed):  # its own text does not show what it calls
            inventory = Inventory(syntax.whole(function))
            found = read_interface_facts(inventory, facts.identifiers, function.lineno, renamed)
        yield found, function.lineno, owners.get(function, "")
