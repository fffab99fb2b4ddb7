"""Whether two releases state the same licence, which each may do by name, by classifier, or both."""

import re
from typing import NamedTuple

_FILLER = {"the", "license", "licence", "software", "version", "v"}
_OPERATORS = {"and", "or", "with"}


class Licence(NamedTuple):
    names: tuple[str, ...]  # from License-Expression or License
    classifiers: tuple[str, ...]


def same_licence(old: Licence, new: Licence) -> bool:
    """Tell whether two licences are the same, by the most exact field that both have.

    Dropping or adding a field is therefore no change.
    """
    for before, after in zip(old, new, strict=True):
        if before and after:
            return sorted(map(_words, before)) == sorted(map(_words, after))
    names, classifiers = old.names + new.names, old.classifiers + new.classifiers
    if len(names) != 1 or len(classifiers) != 1:
        return False
    # A classifier names only the family: "BSD License" for "BSD-3-Clause".
    name, family = _words(names[0]), _words(classifiers[0])
    return bool(family) and name[: len(family)] == family and not _OPERATORS & set(name)


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W\d]+|\d+|\+", re.sub(r"\.0\b", "", text.lower()))
    return [word for word in words if word not in _FILLER]
