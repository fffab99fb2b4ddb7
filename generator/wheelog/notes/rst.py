"""reStructuredText as blocks. No directive of docutils runs, so nothing is included, fetched or raw."""

import re
from collections.abc import Iterator
from itertools import takewhile

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives
from docutils.statemachine import StringList

from wheelog.model.notes import Block, Run
from wheelog.notes.prose import Blocks, role_run, web_address

_ANY = "wheelog-directive"
_DIRECTIVE = re.compile(r"(?<!\S)\.\. +(?:\|[^|\n]+\| +)?(\w[\w:.+-]*?) ?::(?!\S)")
_ROLE = re.compile(r":([\w:.+-]+):`(.*)`", re.DOTALL)
_CODE = {"code", "code-block", "sourcecode", "parsed-literal", "doctest", "testcode", "ipython", "math"}
_UNSHOWN = {
    *("include", "literalinclude", "raw", "image", "contents", "toctree", "index", "meta", "highlight"),
    *("currentmodule", "module", "role", "default-role", "replace", "unicode", "date"),
}
_LABELS = {"versionadded": "New in", "versionchanged": "Changed in", "seealso": "See also"}
_ERROR = 3


class _AnyDirective(Directive):
    """Stands in for every directive. Its first word is the name that the authors wrote."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name, _, argument = self.content[0].partition(" ")
        options = list(takewhile(lambda line: re.match(r"\s*:[\w-]+:(?!\S)", line), self.content[1:]))
        body = self.content[1 + len(options) :]
        name = name.rpartition(":")[2].lower()
        if name in _UNSHOWN:
            return []
        if name in _CODE:
            return [nodes.literal_block("", "\n".join(body))]
        # `change` is an entry of the `changelog` extension for Sphinx.
        holder = nodes.list_item() if name == "change" else nodes.container()
        if name != "change":
            label = f"{_LABELS.get(name, name.capitalize() + ':')} {argument}"
            body = StringList([label], source="") + body
        self.state.nested_parse(body, self.content_offset, holder)
        return [holder]


def parse_rst(text: str) -> list[Block]:
    directives.register_directive(_ANY, _AnyDirective)
    settings = frontend.get_default_settings(Parser)
    vars(settings).update(
        file_insertion_enabled=False,
        raw_enabled=False,
        report_level=5,  # past the worst, so nothing is printed or raised
        halt_level=5,
        line_length_limit=len(text) * 8 + 100,
    )
    document = utils.new_document("notes", settings)
    Parser().parse(_DIRECTIVE.sub(rf".. {_ANY}:: \1", text), document)
    reader = _Reader(document)
    reader.read(document)
    return reader.blocks.found


class _Reader:
    def __init__(self, document: nodes.document) -> None:
        self.blocks = Blocks()
        targets = document.findall(nodes.target)
        self._urls = {name: target.get("refuri", "") for target in targets for name in target["names"]}

    def read(self, node: nodes.Node) -> None:
        if isinstance(node, nodes.system_message):
            # What docutils could not read is in the message, unless it is only a warning.
            for source in node.findall(nodes.literal_block) if node["level"] >= _ERROR else ():
                self.blocks.add_code(_as_written(source))
        elif isinstance(node, nodes.literal_block | nodes.doctest_block):
            self.blocks.add_code(_as_written(node))
        elif isinstance(node, nodes.Invisible):
            return
        elif isinstance(node, nodes.TextElement):
            is_all_bold = len(node) == 1 and isinstance(node[0], nodes.strong | nodes.emphasis)
            is_heading = is_all_bold or isinstance(node, nodes.title)
            self.blocks.add_text("heading" if is_heading else "paragraph", self._runs(node))
        elif isinstance(node, nodes.row | nodes.field):
            cells = ([Run(" · "), *self._runs(cell)] for cell in node.children)
            self.blocks.add_text("paragraph", [run for cell in cells for run in cell][1:])
        elif isinstance(node, nodes.list_item):
            parent = node.parent
            is_numbered = isinstance(parent, nodes.enumerated_list)
            self.blocks.open_item(parent.get("start", 1) + parent.index(node) if is_numbered else 0)
            self._read_children(node)
            self.blocks.close_item()
        else:
            self._read_children(node)

    def _read_children(self, node: nodes.Node) -> None:
        for child in node.children:
            self.read(child)

    def _runs(self, node: nodes.Node) -> Iterator[Run]:
        if isinstance(node, nodes.problematic) and (role := _ROLE.fullmatch(node.astext())):
            yield role_run(role[1], role[2])
        elif isinstance(node, nodes.Text | nodes.literal | nodes.title_reference):
            yield Run(_as_written(node), not isinstance(node, nodes.Text))
        elif isinstance(node, nodes.substitution_reference | nodes.footnote_reference):
            yield Run(node.rawsource)
        elif isinstance(node, nodes.reference):
            address = node.get("refuri") or self._urls.get(node.get("refname"), "")
            is_a_name = not address and "`" not in node.rawsource  # such as `class_`
            yield Run(node.rawsource if is_a_name else node.astext(), url=web_address(address))
        elif not isinstance(node, nodes.system_message):
            for child in node.children:
                yield from self._runs(child)
            if isinstance(node, nodes.paragraph):
                yield Run(" ")


def _as_written(node: nodes.Node) -> str:
    return re.sub(rf"{_ANY}:: (\S+)", r"\1::", node.astext())
