"""A release's text stays text: on the site, on GitHub, and under MkDocs without the extension."""

import html
import random
import re

import cmarkgfm
import markdown as python_markdown
import pytest

from wheelog.formats.markdown.escaping import JOINER, cell, code, fence, phrase, prose
from wheelog.model.files import Place
from wheelog.model.text import visible
from wheelog.site.pages.conversion import markdown_html

PIECES = [
    *"`*_\\|<>&[]()!#~{}:-+=\"'.;@$ \t\n\r\u202eab1",
    *("``", "<b>", "</code>", "&amp;", "&#65;", "<!--", "-->", "[x](y)", "![x](y)", "**", "__", "1. ", "- "),
    *("https://example.org", "www.example.org", "a@example.org", "@someone", "#12", ":smile:", "{: #x}"),
    *('href="index.md"', 'href="a/b.md#', ' style="x"', 'href="#f-1" title="line 2"'),
]
PLACES = ["{}", "- {}", "# x {} x", "- [{}](#f)", "| h |\n|---|\n| {} |"]
OWN_TAGS = {"p", "ul", "li", "h1", "table", "thead", "tbody", "tr", "th", "td", "code"}


def on_github(text):
    return cmarkgfm.github_flavored_markdown_to_html(text, cmarkgfm.Options.CMARK_OPT_UNSAFE)


def texts(count):
    rng = random.Random(1)
    return ["".join(rng.choices(PIECES, k=rng.randint(1, 7))) for _ in range(count)]


def squeezed(text):
    return re.sub(rf"[\s{JOINER}]", "", text)


@pytest.mark.parametrize("dialect", ["site", "github", "mkdocs"])
def test_any_text_is_shown_as_it_is(dialect):
    mkdocs = python_markdown.Markdown(extensions=["tables", "attr_list", "md_in_html"])
    convert = {
        "site": markdown_html,
        "github": on_github,
        "mkdocs": lambda text: mkdocs.reset().convert(text),
    }
    rng = random.Random(2)
    for text in texts(1500 if dialect == "mkdocs" else 5000):
        cuts = [0, *sorted(rng.choices(range(len(text) + 1), k=2)), len(text)]
        parts = [(text[cuts[at] : cuts[at + 1]], rng.random() < 0.4) for at in range(3)]
        place, written = rng.choice(PLACES), rng.choice([prose(text), code(text), phrase(parts)])
        source = place.format(cell(written) if "|" in place else written)
        page = convert[dialect](source).replace('<a href="#f">', "", "#f" in place)
        assert set(re.findall(r"<(?!/)([^>]*)>", page)) <= OWN_TAGS, source
        shown = squeezed(html.unescape(re.sub("<[^>]*>", "", page)))
        expected = squeezed({"#": "x{}x", "|": "h{}"}.get(place[0], "{}").format(visible(text)))
        # Python-Markdown keeps the backslash that a pipe needs in GitHub's tables.
        if not (dialect == "mkdocs" and "|" in place and "|" in text) and text.strip(" "):
            assert shown == expected, source


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("plain words: a_b, c > d & e", "plain words: a_b, c > d & e"),
        ("ask @someone (see #12).", "ask `@someone` (see `#12`)."),
        ("at https://example.org/a_b, use **kwargs", "at `https://example.org/a_b`, use `**kwargs`"),
    ],
)
def test_prose_reads_well_and_notifies_nobody(text, written):
    assert prose(text) == written


def test_a_signature_needs_no_entities():
    signature = "def f(a: dict[str, int] | None = {}, *b, c='<\\n>') -> None"
    assert code(signature) == f"`{signature}`"


def test_a_link_cannot_become_an_image():
    parts = [("look!", False, None), ("here", True, Place("a.py"))]
    assert "<img" not in on_github(phrase(parts, lambda text, _: f"[{text}](#f)"))


@pytest.mark.parametrize("ticks", [3, 15, 16, 300])
def test_no_line_closes_its_fence(ticks):
    lines = ["`" * ticks, " " + "`" * ticks, "<b>x</b>"]
    page = markdown_html(fence(lines, "text", 2000))
    assert page == '<pre class="wl-quote" tabindex="0">' + html.escape("\n".join(lines)) + "</pre>\n"
