"""The Markdown is the page: edits, light pages, the owner's notes and templates."""

import gzip
import re
import shutil
from html import unescape

import cmarkgfm
import markdown
import pytest

from tests.support.archives import numbered_lines, small_history, wheel
from tests.support.running import REPOSITORY, Wheelog, tree
from wheelog.formats.urls import history_folder
from wheelog.site.extension import page_html
from wheelog.site.pages.conversion import DIALECT

PAGE = "out/demo/releases/2.0/index.md"


def generate(wheelog, dist, *more, **options):
    return wheelog("generate", "demo", "--find-links", dist, "--out", "out", "--jobs", 1, *more, **options)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for version, stamp, parameters in (("1.0", 1, "a: int, b=2"), ("2.0", 2, "a: dict[str, int] | None")):
        files = {
            "demo/__init__.py": f"def run({parameters}): ...\n",
            "demo/same.py": f"if {version}: pass\n",
            "demo/same.txt": f"if {version}: pass\n",
            "CHANGES.md": "# 2.0\n````\n```diff\n@@ -1 +1 @@\n-if 1.0: pass\n+if 2.0: pass\n```\n````\n"
            * (stamp - 1),
            **{f"demo/{name}.json.gz": gzip.compress(name.encode(), mtime=stamp) for name in "abc"},
        }
        wheel(folder / "dist", version, files)
    wheelog = Wheelog(folder / "work")
    generate(wheelog, folder / "dist", "--pairs", "2.0...1.0")
    return wheelog.folder


@pytest.fixture
def page(generated, tmp_path):
    shutil.copytree(generated / "out", tmp_path / "out")
    return tmp_path / PAGE


def test_edits_to_prose_a_table_and_a_fence_reach_the_site(page):
    edits = {"## Diffs": "## Diffs\n\nRead **these**.", "Bytes before": "Old size", "+def run(": "+def walk("}
    text = page.read_text()
    for old, new in edits.items():
        text = text.replace(old, new)
    page.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    html = page_html(page)
    for expected in ("Read <strong>these</strong>.", "<th>Old size", "+def walk(a: dict[str, int] | None)"):
        assert expected in html
    assert "<i class=f>run</i>" not in html
    assert "<ins><p><i>if</i>" in html


def test_equal_fences_keep_their_own_colours_and_a_quoted_one_stays_a_quote(page):
    html = page_html(page)
    assert re.findall(r"<del><p>(.*?)if", html)[:2] == ["<i>", ""]
    assert '<pre class="wl-quote" tabindex="0">```diff\n@@ -1 +1 @@\n-if 1.0: pass' in html
    assert "<!--" not in html


def test_the_markdown_has_no_entities_and_leads_to_lines(page):
    body = page.read_text().partition("\n---\n")[2]
    assert not re.search(r"&#?\w+;", body)
    assert "a: dict[str, int] | None" in body.partition("## RECORD")[0]
    html = page_html(page)
    anchor = re.search(r'<a href="#(f-\w+-R1)"><code>demo.run', html)[1]
    assert f'id="{anchor}"' in html


def test_github_and_the_site_read_every_page_alike(generated):
    def pieces(html):
        html = re.sub(r"(?<=<t[dh]) [^>]*|\n", "", html)
        return list(map(unescape, re.split("(<[^>]*>)", html)))

    pages = sorted((generated / "out").rglob("*.md"))
    assert len(pages) > 15
    for path in pages:
        text = path.read_text("utf-8").partition("\n---\n")[2]
        github = cmarkgfm.github_flavored_markdown_to_html(text, cmarkgfm.Options.CMARK_OPT_UNSAFE)
        github = re.sub(r'<pre lang="(\w+)"><code>', r'<pre><code class="language-\1">', github)
        assert pieces(DIALECT.html(text)) == pieces(github), path


def test_a_headline_stands_on_the_page_in_its_description_and_on_the_timelines(generated, wheelog):
    headline = wheelog.json("diff", *sorted((generated.parent / "dist").iterdir()))["headline"]
    assert "`run`" in headline
    marked = re.sub("`(.*?)`", r"<code>\1</code>", headline)
    for name in (PAGE, "out/demo/index.md", "out/index.md"):
        assert marked in page_html(generated / name)
    assert headline in re.search("description: (.*)", (generated / PAGE).read_text("utf-8"))[1]


