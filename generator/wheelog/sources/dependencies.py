"""Requirements as parsed values, so that reordering or respelling one is no change."""

import re
from functools import lru_cache
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import Specifier, SpecifierSet
from packaging.utils import canonicalize_name, canonicalize_version

_EXTRA = re.compile(r'extra == "([^"]*)"|"([^"]*)" == extra')


class Dependency(NamedTuple):
    name: str
    scope: str  # its extra and marker
    value: str  # what is compared
    shown: str


@lru_cache(maxsize=512)  # most releases repeat those of the one before
def parse_dependency(text: str) -> Dependency:
    """Parse a `Requires-Dist` value. One that is not valid is kept as written."""
    try:
        requirement = Requirement(text)
    except (ValueError, RecursionError):
        # Old tools published requirements that no longer parse; they are compared as written.
        text = " ".join(text.split())
        return Dependency(canonicalize_name(re.split(r"[^\w.-]", text)[0]), "", text, text)
    name = canonicalize_name(requirement.name)
    extras = ",".join(sorted(map(canonicalize_name, requirement.extras)))
    head = name + (f"[{extras}]" if extras else "") + (f" @ {requirement.url}" if requirement.url else "")
    scope = _scope(str(requirement.marker)) if requirement.marker else ""
    pin = str(requirement.specifier)
    return Dependency(name, scope, head + canonical_range(pin), head + pin)


def canonical_range(text: str) -> str:
    """Return a version range with its clauses sorted and normalised, so that ">=1.0" equals ">=1"."""
    try:
        return ",".join(sorted(set(map(_canonical_clause, SpecifierSet(text)))))
    except ValueError:
        return "".join(text.split())


def _canonical_clause(clause: Specifier) -> str:
    # ">=1.0" equals ">=1", but "~=1.0.0" is narrower than "~=1.0".
    same_length = clause.operator in ("~=", "===")
    return clause.operator + canonicalize_version(clause.version, strip_trailing_zero=not same_length)


def _scope(marker: str) -> str:
    """Return a marker in one spelling, with its extras first: 'extra cli, os_name == "nt"'."""
    terms = _conjuncts(marker)
    extras = [match for term in terms if (match := _EXTRA.fullmatch(term))]
    conditions = [term for term in terms if not _EXTRA.fullmatch(term)]
    if len(conditions) == 1:
        conditions = [_unwrap(conditions[0])]
    names = [f"extra {canonicalize_name(match[1] or match[2] or '')}" for match in extras]
    return ", ".join(filter(None, [*names, " and ".join(conditions)]))


def _conjuncts(marker: str) -> list[str]:
    """List the terms that must all hold, sorted, each with its own alternatives sorted."""
    marker = _unwrap(marker)
    if len(alternatives := _split(marker, " or ")) > 1:
        return [
            "(" + " or ".join(sorted(_unwrap(" and ".join(_conjuncts(one))) for one in alternatives)) + ")"
        ]
    terms = _split(marker, " and ")
    return terms if len(terms) == 1 else sorted({inner for term in terms for inner in _conjuncts(term)})


def _split(marker: str, operator: str) -> list[str]:
    """Split outside brackets and quotes."""
    parts = [""]
    depth = 0
    for token in re.split(f"(\"[^\"]*\"|'[^']*'|[()]|{operator})", marker):
        depth += (token == "(") - (token == ")")
        if token == operator and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def _unwrap(marker: str) -> str:
    """Strip the brackets that enclose the whole marker."""
    while marker.startswith("(") and len(_split(marker, " and ")) == len(_split(marker, " or ")) == 1:
        marker = marker[1:-1]
    return marker
