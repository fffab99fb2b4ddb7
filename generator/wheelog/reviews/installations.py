"""The sets of locked packages that can be installed together, and what an upgrade does to each.

A lock may hold a name at several versions, and the standard library differs between its Pythons.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from wheelog.model.api import State
from wheelog.model.pythons import ANY_PYTHON, Pythons
from wheelog.python.expressions import last_name
from wheelog.python.modules import prefixes
from wheelog.python.standard_modules import standard_modules
from wheelog.reviews.advice import advice_for
from wheelog.reviews.environments import Answers, Environment, names_behind
from wheelog.reviews.impacts import Consequence, judge_use
from wheelog.reviews.locks.markers import System
from wheelog.reviews.locks.pins import Lock, Pin
from wheelog.reviews.packages import Archive
from wheelog.reviews.plan import Upgrade
from wheelog.reviews.resolving import Asked
from wheelog.reviews.results import Impact
from wheelog.reviews.topics.bodies import callers
from wheelog.reviews.topics.inspection import Question
from wheelog.reviews.topics.members import loaded_imports
from wheelog.reviews.uses.shapes import Use, UseTarget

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
    """The packages that a lock installs on some of its Pythons, before and after."""

    pythons: Pythons
    swaps: tuple[Swap, ...]  # at most one for a name
    others: tuple[Archive, ...]  # the same before and after
    # Where the lock does not say which Pythons it is for: all that it may be for.
    guessed_pythons: Pythons = frozenset()

    def environments(self, answers: Answers) -> tuple[Environment, Environment]:
        """Return the environments before and after the upgrades."""
        old, new = (
            Environment(
                [*self.others, *filter(None, (swap[side] for swap in self.swaps))], answers, self.pythons
            )
            for side in (0, 1)
        )
        return old, new

    def uses(self, uses: Uses) -> Iterator[tuple[Archive | None, Use]]:
        """Yield each use that can run on these Pythons, with the package that has it."""
        for user in (None, *self.others, *(swap.new for swap in self.swaps if swap.new)):
            yield from ((user, use) for use in uses.get(user, ()) if use.guard.pythons & self.pythons)

    def concerned(self, uses: Uses) -> Iterator[tuple[Archive | None, Use]]:
        """Yield the uses of what an upgrade changes. The project's own may reach that through any package."""
        changing = {archive for swap in self.swaps for archive in swap.archives}
        sides = self.environments({})
        for user, use in self.uses(uses):
            names = filter(None, (use.target.name, *use.target.later_bases))
            if not user or any(side.provider(name) in changing for name in names for side in sides):
                yield user, use

    def targets(self, uses: Uses) -> set[UseTarget]:
        """Return what those uses need, and what their guards test."""
        return {
            target
            for _, use in self.uses(uses)
            for target in (use.target, *(one for test in use.guard.tests for one in test.targets))
        }

    def by_standard_library(self, uses: Uses) -> list["Installation"]:
        """Split it wherever its Pythons disagree on whether a module that the uses name is standard."""
        named = {name.partition(".")[0] for target in self.targets(uses) for name in names_behind(target)}
        alike: dict[frozenset[str], set[int]] = {}
        for minor in sorted(self.pythons):
            alike.setdefault(standard_modules(frozenset([minor])) & named, set()).add(minor)
        return [self._replace(pythons=frozenset(minors)) for minors in alike.values()]


def installations(
    lock: Lock, swaps: Mapping[Upgrade, Swap], archives: Mapping[Pin, Archive], system: System
) -> list[Installation]:
    """List the distinct installations of the new lock on a system, in which something is upgraded."""
    pins = _pythons_of_pins([pin for pin in lock.pins if pin in archives], swaps, system)
    allowed = lock.pythons or ANY_PYTHON
    # A lock may not say which Pythons it is for, but none that one of its packages refuses.
    possible = lock.pythons or {
        m for m in allowed if all(m in archives[pin].pythons for pin, minors in pins.items() if m in minors)
    }

    def installed_for(archive: Archive, minors: Pythons) -> Pythons:
        # A lock may leave it to Requires-Python to keep a backport away. uv ignores its upper limit.
        accepted = (
            range(min(archive.pythons), max(ANY_PYTHON) + 1) if lock.format == "uv" else archive.pythons
        )
        return (minors & allowed).intersection(accepted) or minors

    pins = {pin: installed_for(archives[pin], minors) for pin, minors in pins.items()}
    moving = {
        upgrade: installed_for(swap.archives[-1], frozenset(m for one, m in upgrade.targets if one == system))
        for upgrade, swap in swaps.items()
    }
    found: dict[tuple[tuple[Swap, ...], tuple[Archive, ...]], set[int]] = {}
    for minor in sorted(possible or allowed):
        active = (upgrade for upgrade in swaps if minor in moving[upgrade])
        choices = {name: list(same) for name, same in groupby(active, lambda upgrade: upgrade.name)}
        others = tuple(archives[pin] for pin in pins if minor in pins[pin] and pin.name not in choices)
        # Versions that markers keep apart by anything but system and Python take turns.
        for turn in range(max(map(len, choices.values()), default=0)):
            chosen = tuple(swaps[same[min(turn, len(same) - 1)]] for same in choices.values())
            found.setdefault((chosen, others), set()).add(minor)
    guessed = frozenset(() if lock.pythons else possible or allowed)
    return [Installation(frozenset(minors), *content, guessed) for content, minors in found.items()]


