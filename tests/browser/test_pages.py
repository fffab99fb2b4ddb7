"""Every kind of page: accessible, quiet, fit for a phone, and safe from a release's text."""

import re
from urllib.parse import urljoin

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.archives import numbered_lines, wheel
from tests.support.browser import in_modules, ready, served
from tests.support.links import broken_links
from tests.support.running import tree
from wheelog.formats.urls import file_anchor, history_folder
from wheelog.model.text import visible
from wheelog.site.pages.charts import FEWEST_SLOTS

PAGES = [
    *(
        "../",
        "",
        "files/",
        "releases/1.0/",
        "releases/1.1/",
        "releases/1.2/",
        "releases/2.0/",
        "releases/2.1/",
    ),
    *("compare/1.0...2.0/", "compare/?from=1.0&to=2.0", "search/?find=fetch", "../404.html"),
    f"{history_folder('demo/_core.py')}?at=2.0#L3",
    f"files/unchanged/?file={history_folder('demo/__init__.py').split('/')[1]}&at=2.0",
]


@pytest.mark.parametrize("path", PAGES)
def test_accessible_in_light_and_dark_and_fit_for_a_phone(demo, visit, path):
    for scheme, width in (("light", 390), ("dark", 1280)):
        page = visit(demo.url + path, width=width, color_scheme=scheme)
        page.wait_for_load_state("networkidle")
        assert (
            page.get_attribute("body", "data-md-color-scheme")
            == {"light": "default", "dark": "slate"}[scheme]
        )
        page.evaluate("document.querySelectorAll('article details').forEach((one) => { one.open = true })")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        expect(page.locator("input[type=search], .md-search__input")).to_have_count(1)
        violations = Axe().run(page).response["violations"]
        serious = [one for one in violations if one["impact"] in ("serious", "critical")]
        assert [
            (one["id"], one["nodes"][0]["html"], one["nodes"][0]["failureSummary"]) for one in serious
        ] == []


def test_no_link_or_anchor_is_broken(demo):
    assert broken_links(demo.site) == []


def test_diffs_read_without_javascript(demo, visit):
    page = visit(f"{demo.url}releases/1.1/", scripts=False)
    line = page.locator(".wl-code ins p", has_text="import faulthandler")
    expect(line).to_be_visible()
    expect(line.locator("i")).to_have_text("import")
    hunk = page.locator(".wl-code .h", has_text="@@ -41,7 +41,9 @@")
    expect(hunk).to_have_css("counter-set", "o 40 n 40")
    expect(line).to_have_css("counter-increment", "n 1")
    expect(page.locator(".wl-file").last).to_contain_text("folded: raw RECORD")
    expect(page.locator(".wl-file", has_text="logo.png").first).to_contain_text("Binary file: 4 B, sha256 ")
    expect(page.locator(".wl-pickers")).to_be_hidden()


@pytest.mark.parametrize("path", ["releases/2.0/", "compare/?from=1.1&to=2.0"])
def test_a_releases_text_stays_text(demo, visit, path):
    page = visit(demo.url + path)
    name = rf"{demo.hostile}\x1b\n.pth"
    summary = page.locator(".wl-summary")
    for text in (f"2.0 is yanked: {demo.hostile}", f"licence {demo.hostile}", name):
        expect(summary).to_contain_text(text)
    expect(summary.locator(".wl-authors pre")).to_have_text(demo.hostile)
    expect(summary.locator(".wl-authors")).to_contain_text("b c l {{ 7*7 }} {% x %} &")
    page.locator(".wl-record a", has_text=".pth").click()
    file = page.locator(".wl-file", has_text=".pth").first
    expect(file.locator(".wl-file-name")).to_have_text(name)
    expect(file.locator("ins")).to_have_text([rf"{demo.hostile}\x1b[2J", "</div></script>"])
    assert page.locator("article img").count() == 0
    file.get_by_text("History").click()
    expect(ready(page).locator("h1")).to_have_text(name)
    assert page.title().startswith(name)
    for other, text in (("", demo.hostile), ("files/", name), ("search/?find=onerror", name)):
        page.goto(demo.url + other)
        expect(page.locator("wheelog-page")).to_contain_text(text)
        assert page.locator("img").count() == 0


