"""Moved code, as data on its page. `scripts/diff/definition-marks.js` draws it."""

from wheelog.formats.urls import Places
from wheelog.model.comparison import Comparison
from wheelog.model.files import Place
from wheelog.site.data.documents import compact


def moves_data(comparison: Comparison) -> str:
    """Return JSON with each side of each move: its first line's anchor, its last line, and its edits."""
    places = Places(comparison)
    moves = [
        [
            [places.anchor(Place(old_path, old[0], "L")), old[1], *old_edits],
            [places.anchor(Place(new_path, new[0], "R")), new[1], *new_edits],
        ]
        for old_path, old, new_path, new, old_edits, new_edits in comparison.moves
    ]
    return compact(moves) if moves else ""
