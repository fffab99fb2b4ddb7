"""What one module imports whenever it is itself imported. Read without a parser, which would cost more."""

import re
from functools import lru_cache
from typing import NamedTuple

from wheelog.python.logical_lines import without_text

_TO_ITS_END = re.compile(rb"\n(?:[^\n(\\#]|\((?:[^)#]|#[^\n]*+)*+\)|\\\r?\n)*+")
# A statement at the margin, with all that is indented below it and its `else` or `except`.
_BLOCK = re.compile(
    r"^\S(?:[^\n(]++|\([^)]*+\)?|(?<=\\)\n|\n(?=[\s)\]}]|el(?:se|if)\b|except\b))*+", re.MULTILINE
)
_IMPORT = re.compile(
    r"(?:from[ \t]*(\.*+) ?((?!import\b)[\w.]+)?[ \t]*)?\bimport\b[ \t]*(\([^)]*|(?:\\\r?\n|[^\n;])*)"
)
_STOPS = re.compile(r"\b(?:raise|assert|exit|importorskip)\b")
_AFTER_IMPORT = re.compile(rb"import (?<![\w.] import )[ \t]*((?:[\w.]++(?: as \w+)?(?: *, *)?)++)")
_AFTER_FROM = re.compile(rb"from[ \t]+([\w.]+)[ \t]+import")


class Import(NamedTuple):
    line: int
    level: int
    module: str
    names: tuple[str, ...]  # of `from module import names`
    optional: bool  # the module has tried it, or has checked its surroundings, before this line


def read_imports(source: bytes) -> tuple[Import, ...]:
    """Only statements at the left margin count: one under `try`, `if`, `with` or `def` is guarded."""
    text = b"\n" + source.removeprefix(b"\xef\xbb\xbf")
    # They nearly always open the file, so the text after the last one is not read.
    last = _TO_ITS_END.match(text, max(text.rfind(b"\nimport "), text.rfind(b"\nfrom "), 0))
    return _read_head(text[1 : last.end()] if last else b"")


def mentioned_names(source: bytes) -> set[str]:
    """The top-level name in whatever looks like an import, guarded or not."""
    names = b",".join(_AFTER_IMPORT.findall(source) + _AFTER_FROM.findall(source)).decode()
    return set(re.findall(r"(?:^|,) *(\w+)", names))


@lru_cache(maxsize=512)
def _read_head(head: bytes) -> tuple[Import, ...]:
    code = without_text(head).decode(errors="replace")
    found = []
    tried: set[str] = set()
    checked = False
    line, position = 1, 0
    for block in _BLOCK.finditer(code):
        line, position = line + code.count("\n", position, block.start()), block.start()
        if block[0].startswith(("import ", "from ")):
            for level, module, names in _sources(block[0].rstrip()):
                found.append(Import(line, level, module, names, checked or module.partition(".")[0] in tried))
        elif not block[0].startswith(("def ", "async ", "class ")):
            if block[0].startswith(("try", "with")):
                tried |= {module.partition(".")[0] for _, module, _ in _sources(block[0]) if module}
            checked = checked or bool(_STOPS.search(block[0]) and "version_info" not in block[0])
    return tuple(found)


@lru_cache(maxsize=4096)
def _sources(code: str) -> list[tuple[int, str, tuple[str, ...]]]:
    """The level, module and names of each import."""
    found: list[tuple[int, str, tuple[str, ...]]] = []
    for dots, module, listed in _IMPORT.findall(code):
        names = tuple(re.findall(r"(?:^|,)[\s(\\]*([\w.*]+)", listed))
        found += [(len(dots), module, names)] if dots or module else [(0, name, ()) for name in names]
    return found
