"""The words for each way in which a symbol can change."""

import re
from typing import cast

from wheelog.model.api import ApiChange, DoubtKind, Fact, FactKind
from wheelog.model.text import shorten
from wheelog.wording.items import Part, code, inflected, plain

# `[a|b]` is a for one symbol and b for several. `<name>` is that field of the fact, as code.
_FACTS: dict[FactKind, str] = {
    "loses": "lose[s|] <subject>",
    "gains": "gain[s|] <subject>",
    "gains-required": "gain[s|] required <subject>",
    "inserts": "insert[s|] <subject> before <new>",
    "moves": "change[s|] the position of <subject>",
    "requires": "now require[s|] <subject>",
    "optional": "make[s|] <subject> optional",
    "keyword-only": "make[s|] <subject> keyword-only",
    "positional-only": "make[s|] <subject> positional-only",
    "positional-or-keyword": "make[s|] <subject> positional or keyword",
    "default": "change[s|] the default of <subject> from <old> to <new>",
    "parameter-annotation": "change[s|] the annotation of <subject>",
    "deprecated-parameter": "deprecate[s|] <subject>",
    "deprecated-values": "deprecate[s|] some values of <subject>",
    "deprecated": "[is|are] deprecated",
    "deprecated-uses": "[is|are] deprecated for some uses",
    "unsure": "[is|are] no longer defined",
    "kind": "change[s|] from {old} to {new}",
    "binding": "change[s|] from {old} method to {new} method",
    "async": "become[s|] async",
    "sync": "[is|are] no longer async",
    "loses-setter": "can no longer be set",
    "read-only": "become[s|] read-only",
    "abstract": "must now be implemented by subclasses",
    "loses-base": "no longer derive[s|] from <subject>",
    "bases": "change[s its| their] bases",
    "value": "change[s|] from <old> to <new>",
    "annotation": "change[s its| their] annotation",
    "return-annotation": "change[s its| their] return annotation",
    "listed": "[is|are] now public, but [is|are] not new",
    "defined": "[is|are] now defined, but may have come from <subject> before",
    "declared": "[is|are] now declared, without a value",
    "unlisted": "[is|are] no longer public, but still resolve[s|]",
    "wrapped": "change[s|] parameters that the decorator <subject> may replace",
}
# For one symbol, and for a group whose members may each have another subject.
_DOUBTS: dict[DoubtKind, tuple[str, str]] = {
    "getattr": ("the `__getattr__` of <subject> may serve it", "a `__getattr__` may serve them"),
    "computed": ("<subject> makes names as it runs", "their owners make names as they run"),
    "setattr": ("the constructor of <subject> may set it", "their constructors may set them"),
    "star": ("a star import from <subject> may bring it", "a star import may bring them"),
    "base": ("it may be inherited from <subject>", "they may be inherited from a base that is not read"),
    "decorator": ("<subject> may add it", "a decorator or metaclass may add them"),
    "native": ("the native code of <subject> may hold it", "native code may hold them"),
    "unparsed": ("<subject> does not parse", "a module that does not parse may hold them"),
    "limit": ("<subject> is past a limit on reading", "their owners are past a limit on reading"),
    "object": ("<subject> may hold it", "an object that is not read may hold them"),
}
# Where a headline needs other words than the first few of the above.
_BRIEFLY: dict[FactKind, str] = {
    "inserts": "gain[s|] <subject> mid-signature",
    "moves": "move[s|] <subject>",
    "default": "change[s|] the default of <subject>",
    "abstract": "become[s|] abstract",
}
_LONGEST_MESSAGE = 400
_LONGEST_DEFAULT = 120
_LONGEST_IN_HEADLINE = 24


def fact_parts(fact: Fact, plural: bool = False) -> tuple[Part, ...]:
    """Word a fact, to follow the name of the symbol or, if `plural`, of several that share it."""
    pattern = inflected(_pattern(fact), plural)
    if fact.kind == "unsure":
        pattern += ", but " + _DOUBTS[cast(DoubtKind, fact.new)][plural]
    parts = _filled(pattern, fact)
    if fact.kind.startswith("deprecated") and fact.since:
        parts += (Part(f" as of {fact.since}"),)
    if fact.kind.startswith("deprecated") and fact.message:
        message = shorten(" ".join(fact.message.split()), _LONGEST_MESSAGE)
        pieces = re.split(r"``?([^`]+)``?", f": “{message}”")  # every other one is code
        parts += tuple(Part(text, bool(at % 2)) for at, text in enumerate(pieces) if text)
    return parts


def verb_and_object(fact: Fact) -> tuple[str, str]:
    """Word a fact briefly, for a headline. The verb is not yet inflected."""
    if fact.kind == "value":
        is_short = len(fact.new) <= _LONGEST_IN_HEADLINE
        return ("[is|are] now", fact.new) if is_short else ("[has a new value|have new values]", "")
    verb = _BRIEFLY.get(fact.kind, _FACTS[fact.kind]).format(old=fact.old, new=fact.new)
    return verb.removesuffix(" <subject>").replace("<subject>", "{}"), fact.subject


def details(change: ApiChange) -> tuple[str, ...]:
    """Return each fact of the change in plain words, for the JSON."""
    return tuple(plain(fact_parts(fact)) for fact in change.facts)


def _pattern(fact: Fact) -> str:
    """Return the fact's sentence pattern. It omits long values: cut short, both would often read the same."""
    if fact.kind == "value" and "…" in (fact.old[-1:], fact.new[-1:]):
        return "change[s its| their] long value[|s]"
    if fact.kind == "default" and max(len(fact.old), len(fact.new)) > _LONGEST_DEFAULT:
        return "change[s|] the long default of <subject>"
    return _FACTS[fact.kind]


def _filled(pattern: str, fact: Fact) -> tuple[Part, ...]:
    parts = []
    for piece in filter(None, re.split(r"(<\w+>|`\w+`)", pattern)):
        if piece[0] == "<":
            parts.append(code(getattr(fact, piece[1:-1])))
        else:
            parts.append(
                code(piece[1:-1]) if piece[0] == "`" else Part(piece.format(old=fact.old, new=fact.new))
            )
    return tuple(parts)
