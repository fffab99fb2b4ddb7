"""Follow the names that a changed package takes from another locked one."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from wheelog.reviews import packages
from wheelog.reviews.environments import LONGEST_LEAD, names_behind
from wheelog.reviews.installations import Installation, Uses
from wheelog.reviews.packages import Archive, Resolved
from wheelog.reviews.tasks import Tasks


def follow_leads(
    installed: Sequence[Installation], uses: Uses, answers: dict[Archive, Resolved], tasks: Tasks
) -> dict[Archive, Resolved]:
    """Return the answers with those of the packages that they lead to."""
    for _ in range(LONGEST_LEAD):
        asked: dict[Archive, set[str]] = {}
        pythons: dict[Archive, frozenset[int]] = {}
        for installation in installed:
            names = {name for target in installation.targets(uses) for name in names_behind(target)}
            for environment in installation.environments(answers):
                for archive, name in chain.from_iterable(map(environment.unanswered, names)):
                    asked.setdefault(archive, set()).add(name)
                    pythons[archive] = pythons.get(archive, frozenset()) | installation.pythons
        if not asked:
            break
        work = {
            one: (one.package, partial(packages.resolve, one, names, pythons[one]))
            for one, names in asked.items()
        }
        found = tasks.run(work, "resolving")
        answers = answers | {one: more.joined(answers.get(one)) for one, more in found.items()}
    return answers
