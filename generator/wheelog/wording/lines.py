"""What is said of a line of releases."""

from collections.abc import Sequence

from wheelog.history.words import Presence
from wheelog.model.comparison import FinalRange
from wheelog.model.tree import ReleaseTree


def on_line(name: str) -> str:
    """Return "on the 4.2.x line" for a side line's name, and nothing for the main line."""
    return name and f"on the {name} line"


def lead_in(whole: FinalRange | None) -> str:
    """Return "Since 1.9: " for a final that speaks from the final before it, and nothing for any other."""
    return f"Since {whole.since.version}: " if whole else ""


def in_each_line(versions: Sequence[str], tree: ReleaseTree) -> str:
    """Return "in 2.1, and in 1.2 on the 1.x line"."""
    return ", and ".join(f"in {one} {on_line(tree.line_of(one).name)}".rstrip() for one in versions)


def comings_and_goings(presences: Sequence[Presence]) -> str:
    """Say in which release of each line a word came and went. Its twin is in `search/answers.js`."""
    clauses = ["not on the main line"] * bool(presences[0].line)
    for one in presences:
        lead = "present since the first release shown," if one.since_first_release else "first added in"
        said = [
            one.first_added and f"{lead} {one.first_added}",
            one.gone_since and f"gone since {one.gone_since}",
        ]
        parts = filter(None, said)
        clauses.append(f"{on_line(one.line)}, {' and '.join(parts)}" if one.line else "; ".join(parts))
    return "; ".join(clauses)
