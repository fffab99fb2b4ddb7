"""`--fail-on`: the API categories and finding kinds that make a command exit with status 3."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from wheelog.cli.console import say
from wheelog.model.api import Category
from wheelog.model.errors import did_you_mean
from wheelog.model.findings import KINDS, KINDS_IN_CODE
from wheelog.model.text import count, visible

UNMENTIONED = "unmentioned"
_NAMES = (*get_args(Category), UNMENTIONED, "findings", *KINDS)


def parse_fail_on(text: str) -> list[str]:
    names = text.lower().replace("_", "-").replace("behavior", "behaviour").replace(",", " ").split()
    for name in names or [""]:
        if name not in _NAMES:
            raise ValueError(
                f"{name!r} is not known.{did_you_mean(name, _NAMES)} Choose from {', '.join(_NAMES)}"
            )
    return names


def exit_status(
    fail_on: Sequence[str],
    found: Iterable[str],
    may_hide_categories: Iterable[str],
    may_hide_findings: Iterable[str],
) -> int:
    """Return 3, and say why, if anything that `--fail-on` names was found or may be hidden; else return 0.

    `found` has the category of each API change or impact, and the kind of each finding. The other two are
    the paths of files that could not be read.
    """
    hits = Counter(name for name in found if name in fail_on or (name in KINDS and "findings" in fail_on))
    if hits:
        say("--fail-on: " + ", ".join(f"{hits[name]:,} {name}" for name in _NAMES if name in hits))
    unread = set(may_hide_categories if {*get_args(Category), UNMENTIONED} & {*fail_on} else ())
    unread.update(may_hide_findings if {"findings", *KINDS_IN_CODE} & {*fail_on} else ())
    if unread:
        say(
            f"--fail-on: {count(len(unread), 'file')} could not be read, and may hide what you asked about: "
            f"{visible(', '.join(sorted(unread)))}. To accept a file, give its path to --ignore."
        )
    return 3 if hits or unread else 0
