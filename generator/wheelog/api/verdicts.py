"""The verdict on one name, from its state in two releases and nothing else."""

from collections.abc import Iterator, Mapping

from wheelog.api.parameters import compare_parameters, written
from wheelog.model.api import CATEGORIES, ApiChange, Category, Fact, FactKind, Signature, State
from wheelog.model.pythons import ANY_PYTHON
from wheelog.python import stdlib

_OWNERLESS = State("ownerless")
_CALLABLE = ("function", "method")
# By whether it is about a parameter, and whether only in part.
_DEPRECATES: dict[tuple[bool, bool], FactKind] = {
    (False, False): "deprecated",
    (False, True): "deprecated-uses",
    (True, False): "deprecated-parameter",
    (True, True): "deprecated-values",
}
_OPAQUE = ("object", "instance", "declared")


def state_of(states: Mapping[str, State], name: str) -> State | None:
    """Return the name's state from its own entry or its owner's, or None if it is surely absent."""
    if state := states.get(name):
        return state
    owner_name, _, member = name.rpartition(".")
    if not owner_name:
        return None
    owner = states.get(owner_name)
    return unlisted_member(owner, member) if owner and owner.listed else _OWNERLESS


def unlisted_member(owner: State, member: str) -> State | None:
    """Return what a module or class has under a name that it does not define, or None if it has nothing."""
    pythons = frozenset(owner.stdlib_pythons) or ANY_PYTHON
    for base in (*owner.stdlib_bases, "builtins.object") if owner.what == "class" else ():
        if member in stdlib.member_names(base, pythons):
            return State("name", origin=f"{base}.{member}", inherited=True)
    if owner.what == "module" and stdlib.is_module_attribute(member):
        return State("name", origin=f"{owner.origin}.{member}", inherited=True)
    if owner.doubt:
        return State("unknown", doubt=owner.doubt)
    return None


def judge(name: str, before: State | None, after: State | None) -> ApiChange | None:
    """Return how the name changed, or None if it did not or the change is reported on its owner."""
    sides = [state for state in (before, after) if state]
    if before == after or not any(state.public for state in sides) or any(map(_is_hidden, sides)):
        return None
    facts: list[Fact] = []
    if before and after and after.what == "unknown" and before.what != "attribute":
        after = None if after.doubt and after.doubt.kind == "setattr" else after  # it sets no methods
    if before and after and not before.public and before.what != "unknown" and after.deprecation:
        # A name that was only imported, and is now served with a warning, is not new.
        if not (facts := list(_deprecations(before, after))):
            return None
    elif not before or not before.public:
        assert after
        if before and before.doubt and before.doubt.kind == "native":
            return None
        if before and before.what != "unknown" and (before.inherited or after.binding == "instance"):
            return None  # an override, or an attribute that is now set earlier
        facts += [Fact("abstract", "breaking")] * after.abstract
        if after.binding == "declared":
            facts.append(Fact("declared", "minor"))
        elif before and before.what != "unknown":
            facts.append(Fact("listed", "added"))
        elif before and before.doubt and before.doubt.kind in ("base", "decorator", "computed"):
            facts.append(Fact("defined", "added", before.doubt.subject))
        before = None
    elif after and after.what == "unknown":
        assert after.doubt
        facts.append(Fact("unsure", "unsure", after.doubt.subject, new=after.doubt.kind))
    elif after:
        facts += _differences(before, after)
        if not facts:
            return None
    facts.sort(key=lambda fact: CATEGORIES.index(fact.category))
    known = after if after and after.what not in ("unknown", "name") else before or after
    assert known
    return ApiChange(
        symbol=name,
        kind="changed" if before and after else "added" if after else "removed",
        what=known.what,
        category=facts[0].category if facts else "added" if after else "breaking",
        facts=tuple(facts),
        old_signature=signature_of(name, before) if before else None,
        new_signature=signature_of(name, after) if after else None,
        old_deprecations=tuple(one for one in before.deprecations if not one.partly) if before else (),
        origin=known.origin,
        inherited=known.inherited,
    )


def alias_key(name: str, before: State | None, after: State | None) -> tuple[str, str]:
    """Return a key that the names of one definition share, so that their equal changes count as one."""
    known = after if after and after.public else before
    return known.origin if known else name, name.rpartition(".")[2]


def name_rank(change: ApiChange) -> tuple[bool, int, int, str]:
    """Return a sort key that puts first the name under which a definition's change is listed."""
    return change.inherited, *shortness(change.symbol)


