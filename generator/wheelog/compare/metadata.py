"""How the declarations of two releases differ."""

from collections.abc import Iterator

from wheelog.model.summary import MetadataChange
from wheelog.sources.licences import same_licence
from wheelog.sources.metadata import FIELDS, Declared, Key, Metadata


def compare_metadata(old: Metadata, new: Metadata) -> Iterator[MetadataChange]:
    """Yield each declaration that differs, except in fields that either archive does not state."""
    for key in sorted({*old.values, *new.values}, key=lambda key: (FIELDS.index(key.field), key)):
        if key.field not in old.unstated + new.unstated and (
            change := judge_declared(key, old.values.get(key), new.values.get(key))
        ):
            yield change


def judge_declared(key: Key, old: Declared | None, new: Declared | None) -> MetadataChange | None:
    """Return how one declaration changed, or None if it means the same in both releases."""
    if not (old and new):
        place = new.place if new else old.place._replace(side="L") if old else None
        shown = [side.shown if side else None for side in (old, new)]
        return place and MetadataChange(key.field, key.name, key.scope, shown[0], shown[1], place)
    if same_licence(old.licence, new.licence) if old.licence and new.licence else old.value == new.value:
        return None
    lockstep = bool(old.floating) and old.floating == new.floating
    return MetadataChange(key.field, key.name, key.scope, old.shown, new.shown, new.place, lockstep)
