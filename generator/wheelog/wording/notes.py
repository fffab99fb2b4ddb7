"""What a summary says of the authors' notes: advisories, what they leave out, and why there are none."""

import re
from collections import defaultdict
from collections.abc import Callable

from wheelog.model.comparison import Comparison
from wheelog.model.files import Place
from wheelog.model.notes import AuthorNote, Notes, Run
from wheelog.model.summary import Summary
from wheelog.model.text import count
from wheelog.notes.advisories import advisories_in
from wheelog.notes.naming import is_expected, is_named, terms_of_notes
from wheelog.wording.items import Part, first_few, plain

NOTES_TITLE = "The authors' notes"
UNNAMED = "not named in the notes"
CHANGELOG_LINK = "The authors' changelog"
REST = "The rest of these notes"
# The browser fills these two in for a range.
LACK = "No notes were found for {}."
UNNAMED_COUNT = "Not named in the notes: {} of {} changes that break, deprecate or alter behaviour."
LONGEST_POINT = 160
_CALLED_NAME = re.compile(r"([\w.]+)(\(.*\))?")
_DATE_LINE = re.compile(r"(?i)\W*(released?|date)\b.{0,40}|.{0,20}\b\d{4}\b.{0,10}")


def advisory_phrase(advisories: tuple[str, ...], most: int = 2) -> tuple[Part, ...]:
    """Say that the notes name these advisories. They may only mention one, so never say "fixes"."""
    return (Part("the notes name "), *first_few(list(map(Part, advisories)), most)) if advisories else ()


def advisories(summary: Summary) -> tuple[str, ...]:
    return advisories_in(summary.notes.sections)


def in_notes(summary: Summary) -> list[bool | None]:
    """Tell for each change of the API whether the notes name it, or None if they are too few to say no."""
    notes, terms = summary.notes, terms_of_notes(summary.notes)
    return [is_named(change, terms) or (False if notes.are_whole else None) for change in summary.api]


def unnamed_count(summary: Summary) -> str:
    """Return the sentence that counts the changes which the notes leave out, or "" if there are none."""
    named = [said for one, said in zip(summary.api, in_notes(summary), strict=True) if is_expected(one)]
    return UNNAMED_COUNT.format(f"{named.count(False):,}", f"{len(named):,}") if False in named else ""


def lack_of_notes(notes: Notes) -> str:
    """Say which releases have no notes, and which sdist could not be had. Return "" if that is no news."""
    if not (notes.lacking and (notes.sections or notes.unfetched or notes.changelog_url)):
        return ""
    versions = plain(first_few(list(map(Part, reversed(notes.lacking))), 3, "release"))
    problems = "".join(f" {problem}, and may have them." for problem in notes.unfetched[:1])
    return LACK.format(versions) + problems


def earlier_title(note: AuthorNote) -> str:
    """Return the title of the fold that holds an earlier release's notes."""
    return ": ".join(filter(None, [note.version, plain(advisory_phrase(advisories_in([note])))]))


def place_of(note: AuthorNote) -> Place | None:
    """Return where the note starts, if it lies in the archive that is compared."""
    return Place(note.path, note.line) if note.line else None


def omission(lines: int) -> str:
    return f"{count(lines, 'more line')} of these notes are too many to show." if lines else ""


def first_point(comparison: Comparison) -> tuple[Part, ...]:
    """Return the start of the first thing that the release's own notes say, past dates and lead-ins."""
    own = (note for note in comparison.summary.notes.sections if note.version == comparison.version)
    points = (
        block
        for note in own
        for block in note.blocks
        if block.kind in ("item", "paragraph")
        and any(not run.url for run in block.runs)
        and (block.kind == "item" or not (block.text.endswith(":") or _DATE_LINE.fullmatch(block.text)))
    )
    parts: list[Part] = []
    room = LONGEST_POINT
    for run in next((block.runs for block in points), ()):
        if len(run.text) > room:
            kept = "" if run.is_code else run.text[:room].rpartition(" ")[0]
            return (*parts, Part(f"{kept}…"))
        parts.append(Part(run.text, run.is_code))
        room -= len(run.text)
    return tuple(parts)


def place_finder(comparison: Comparison) -> Callable[[Run], Place | None]:
    """Return a function from a name in the notes to its change, if it can mean only one."""
    changed: dict[str, set[Place | None]] = defaultdict(set)
    defined: dict[str, set[Place | None]] = defaultdict(set)
    named = [
        (changed, name, one.place) for one in comparison.summary.api for name in (one.symbol, *one.aliases)
    ]
    named += [(defined, one.name, one.place) for one in comparison.definitions if not one.cosmetic]
    for places, name, place in named:
        words = name.removesuffix(".__init__").split(".")
        # A lone word such as `name` is more often a parameter than the method of that name.
        is_vague = words[-1].isalpha() and words[-1].islower() and not "".join(words[:-1]).islower()
        for start in range(len(words) - is_vague):
            places[".".join(words[start:])].add(place)

    def find(run: Run) -> Place | None:
        found = _CALLED_NAME.fullmatch(run.text) if run.is_code and not run.url else None
        if not found:
            return None
        places = changed.get(found[1]) or defined.get(found[1], set())
        return next(iter(places)) if len(places) == 1 else None

    return find