def _pythons_of_pins(
    pins: Sequence[Pin], upgrades: Collection[Upgrade], system: System
) -> dict[Pin, Pythons]:
    """Map each pin to its Pythons on the system.

    A package that only other systems install counts too, where the same upgrades meet it there.
    """
    present = {pin.name for pin in pins if pin.pythons_on(system)}
    upgraded = frozenset().union(*(upgrade.targets for upgrade in upgrades if upgrade.old))
    return {
        pin: pin.pythons_on(system)
        if pin.name in present
        else frozenset(m for _, m in pin.targets & upgraded)
        for pin in pins
    }


def watched_through(changing: Collection[Archive], users: Collection[Archive]) -> set[str]:
    """Return the import names of the locked packages that require a changing one, however indirectly."""
    names = {archive.package for archive in changing}
    while more := {one.package for one in users if not one.requires.isdisjoint(names)} - names:
        names |= more
    return {module.partition(".")[0] for one in users if one.package in names for module in one.modules}


def pythons_with(archive: Archive, installed: Sequence[Installation]) -> Pythons:
    """Return the Pythons on which an upgrade brings or takes this release."""
    having = (one for one in installed if any(archive in swap for swap in one.swaps))
    return frozenset(minor for one in having for minor in one.pythons)


def questions(installed: Sequence[Installation], uses: Uses) -> dict[Archive, set[Asked]]:
    """Return the names to resolve in each release that an upgrade brings or takes."""
    asked: dict[Archive, set[Asked]] = {}
    for installation in installed:
        names = {name for target in installation.targets(uses) for name in names_behind(target)}
        changing = {archive for swap in installation.swaps for archive in swap.archives}
        overrides = {use.target.name for _, use in installation.uses(uses) if use.how == "override"}
        old, new = installation.environments({})
        for environment in (old, new):
            for name in names:
                if (provider := environment.provider(name)) and provider in changing:
                    asked.setdefault(provider, set()).add(name)
                    if environment is new and name in overrides:
                        asked[provider].add(Question(callers, name))
        for user in filter(None, (swap.new for swap in installation.swaps)):
            if any(
                swap.old and not swap.new and swap.old.package in user.extras for swap in installation.swaps
            ):
                asked.setdefault(user, set()).update(_loading(user, uses))
    return asked


def _loading(package: Archive, uses: Uses) -> list[Question]:
    """Ask what the package loads when it is imported, and when the project's own imports of it run."""
    named = {name for use in uses.get(None, ()) if use.how == "import" for name in prefixes(use.target.name)}
    return [
        Question(loaded_imports, one) for one in sorted(package.modules) if "." not in one or one in named
    ]


def find_impacts(
    installation: Installation, uses: Uses, answers: Answers, unread: Collection[str]
) -> Iterator[Impact]:
    """Yield what the installation's upgrades do to each use, on each of its Pythons.

    `unread` names what is new to the lock but could not be read: a module may have moved there.
    """
    for part in installation.by_standard_library(uses):
        yield from _impacts(part, uses, answers, unread)


def _impacts(
    installation: Installation, uses: Uses, answers: Answers, unread: Collection[str]
) -> Iterator[Impact]:
    old, new = installation.environments(answers)
    swaps = {archive: swap for swap in installation.swaps for archive in swap.archives}
    told: set[tuple[str, int, str]] = set()
    # What is known of a line comes first, so that a guess about the same member can be left out.
    for user, use in sorted(installation.concerned(uses), key=lambda one: one[1].how == "untyped"):
        for consequence in judge_use(use, old, new):
            said = use.path, use.line, last_name(consequence.symbol)
            if use.how == "untyped" and said in told:
                continue
            told.add(said)
            names = (consequence.symbol, old.defined_as(consequence.symbol), use.target.name)
            owners = (side.provider(name) for name in names for side in (old, new))
            swap = next((swaps[owner] for owner in owners if owner in swaps), None)
            if swap and swap.old:
                tempered = _tempered(consequence, swap, old.state(consequence.symbol), unread)
                if user and not swap.new and (extra := user.extras.get(swap.old.package)):
                    details = answers[user].details if user in answers else {}
                    loaded = {one for question in _loading(user, uses) for one in details.get(question, ())}
                    is_loaded = (use.path, use.target.name.partition(".")[0]) in loaded
                    tempered = _for_extra(tempered, f"{user.package}[{extra}]", is_loaded)
                symbol, category, message = _for_pythons(tempered, use, installation)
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
                    advice_for(symbol, message, old, new) if category in ("breaking", "unsure") else None,
                )


def _for_extra(consequence: Consequence, extra: str, is_loaded: bool) -> Consequence:
    """Name the extra that brings a package back. Its loss is unsure unless the line is known to run."""
    symbol, category, message = consequence
    message = f"{message}, and is now only in the extra `{extra}`"
    if category == "breaking" and not is_loaded:
        return Consequence(symbol, "unsure", f"{message}; your imports do not load this line")
    return Consequence(symbol, category, message)


def _for_pythons(consequence: Consequence, use: Use, installation: Installation) -> Consequence:
    """Say on which Python a backport is missed. That is unsure if the lock may be for others alone."""
    symbol, category, message = consequence
    if category != "breaking" or symbol not in standard_modules(ANY_PYTHON):
        return consequence
    first = min(installation.pythons & use.guard.pythons)
    message = f"{message}, and is not in the standard library of Python 3.{first}"
    if symbol in standard_modules(installation.guessed_pythons):
        return Consequence(symbol, "unsure", f"{message}; the lock does not say which Pythons it is for")
    return Consequence(symbol, category, message)


def _tempered(
    consequence: Consequence, swap: Swap, was: State | None, unread: Collection[str]
) -> Consequence:
    """Make the loss of a module unsure where something that was not read may still install it."""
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
