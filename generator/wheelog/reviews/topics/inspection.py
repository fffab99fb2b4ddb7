"""One release, with the source behind its outlines. Only the lines that are asked for are parsed."""

import ast
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from wheelog.api.namespaces import Target
from wheelog.api.resolver import Resolver
from wheelog.model.definitions import Lines
from wheelog.model.files import Contents
from wheelog.python import stdlib
from wheelog.python.inventory import Function
from wheelog.python.modules import prefixes
from wheelog.python.parsing import NotPython, parse, source_text
from wheelog.python.reader import is_python, reading_of
from wheelog.python.shapes import Definition, Reading


class Inspection:
    def __init__(self, resolver: Resolver, contents: Contents) -> None:
        self.resolver = resolver
        self.inputs, self.spaces, self.classes = resolver.inputs, resolver.spaces, resolver.classes
        self._contents = contents

    def find(self, name: str) -> Target | None:
        """Return the definition behind a dotted name, if the release has it."""
        target, _, rest = self.resolver.walk(name)
        return target if target and target.definition and not rest else None

    def is_elsewhere(self, target: Target) -> bool:
        """Tell whether it belongs to another package, and not to the standard library."""
        return not (self.inputs.has(target.module) or stdlib.is_standard(target.module, self.inputs.pythons))

    def shortest_name(self, target: Target) -> str:
        """Return a definition's name in the topmost package that has it, which tends to outlast a move."""
        for module in prefixes(target.module)[:-1] if target.definition else ():
            if (found := self.spaces.look_up(module, target.name)) and found.definition is target.definition:
                return f"{module}.{target.name}"
        return target.dotted

    def definitions(self) -> Iterator[tuple[Target, Definition]]:
        """Yield all that the release's modules define at their top."""
        for module in self.inputs.modules():
            outline = self.spaces.outline(module)
            for name, one in outline.names.items() if outline else ():
                if isinstance(one, Definition):
                    yield Target(module, name, one), one

    def reading(self, module: str) -> Reading:
        files = self.inputs.files(module)
        return reading_of(files.file, self._contents) if files and is_python(files.file) else Reading()

    def text(self, module: str) -> str:
        """Return the module's source, which is empty if it has none or cannot be read."""

        def read() -> str:
            files = self.inputs.files(module)
            with suppress(NotPython):
                return source_text(self._contents.read(files.file)) if files else ""
            return ""

        return self.inputs.results.recall(("text", module), read)

    def function(self, target: Target, word: str = "") -> Function | None:
        """Parse a function or method, unless its text lacks the `word`."""
        blocks = self.inputs.results.recall(
            ("blocks", target.module),
            lambda: {block.name: block for block in self.reading(target.module).blocks or ()},
        )
        block = blocks.get(target.name)
        node = block and self.statement(target.module, block.lines[-1], word)
        return node if isinstance(node, Function) else None

    def statement(self, module: str, lines: Lines, word: str = "") -> ast.stmt | None:
        """Parse the statement on these lines, unless its text lacks the `word`."""
        whole = self.inputs.results.recall(("lines", module), lambda: self.text(module).split("\n"))
        text = "\n".join(whole[lines[0] - 1 : lines[1]])
        with suppress(NotPython, RecursionError, IndexError):
            if word in text:
                first = parse(f"if 1:\n{text}" if text[0].isspace() else text).body[0]
                return first.body[0] if isinstance(first, ast.If) else first
        return None


class Question(NamedTuple):
    topic: Callable[[Inspection, str], Any]
    name: str  # dotted; the release that provides it is asked
