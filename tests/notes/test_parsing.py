"""Notes stay whole and readable, and never become markup of their own."""

import re
from html import unescape

import cmarkgfm
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wheelog.formats.markdown.notes import no_link, notes_html, notes_markdown, split_long, web_link
from wheelog.notes.advisories import advisories_in
from wheelog.notes.files import read_notes
from wheelog.notes.parsing import parse_notes
from wheelog.site.pages.conversion import markdown_html


def shown(text, markup):
    html = notes_html(parse_notes(text, "", markup), web_link)
    return re.sub(r"\n|</?blockquote>", "", html)


@pytest.mark.parametrize(
    ("markup", "text", "expected"),
    [
        (
            "markdown",
            "**Fixed**\n- a `b`\n  1. c",
            "<p><strong>Fixed</strong></p><ul><li>a <code>b</code><ol><li>c</li></ol></li></ul>",
        ),
        ("markdown", "{meth}`~a.B.c` and __init__", "<p><code>c</code> and <code>__init__</code></p>"),
        ("markdown", "![logo](https://example.org/a.png) [x](javascript:y) <!-- z -->", "<p>logo x</p>"),
        ("markdown", "[x](https://example.org/?a&b)", '<p><a href="https://example.org/?a&amp;b">x</a></p>'),
        ("rst", "See :ghsa:`2g68-c3qc-8985`, :ref:`this <x>`.", "<p>See GHSA-2g68-c3qc-8985, this.</p>"),
        (
            "rst",
            "`x <https://example.org/>`_ `y <file:///a>`_",
            '<p><a href="https://example.org/">x</a> y</p>',
        ),
        (
            "rst",
            ".. code-block:: python\n   :linenos:\n\n   a = 1",
            '<pre><code class="language-text">a = 1</code></pre>',
        ),
        ("rst", ".. warning:: Mind\n   this.", "<p>Warning: Mind this.</p>"),
        ("rst", ".. change::\n    :tags: bug\n\n    Fixed ``a``.", "<ul><li>Fixed <code>a</code>.</li></ul>"),
        ("rst", ".. raw:: html\n\n   <b>x</b>\n\n.. image:: a.png\n\nend", "<p>end</p>"),
    ],
)
def test_what_a_reader_sees(markup, text, expected):
    assert shown(text, markup) == expected


@pytest.mark.parametrize(
    "form", [".. include:: {}", ".. csv-table::\n   :file: {}", ".. |a| include:: {}\n\n|a|"]
)
def test_no_file_is_included(tmp_path, form):
    (tmp_path / "own.txt").write_text("swordfish")
    assert "swordfish" not in shown(form.format(tmp_path / "own.txt"), "rst")


def test_a_link_finds_its_target_at_the_end_of_the_file():
    text = b"## 2.0\n- see [it]\n## 1.0\n- a\n\n[it]: https://example.org/it"
    note = read_notes({"NEWS.md": text}, "demo").sections["2.0"]
    assert parse_notes(note.text, note.targets, note.markup)[0].runs[1].url == "https://example.org/it"


@pytest.mark.parametrize("markup", ["markdown", "rst"])
def test_deep_nesting_loses_no_word(markup):
    text = "".join(f"{'  ' * depth}- w{depth}\n\n" for depth in range(300))
    assert set(re.findall(r"w\d+", shown(text, markup))) == {f"w{depth}" for depth in range(300)}


PIECES = [
    *("<script>x</script>", "<img src=x onerror=y>"),
    *("<!-- <b> -->", "[a](javascript:b)"),
    "![a](https://example.org/i)",
    *("@someone", "#123", "GH-12", "https://example.org/pull/1", "[#1](https://example.org/1)", "\x1b[31m"),
    *("\n", "\n\n", "\n- ", "\n    ", "\n```\n", "`", "``", "**"),
    *("_", "!", "[", "](", ")", "<", "&", "\\", " ", "word"),
    *("\n\n.. note::\n\n   ", "::\n\n  ", ":pr:`1`", "\n====\n", "| a |\n|---|\n", "> "),
]  # fmt: skip
OWN_TAGS = {"blockquote", "p", "ul", "ol", "li", "code", "pre", "strong", "a"}


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from(["markdown", "rst"]))
def test_no_notes_make_markup_or_mentions(text, markup):
    blocks = parse_notes(text, "", markup)
    page = markdown_html(notes_markdown(blocks, web_link))
    assert set(re.findall(r"<([^\s/>]+)", page)) <= OWN_TAGS and "\x1b" not in page
    assert all(url.startswith("https://") for url in re.findall(r'<a href="([^"]*)', page))
    comment = cmarkgfm.github_flavored_markdown_to_html(
        notes_markdown(blocks, no_link), cmarkgfm.Options.CMARK_OPT_UNSAFE
    )
    assert set(re.findall(r"<([^\s/>]+)", comment)) <= OWN_TAGS - {"a"}
    assert not re.search(r"@\w|#\d|GH-\d", unescape(re.sub(r"(?s)<code.*?</code>", "", comment)))


def test_long_notes_fold_between_two_points():
    blocks = parse_notes("### Fixed\n- a point\n  - and its detail\n" * 40, "", "markdown")
    first, rest = split_long(blocks)
    assert (*first, *rest) == blocks and rest[0].kind == "heading"
    assert split_long(blocks[:6]) == (blocks[:6], ())


def test_advisories_in_any_spelling():
    text = b"1.0\n- cve-2024-47081, :cve:`2019-14232`, {ghsa}`2G68-c3qc-8985`,"
    text += b" PYSEC-2023-74, CVE-2024-47081; XCVE-2020-1"
    assert advisories_in(read_notes({"NEWS": text}, "demo").sections.values()) == (
        *("CVE-2024-47081", "CVE-2019-14232", "GHSA-2g68-c3qc-8985", "PYSEC-2023-74"),
    )
