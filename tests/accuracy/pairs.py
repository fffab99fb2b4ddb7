"""The upgrades that claims are scored on. A new set is one more entry in `SETS`."""

from typing import NamedTuple


class Pair(NamedTuple):
    project: str
    old: str
    new: str
    package: str = ""  # what is imported, where that is not the project's name


SETS = {
    # The rules are tuned on the first three sets.
    "listed": [
        Pair("click", "8.1.8", "8.2.0"),
        Pair("numpy", "1.26.4", "2.0.0"),
        Pair("sqlalchemy", "1.4.54", "2.0.0"),
        Pair("flask", "2.2.5", "2.3.0"),
        Pair("marshmallow", "3.26.1", "4.0.0"),
        Pair("werkzeug", "2.3.7", "3.0.0"),
        Pair("urllib3", "1.26.15", "2.0.2"),
    ],
    "held-out": [
        Pair("pydantic", "1.10.13", "2.0.3"),
        Pair("networkx", "2.8.8", "3.0"),
        Pair("pillow", "9.5.0", "10.0.0", "PIL"),
        Pair("jinja2", "3.0.3", "3.1.0"),
        Pair("pyparsing", "2.4.7", "3.0.9"),
        Pair("websockets", "13.1", "14.0"),
        Pair("anyio", "3.7.1", "4.0.0"),
    ],
    "fresh": [
        Pair("falcon", "3.1.3", "4.0.0"),
        Pair("pytest", "7.4.4", "8.0.0"),
        Pair("redis", "4.6.0", "5.0.0"),
        Pair("tornado", "6.2", "6.4"),
        Pair("mistune", "2.0.5", "3.0.0"),
        Pair("markdown", "3.3.7", "3.4.1"),
        Pair("pyjwt", "1.7.1", "2.0.0", "jwt"),
    ],
    # No rule is tuned on this one.
    "unseen": [
        Pair("rich", "12.6.0", "13.9.4"),
        Pair("attrs", "21.4.0", "24.2.0", "attr"),
        Pair("packaging", "21.3", "24.0"),
        Pair("paramiko", "2.12.0", "3.4.0"),
        Pair("starlette", "0.27.0", "0.41.3"),
        Pair("docutils", "0.17.1", "0.21.2"),
        Pair("cachetools", "4.2.4", "5.5.0"),
    ],
}
