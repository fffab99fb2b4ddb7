"""The diff of one definition alone, wherever its two versions stand."""

from itertools import groupby

from wheelog.compare.hunks import diff_body, parse_hunks
from wheelog.model.definitions import Location
from wheelog.model.files import Hunk, Line


def definition_hunks(
    old: Location | None, old_file: bytes, new: Location | None, new_file: bytes
) -> list[Hunk]:
    """Numbered as in the files."""
    (old_numbers, old_text), (new_numbers, new_text) = _cut(old, old_file), _cut(new, new_file)
    hunks = []
    for hunk in parse_hunks(diff_body(old_text, new_text)):
        # A line's shift is the same throughout one part, so no hunk spans what lies between two parts.
        for (down, up), run in groupby(hunk.numbered(), lambda line: _shifts(line, old_numbers, new_numbers)):
            lines = list(run)
            old_start, new_start = lines[0].old + down, lines[0].new + up
            before = _range(old_start, sum(line.sign != "+" for line in lines))
            after = _range(new_start, sum(line.sign != "-" for line in lines))
            texts = [line.sign + line.text for line in lines]
            hunks.append(Hunk(f"@@ -{before} +{after} @@", old_start, new_start, texts))
    return hunks


def _cut(location: Location | None, file: bytes) -> tuple[list[int], bytes]:
    lines = file.split(b"\n")
    numbers = [at for first, last in (location.lines if location else ()) for at in range(first, last + 1)]
    return numbers, b"".join(lines[number - 1] + b"\n" for number in numbers)


def _shifts(line: Line, old: list[int], new: list[int]) -> tuple[int, int]:
    def shift(numbers: list[int], position: int) -> int:
        position = min(position, len(numbers))
        return numbers[position - 1] - position if numbers else 0

    return shift(old, line.old), shift(new, line.new)


def _range(start: int, length: int) -> str:
    """As git writes it: an empty range is numbered by the line before it."""
    return str(start) if length == 1 else f"{start - (not length)},{length}"
