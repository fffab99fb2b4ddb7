"""A change's lines as HTML, coloured once for the file's weave and the release's page."""

from collections.abc import Callable

from wheelog.cache.package import PackageCache
from wheelog.formats.markdown.diff_html import ColouredStep
from wheelog.formats.markdown.highlight import Coloured, colour, language_of
from wheelog.history.weave import Edit, Step, step_between
from wheelog.model.files import Diff, Member

Text = tuple[str, str]  # the digest of a content, and its language


class Colourist:
    """Only steps are stored: whole versions would repeat nearly all of their lines."""

    def __init__(self, cache: PackageCache) -> None:
        self._cache = cache
        self._last_text: Text | None = None  # a step starts where the one before it ended
        self._last = Coloured([], None)

    def step(self, old: Member | None, new: Member | None) -> ColouredStep:
        cache, settings = self._cache, self._cache.settings
        identity = _text(old), _text(new), settings.max_highlight_size, settings.max_highlight_seconds
        return cache.derive(_step, identity, lambda: (old, new, cache.diff, self._whole))

    def _whole(self, text: Text | None) -> Coloured:
        if not text:
            return Coloured([], None)
        if text != self._last_text:
            digest, language = text
            self._last = colour(self._cache.read_blob(digest), language, self._cache.settings)
            self._last_text = text
        return self._last


def _text(member: Member | None) -> Text | None:
    return (member.digest, language_of(member)) if member and member.readable else None


def _step(
    old: Member | None, new: Member | None, diff: Diff, whole: Callable[[Text | None], Coloured]
) -> ColouredStep:
    before, after = whole(_text(old)), whole(_text(new))
    if after.lines and not before.lines:
        step = Step([Edit(0, 0, after.lines)], [], [])
    else:
        step = step_between(before.lines, after.lines, diff(old, new))
    return ColouredStep(step, before.note, after.note)
