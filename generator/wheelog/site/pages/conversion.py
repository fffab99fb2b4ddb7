"""A page's Markdown as HTML: GitHub's dialect, and a few conventions that docs/templates.md lists.

A release's `<` and `>` are escaped by the time the rules below see its text, but its quotes are not.
So each rule starts at a tag.
"""

import re
from collections import defaultdict
from html import escape, unescape

import pyromark

from wheelog.formats.markdown.escaping import JOINER, quoted
from wheelog.formats.markdown.finished import Finished, fence_key
from wheelog.model.keys import key_of

DIALECT = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH)
_FRAME_VALUE = r""" ([\w-]+)=("[^"]*"|'[^']*')"""
_FIRST_COMMENT = re.compile(rf"\s*<!-- wheelog((?:{_FRAME_VALUE})+) -->")
_FENCE = re.compile(r"^(```+)[^`\n]*\n(?:.*\n)*?\1$", re.MULTILINE)
_ATTRIBUTES = r'<!-- ([\w-]+="[^>]*) -->'
_TABLE = re.compile(r'<table class="wl-.*?</table>', re.DOTALL)
_LINE_LINK = re.compile(r'<a href="#(f-\w+)" title="(old )?line (\d+)"')
_FILE = re.compile(
    r'<h3 class="wl-file"([^>]*)><a id="(f-\w+)"></a><code>(.*)</h3>\n(?:<p>(<a .*</a>)</p>\n)?'
    r"((?:.*\n)*?)(?=<h[23]|</div></div>|\Z)"
)
_FOLDED = re.compile(r'<details markdown="1"><summary>(.*)</summary>\n((?s:.*))</details>\n')
_DIFF = re.compile(r"<!-- diff (\d+) -->\n")
# In order: each may rely on those before it.
_RULES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (rf"{_ATTRIBUTES}\n<(\w+)", r"<\2 \1"),
        (r"<!-- fold -->\n<p>(.*)</p>", r'<details class="wl-more"><summary>\1</summary>'),
        (r"<!-- /fold -->", "</details>"),
        (r"<!-- (<(?s:.*?)) -->", r"\1"),
        (r'<a href="index\.md', '<a href="./'),
        (r'(<a href="[^":?#]*/)index\.md', r"\1"),
        (r'(<a href="[^":?#]*)\.md(?=[?#"])', r"\1/"),
        (r"<em><strong>([a-z -]+)</strong></em>", r'<span class="wl-label" data-is="\1">\1</span>'),
        (
            r"(\+[\d,]+) (−[\d,]+)(?![^<]*>)",
            r'<span class="wl-plus">\1</span> <span class="wl-minus">\2</span>',
        ),
        (r'<a (href="[^"]*">← )', r'<a class="wl-button" rel="prev" \1'),
        (r'<a (href="[^"]*">[^<]* →</a>)', r'<a class="wl-button" rel="next" \1'),
        (r"<li>was <code>(.*)</code></li>", r"<del>\1</del>"),
        (r"<li>now <code>(.*)</code></li>", r"<ins>\1</ins>"),
        (
            r"<ul>\n((?:<(?:del|ins)>.*\n)+)</ul>",
            r'<details class="wl-signature"><summary>signature</summary>\1</details>',
        ),
        (r'<pre><code class="language-text">([^<]*)\n</code>', r'<pre class="wl-quote" tabindex="0">\1'),
    )
]


def markdown_html(text: str) -> str:
    """Convert Markdown that follows the conventions to HTML, without a page's frame."""
    html = DIALECT.html(text)
    for pattern, replacement in _RULES:
        html = pattern.sub(replacement, html)
    return _TABLE.sub(_lean_table, html).replace(JOINER, "")


def read_frame(text: str) -> dict[str, str] | None:
    """Return the values in a page's first comment, or None if the text is not one of wheelog's pages."""
    comment = _FIRST_COMMENT.match(text)
    return comment and {name: unescape(value[1:-1]) for name, value in re.findall(_FRAME_VALUE, comment[1])}


