"""Whether notes name a change to the API. In doubt they do, since "not named" is a claim.

Notes and changes are both turned into terms, and a shared term is a mention. So the browser, which gets
the terms, needs no rule of its own.
"""

import re
from collections.abc import Iterator, Sequence

from wheelog.model.api import ApiChange, Category, Fact
from wheelog.model.notes import Notes
from wheelog.model.releases import Release
from wheelog.model.remembering import remembered
from wheelog.sources.versions import comparable

# What the notes are expected to name.
EXPECTED: tuple[Category, ...] = ("breaking", "deprecated", "behaviour")
_WORD = re.compile(r"(?<!\w)[^\W\d]\w*")
_HYPHENATED = re.compile(r"(?<![\w-])\w+(?:-\w+)+")
_WILDCARD = re.compile(r"(?<!\w)\w+_\*|\*_\w+|(?<=`)[a-z]+\*(?=`)")
_ADDRESS = re.compile(r"https?://[^\s#>)]*")  # without its fragment, which may be a name
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n\s*\n|\n\s*[-*+] ")
_LAST_OF_NAME = re.compile(r"(?<!\w)[^\W\d]\w*+(?!\.\w)")
_OF_THE_WHOLE = re.compile(
    r"abstract|remov|delet|drop|deprecat|renam|\bmov(?:e|ing)|replac|private|no longer|rewr[io]t"
)
_AS_PARAMETER = re.compile(
    r"(?<!\w)(\w+)[`*\"']*\s+(?:keyword\s+)?(?:param|arg|kwarg)|(?:parameter|argument)s?\s+[`*\"']+(\w+)"
)
_ALL_DEPRECATED = "deprecated code"
_NEW_PARAMETER = ("gains", "gains-required", "inserts")
_NOT_OF_A_PARAMETER = ("unsure", "wrapped")


def terms_of_notes(notes: Notes) -> frozenset[str]:
    return frozenset().union(*(_terms_of_text(one.text) for one in (*notes.sections, *notes.unshown)))


def terms_of_change(change: ApiChange, fact: Fact | None) -> list[str]:
    """List the terms of which any one names this fact of the change, or the change if it has no facts."""
    terms = set()
    for symbol in filter(None, (change.symbol, change.origin, *change.aliases)):
        *owners, name = symbol.lower().split(".")
        terms |= {name, *_wildcards(name)}
        if name in ("__init__", "__new__", "__call__"):  # people name the class
            terms = terms - {name} | set(owners[-1:])
        if change.kind == "removed" or (fact and fact.kind in ("deprecated", "abstract")):
            terms |= {f"{owner}.*" for owner in owners[1:][-2:]}
    if change.kind == "removed" and change.old_deprecations:
        terms.add(_ALL_DEPRECATED)
    if fact and fact.subject and fact.kind not in _NOT_OF_A_PARAMETER:
        subject = fact.subject.lstrip("*").lower()
        # A new parameter is often called `ctx` or `name`, which notes say for other reasons.
        terms.add(f"{subject}=" if fact.kind in _NEW_PARAMETER else subject)
    return sorted(terms)


def is_named(change: ApiChange, terms: frozenset[str]) -> bool:
    """Tell whether notes with these terms name the change: all that is expected of it, or else any of it."""
    expected = [fact for fact in change.facts if fact.category in EXPECTED]
    facts: Sequence[Fact | None] = expected or change.facts or (None,)
    named = (not terms.isdisjoint(terms_of_change(change, fact)) for fact in facts)
    return all(named) if expected else any(named)


def is_expected(change: ApiChange) -> bool:
    return change.category in EXPECTED or any(fact.category in EXPECTED for fact in change.facts)


def needs_notes(release: Release) -> bool:
    """Tell whether a release is of a kind that authors write notes for."""
    return not (release.prerelease or release.artifact.yanked or comparable(release.version).is_postrelease)


@remembered(512)
def _terms_of_text(written: str) -> frozenset[str]:
    """Return each word; `x=` for a parameter; `x.*` for what changes whole; and patterns like `get_*`."""
    written = _ADDRESS.sub("", written).replace("\\_", "_")
    text = written.lower()
    words = {*_WORD.findall(text), *(word.replace("-", "_") for word in _HYPHENATED.findall(text))}
    terms = {*words, *(word.removesuffix("s") for word in words), *(word.strip("_") for word in words)}
    terms |= {f"{before or after}=" for before, after in _AS_PARAMETER.findall(text)}
    for sentence in map(str.lower, _SENTENCE_END.split(written)):
        if _OF_THE_WHOLE.search(sentence):
            terms |= {f"{name}.*" for name in _LAST_OF_NAME.findall(sentence)}
    if re.search(r"remov\w+ (?:[\w-]+\s+){0,2}deprecated\s+(?:code|features|apis?)\b", text):
        terms.add(_ALL_DEPRECATED)
    return frozenset(terms.union(_WILDCARD.findall(text)))


def _wildcards(name: str) -> Iterator[str]:
    """Yield the patterns that end or start at an underscore, or end before the first digit."""
    if letters := re.match(r"[a-z]+(?=\d)", name):
        yield f"{letters[0]}*"
    for underscore in re.finditer(r"(?<=[^_])_(?=[^_])", name):
        yield from (f"{name[: underscore.end()]}*", f"*{name[underscore.start() :]}")
