"""A lock may hold a name at several versions. Each set that can be installed together is judged by itself."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from wheelog.model.api import State
from wheelog.model.pythons import ANY_PYTHON, Pythons
from wheelog.reviews.environments import Answers, Environment, names_behind
from wheelog.reviews.impacts import Consequence, judge_use
from wheelog.reviews.locks.pins import Lock, Pin
from wheelog.reviews.packages import Archive
from wheelog.reviews.plan import Upgrade
from wheelog.reviews.results import Impact
from wheelog.reviews.uses.shapes import Use

# By the package that has them; None is the project's own code.
Uses = Mapping[Archive | None, Sequence[Use]]


class Swap(NamedTuple):
    """An upgrade whose archives are at hand."""

    old: Archive | None
    new: Archive | None

    @property
    def archives(self) -> list[Archive]:
        return [archive for archive in self if archive]


class Installation(NamedTuple):
    pythons: Pythons
    swaps: tuple[Swap, ...]  # at most one for a name
    others: tuple[Archive, ...]  # the same before and after

    def environments(self, answers: Answers) -> tuple[Environment, Environment]:
        old, new = (
            Environment([*self.others, *filter(None, (swap[side] for swap in self.swaps))], answers)
            for side in (0, 1)
        )
        return old, new

    def uses(self, uses: Uses) -> Iterator[tuple[Archive | None, Use]]:
        for user in (None, *self.others, *(swap.new for swap in self.swaps if swap.new)):
            yield from ((user, use) for use in uses.get(user, ()) if use.guard.pythons & self.pythons)


def installations(
    lock: Lock, swaps: Mapping[Upgrade, Swap], archives: Mapping[Pin, Archive]
) -> list[Installation]:
    pins = [pin for pin in lock.pins if pin in archives]
    allowed = lock.pythons or ANY_PYTHON
    # A lock may not say which Pythons it is for, but none that one of its packages refuses.
    possible = {m for m in allowed if all(m in archives[pin].pythons for pin in pins if m in pin.pythons)}
    found: dict[tuple[tuple[Swap, ...], tuple[Archive, ...]], set[int]] = {}
    for minor in sorted(possible or allowed):
        active = (upgrade for upgrade in swaps if minor in upgrade.pythons)
        choices = {name: list(same) for name, same in groupby(active, lambda upgrade: upgrade.name)}
        others = tuple(archives[pin] for pin in pins if minor in pin.pythons and pin.name not in choices)
        # Versions that markers keep apart by anything but Python take turns.
        for turn in range(max(map(len, choices.values()), default=0)):
            chosen = tuple(swaps[same[min(turn, len(same) - 1)]] for same in choices.values())
            found.setdefault((chosen, others), set()).add(minor)
    return [Installation(frozenset(minors), *content) for content, minors in found.items()]


def questions(installed: Sequence[Installation], uses: Uses) -> dict[Archive, set[str]]:
    """The names to resolve in each release that an upgrade brings or takes."""
    asked: dict[Archive, set[str]] = {}
    for installation in installed:
        targets = {
            target
            for _, use in installation.uses(uses)
            for target in (use.target, *(one for test in use.guard.tests for one in test.targets))
        }
        names = {name for target in targets for name in names_behind(target)}
        changing = {archive for swap in installation.swaps for archive in swap.archives}
        for environment in installation.environments({}):
            for name in names:
                if (provider := environment.provider(name)) and provider in changing:
                    asked.setdefault(provider, set()).add(name)
    return asked


def find_impacts(
    installation: Installation, uses: Uses, answers: Answers, unread: Collection[str]
) -> Iterator[Impact]:
    """`unread` names what is new to the lock but could not be read: a module may have moved there."""
    old, new = installation.environments(answers)
    swaps = {archive: swap for swap in installation.swaps for archive in swap.archives}
    for user, use in installation.uses(uses):
        for consequence in judge_use(use, old, new):
            owners = (
                side.provider(name) for name in (consequence.symbol, use.target.name) for side in (old, new)
            )
            swap = next((swaps[owner] for owner in owners if owner in swaps), None)
            if swap and swap.old:
                symbol, category, message = _tempered(
                    consequence, swap, old.state(consequence.symbol), unread
                )
                yield Impact(
                    swap.old.package,
                    swap.old.version,
                    swap.new.version if swap.new else None,
                    symbol,
                    category,
                    message,
                    user.package if user else None,
                    use.path,
                    use.line,
                    use.text,
                )


def _tempered(
    consequence: Consequence, swap: Swap, was: State | None, unread: Collection[str]
) -> Consequence:
    """That a module has no file proves that it is gone only where all that gets installed was seen."""
    if consequence.category != "breaking" or not was or was.what != "module":
        return consequence
    if (
        swap.new
        and swap.new.release.artifact.kind == "sdist"
        and swap.old
        and swap.old.release.artifact.kind == "wheel"
    ):
        return Consequence(consequence.symbol, "unsure", "is not in the sdist, but its build may make it")
    if unread and not swap.new:
        return Consequence(
            consequence.symbol,
            "unsure",
            f"is gone, unless it now comes from {min(unread)}, which is not read",
        )
    return consequence
