"""The geometry of the small churn and size pictures."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

BASELINE, HEIGHT = 60, 100
# Fewer bars than this would each fill a slab of the picture.
FEWEST_SLOTS = 24


class Chart(NamedTuple):
    left: int  # of the picture: the newest bar stands at its right edge
    slots: int
    added: str  # SVG path data
    removed: str
    size: str
    peak: int


def churn_chart(churn: Sequence[tuple[int, int]], sizes: Sequence[int] = ()) -> Chart:
    """Return a bar per (added, removed). The scale is a square root, or a rewrite would flatten the rest."""
    peak = max(max(pair) for pair in churn)
    highest = [max(pair[side] for pair in churn) or 1 for side in (0, 1)]
    scale = min(BASELINE / sqrt(highest[0]), (HEIGHT - BASELINE) / sqrt(highest[1]))

    def bars(side: int, direction: int) -> str:
        return "".join(
            f"M{slot + 0.5} {BASELINE}v{direction * max(sqrt(pair[side]) * scale, 1):.0f}"
            for slot, pair in enumerate(churn)
            if pair[side]
        )

    largest = max(sizes, default=0) or 1
    steps = "".join(f"V{BASELINE - size / largest * (BASELINE - 2):.0f}h1" for size in sizes)
    outline = f"M0 {BASELINE}{steps}V{BASELINE}" if sizes else ""
    slots = max(len(churn), FEWEST_SLOTS)
    return Chart(len(churn) - slots, slots, bars(0, -1), bars(1, 1), outline, peak)
