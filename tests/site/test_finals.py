"""A final release speaks from the final before it: in `log`, in its document, on its page and in the feed."""

import re

import pytest

from tests.support.links import broken_links
from tests.support.running import tree
from tests.support.trees import publish, write_prereleased
from wheelog.formats.markdown.escaping import JOINER
from wheelog.formats.urls import file_anchor
from wheelog.site.pages.conversion import DIALECT


def by_version(wheelog, *options):
    return {one["version"]: one for one in wheelog.json("log", "demo", *options)["releases"]}


def test_a_final_s_headline_is_that_of_its_whole_range(index, wheelog):
    write_prereleased(index)
    releases = by_version(wheelog)
    assert {
        version: one["since"] for version, one in releases.items() if one["since"] != one["previous"]
    } == {"2.0": "1.1"}
    whole, step = (wheelog.json("diff", "demo", old, "2.0")["headline"] for old in ("1.1", "2.0rc1"))
    assert releases["2.0"]["headline"] == whole != step
    assert f"Since 1.1: {whole}\n" in wheelog("log", "demo").out
    for options in (("--last", "3"), ("--versions", ">=2.0a1")):
        assert by_version(wheelog, *options)["2.0"] == releases["2.0"]


def test_a_final_speaks_from_a_backport_that_came_during_its_pre_releases(index, wheelog):
    for day, version in enumerate(["1.0", "2.0a1", "1.1", "2.0", "1.2"]):
        publish(index, version, 2 * day, f"def of_{day}(): ...\n")
    final = by_version(wheelog)["2.0"]
    assert final["since"] == by_version(wheelog, "--no-pre")["2.0"]["previous"] == "1.1"
    assert final["headline"] == wheelog.json("diff", "demo", "1.1", "2.0")["headline"]
    wheelog("build", "demo")
    assert "from=1.1" in (wheelog.folder / "site/demo/releases/2.0/index.html").read_text()
    assert not broken_links(wheelog.folder / "site", "/")


def test_an_unreadable_final_is_passed_over_and_a_first_final_keeps_its_pair(index, wheelog):
    for day, version in enumerate(["1.0a1", "1.0", "1.1", "2.0a1", "2.0"]):
        path = publish(index, version, 2 * day, f"def of_{day}(): ...\n")
        if version == "1.1":
            path.write_text("not an archive")
    since = {version: one["since"] for version, one in by_version(wheelog).items()}
    assert since == {"1.0a1": None, "1.0": "1.0a1", "1.1": None, "2.0a1": "1.0", "2.0": "1.0"}
    assert by_version(wheelog, "--last", "2")["2.0"]["since"] == "1.0"


@pytest.mark.parametrize("options", [(), ("--last", "3")])
def test_the_page_and_the_feed_summarise_the_range_above_the_pair_s_diffs(index, wheelog, options):
    write_prereleased(index)
    wheelog("build", "demo", *options)
    site = wheelog.folder / "site"
    summary, pair = (site / "demo/releases/2.0/index.html").read_text().split('id="last-step"')
    assert "Since 1.1:" in summary
    assert "demo.old" in summary
    assert "2.0rc1 → 2.0" in pair
    assert file_anchor("demo/__init__.py") not in pair
    assert 'href="#f-' not in summary
    assert ("from=1.1" in summary, "at=1.1" in summary) == (not options, not options)
    assert ("wheelog diff demo 1.1 2.0" in summary) == bool(options)
    assert not broken_links(site, "/")
    feed = (site / "demo/feed.xml").read_text()
    entry = feed.split("<id>urn:wheelog:demo:2.0</id>")[1].split("</entry>")[0]
    assert "Since 1.1: removes" in entry
    assert "releases/2.0/#f-" not in entry


def test_an_update_equals_a_cold_build(index, wheelog):
    publish(index, "1.0", 0, "def old(): ...\n")
    publish(index, "2.0a1", 10, "def new(): ...\n")
    wheelog("generate", "demo", "--out", "warm", "--last", "2")
    publish(index, "2.0", 20, "def new(): ...\n")
    wheelog("generate", "demo", "--out", "warm", "--last", "2")
    wheelog("generate", "demo", "--out", "cold", "--last", "2", "--cache-dir", "fresh")
    assert tree(wheelog.folder / "warm/demo") == tree(wheelog.folder / "cold/demo")


def test_the_document_has_plain_lists_newest_first(index, wheelog):
    write_prereleased(index)
    markup = "<img src=x> [link](https://example.org) # @someone"
    files = {
        "demo/__init__.py": f"def run(a={markup!r}): ...\n",
        "demo/CHANGES.md": f"# 3.0\n```\n{markup}\n",
    }
    path = publish(index, "3.0", 90, files)
    index.details[path.name]["yanked"] = markup
    text = wheelog("log", "demo", "--format", "markdown").out
    html = DIALECT.html(text).replace(JOINER, "")
    versions = [heading.split()[0] for heading in re.findall("<h2>(.*)</h2>", html)]
    assert versions == list(by_version(wheelog))[::-1]
    final = text.split("## 2.0 (2024-02-10)\n\n")[1].split("\n## ")[0]
    assert final.startswith("Since 1.1: removes")
    assert re.search(r"(?m)^- .*`demo\.old`", final)
    assert "&lt;img" in html
    plain = {"h1", "h2", "h3", "p", "ul", "li", "em", "strong", "code", "pre", "blockquote"}
    assert set(re.findall(r"<([\w!]+)", html)) <= plain


@pytest.mark.parametrize("extra", [("core.py",), ("-S", "run"), ("--symbol", "run"), ("-p",)])
def test_the_document_is_of_the_whole_package(wheelog, extra):
    said = wheelog.error("log", "demo", *extra, "--format", "markdown", status=2)
    assert "takes no PATH, -S, --symbol or --patch" in said
