"""The weaves of a package's folder, in chapters."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise

from wheelog.cache.package import PackageCache
from wheelog.history.weave import Edit, Step, step_between
from wheelog.model.files import Diff, Member
from wheelog.model.keys import key_of
from wheelog.render.data import remark_on
from wheelog.render.documents import unlisted
from wheelog.render.highlight import Coloured
from wheelog.site.colours import coloured

Colours = Callable[[Member | None], Coloured]


@dataclass(frozen=True)
class Chapter:
    """A run of a weave's steps. It names no release, so it outlasts a change in which are shown."""

    versions: tuple[Member | None, ...]

    def inputs(self) -> object:
        return self.versions

    def files(self, cache: PackageCache) -> dict[str, bytes]:
        colours = lru_cache(maxsize=2)(partial(coloured, cache))
        limits = cache.settings.max_highlight_size, cache.settings.max_highlight_seconds

        def step(old: Member | None, new: Member | None) -> object:
            found = cache.derive(_step, (old, new, limits), lambda: (old, new, cache.diff, colours))
            return *found, remark_on(new)

        return unlisted(key_of(self.versions), [step(*pair) for pair in pairwise(self.versions)])


def _step(old: Member | None, new: Member | None, diff: Diff, colours: Colours) -> Step:
    """It stands here so that its stored results are renewed with the code that colours and diffs."""
    before, after = colours(old), colours(new)
    if after.lines and not before.lines:
        return Step([Edit(0, 0, after.lines)], [], after.note)
    return step_between(before.lines, after.lines, diff(old, new), after.note)
