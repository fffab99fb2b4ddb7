"""The upgrades that removals are scored on."""

from typing import NamedTuple


class Pair(NamedTuple):
    project: str
    old: str
    new: str
    package: str = ""  # what is imported, where that is not the project's name
    companions: tuple[str, ...] = ()  # what both releases need and do not declare


SETS = {
    # The rules were written with these in view.
    "listed": [
        Pair("click", "8.1.8", "8.2.0"),
        Pair("numpy", "1.26.4", "2.0.0"),
        Pair("sqlalchemy", "1.4.54", "2.0.0"),
        Pair("flask", "2.2.5", "2.3.0"),
        Pair("marshmallow", "3.26.1", "4.0.0"),
        Pair("werkzeug", "2.3.7", "3.0.0"),
        Pair("urllib3", "1.26.15", "2.0.2"),
    ],
}
