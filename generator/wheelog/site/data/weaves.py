"""The weaves of a package's folder, in chapters, and the text of files that never changed, in packs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from wheelog import wording
from wheelog.cache.package import PackageCache
from wheelog.formats.markdown.highlight import colour_cheaply, language_of
from wheelog.history.events import FileGroup
from wheelog.history.weave import Edit, Sides, chapters, packs
from wheelog.model.comparison import Event
from wheelog.model.files import FileChange, Member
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


@dataclass(frozen=True)
class Pack:
    """The only step of each of some files that never changed, with the remark for its row in a history."""

    members: tuple[Member, ...]

    def files(self, cache: PackageCache) -> dict[str, bytes]:
        def step(member: Member) -> object:
            lines, note = colour_cheaply(cache.read(member), language_of(member), cache.settings)
            remark = wording.event_remark(Event("", None, "", FileChange(None, member)))
            return [Edit(0, 0, lines)] if lines else [], [], note, remark_on(member), remark

        return unlisted(key_of(self.members), list(map(step, self.members)))


class Weaves:
    """The outputs that hold the text of these files, and which of them holds each file's."""

    def __init__(self, groups: Sequence[FileGroup]) -> None:
        self._groups = groups
        self._chapters = [
            [list(map(Chapter, chapters([event.change for event in track]))) for track in group.tracks]
            for group in groups
            if not group.unchanged
        ]
        self._packs = list(map(Pack, packs(group.unchanged for group in groups if group.unchanged)))
        woven = dict.fromkeys(chapter for group in self._chapters for weave in group for chapter in weave)
        # The largest first, so that the workers end together.
        self.outputs: list[Chapter | Pack] = [*sorted(woven, key=lambda one: -len(one.steps)), *self._packs]

    def of_tracks(self, ids: Mapping[Chapter | Pack, str]) -> Iterator[list[str]]:
        """Yield each track's weave: the ids of its chapters, or else `ID:N` for step N of a pack."""
        places = {
            member.path: f"{pack_id}:{at}"
            for pack in self._packs
            for pack_id in [ids[pack]]
            for at, member in enumerate(pack.members)
        }
        woven = iter(self._chapters)
        for group in self._groups:
            if member := group.unchanged:
                yield [places[member.path]]
            else:
                yield from ([ids[chapter] for chapter in weave] for weave in next(woven))
