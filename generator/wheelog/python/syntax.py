"""A module's syntax tree, with the facts of its functions. A function that recurs is not parsed again.

Most functions are the same in every version of their file. Each known one is replaced by an empty stand-in
before parsing. The tree then proves that every stand-in took the place of a whole function; if it does not,
the text is parsed as it is.
"""

import ast
import re

from wheelog.model.remembering import remembered, when_forgetting
from wheelog.python.functions import FunctionFacts, first_line, read_function
from wheelog.python.inventory import Function, Inventory
from wheelog.python.parsing import parse, parse_plain, source_text

MOST_REMEMBERED = 2**14
# Only a guess, by indentation. A wrong one finds no known function, or is caught by the proof.
_LIKELY_FUNCTION = re.compile(
    r"""^(?=([ \t]*+)) (?P<decorators> (?: \1@.*+\n (?:\1[ \t)].*+\n){0,50}+ ){0,20}+ )
    (?P<name> \1(?:async[ ])?def[ ]\w++ ) .*+ (?: \n++\1[ \t)].*+ )*+""",
    re.MULTILINE | re.VERBOSE,
)
_known: dict[str, FunctionFacts] = {}  # by the function's whole lines
when_forgetting(_known.clear)


class Syntax:
    """In `tree`, a function may have only its name, decorators and lines. Ask `facts` or `whole` for more."""

    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._stand_ins: dict[tuple[int, int | None], FunctionFacts] = {}  # by first and last line
        shortened = self._with_stand_ins(text)
        if not (self._stand_ins and self._accept(parse_plain(shortened))):
            self._stand_ins.clear()
            if not self._accept(parse_plain(text)):
                self._accept(parse(text), is_plain=False)

    def whole(self, function: Function) -> Function:
        """Return the function with its parameters and body."""
        if _span(function) not in self._stand_ins:
            return function
        opening = "if 1:\n" if function.col_offset else "\n"
        tree = ast.increment_lineno(parse(opening + self._text_of(function)), first_line(function) - 2)
        return next(node for node in ast.walk(tree) if isinstance(node, Function))

    def _with_stand_ins(self, text: str) -> str:
        line, position = 1, 0

        def stand_in(match: re.Match[str]) -> str:
            nonlocal line, position
            facts = _known.get(match[0])
            if not facts or facts.calls_in_defaults:  # those run with the module
                return match[0]
            line, position = line + text.count("\n", position, match.start()), match.start()
            height = match[0].count("\n")
            self._stand_ins[line, line + height] = facts
            breaks = "\n" * (height - match["decorators"].count("\n"))
            return f"{match['decorators']}{match['name']}({breaks}):0"

        return _LIKELY_FUNCTION.sub(stand_in, text) if _known else text

    def _accept(self, tree: ast.Module | None, is_plain: bool = True) -> bool:
        """Read the tree's functions, unless a stand-in is not one of them."""
        if not tree:
            return False
        self.tree = tree
        self.outside_functions = outside = Inventory(tree, apart=(ast.FunctionDef, ast.AsyncFunctionDef))
        functions: list[Function] = [*outside.of(ast.FunctionDef)]
        functions += outside.of(ast.AsyncFunctionDef)
        spans = list(map(_span, functions))
        if not self._stand_ins.keys() <= set(spans):
            return False
        # What rewritten text means may depend on the rest of its file, so that is not remembered.
        read = self._read_once if is_plain else read_function
        self.facts = {
            node: self._stand_ins.get(span) or read(node) for node, span in zip(functions, spans, strict=True)
        }
        return True

    def _read_once(self, function: Function) -> FunctionFacts:
        if len(_known) >= MOST_REMEMBERED:
            _known.clear()
        if (text := self._text_of(function)) not in _known:
            _known[text] = read_function(function)
        return _known[text]

    def _text_of(self, function: Function) -> str:
        return "\n".join(self._lines[first_line(function) - 1 : function.end_lineno])


@remembered(1)  # so that a file's calls, if they are read right after it, need no second parse
def syntax_of(source: bytes) -> Syntax:
    return Syntax(source_text(source))


def _span(function: Function) -> tuple[int, int | None]:
    return first_line(function), function.end_lineno
