"""The diff of one definition alone, wherever its two versions stand."""

from collections.abc import Iterable, Iterator

from wheelog.compare.hunks import diff_body, parse_hunks
from wheelog.model.definitions import Location
from wheelog.model.files import Hunk, Line


def definition_hunks(
    old: Location | None,
    old_file: bytes,
    new: Location | None,
    new_file: bytes,
    context: int = 3,
    ignore_space: bool = False,
) -> list[Hunk]:
    """Diff two versions of a definition, with the line numbers of their files."""
    (old_numbers, old_text), (new_numbers, new_text) = _cut(old, old_file), _cut(new, new_file)
    hunks = []
    for hunk in parse_hunks(diff_body(old_text, new_text, context, ignore_space)):
        numbered = (
            Line(sign, _number(old_numbers, old_at), _number(new_numbers, new_at), text)
            for sign, old_at, new_at, text in hunk.numbered()
        )
        for lines in _unbroken(numbered):
            olds = [line.old for line in lines if line.sign != "+"]
            news = [line.new for line in lines if line.sign != "-"]
            old_start, new_start = [*olds, lines[0].old][0], [*news, lines[0].new][0]
            header = f"@@ -{_range(old_start, len(olds))} +{_range(new_start, len(news))} @@"
            hunks.append(Hunk(header, old_start, new_start, [line.sign + line.text for line in lines]))
    return hunks


def _cut(location: Location | None, file: bytes) -> tuple[list[int], bytes]:
    lines = file.split(b"\n")
    numbers = [at for first, last in (location.lines if location else ()) for at in range(first, last + 1)]
    return numbers, b"".join(lines[number - 1] + b"\n" for number in numbers)


def _number(numbers: list[int], position: int) -> int:
    """Return the line number at a position. One past the last line stands for the line after it."""
    return numbers[position - 1] if position <= len(numbers) else (numbers[-1] if numbers else 0) + 1


def _unbroken(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Split the lines so that no hunk spans what lies between two parts of a definition."""
    run: list[Line] = []
    old = new = 0  # the last numbers in the run
    for line in lines:
        if (line.sign != "+" and 0 < old < line.old - 1) or (line.sign != "-" and 0 < new < line.new - 1):
            yield run
            run, old, new = [], 0, 0
        run.append(line)
        old, new = old if line.sign == "+" else line.old, new if line.sign == "-" else line.new
    yield run


def _range(start: int, length: int) -> str:
    """Write a range as git does: an empty one is numbered by the line before it."""
    return str(start) if length == 1 else f"{start - (not length)},{length}"
