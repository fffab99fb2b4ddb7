"""The rows of the last run, each under a key of all that it depends on."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import msgspec

from wheelog.cache.opening import with_store
from wheelog.cache.stages import code_version, stage_of
from wheelog.cache.store import Store
from wheelog.model.keys import key_of
from wheelog.reviews.outdated.rows import Offer, Row, Surroundings, files_key
from wheelog.reviews.own_code import own_code_key


class StoredRow(NamedTuple):
    offer: str  # its key; empty if the row must be worked out again, though its verdicts hold
    row: Row


def surroundings_key(around: Surroundings) -> str:
    """Return a key of the lock, its archives, the own code, the settings and wheelog's code."""
    archives = [
        (files_key([one.release.artifact]), one.settings.values("selection", "limit", "summary"))
        for one in around.archives.values()
    ]
    return key_of(
        code_version(__name__),
        msgspec.to_builtins(around.lock, order="deterministic"),
        archives,
        own_code_key(around.source),
        around.settings.values("selection", "limit", "summary"),
        around.settings.offline,  # then notes may be missing
        sorted(around.ignore.items()),
    )


def offer_key(offer: Offer) -> str:
    return key_of(files_key(offer.listing.artifacts), [one.version for one in offer.releases])


def pin_key(surroundings: str, offer: Offer) -> str:
    """Return the key under which a pin's row is stored. Its verdicts hold as long as this stays the same."""
    pin, (pythons, lock) = offer.pin, offer.needed
    return key_of(surroundings, pin.name, pin.version, pin.source, sorted(pythons), bool(lock.pythons))


def read_rows(cache: Path, lock: Path, keys: Mapping[str, object]) -> dict[str, StoredRow]:
    """Return those rows of the lock file's last run that have one of the keys."""

    def read(path: Path) -> dict[str, StoredRow]:
        with closing(Store(path)) as store:
            store.prepare()
            return store.recall(stage_of(_last_rows), "0", _last_rows)

    return {key: one for key, one in with_store(cache, _name(lock), read).items() if key in keys}


def keep_rows(cache: Path, lock: Path, rows: dict[str, StoredRow]) -> None:
    """Store these rows in place of the lock file's earlier ones."""

    def keep(path: Path) -> None:
        with closing(Store(path)) as store:
            store.prepare()
            store.replace(stage_of(_last_rows), "0", rows)

    with_store(cache, _name(lock), keep)


def _last_rows() -> dict[str, StoredRow]:
    """Return the rows of a lock file that has had no run. It gives the stored rows their type and version."""
    return {}


def _name(lock: Path) -> str:
    return f"_outdated-{key_of(lock.resolve())[:12]}"  # no package's name starts with an underscore
