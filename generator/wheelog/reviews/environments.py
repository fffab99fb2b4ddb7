"""What a dotted name stands for with all the packages of one lock installed."""

from collections.abc import Iterable, Iterator, Mapping

from wheelog.model.api import Doubt, State
from wheelog.model.pythons import Pythons
from wheelog.python.modules import prefixes
from wheelog.python.standard_modules import standard_modules
from wheelog.reviews.packages import Archive, Lead, Resolved
from wheelog.reviews.uses.shapes import UseTarget

Answers = Mapping[Archive, Resolved]
LONGEST_LEAD = 3  # packages that hand a name on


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
        name = self._defined_as(name)
        if not name:
            return None
        if self._is_standard(name):  # it comes first on the path, so a backport is not what is imported
            return State("name")
        provider, answers = self.provider(name), self._answers_for(name)
        state = answers.states[name] if answers else None
        if provider and not answers and name not in self._modules:
            state = State("unknown", doubt=Doubt("unparsed", provider.package))
        return state or (State("module") if name in self._modules else None)

    def abstract_members(self, name: str) -> frozenset[str]:
        name = self._defined_as(name)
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

    def unanswered(self, name: str, depth: int = 0) -> Iterator[tuple[Archive, str]]:
        """Yield the names in other packages that this one leads to, and that are yet to be resolved."""
        lead = self._lead(name, depth)
        for further in (*lead.names, *lead.imported):
            if self._answers_for(further):
                yield from self.unanswered(further, depth + 1)
            elif (provider := self.provider(further)) and not self._is_standard(further):
                yield provider, further

    def _defined_as(self, name: str, depth: int = 0) -> str:
        """Return the name in the package that defines it, or "" if no package that it leads to has it."""
        lead = self._lead(name, depth)
        is_absent = lead.is_complete
        for further, start in zip(lead.names, lead.imported, strict=True):
            answers = self._answers_for(start)
            is_withheld = lead.is_starred and self.is_unstarred(start)
            if not answers:
                is_absent = False
            elif answers.states[start] and not is_withheld and self._defined_as(start, depth + 1):
                return self._defined_as(further, depth + 1)
        return "" if is_absent else name

    def _lead(self, name: str, depth: int) -> Lead:
        answers = self._answers_for(name) if depth < LONGEST_LEAD else None
        return (answers and answers.leads.get(name)) or Lead((), ())

    def _answers_for(self, name: str) -> Resolved | None:
        provider = self.provider(name)
        answers = self._answers.get(provider) if provider else None
        return answers if answers and name in answers.states else None

    def _is_standard(self, name: str) -> bool:
        return name.partition(".")[0] in self._standard
