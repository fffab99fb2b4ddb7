"""Every kind of page: accessible, quiet, fit for a phone, and safe from a release's text."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import in_modules, ready
from tests.support.links import broken_links
from wheelog.model.text import visible
from wheelog.render.urls import history_folder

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
    *("compare/1.0...2.0/", "compare/?from=1.0&to=2.0", "search/?q=fetch", "../404.html"),
    f"{history_folder('demo/_core.py')}?at=2.0#L3",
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
    line = page.locator(".wl-code .a", has_text="import faulthandler")
    expect(line).to_be_visible()
    expect(line).to_have_attribute("data-n", "44")
    expect(line.locator("i.k")).to_have_text("import")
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
    expect(summary.locator("pre")).to_have_text(demo.hostile)
    page.locator(".wl-record a", has_text=".pth").click()
    file = page.locator(".wl-file", has_text=".pth").first
    expect(file.locator(".wl-file-name")).to_have_text(name)
    expect(file.locator("ins")).to_have_text([rf"{demo.hostile}\x1b[2J", "</div></script>"])
    assert page.locator("article img").count() == 0
    file.get_by_text("History").click()
    expect(ready(page).locator("h1")).to_have_text(name)
    assert page.title().startswith(name)
    for other, text in (("", demo.hostile), ("files/", name), ("search/?q=onerror", name)):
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
    shown = page.locator(".wl-rows li:visible .wl-version")
    expect(shown).to_have_text(["2.1", "2.0", "1.2", "1.1", "1.0"])
    for topic, versions in (
        ("breaking", ["2.0"]),
        ("dependencies", ["2.0"]),
        ("findings", ["2.1", "2.0", "1.1"]),
    ):
        page.check(f"[value={topic}]")
        expect(shown).to_have_text(versions)
        page.uncheck(f"[value={topic}]")
    page.select_option("[name=from]", "1.0")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("h1")).to_have_text("demo 1.0__py3-none-any.whl → 2.1.tar.gz")


def test_the_file_list_filters_and_sorts(demo, visit):
    page = visit(f"{demo.url}files/")
    shown = page.locator("tr:visible .wl-path a")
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


def test_the_404_page_leads_on(demo, visit):
    page = visit(f"{demo.url}compare/1.1...2.1/")
    page.get_by_text("Compare 1.1 with 2.1").click()
    expect(page.locator(".wl-record").first).to_be_visible()
    assert "404" in visit.problems.pop()
