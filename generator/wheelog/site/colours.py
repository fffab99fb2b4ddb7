"""A member's lines as HTML, coloured once per distinct content."""

from wheelog.cache.package import PackageCache
from wheelog.model.files import Member
from wheelog.render.highlight import Coloured, colour, language_of


def coloured(cache: PackageCache, member: Member | None) -> Coloured:
    if not member or not member.readable:
        return Coloured([], None)
    settings, language = cache.settings, language_of(member)
    identity = (member.digest, language, settings.max_highlight_size, settings.max_highlight_seconds)
    return cache.derive(colour, identity, lambda: (cache.read(member), language, settings))
