"""What a dotted name stands for with all the packages of one lock installed."""

import sys
from collections.abc import Iterable, Iterator, Mapping

from wheelog.model.api import Doubt, State
from wheelog.reviews.packages import Archive, Resolved
from wheelog.reviews.uses.shapes import UseTarget, prefixes

Answers = Mapping[Archive, Resolved]


def names_behind(target: UseTarget) -> Iterator[str]:
    """All that judging it may ask about."""
    for name in filter(None, (target.name, *target.later_bases)):
        yield from prefixes(name)
        if target.call or target.parameter:
            yield f"{name}.__init__"


class Environment:
    """A module may move from one package to another, and several packages may share a namespace."""

    def __init__(self, archives: Iterable[Archive], answers: Answers) -> None:
        self._answers = answers
        self._providers = {module: archive for archive in archives for module in archive.modules}
        self._modules = {prefix for module in self._providers for prefix in prefixes(module)}

    def provider(self, name: str) -> Archive | None:
        """The one that has the longest part of the name as a module."""
        return next(filter(None, map(self._providers.get, reversed(prefixes(name)))), None)

    def is_module(self, name: str) -> bool:
        return name in self._modules or _is_standard(name)

    def state(self, name: str) -> State | None:
        """None if the name is surely absent."""
        if _is_standard(name):  # it comes first on the path, so a backport is not what is imported
            return State("name")
        provider = self.provider(name)
        state = None
        if provider and provider in self._answers:
            state = self._answers[provider].states.get(name)
        elif provider and name not in self._modules:
            state = State("unknown", doubt=Doubt("unparsed", provider.package))
        return state or (State("module") if name in self._modules else None)

    def abstract_members(self, name: str) -> frozenset[str]:
        provider = self.provider(name)
        answers = self._answers.get(provider) if provider else None
        return answers.abstract.get(name, frozenset()) if answers else frozenset()


def _is_standard(name: str) -> bool:
    return name.partition(".")[0] in sys.stdlib_module_names
