"""What a dotted name stands for with all the packages of one lock installed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import takewhile
from typing import TypeVar

from wheelog.model.api import Doubt, State
from wheelog.model.pythons import Pythons
from wheelog.python.modules import prefixes
from wheelog.python.standard_modules import standard_modules
from wheelog.reviews.packages import Archive
from wheelog.reviews.resolving import Asked, Lead, Resolved, may_pass_a_value
from wheelog.reviews.topics.inspection import Inspection, Question
from wheelog.reviews.topics.types import Typed, trail
from wheelog.reviews.uses.shapes import STEPS, UseTarget

T = TypeVar("T")
Answers = Mapping[Archive, Resolved]
LONGEST_LEAD = 3  # packages that hand a name on


def names_behind(target: UseTarget) -> Iterator[str]:
    """Yield the dotted names that judging a use of this target asks about first."""
    for name in filter(None, (target.name, *target.later_bases)):
        plain = ".".join(takewhile(lambda part: part not in STEPS, name.split(".")))
        yield from prefixes(plain)
        if plain != name:
            yield name
        elif target.call or target.parameter:
            yield f"{name}.__init__"


@lru_cache(maxsize=2**9)  # each release that is tried makes new environments of the same others
def _with_packages(modules: frozenset[str]) -> frozenset[str]:
    return frozenset(prefix for module in modules for prefix in prefixes(module))


class Environment:
    """Looks names up in the standard library of some Pythons, and then in a set of installed packages.

    A module may move from one package to another, and several packages may share a namespace.
    """

    def __init__(self, archives: Iterable[Archive], answers: Answers, pythons: Pythons) -> None:
        self.pythons = pythons
        self.unanswered: list[tuple[Archive, Asked]] = []  # what it was asked, and has no answer to yet
        self._standard = standard_modules(pythons)
        self._answers = answers
        self._providers: dict[str, Archive] = {}
        self._modules: set[str] = set()
        for archive in archives:
            self._providers |= dict.fromkeys(archive.modules, archive)
            self._modules |= _with_packages(archive.modules)

    def provider(self, name: str) -> Archive | None:
        """Return the package that has the longest part of the name as a module."""
        return next(filter(None, map(self._providers.get, reversed(prefixes(name)))), None)

    def is_module(self, name: str) -> bool:
        return name in self._modules or self.is_standard(name)

    def state(self, name: str) -> State | None:
        """Return what stands behind the name, or None if it is surely absent."""
        name = self.defined_as(name)
        if not name:
            return None
        if self.is_standard(name):  # it comes first on the path, so a backport is not what is imported
            return State("name")
        provider, answers = self.provider(name), self._answers_for(name)
        state = answers.states[name] if answers else None
        if provider and not answers and name not in self._modules:
            state = State("unknown", doubt=Doubt("unparsed", provider.package))
        return state or (State("module") if name in self._modules else None)

    def abstract_members(self, name: str) -> frozenset[str]:
        name = self.defined_as(name)
        answers = self._answers_for(name)
        return answers.abstract.get(name, frozenset()) if answers else frozenset()

    def is_unstarred(self, name: str) -> bool:
        """Tell whether a star import of the name's module leaves it out."""
        answers = self._answers_for(name)
        return answers is not None and name in answers.unstarred

    def may_inject(self, name: str) -> bool:
        """Tell whether a name that seems absent may come from what its package does to `sys.modules`."""
        answers = self._answers_for(name)
        return answers is not None and name in answers.injectable

    def ask(self, topic: Callable[[Inspection, str], T], name: str) -> T | None:
        """Return what the package that defines the name says on a topic, or None if that is not known."""
        return self._detail(topic, self.defined_as(name) or name)

    def types_along(self, path: str) -> dict[int, Typed]:
        """Return the declared classes of the values in a path, by the number of parts that follow each."""
        typed: dict[int, Typed] = {}
        if not may_pass_a_value(path, None) and not may_pass_a_value(path, self.state(path)):
            return typed
        for _ in range(LONGEST_LEAD + 1):
            if not (found := self._detail(trail, path)):
                break
            typed, path = found.typed | typed, found.onward
        return typed

    def _detail(self, topic: Callable[[Inspection, str], T], name: str) -> T | None:
        provider, question = self.provider(name), Question(topic, name)
        if not provider or self.is_standard(name):
            return None
        answers = self._answers.get(provider)
        if answers and question in answers.details:
            detail: T = answers.details[question]
            return detail
        self.unanswered.append((provider, question))
        return None

    def defined_as(self, name: str, depth: int = 0) -> str:
        """Return the name in the package that defines it, or "" if no package that it leads to has it."""
        lead = self._lead(name, depth)
        is_absent = lead.is_complete
        for further, start in zip(lead.names, lead.imported, strict=True):
            answers, _ = self._answers_for(start), self._answers_for(further)  # asked in one round
            is_withheld = lead.is_starred and self.is_unstarred(start)
            if not answers:
                is_absent = False
            elif answers.states[start] and not is_withheld and self.defined_as(start, depth + 1):
                return self.defined_as(further, depth + 1)
        return "" if is_absent else name

    def _lead(self, name: str, depth: int) -> Lead:
        answers = self._answers_for(name) if depth < LONGEST_LEAD else None
        return (answers and answers.leads.get(name)) or Lead((), ())

    def _answers_for(self, name: str) -> Resolved | None:
        provider = self.provider(name)
        answers = self._answers.get(provider) if provider else None
        if answers and name in answers.states:
            return answers
        if provider and not self.is_standard(name):
            self.unanswered.append((provider, name))
        return None

    def is_standard(self, name: str) -> bool:
        return name.partition(".")[0] in self._standard
