"""The sentences about what changed beneath a call."""

from wheelog.model.definitions import Beneath
from wheelog.model.text import count

NOT_FOLLOWED = (
    "Not followed: calls on values of unknown type, computed names, operators, other packages and native "
    "code. A change outside any function or class, such as to a constant, is not listed."
)


def lead(beneath: Beneath) -> str:
    where = f"in or beneath {beneath.symbol or 'the frames of this traceback'}"
    if not beneath.changes:
        return f"No changed definition was found {where}."
    order = ", nearest first" * (len(beneath.changes) > 1)
    return f"{count(len(beneath.changes), 'definition')} changed {where}{order}."


def limits(beneath: Beneath) -> str:
    return NOT_FOLLOWED + f" Not read: {', '.join(beneath.unread)}." * bool(beneath.unread)
