"""What a dotted name stands for with all the packages of one lock installed."""

from collections.abc import Iterable, Iterator, Mapping

from wheelog.model.api import Doubt, State
from wheelog.model.pythons import Pythons
from wheelog.python.modules import prefixes
from wheelog.python.standard_modules import standard_modules
from wheelog.reviews.packages import Archive, Resolved
from wheelog.reviews.uses.shapes import UseTarget

Answers = Mapping[Archive, Resolved]


def names_behind(target: UseTarget) -> Iterator[str]:
    """Yield each dotted name that judging a use of this target may ask about."""
    for name in filter(None, (target.name, *target.later_bases)):
        yield from prefixes(name)
        if target.call or target.parameter:
            yield f"{name}.__init__"


class Environment:
    """Looks names up in the standard library of some Pythons, and then in a set of installed packages.

    A module may move from one package to another, and several packages may share a namespace.
    """

    def __init__(self, archives: Iterable[Archive], answers: Answers, pythons: Pythons) -> None:
        self._standard = standard_modules(pythons)
        self._answers = answers
        self._providers = {module: archive for archive in archives for module in archive.modules}
        self._modules = {prefix for module in self._providers for prefix in prefixes(module)}

    def provider(self, name: str) -> Archive | None:
        """Return the package that has the longest part of the name as a module."""
        return next(filter(None, map(self._providers.get, reversed(prefixes(name)))), None)

    def is_module(self, name: str) -> bool:
        return name in self._modules or self._is_standard(name)

    def state(self, name: str) -> State | None:
        """Return what stands behind the name, or None if it is surely absent."""
        if self._is_standard(name):  # it comes first on the path, so a backport is not what is imported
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

    def _is_standard(self, name: str) -> bool:
        return name.partition(".")[0] in self._standard