def convert_page(text: str, finished: Finished, light: bool = False) -> str:
    """Convert a page, less its front matter, to HTML. A light page leaves its diffs to the browser."""
    diffs: list[tuple[str, int]] = []
    waiting = {key: iter(htmls) for key, htmls in finished.items()}

    def set_aside(fence: re.Match[str]) -> str:
        html = next(waiting.get(fence_key(fence[0]), iter(())), None)
        if html is None:
            return fence[0]
        diffs.append(("" if light else html, fence[0].count("\n") - 1))
        return f"<!-- diff {len(diffs) - 1} -->"

    frame = read_frame(text) or {}
    text = _FENCE.sub(set_aside, text.partition("-->")[2])
    html = re.sub(r"<!-- light: (.*) -->", r"\1" if light else "", markdown_html(text))
    if light:
        html = html.replace('href="changes.diff">changes.diff<', 'href="changes.diff.gz">changes.diff.gz<')
    html = re.sub("<h1>.*</h1>", _quiet_file_names, html, count=1)
    html = _with_files(html, diffs)
    html = _DIFF.sub(lambda diff: f'<div class="wl-code">{diffs[int(diff[1])][0]}</div>', html)
    assets = escape(frame.get("root", "").removeprefix("./") + frame.pop("assets", ""))
    frame.pop("diffs", None)
    # By this a cached page tells that the host has another (see `reloadIfStale`).
    frame["digest"] = key_of(assets, frame, html)[:16]
    data = "".join(f" data-{name}={quoted(value)}" for name, value in frame.items())
    # The script is async, so that it waits for neither the theme's script nor the end of the document.
    # It may then start after the theme's, so its turn at `popstate` is reserved (see `stayInPage`).
    return (
        f'<link rel="stylesheet" href="{assets}wheelog.css">\n'
        f'<wheelog-page class="wl"{data}>\n{html}</wheelog-page>\n'
        "<script>onpopstate??=()=>{}</script>"
        f'<script type="module" async src="{assets}main.js"></script>\n'
    )


def _quiet_file_names(heading: re.Match[str]) -> str:
    return re.sub(r"(?<=\w)(__[\w.-]+\.whl|\.t[\w.]*[zr2]\b|\.zip\b)", r"<span>\1</span>", heading[0])


def _lean_table(table: re.Match[str]) -> str:
    """Drop the tags that a browser implies, and make a row that starts in bold the footer."""
    html = re.sub(r'</t[dhr]>|(?<=<t[dh]) style="[^"]*"', "", table[0])
    html = re.sub(rf"<tr>(.*?) ?{_ATTRIBUTES}", r"<tr \2>\1", html) if "<!--" in html else html
    return html.replace("<tr><td><strong>", "<tfoot><tr><td><strong>").replace("</tbody>", "")


def _with_files(html: str, diffs: list[tuple[str, int]]) -> str:
    """Turn each file's heading, with what follows it, into a section that folds."""
    line_anchors = defaultdict(set)

    def link_to_line(link: re.Match[str]) -> str:
        anchor = f"{link[1]}-{'L' if link[2] else 'R'}{link[3]}"
        line_anchors[link[1]].add(anchor)
        return f'<a href="#{anchor}"'

    def section(file: re.Match[str]) -> str:
        attributes, anchor, title, links, body = file.groups("")
        if folded := _FOLDED.search(body):
            title += f' <span class="wl-why">{folded[1]}</span>'
            body = body.replace(folded[0], folded[2])
        if diff := _DIFF.search(body):
            lines, rows = diffs[int(diff[1])]
            attributes += f' style="--rows:{rows}"' + " data-deferred" * (not lines)
        elif "<pre" not in body:
            body += '<div class="wl-code"></div>'
        # Without scripts, a link to a line leads to its file.
        targets = "".join(f'<a id="{line}"></a>' for line in sorted(line_anchors[anchor]))
        body = body.replace("<p>", '<p class="wl-remark">')
        return (
            f'<section class="wl-file" id="{anchor}"{attributes}>{targets}'
            f'<div class="wl-file-links">{links}</div><details{"" if folded else " open"}>'
            f'<summary><code class="wl-file-name">{title}</summary>{body}</details></section>\n'
        )

    return _FILE.sub(section, _LINE_LINK.sub(link_to_line, html))
