"""A change's lines as HTML, coloured once for the file's weave and the release's page."""

from wheelog.cache.package import PackageCache
from wheelog.formats.markdown.diff_html import ColouredStep
from wheelog.formats.markdown.highlight import Coloured, colour, language_of
from wheelog.history.weave import Edit, Step, step_between
from wheelog.model.files import Member
from wheelog.model.keys import key_of

Text = tuple[str, str]  # the digest of a content, and its language


class Colourist:
    """Colours the steps between a file's versions. Only steps are stored: versions repeat most lines."""

    def __init__(self, cache: PackageCache) -> None:
        self._cache = cache
        self.cache_key = key_of(cache.settings.max_highlight_size, cache.settings.max_highlight_seconds)
        self._last_text: Text | None = None  # a step starts where the one before it ended
        self._last = Coloured([], None)

    def step(self, old: Member | None, new: Member | None) -> ColouredStep:
        return self._cache.derive(Colourist._step, self, old, new)

    def _step(self, old: Member | None, new: Member | None) -> ColouredStep:
        before, after = self._whole(_text(old)), self._whole(_text(new))
        if after.lines and not before.lines:
            step = Step([Edit(0, 0, after.lines)], [], [])
        else:
            step = step_between(before.lines, after.lines, self._cache.diff(old, new))
        return ColouredStep(step, before.note, after.note)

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
