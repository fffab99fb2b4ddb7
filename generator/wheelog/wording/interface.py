"""Rows for the command-line options and environment variables that a release adds or drops."""

from wheelog.model.interface import InterfaceChange
from wheelog.wording.items import Item, code, say
from wheelog.wording.rows import DROPPED_OPTION_RANK, RANKS, Brief, Heading, Row

# Alone, after a count, and in a headline.
_WORDS = {
    ("option", "removed"): ("option is gone", "options are gone", "drops the option[|s]"),
    ("environment", "removed"): (
        "environment variable is no longer read",
        "environment variables are no longer read",
        "no longer reads the variable[|s]",
    ),
    ("option", "added"): ("option is new", "options are new", "adds the option[|s]"),
    ("environment", "added"): (
        "environment variable is now read",
        "environment variables are now read",
        "reads the variable[|s]",
    ),
}


def interface_row(change: InterfaceChange) -> Row:
    """Word an option or variable that came or went."""
    kind, name, status, place = change
    alone, counted, verb = _WORDS[kind, status]
    is_short = kind == "option" and not name.startswith("--")
    # A script that passes a dropped option fails, while a variable that is not read does nothing.
    rank = RANKS[Heading.ADDED] if status == "added" else DROPPED_OPTION_RANK if kind == "option" else None
    is_routine = (kind, status) == ("environment", "added")
    brief = Brief("", verb, name, 0.01 if is_short else 0.1, is_routine, rank)
    order = f"{list(_WORDS).index((kind, status))}{is_short:d} {name}"
    item = Item(status, code(name), say(alone), place)
    return Row(Heading.INTERFACE, item, order, group=say(counted), brief=brief)