def test_both_languages_spell_the_same_characters(demo, visit):
    codes = [*range(0x3200), 0xDC80, 0xD800, *range(0xFE00, 0x10000), 0xE0001, 0xE01F0]
    spelled = in_modules(
        visit(demo.url), "lib/text", "return x.map((code) => m.visible(String.fromCodePoint(code)))", codes
    )
    assert spelled == [visible(chr(code)) for code in codes]


def test_the_timeline_filters_and_compares(demo, visit):
    page = visit(demo.url)
    shown = page.locator(".wl-rows tr:visible td:first-child")
    expect(shown).to_have_text(["2.1", "2.0", "1.2", "1.1", "1.0"])
    for topic, versions in (
        ("breaking", ["2.0"]),
        ("dependencies", ["2.0"]),
        ("findings", ["2.1", "2.0", "1.1"]),
    ):
        page.check(f"[value={topic}]")
        expect(shown).to_have_text(versions)
        page.uncheck(f"[value={topic}]")
    expect(page.locator("[data-topics=findings] small")).to_have_text("3")
    expect(page.locator("[value=deprecated]")).to_have_count(0)
    page.select_option("[name=from]", "1.0")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("h1")).to_have_text("demo 1.0__py3-none-any.whl → 2.1.tar.gz")


def test_a_filtered_timeline_comes_back_as_it_was_left(demo, visit):
    page = visit(demo.url)
    page.check("[value=breaking]")
    page.evaluate("window.kept = true")
    page.locator(".wl-rows tr:visible a").click()
    expect(page.locator("h1")).to_contain_text("→ 2.0")
    page.go_back()
    assert ready(page).evaluate("window.kept") is None  # not from the back/forward cache
    expect(page.locator(".wl-rows tr:visible td:first-child")).to_have_text(["2.0"])
    expect(page.locator("[value=breaking]")).to_be_checked()
    expect(page.locator(".wl-topics output")).to_have_text("1 of 5 releases")


def test_a_bar_of_the_chart_names_its_release_and_leads_there(demo, visit):
    page = visit(demo.url)
    chart = page.locator(".wl-chart svg")
    width = chart.bounding_box()["width"]
    chart.hover(position={"x": width * (1 - 1.5 / FEWEST_SLOTS), "y": 40})
    expect(page.locator("figcaption")).to_have_text(re.compile(r"^2\.0 .*\+9\d\d"))
    page.mouse.down()
    page.mouse.up()
    expect(page).to_have_url(f"{demo.url}releases/2.0/")


@pytest.mark.parametrize("path", ["releases/2.0/", "compare/?from=1.0&to=2.0"])
def test_a_fresh_tab_opens_at_the_diffs_and_the_toolbar_stays_in_reach(demo, visit, path):
    page = visit(f"{demo.url}{path}#diffs")
    expect(page.locator("#diffs")).to_be_in_viewport()
    assert page.locator("#diffs").bounding_box()["y"] < 150
    page.mouse.wheel(0, 2500)
    expect(page.locator("#diffs")).not_to_be_in_viewport()
    expect(page.get_by_role("button", name="Side by side")).to_be_in_viewport(ratio=1)


def test_a_phone_shows_one_column_and_the_sites_navigation(demo, visit):
    page = visit(f"{demo.url}releases/1.1/#{file_anchor('demo/_core.py')}")
    page.get_by_role("button", name="Side by side").click()
    expect(page.locator(".wl-sides").first).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 800})
    line = page.locator(".a ins", has_text="import faulthandler")
    page.locator(f"#{file_anchor('demo/_core.py')}").scroll_into_view_if_needed()
    expect(page.locator(f"#{file_anchor('demo/_core.py')} .wl-sides")).to_have_count(0)
    assert line.bounding_box()["width"] > 280
    page.locator(".md-header [for=__drawer]").click()
    page.locator(".md-nav--primary a").click()
    expect(page.locator("h1")).to_have_text("Release changes")