def test_a_files_history_names_the_definitions_that_changed(generated):
    html = page_html(generated / "out/demo" / history_folder("demo/__init__.py") / "index.md")
    assert re.search(r'id="v-2.0".*>modified</span> in <code>run</code><td>', html)


def test_recompressed_members_take_one_line(page):
    html = page_html(page)
    assert "3 gzip members were only recompressed" in html
    assert ".json.gz" not in html.partition("folded: raw RECORD")[0]


def test_a_light_page_keeps_all_but_its_lines(page):
    whole, light = page_html(page), page_html(page, light=True)
    kept = re.compile(r'<div class="wl-summary".*</table>', re.DOTALL)
    assert kept.search(whole)[0] == kept.search(light)[0]
    assert light.count("data-deferred") == light.count('class="wl-file"') == whole.count("--rows:") == 6
    assert "<ins><p>" not in light
    assert set(re.findall(r'href="(changes.diff.*?)"', light)) == {"changes.diff.gz"}
    assert "drawn in your browser" in light
    assert "drawn in your browser" not in whole


def test_damaged_finished_diffs_leave_plain_ones(page, caplog):
    for path in (page.parents[2] / ".wheelog/diffs").iterdir():
        path.write_bytes(path.read_bytes()[:20])
    assert "+def run(" in page_html(page)
    assert "Run `wheelog generate`" in caplog.text


def test_a_reversed_pair_says_so(page):
    assert "is a downgrade" in page_html(page.parents[2] / "compare/2.0...1.0/index.md")
    assert "is a downgrade" not in page_html(page)


def test_no_other_extension_sees_a_releases_text(page):
    seen = []

    class Spy:
        def run(self, content):
            seen.append(str(content))
            return content

    converter = markdown.Markdown(extensions=["wheelog", "pymdownx.snippets", "smarty"])
    for stage in (converter.preprocessors, converter.postprocessors):
        stage.register(Spy(), "early", 500)
        stage.register(Spy(), "late", -500)
    assert "def run(" in converter.convert(page.read_text("utf-8").partition("\n---\n")[2])
    assert seen == ["['wheelog']", "['wheelog', '', '']", "<p>wheelog</p>", "<p>wheelog</p>"]


def test_other_pages_are_not_ours(tmp_path):
    write(tmp_path / "index.md", '# Mine\n\n<!-- wheelog kind="pair" -->\n')
    assert page_html(tmp_path / "index.md") is None


def test_what_a_long_section_folds_away_is_counted(dist, wheelog):
    for version, parameter in (("1.0", "{}"), ("2.0", "")):
        own = "".join(f"def own{n}({parameter.format(f'p{n}')}): ...\n" for n in range(15))
        shared = "".join(f"def shared{n}({parameter.format('redirects')}): ...\n" for n in range(30))
        wheel(dist, version, {"demo/__init__.py": own + shared})
    generate(wheelog, dist)
    section = page_html(wheelog.folder / PAGE).split("<h2>Breaking changes</h2>")[1].split("<h2")[0]
    assert len(set(re.findall(r"<code>demo\.(\w+)</code>", section))) == 45
    shown, number, hidden = re.split(r"<summary>(\d+) more: demo\.own[^<]*</summary>", section)
    assert int(number) == len(re.findall(r"<code>demo\.", hidden)) == 45 - shown.count("<code>demo.")
    assert re.search(r"30 signatures lose <code>redirects</code>.*<summary>all 30</summary>", section)


