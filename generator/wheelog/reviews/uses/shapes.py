"""A use of another package's name, with all that decides whether it runs and what catches its failure."""

import ast
from typing import Literal, NamedTuple

from wheelog.model.api import Parameter
from wheelog.model.pythons import ANY_PYTHON, Pythons

# With more conditions on one line than this, whether it runs is left unsettled.
MOST_TESTS = 50
How = Literal[
    "import",
    "reference",
    "assignment",
    "override",
    "subclass",
    "string",  # a dotted name in quotes
    "untyped",  # a member of an unknown object; the target is a package that the file imports
]
# Parts of a dotted name that stand for what is done to a value: `lib.jar().put` is `lib.jar.().put`.
CALLED, AWAITED, ENTERED, ENTERED_ASYNC = "()", "<await>", "<with>", "<async with>"
STEPS = frozenset((CALLED, AWAITED, ENTERED, ENTERED_ASYNC))


def parts_after_step(name: str) -> int | None:
    """Count the parts of a name that follow its last step, or return None if it has no step."""
    return next((count for count, part in enumerate(reversed(name.split("."))) if part in STEPS), None)


class Call(NamedTuple):
    positional: int = 0
    keywords: tuple[str, ...] = ()
    more_positional: bool = False  # *args
    more_keywords: bool = False  # **kwargs


def call_of(node: ast.Call) -> Call:
    stars = [isinstance(argument, ast.Starred) for argument in node.args]
    keywords = tuple(keyword.arg for keyword in node.keywords if keyword.arg)
    return Call([*stars, True].index(True), keywords, any(stars), len(keywords) < len(node.keywords))


class Callback(NamedTuple):
    """A function that is passed as an argument."""

    place: int | str  # its position, or its keyword
    parameters: tuple[Parameter, ...]


class UseTarget(NamedTuple):
    """What a piece of code needs of another package."""

    name: str  # dotted, and may hold steps
    module: str = ""  # for an import, the part that must be a module
    instance_of: str = ""  # the part of the name that stands for an instance of that class
    # Of a class with several bases, the same member in each later one; "" for a base that is not known.
    later_bases: tuple[str, ...] = ()
    call: Call | None = None
    parameter: str = ""  # one that the signature is asked for
    starred: str = ""  # the part of the name that a star import must have bound


class Test(NamedTuple):
    """Holds when all its targets work or, if not `working`, when one fails."""

    targets: tuple[UseTarget, ...]
    working: bool = True


class Guard(NamedTuple):
    """When a line runs."""

    pythons: Pythons = ANY_PYTHON  # none if it never does
    tests: tuple[Test, ...] = ()
    unsettled: bool = False  # it also hangs on a check of versions or features that reading cannot settle

    def within(self, other: "Guard") -> "Guard":
        if other is ALWAYS or other is self:
            return self
        tests = self.tests + tuple(test for test in other.tests if test not in self.tests)
        unsettled = self.unsettled or other.unsettled or len(tests) > MOST_TESTS
        return Guard(self.pythons & other.pythons, tests[:MOST_TESTS], unsettled)


ALWAYS, NEVER, UNSETTLED = Guard(), Guard(frozenset()), Guard(unsettled=True)


class Handlers(NamedTuple):
    """The names of the exceptions that the handlers around a line take."""

    caught: frozenset[str] = frozenset()  # by a handler that falls back
    replaced: frozenset[str] = frozenset()  # by another that the handler raises
    hidden: frozenset[str] = frozenset()  # by a handler that only reports or swallows it


class Use(NamedTuple):
    target: UseTarget
    how: How
    path: str
    line: int
    text: str  # that line of code
    guard: Guard = ALWAYS
    handlers: Handlers = Handlers()
    named_before: str = ""  # the part of the name that an earlier line has already asked for
    parameters: tuple[Parameter, ...] = ()  # of an override, without `self`
    members: frozenset[str] = frozenset()  # all that a subclass defines; the one that an untyped use asks for
    callbacks: tuple[Callback, ...] = ()
