"""What wheelog and griffe say is removed, and how that compares with the interpreter's word."""

import logging
from itertools import accumulate
from typing import NamedTuple

import griffe

from wheelog.changelog import compare_archives
from wheelog.config.settings import Settings

MOST_FALSE = 0.02
MOST_MISSED = 0.05


class Claims(NamedTuple):
    removed: frozenset[str]
    unsure: frozenset[str] = frozenset()


class Score(NamedTuple):
    """Each field lists names."""

    removals: list[str]  # those that the interpreter can judge
    false: list[str]
    unchecked: list[str]  # such as attributes of instances, which resolve on no class
    unsure: list[str]
    unsure_served: list[str]  # they do resolve
    vanished: list[str]  # modules, classes and functions, each under the shortest name that it lost
    missed: list[str]  # listed neither as removed nor as unsure
    only_unsure: list[str]
    vanished_names: list[str]  # the same, under every name
    missed_names: list[str]
    vanished_methods: list[str]
    missed_methods: list[str]

    @property
    def meets_targets(self):
        few_false = len(self.false) <= MOST_FALSE * len(self.removals)
        return few_false and len(self.missed) <= MOST_MISSED * len(self.vanished)


def api_changes(old, new):
    with compare_archives(old.wheel, new.wheel, Settings()) as (comparison, _):
        return comparison.summary.api


def wheelog_claims(changes):
    removed = [one for one in changes if one.kind == "removed"]
    unsure = [one for one in changes if any(fact.kind == "unsure" for fact in one.facts)]
    return Claims(
        *(
            frozenset(name for one in some for name in (one.symbol, *one.aliases))
            for some in (removed, unsure)
        )
    )


def griffe_claims(old, new, package):
    logging.getLogger("griffe").setLevel(logging.CRITICAL)
    before, after = (
        griffe.load(
            package,
            search_paths=[release.site],
            try_relative_path=False,
            allow_inspection=False,
            resolve_aliases=True,
            resolve_external=False,
        )
        for release in (old, new)
    )
    breakages = griffe.find_breaking_changes(before, after)
    return Claims(
        frozenset(one.obj.path for one in breakages if one.kind is griffe.BreakageKind.OBJECT_REMOVED)
    )


def score_pair(old, new, package, claims):
    """A score for each reader's claims."""
    public = old.public_names(package)
    asked = {name for one in claims.values() for name in one.removed | one.unsure} | public.keys()
    before, after = old.resolve(asked), new.resolve(asked)
    return {reader: score(one, public, before, after) for reader, one in claims.items()}


def score(claims, public, before, after):
    gone = {name for name in public if after[name] is False}
    # What goes with its module or class is not counted again.
    names = sorted(
        (name for name in gone if gone.isdisjoint(_prefixes(name)[:-1])),
        key=lambda name: (name.count("."), len(name), name),
    )
    shortest = sorted({public[name][1]: name for name in reversed(names)}.values())
    methods = [name for name in shortest if public[name][0] == "method"]
    others = [name for name in shortest if public[name][0] != "method"]
    names = [name for name in names if public[name][0] != "method"]
    removals = [
        name for name in sorted(claims.removed) if after[name] or (before[name] and after[name] is False)
    ]
    listed = claims.removed | claims.unsure
    return Score(
        removals=removals,
        false=[name for name in removals if after[name]],
        unchecked=sorted(claims.removed.difference(removals)),
        unsure=sorted(claims.unsure),
        unsure_served=sorted(name for name in claims.unsure if after[name]),
        vanished=others,
        missed=[name for name in others if listed.isdisjoint(_prefixes(name))],
        only_unsure=[name for name in others if name in claims.unsure],
        vanished_names=names,
        missed_names=[name for name in names if listed.isdisjoint(_prefixes(name))],
        vanished_methods=methods,
        missed_methods=[name for name in methods if listed.isdisjoint(_prefixes(name))],
    )


def total(scores):
    """Join scores, or tallies, field by field."""
    return type(scores[0])(
        *([name for names in field for name in names] for field in zip(*scores, strict=True))
    )


def _prefixes(name):
    return list(accumulate(name.split("."), "{}.{}".format))
