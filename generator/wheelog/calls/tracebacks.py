"""The frames of a traceback, and the definitions that they are in.

The browser's `lib/frames.js` and `search/traceback.js` have the same rules.
`tests/calls/traceback_cases.json` holds the two readers together.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from wheelog.calls.graph import CallGraph
from wheelog.calls.lookups import Node
from wheelog.model.files import Contents
from wheelog.model.text import decode

TELLING_LINE = 10  # a shorter line, such as `raise`, starts too many others
CROPPED_LINE = 40  # Rich crops a long line; one of this length is known by its start
# Python's own form, then those of pytest, Rich and IPython.
_FRAME = re.compile(
    r'File \\?"([^"\n]{1,500}?)\\?", line ([0-9]{1,9})(?:,? in (<\w+>|(?:(?!File \\?")[\w.])+))?'
    r'|(?<![^\s│])([^\s"│]{1,500}\.py):([0-9]{1,9})[:,]?[\s│]+in[\s│]+(<\w+>|[\w.]+)'
)
# Rich cuts a word that is wider than its box, and goes on with it in the next line.
_CUT_WORD = re.compile(r"(?<=│ )([^\s│]{30,}+) │\s*│ (?=[^\s│])(?!in )")


class Frame(NamedTuple):
    path: str
    line: int
    name: str
    source: str  # its line, if that was printed


def read_frames(pasted: str) -> list[Frame]:
    """List a traceback's frames in the order printed, through chained exceptions too."""
    text = _CUT_WORD.sub(r"\1", pasted)
    found, frames = list(_FRAME.finditer(text)), []
    for match, following in zip(found, [*found[1:], None], strict=False):
        path, line, name = match.groups("")[:3] if match[1] else match.groups("")[3:]
        before = text[max(match.start() - 80, 0) : match.start()]
        rest = text[match.end() : following.start() if following else None]
        source = _source_in(rest, line, len(before) - len(before.rstrip(" |"))).strip()
        frames.append(Frame(re.sub(r"[\\/]+", "/", path), int(line), name.rpartition(".")[2], source))
    return frames


def _source_in(rest: str, line: str, indent: int) -> str:
    """Return the source line that follows a frame's header, or "" where it may be a message."""
    text = rest.replace("\\n", "\n") if rest.startswith("\\n") else rest  # a log escapes line breaks
    if pointed_at := re.search(rf"(?:❱|-->) +{line} [ │]*([^│\n]*)[│\n]", text):  # by Rich or IPython
        return pointed_at[1]
    below = re.match(r"[ \r]*\n([ |]*)(.*)", text)  # an exception group draws bars into the indent
    return below[2] if below and len(below[1]) > max(indent, 2) else ""


def definitions_of(frames: Sequence[Frame], graphs: Sequence[CallGraph], contents: Contents) -> list[str]:
    """List the definitions that the frames may be in, in any of the graphs. The innermost is first."""
    paths = {node.file.path for graph in graphs for node in graph.nodes.values()}
    found: list[str] = []
    for frame in dict.fromkeys(frame for frame in reversed(frames) if frame.name != "<module>"):
        files = _files_of(frame, paths)
        passed: list[list[str]] = [[], [], [], []]
        for graph in graphs:
            for path in files:
                nodes = {name: node for name, node in graph.nodes.items() if node.file.path == path}
                for name, test in _tests_passed(frame, nodes, contents):
                    passed[test].append(name)
        found += sorted(set(next(filter(None, passed), [])))
    return list(dict.fromkeys(found))


def _files_of(frame: Frame, paths: Collection[str]) -> list[str]:
    typed = f"/{frame.path}"
    # Below site-packages the whole path must fit: another package may vendor a copy.
    installed = re.match(r".*/(?:site|dist)-packages(/.*)", typed, re.IGNORECASE)
    tails = {path: "/" + re.sub(r"^(?:src|lib)/", "", path) for path in paths}
    fitting = [
        path for path, tail in tails.items() if (installed[1] == tail if installed else typed.endswith(tail))
    ]
    longest = max((len(tails[path]) for path in fitting), default=0)
    return [path for path in fitting if len(tails[path]) == longest]


def _tests_passed(frame: Frame, nodes: dict[str, Node], contents: Contents) -> Iterable[tuple[str, int]]:
    """Yield each of a file's definitions that may hold the frame, with the first test that it passes.

    The tests: the numbered line is the printed one; another of its lines is; none is printed, and it spans
    the number; its name fits.
    """
    file = next((node.file for node in nodes.values()), None)
    texts, printed = list(map(_squeezed, decode(contents.read(file)).split("\n"))), _squeezed(frame.source)

    def is_printed(text: str) -> bool:
        is_cropped = len(printed) >= CROPPED_LINE and text.startswith(printed)
        return bool(text) and (printed.startswith(text) or is_cropped)

    spans = [(*lines, name) for name, node in nodes.items() for lines in node.block.lines]
    there = max((span for span in spans if span[0] <= frame.line <= span[1]), default=None)
    inner = re.compile(rf"(?:(?:async)?def|class){re.escape(frame.name.strip('<>'))}[(:\[]")
    is_certain = bool(frame.name) and frame.name[0] != "<"
    for span in spans:
        first, last, name = span
        own = texts[first - 1 : last]
        # A lambda, a comprehension or a nested function belongs to the function around it.
        may_hold = nodes[name].block.kind != "class" and (not is_certain or any(map(inner.match, own[1:])))
        if name.endswith(f".{frame.name}") or may_hold:
            tests = [
                span == there and is_printed(texts[frame.line - 1]),
                any((len(text) >= TELLING_LINE or text == printed) and is_printed(text) for text in own),
                is_certain and not printed and span == there,
                is_certain,
            ]
            if any(tests):
                yield name, tests.index(True)


def _squeezed(text: str) -> str:
    return re.sub(r"[\s\\]+", "", text)