@pytest.mark.parametrize("path", ["../", "", "releases/2.0/", history_folder("demo/_core.py")])
def test_a_feed_reader_finds_the_feed_from_any_page(demo, path):
    head = (demo.site / "demo" / path / "index.html").read_text("utf-8").partition("</head>")[0]
    (href,) = re.findall(r'<link rel="alternate" type="application/atom\+xml"[^>]* href="(.*?)"', head)
    assert urljoin(urljoin(demo.url, path), href) == f"{demo.url}feed.xml"


def test_light_pages_draw_the_same_diffs_and_say_so(dist, wheelog, visit):
    for version in range(1, 4):
        wheel(
            dist,
            f"{version}.0",
            {"demo/a.py": numbered_lines(700, f"v{version}"), "demo/b.bin": b"\0" * version},
        )
    site = wheelog.folder / "site"
    shown = []
    for light in (False, True):
        size = sum(map(len, tree(site).values())) if light else 0
        wheelog(
            "build",
            "demo",
            "--find-links",
            dist,
            *["--fit-site-size", "--max-site-size", size - 9000] * light,
        )
        with served(site) as url:
            page = visit(f"{url}demo/releases/2.0/#{file_anchor('demo/a.py')}-R5")
            expect(page.locator(".wl-chosen")).to_have_text("v2_5 = 5")
            expect(page.get_by_text("diffs are drawn in your browser")).to_have_count(int(light))
            patch = page.get_by_role("link", name="changes.diff").first.get_attribute("href")
            assert patch == "changes.diff" + ".gz" * light
            assert (site / "demo/releases/2.0" / patch).is_file()
            shown.append(page.locator(".wl-summary, .wl-record, .a, .d").all_text_contents()[:1402])
    assert shown[0] == shown[1]
    assert "v2_5" not in (site / "demo/releases/2.0/index.html").read_text("utf-8").partition('id="diffs"')[2]


def test_the_file_list_filters_and_sorts(demo, visit):
    page = visit(f"{demo.url}files/")
    shown = page.locator("tr:visible td:first-child a")
    page.fill(".wl-filter", "DEMO\\_")
    expect(shown).to_have_text(["demo/__init__.py", "demo/_core.py"])
    for order in ("changes", "last"):
        page.select_option(".wl-sort", order)
        expect(shown).to_have_text(["demo/_core.py", "demo/__init__.py"])


def test_a_history_opens_diffs_in_place_and_blames_by_release(demo, visit):
    page = visit(demo.url + history_folder("demo/old_name.py"))
    expect(page.locator(".wl-chart svg")).to_be_visible()
    page.get_by_label("Diff of 2.0").click()
    expect(page.locator(".wl-rows ins")).to_have_text(["more = 1"])
    page.get_by_label("File at 2.0").click()
    expect(page.locator(".wl-blame summary")).to_contain_text("demo/new_name.py at 2.0")
    expect(page.locator(".wl-blame .wl-credit")).to_have_text(["1.0", "2.0"])
    page.goto(f"{demo.url}{history_folder('demo/large.py')}?at=1.0")
    expect(page.locator(".wl-blame")).to_contain_text("Release 1.0 does not hold this file")


@pytest.mark.parametrize(
    ("path", "offer", "target"),
    [
        ("demo/compare/1.1...2.1/", "Compare 1.1 with 2.1", "compare/?from=1.1&to=2.1"),
        ("demo/releases/1.1.7/", "The nearest release: demo 1.1", "releases/1.1/"),
        ("Demo/releases/v2.0.0/changes.diff", "The nearest release: demo 2.0", "releases/2.0/"),
        ("demo/files/gone-py-000000000000/", "All files of demo", "files/"),
        ("other/", "All releases of demo", ""),
    ],
)
def test_the_404_page_leads_on(demo, visit, path, offer, target):
    page = visit(urljoin(demo.url, f"../{path}"))
    page.get_by_text(offer).click()
    expect(page).to_have_url(demo.url + target)
    expect(ready(page).locator("table").first).to_be_visible()
    assert "404" in visit.problems.pop()
