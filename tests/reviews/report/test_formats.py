import re
from html import unescape

import pytest
from cmarkgfm import Options, github_flavored_markdown_to_html
from hypothesis import given, settings
from hypothesis import strategies as st

from wheelog.formats.markdown.assets import Templates
from wheelog.reviews.report.machine import review_annotations
from wheelog.reviews.report.markdown import review_markdown
from wheelog.reviews.report.text import review_text
from wheelog.reviews.results import (
    Change,
    Impact,
    NotReviewed,
    PackageFinding,
    Remedy,
    RemedyNote,
    Review,
    Searched,
)

TEMPLATES = Templates(None)
FORMATS = {
    "text": lambda review, most: review_text(review, False, most, unfolded=True),
    "markdown": lambda review, most: review_markdown(review, TEMPLATES, most),
}


def impact(symbol, category, line, user="user"):
    return Impact("lib", "1.0", "2.0", symbol, category, "is gone", user, "a/b.py", line, f"{symbol}()")


def large(size):
    return Review(
        "old",
        "new",
        False,
        tuple(Change(f"package{n}", "1", "2", "upgraded", "adds `x`", True, ()) for n in range(size)),
        (
            *(impact("lib.common", "breaking", n + 1) for n in range(size)),
            impact("lib.rare", "breaking", 1),
            *(impact(f"lib.old{n}", "deprecated", 1) for n in range(size)),
        ),
        searched=Searched(own_files=1),
    )


def holding(text):
    """With the text in every field that a lock or a release fills."""
    return Review(
        text,
        text,
        False,
        (Change("lib", "1", "2", "upgraded", text, False, ("user",)),),
        (
            Impact("lib", "1", "2", text, "breaking", text, None, text, 1, text, f"{text}!"),
            Impact("lib", "1", "2", text, "breaking", text, "user", text, 1, text),
            Impact("lib", "1", "2", text, "unsure", text, "user", text, 1, text),
        ),
        (PackageFinding("lib", text, "changed-source", text, 1, text),),
        (NotReviewed(text, text, failed=True),),
        searched=Searched(text, 1),
        remedies=(Remedy("hold", "lib", text),),
        remedy_notes=(RemedyNote("upgrade", "user", text),),
    )


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("most", [500, 900, 5000])
def test_a_short_report_keeps_what_matters_and_counts_the_rest(format, most):
    text = FORMATS[format](large(100), most)
    assert len(text) <= most and "lib.common" in text and "run your tests" in text
    assert most == 500 or "lib.rare" in text
    left_out = int(re.search(r"Left out to fit [\d,]+ characters: (\d+) impacts", text)[1])
    assert left_out + text.count("a/b.py") == 201


def test_markdown_fits_a_comment_by_default():
    assert 60_000 < len(FORMATS["markdown"](large(500), None)) <= 65_536


_PIECES = [
    "@team",
    "#12",
    "`",
    "``",
    "<b>",
    "[a](b)",
    "|",
    "\n",
    "\x1b[2J",
    "https://example.org",
    " ",
    "x",
    "-->",
    "%0A",
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(_PIECES), min_size=1, max_size=5).map("".join))
def test_foreign_text_stays_text_and_notifies_nobody(text):
    html = github_flavored_markdown_to_html(
        FORMATS["markdown"](holding(text), None), Options.CMARK_OPT_UNSAFE
    )
    outside = re.sub(r"<code>.*?</code>", "", html)
    assert not re.search(r"@team|#12", unescape(outside))
    tags = "h1 h2 h3 p ul li em strong table thead tbody tr th td"
    assert set(re.findall(r"<(\w+)", outside)) <= set(tags.split())
    assert (html.count("<td>"), html.count("<h2>")) == (4, 6)

    plain = FORMATS["text"](holding(text), None)
    assert "\x1b" not in plain and plain.count("\n") == FORMATS["text"](holding("x"), None).count("\n")
    assert review_annotations(holding(text)).count("\n") == 8


def test_annotations_stand_on_own_lines_or_else_on_the_lock():
    impacts = impact("lib.a", "breaking", 7, None), impact("lib.%", "deprecated", 9)
    review = Review("old", "sub/uv.lock", False, impacts=impacts, searched=Searched("sub,dir"))
    assert review_annotations(review).splitlines()[:2] == [
        "::error file=sub%2Cdir/a/b.py,line=7,title=breaking%3A lib 1.0 → 2.0::lib.a is gone",
        "::notice file=sub/uv.lock,line=1,title=deprecated%3A lib 1.0 → 2.0::user, a/b.py:9: lib.%25 is gone",
    ]