def shortness(name: str) -> tuple[int, int, str]:
    return name.count("."), len(name), name


def signature_of(name: str, state: State) -> Signature | None:
    """Return the signature that a caller sees, or None where that is not known."""
    short = name.rpartition(".")[2]
    if state.what == "class":
        return Signature(f"class {short}", state.bases or None)
    if state.what in _CALLABLE and state.parameters is not None and not state.wrapper:
        returns = f" -> {state.annotation}" if state.annotation else ""
        return Signature(f"async {short}" if state.is_async else short, written(state.parameters), returns)
    if state.what in ("attribute", "module"):
        return Signature(short, None, f": {state.annotation}" if state.annotation else "")
    return None


def _is_hidden(state: State) -> bool:
    is_unread = state.doubt and state.doubt.kind in ("unparsed", "limit")
    return state.what == "ownerless" or (state.what == "unknown" and bool(is_unread))


def _differences(before: State, after: State) -> Iterator[Fact]:
    yield from _deprecations(before, after)
    if not (after.public or after.inherited or after.binding == "instance"):
        yield Fact("unlisted", "minor")
    if "name" in (before.what, after.what):
        return
    if before.what != after.what:
        yield Fact("kind", _kind_category(before, after), old=before.what, new=after.what)
        return
    if after.abstract and not before.abstract:
        yield Fact("abstract", "breaking")
    if after.what in _CALLABLE:
        yield from _call_differences(before, after)
    elif after.what == "class":
        yield from _base_differences(before, after)
    elif after.binding == "read-only" != before.binding:
        yield Fact("loses-setter", "breaking") if before.binding == "settable" else Fact("read-only", "minor")
    if before.value and after.value and before.value != after.value:
        yield Fact("value", "behaviour", old=before.value.text, new=after.value.text)
    if before.annotation != after.annotation:
        kind: FactKind = "annotation" if after.what == "attribute" else "return-annotation"
        yield Fact(kind, "minor", old=before.annotation, new=after.annotation)


def _deprecations(before: State, after: State) -> Iterator[Fact]:
    # What we could not look into may have been deprecated all along.
    was_made = before.binding == "object" and before.what != after.what
    if was_made or (before.doubt and before.doubt.kind == "unparsed"):
        return
    known = {one.parameter: one for one in before.deprecations}
    for one in after.deprecations:
        earlier = known.get(one.parameter)
        if not earlier or (earlier.partly and not one.partly):
            yield Fact(
                _DEPRECATES[bool(one.parameter), one.partly],
                "deprecated",
                one.parameter,
                message=one.message,
                since=one.since,
            )


def _kind_category(before: State, after: State) -> Category:
    if before.binding in ("class", "static") and after.what == "attribute" and after.binding == "instance":
        return "breaking"  # it is gone from the class
    # An object that we cannot look into, as in `run = wrap(_run)`, may be anything.
    if any(one.wrapper or (one.what == "attribute" and one.binding in _OPAQUE) for one in (before, after)):
        return "minor"
    if before.binding == "placeholder":
        return "minor"
    return "minor" if before.what in _CALLABLE and after.what in (*_CALLABLE, "class") else "breaking"


def _call_differences(before: State, after: State) -> Iterator[Fact]:
    facts: list[Fact] = []
    if before.parameters is not None and after.parameters is not None:
        facts += compare_parameters(before.parameters, after.parameters)
    if wrapper := after.wrapper or before.wrapper:
        yield from [Fact("wrapped", "minor", wrapper)] if facts else []
        return
    yield from facts
    if None not in (before.is_async, after.is_async) and before.is_async != after.is_async:
        # A method that an async one overrides most likely returns something to await.
        overrides = before.inherited and not after.inherited and after.is_async
        yield Fact("async" if after.is_async else "sync", "minor" if overrides else "breaking")
    if before.binding != after.binding:
        yield Fact(
            "binding",
            "breaking" if after.binding == "instance" else "minor",
            old=before.binding,
            new=after.binding,
        )


def _base_differences(before: State, after: State) -> Iterator[Fact]:
    still = {*after.ancestors, *after.former_bases, after.origin.rpartition(".")[2]}
    lost = [base for base in before.ancestors if base not in still]
    # A base that we cannot read may derive from the lost one.
    if lost and not (after.doubt and after.doubt.kind in ("base", "unparsed", "limit")):
        yield Fact("loses-base", "breaking", lost[0])
    elif before.bases != after.bases:
        yield Fact("bases", "minor", old=", ".join(before.bases), new=", ".join(after.bases))
