"""Whole sites: several packages, feeds, and other people's MkDocs sites."""

import html
import re
import shutil

import feedparser

from tests.support.archives import small_history, wheel
from tests.support.links import broken_links
from tests.support.running import REPOSITORY

HOSTILE = "<script>alert(1)</script> ]]> & `x` *y* [z](javascript:1) {{ 7*7 }} {% raw %}"


def test_several_packages_and_one_that_fails(dist, index, wheelog):
    for name in ("demo", "templates"):
        small_history(dist, name=name)
    index.details = {"templates-1.1-py3-none-any.whl": {"upload-time": "2025-06-01T00:00:00Z"}}
    (wheelog.folder / "requirements.txt").write_text("demo==1.0\nmissing\nTemplates\n")
    errors = wheelog("build", "-r", "requirements.txt", status=1).err
    assert "not updated: missing" in errors
    site = wheelog.folder / "site"
    home = (site / "index.html").read_text()
    assert re.findall(r">(\w+ [\d.]+)</a>", home)[:2] == ["templates 1.1", "demo 2.0"]
    assert "because of an error: missing" in home
    assert broken_links(site) == []
    wheelog("build", "demo")
    assert not (site / "templates").exists()


def test_the_feed_parses_cleanly_with_hostile_text(dist, index, wheelog):
    wheel(dist, "1.0", {"CHANGES": ""})
    new = wheel(
        dist, "2.0", {"CHANGES": f"2.0\n~~~\n{HOSTILE}\x1b\uffff\n".encode() + b"\xff\n~~~", "<b>.pth": ""}
    )
    index.details = {new.name: {"yanked": f"{HOSTILE}\x00", "upload-time": "2025-04-01T00:00:00Z"}}
    wheelog("build", "demo", "--site-url", "https://example.org/repo")
    site = wheelog.folder / "site"
    feed = feedparser.parse((site / "demo/feed.xml").read_bytes(), sanitize_html=False)
    assert (feed.bozo, feed.version, feed.feed.updated) == (False, "atom10", "2025-04-01T00:00:00Z")
    assert [entry.link for entry in feed.entries] == [
        f"https://example.org/repo/demo/releases/{v}/" for v in ("2.0", "1.0")
    ]
    content = feed.entries[0].content[0].value
    assert "<script" not in content
    assert html.unescape(content).count(HOSTILE) == 2
    assert "https://example.org/repo/demo/releases/2.0/" in (site / "sitemap.xml").read_text()
    assert (
        '<meta name="description" content="4 files changed'
        in (site / "demo/releases/2.0/index.html").read_text()
    )


def existing_site(wheelog, more=""):
    (wheelog.folder / "docs").mkdir(exist_ok=True)
    (wheelog.folder / "docs/index.md").write_text("# Manual\n\nMy *own* page.\n")
    (wheelog.folder / "mkdocs.yml").write_text(
        f"site_name: Mine\ntheme: {{name: material, font: false}}\n{more}"
    )


def test_an_existing_site_keeps_its_pages_nav_and_search(dist, index, wheelog):
    small_history(dist)
    existing_site(wheelog)
    wheelog("build", "-d", "before", program="mkdocs")
    documented = re.search(
        r"## An existing.*?```yaml\n(.*?)```", (REPOSITORY / "docs/publishing.md").read_text(), re.DOTALL
    )
    existing_site(wheelog, documented[1].replace("flyte", "demo"))
    wheelog("generate")
    wheelog("build", "--strict", program="mkdocs")
    site = wheelog.folder / "site"
    before, after = ((wheelog.folder / name / "index.html").read_text() for name in ("before", "site"))
    assert re.search("<article.*</article>", before, re.DOTALL)[0] in after
    assert "wheelog.css" not in after
    assert "releases/" not in after
    assert "since_2_0" not in (site / "search/search_index.json").read_text()
    assert "<wheelog-page" in (site / "changelog/demo/releases/2.0/index.html").read_text()
    assert broken_links(site) == []


def test_the_markdown_alone_is_a_readable_and_inert_site(dist, index, wheelog):
    (wheelog.folder / "secret.txt").write_text("never included")
    attack = f'-8<- "secret.txt"\n```\n````\n{HOSTILE}\r```\r<script>alert(2)</script>\n'
    wheel(dist, "1.0", {"demo/__init__.py": attack})
    wheel(dist, "2.0", {"demo/__init__.py": "", "a|b`<i>_x_.md": attack, "CHANGES.md": "-" + attack})
    existing_site(wheelog, "markdown_extensions: [md_in_html, pymdownx.snippets, pymdownx.superfences]\n")
    wheelog("generate", "demo")
    wheelog("build", "--strict", program="mkdocs")
    page = (wheelog.folder / "site/changelog/demo/releases/2.0/index.html").read_text()
    text = html.unescape(re.sub("<[^>]*>", "", page))
    assert "never included" not in page
    assert "<script>alert" not in page
    for expected in ("demo/__init__.py", "a|b`<i>_x_.md", HOSTILE, "RECORD summary"):
        assert expected in text
    assert broken_links(wheelog.folder / "site") == []


def test_missing_html_warns_once_and_keeps_the_markdown(dist, index, wheelog):
    small_history(dist)
    existing_site(wheelog, "markdown_extensions: [wheelog]\n")
    wheelog("generate", "demo")
    shutil.rmtree(wheelog.folder / "docs/changelog/demo/.wheelog")
    assert wheelog("build", program="mkdocs").err.count("Run `wheelog generate`") == 1
    assert "since_2_0" in (wheelog.folder / "site/changelog/demo/releases/2.0/index.html").read_text()


def test_this_repositorys_site_builds_strictly(dist, wheelog):
    small_history(dist, ["0.2.0b26", "0.2.0b28", "2.0.0b25", "2.0.0b28"], name="flyte")
    shutil.copy(REPOSITORY / "mkdocs.yml", wheelog.folder)
    for folder in ("docs", "templates/theme"):
        shutil.copytree(
            REPOSITORY / folder, wheelog.folder / folder, ignore=shutil.ignore_patterns("changelog")
        )
    assert "warning" not in wheelog("build", "--find-links", dist).err
    assert (wheelog.folder / "site/changelog/flyte/compare/2.0.0b25...2.0.0b28/changes.diff").is_file()
    assert broken_links(wheelog.folder / "site") == []


def test_the_home_page_names_the_newest_final_release_first(dist, wheelog):
    wheelog("generate", "demo", "--find-links", small_history(dist, ["1.0", "2.0.dev1"]), "--out", "out")
    assert "2 releases, up to 1.0 (pre-release 2.0.dev1)" in (wheelog.folder / "out/index.md").read_text()