def test_notes_open_their_page_in_any_spelling(dist, wheelog):
    small_history(dist)
    note = wheelog.folder / "notes/DEMO/v2.0.0.md"
    write(note, "\ufeff---\r\ntitle: x\r\n---\r\nUpgrade **first**.\r\n\r\n- one\r\n")
    write(note.with_name("1.0.md"), "Where it began.")
    write(note.with_name("3.0.md"), "Not yet.")
    assert "3.0.md is not shown" in generate(wheelog, dist, "--notes-dir", "notes").err
    html = page_html(wheelog.folder / PAGE)
    assert html.index("<p>Upgrade <strong>first</strong>.</p>\n<ul>") < html.index('id="summary"')
    assert "title: x" not in html
    assert "Where it began." in page_html(wheelog.folder / PAGE.replace("2.0", "1.0"))

    before = tree(wheelog.folder / "out")
    write(note, "Second thoughts.")
    generate(wheelog, dist, "--notes-dir", "notes")
    changed = [name for name, data in tree(wheelog.folder / "out").items() if before.get(name) != data]
    assert [name for name in changed if name.endswith(".md")] == ["demo/releases/2.0/index.md"]
    for content, message in (("```\nopen", "leaves a code fence"), (b"caf\xe9", "is not UTF-8")):
        write(note, content)
        assert message in generate(wheelog, dist, "--notes-dir", "notes", status=1).err


def test_templates_scripts_and_styles_can_be_replaced(dist, wheelog):
    small_history(dist)
    own = wheelog.folder / "own"
    generate(wheelog, dist)
    timeline = (REPOSITORY / "templates/pages/timeline.md").read_text()
    write(own / "pages/timeline.md", "\ufeff" + timeline.replace("What changed", "What moved"))
    write(own / "parts/record.md", "No table for {{ comparison.version }}.\n")
    write(own / "styles/9-mine.css", ".wl { color: teal }")
    write(own / "scripts/pages/gap.js", "export function start() {}")
    generate(wheelog, dist, "--templates-dir", "own")
    assert "What moved" in page_html(wheelog.folder / "out/demo/index.md")
    assert "No table for 2.0." in page_html(wheelog.folder / PAGE)
    (assets,) = (wheelog.folder / "out/demo/assets").iterdir()
    assert (assets / "wheelog.css").read_text().endswith("teal }")
    assert (assets / "scripts/pages/gap.js").read_text() == "export function start() {}"
    assert f"assets/{assets.name}/main.js" in page_html(wheelog.folder / PAGE)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("pages/timeline.md", "one\n{% if %}", "timeline.md, line 2: Expected an expression"),
        ("parts/record.md", "\n\n{{ comparison.typo }}", "record.md, line 3: "),
        ("pages/history.md", "{{ 1 / 0 }}", "history.md, line 1: division by zero"),
        ("pages/files.md", b"caf\xe9", "pages/files.md"),
        ("../elsewhere/x", "", "which is no folder"),
    ],
)
def test_a_broken_template_is_named(dist, wheelog, name, text, message):
    small_history(dist, ["1.0", "2.0"])
    write((wheelog.folder / "own" / name).resolve(), text)
    assert message in generate(wheelog, dist, "--templates-dir", "own", status=1).err


def test_pasted_markdown_keeps_what_matters_most(dist, wheelog):
    names = [f"demo/m{number}.py" for number in range(30)]
    old = wheel(dist, "1.0", {"demo/__init__.py": "def gone(): ...\n"})
    new = wheel(
        dist, "2.0", {"demo/__init__.py": ""} | {name: numbered_lines(40, name[5:-3]) for name in names}
    )
    whole = wheelog("diff", old, new, "--format", "markdown").out
    assert "<!--" not in whole
    assert "index.md" not in whole
    assert "Left out" not in whole
    assert wheelog("diff", old, new, "--format", "markdown", "--max-chars", len(whole)).out == whole
    for limit in (500, 5000, len(whole) - 1):
        text = wheelog("diff", old, new, "--format", "markdown", "--max-chars", limit).out
        assert limit * 0.3 < len(text) <= limit
        assert "***breaking*** " in text
        assert int(re.search(r"Left out.* (\d+) diffs?\.", text)[1]) + text.count("\n### ") == 33
        assert all(f'id="{anchor}"' in text for anchor in re.findall(r"\]\(#([\w-]+)", text))
    summary = wheelog("diff", old, new, "--format", "markdown", "--summary").out
    assert "`demo.gone`" in summary
    assert not re.search(r"RECORD|```|\]\(|Left out", summary)
