"""The weaves of a package's folder, in chapters."""

from dataclasses import dataclass

from wheelog.cache.package import PackageCache
from wheelog.history.weave import Sides
from wheelog.model.files import Member
from wheelog.model.keys import key_of
from wheelog.site.data.documents import unlisted
from wheelog.site.data.indexes import remark_on
from wheelog.site.pages.colours import Colourist


@dataclass(frozen=True)
class Chapter:
    """A run of a weave's steps. It names no release, so it outlasts a change in which are shown."""

    steps: tuple[Sides, ...]

    def files(self, cache: PackageCache) -> dict[str, bytes]:
        colourist = Colourist(cache)

        def step(old: Member | None, new: Member | None) -> object:
            found = colourist.step(old, new)
            return found.step.edits, found.step.recoloured, found.new_note, remark_on(new)

        return unlisted(key_of(self.steps), [step(*sides) for sides in self.steps])
