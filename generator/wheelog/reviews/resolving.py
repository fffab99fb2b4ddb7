"""Answer what a review asks of one release: what its names are, and where they lead."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from wheelog.api.inputs import Inputs
from wheelog.api.namespaces import Target
from wheelog.api.resolver import Resolver
from wheelog.changelog import Changelog, with_changelog
from wheelog.model.api import State
from wheelog.model.errors import WheelogError
from wheelog.model.files import Contents
from wheelog.model.pythons import Pythons
from wheelog.python.modules import absolute_name, is_package, prefixes
from wheelog.python.reader import is_python, reading_of
from wheelog.python.shapes import Import
from wheelog.reviews.packages import Archive
from wheelog.reviews.topics.inspection import Inspection, Question
from wheelog.reviews.topics.refusals import refusal
from wheelog.reviews.topics.types import trail
from wheelog.reviews.uses.shapes import parts_after_step

Asked = str | Question  # a dotted name asks for its state


class Lead(NamedTuple):
    """Where in other packages a name may be defined."""

    names: tuple[str, ...]
    imported: tuple[str, ...]  # of each name, the start that the import must hand over
    is_starred: bool = False
    is_complete: bool = False  # it can come from nowhere else


class Resolved(NamedTuple):
    states: dict[str, State | None]
    abstract: dict[str, frozenset[str]]  # of each class, what a subclass must implement
    leads: dict[str, Lead]
    unstarred: frozenset[str]  # the names that a star import of their module leaves out
    injectable: frozenset[str]  # those that seem absent, in a module that may be replaced as it is imported
    details: dict[Question, Any]

    def joined(self, other: "Resolved | None") -> "Resolved":
        if not other:
            return self
        return Resolved(
            self.states | other.states,
            self.abstract | other.abstract,
            self.leads | other.leads,
            self.unstarred | other.unstarred,
            self.injectable | other.injectable,
            self.details | other.details,
        )


def resolve(archive: Archive, asked: Iterable[Asked], pythons: Pythons) -> Resolved:
    """Answer what is asked of the release, and what is sure to be asked next."""

    def work(changelog: Changelog) -> Resolved:
        [release] = changelog.sync([archive.release])
        if release.gap:
            raise WheelogError(f"{archive.version} cannot be read: {release.gap}.")
        snapshot = changelog.cache.snapshot(release)
        resolver = Resolver(Inputs(snapshot, changelog.cache, release.version, pythons))
        inspection = Inspection(resolver, changelog.cache)
        states: dict[str, State | None] = {}
        details: dict[Question, Any] = {}
        waiting = sorted(asked, key=str)
        for one in waiting:
            if isinstance(one, str) and one not in states:
                states[one] = resolver.resolve(one)
                waiting += _questions_after(one, states[one])
            elif isinstance(one, Question) and one not in details:
                details[one] = one.topic(inspection, one.name)
                if one.topic is trail:
                    waiting += (name for name in details[one].names(one.name) if _is_in(archive, name))
        abstract = {
            name: resolver.abstract_members(name)
            for name, state in states.items()
            if state and state.what == "class"
        }
        leads = {name: lead for name in states if (lead := _lead(resolver, name))}
        unstarred = frozenset(name for name in states if _is_unstarred(resolver, name))
        injectable = frozenset(
            name
            for name, state in states.items()
            if not state and _may_inject(resolver, changelog.cache, name)
        )
        return Resolved(states, abstract, leads, unstarred, injectable, details)

    return with_changelog(archive.package, archive.settings, work)


def _questions_after(name: str, state: State | None) -> Iterator[Question]:
    if may_pass_a_value(name, state):
        yield Question(trail, name)
    elif not state or state.what == "unknown":
        yield Question(refusal, name)


def may_pass_a_value(name: str, state: State | None) -> bool:
    """Tell whether the name goes on past an attribute or a step, so that only types can follow it."""
    return parts_after_step(name) is not None or bool(state and state.doubt and state.doubt.kind == "object")


def _is_in(archive: Archive, name: str) -> bool:
    return not archive.modules.isdisjoint(prefixes(name))


def _lead(resolver: Resolver, name: str) -> Lead | None:
    """Return where the name leads out of the release, by an import of it, a base, or star imports."""
    target, _, rest = resolver.walk(name)
    if target and not resolver.inputs.has(target.module):
        return Lead((target.dotted,), (Target(target.module, target.name.partition(".")[0]).dotted,))
    if target and target.name and (lead := _inherited(resolver, name)):
        return lead
    if not target or target.name or not rest:
        return None
    sources, is_complete = [target.module], True
    outside = []
    for module in sources:
        outline, files = resolver.spaces.outline(module), resolver.inputs.files(module)
        is_complete = is_complete and bool(outline and not outline.doubt and not outline.served)
        for star in reversed(outline.stars) if outline and files else ():
            source = absolute_name(star.module, module, bool(files and is_package(files.file.path)))
            if not resolver.inputs.has(source):
                outside.append(source)
            elif source not in sources and not _is_unstarred(resolver, f"{source}.{rest[0]}"):
                sources.append(source)
    names = tuple(".".join([source, *rest]) for source in outside)
    return (
        Lead(names, tuple(f"{source}.{rest[0]}" for source in outside), True, is_complete) if names else None
    )


def _inherited(resolver: Resolver, name: str) -> Lead | None:
    """Return the bases in other packages that may have a member which the class itself lacks."""
    owner, _, rest = resolver.walk(name.removesuffix(".__init__"))
    rest += ["__init__"] * name.endswith(".__init__")
    if not (owner and rest and rest[0].isidentifier()):
        return None
    bases, is_complete = resolver.classes.outside_bases(owner, rest[0])
    if not bases or (rest[0] == "__init__" and (bases[1:] or not is_complete)):
        return None
    names = tuple(".".join([base, *rest]) for base in bases)
    return Lead(names, tuple(f"{base}.{rest[0]}" for base in bases), is_complete=is_complete)


def _may_inject(resolver: Resolver, contents: Contents, name: str) -> bool:
    """Tell whether a module above the name, or one that it imports from, touches the import machinery."""
    modules = prefixes(name)[:-1]
    for module in prefixes(name)[:-1]:
        outline = resolver.spaces.outline(module)
        imported = (one for one, how in outline.names.items() if isinstance(how, Import)) if outline else ()
        modules += (target.module for one in imported if (target := resolver.spaces.look_up(module, one)))
    files = (found.file for found in map(resolver.inputs.files, set(modules)) if found)
    return any(reading_of(file, contents).may_serve_modules for file in files if is_python(file))


def _is_unstarred(resolver: Resolver, name: str) -> bool:
    module, _, last = name.rpartition(".")
    outline = resolver.spaces.outline(module)
    if not outline or (outline.exports is None and not outline.computed_exports):
        return last.startswith("_")
    listed = resolver.spaces.namespace(module).listed
    return listed is not None and last not in listed
