"""What to write in place of something that is removed: the authors' words, or where it went."""

from collections.abc import Iterable

from wheelog.model.api import Deprecation
from wheelog.wording.items import Part, say


def advice_on(deprecations: Iterable[Deprecation], parameter: str = "") -> str:
    """Return what the authors said when they deprecated the parameter, or else the symbol; "" if nothing."""
    return next((one.message for one in deprecations if one.parameter == parameter and not one.partly), "")


def moved_parts(destination: str) -> tuple[Part, ...]:
    """Say where a name went, after the words that say it is gone."""
    return say("; it is now {}", destination) if destination else ()
