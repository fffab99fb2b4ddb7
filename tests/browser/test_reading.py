"""Reading diffs, on a static and a computed page alike."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import ready
from wheelog.formats.urls import file_anchor

SELECT_ALL = """(code) => {
  const lines = code.querySelectorAll("[data-n] > :first-child");
  const last = lines[lines.length - 1];
  getSelection().setBaseAndExtent(lines[0], 0, last, last.childNodes.length);
}"""


@pytest.fixture(params=["releases/1.1/", "compare/?from=1.0&to=1.1"])
def url(request, demo):
    return demo.url + request.param


@pytest.fixture
def page(url, visit):
    return visit(url)


def section(page, path):
    found = page.locator(f"#{file_anchor(path)}")
    page.locator(f".wl-record [href='#{file_anchor(path)}']").click()
    return found


def test_words_are_marked_and_the_layout_is_remembered(page):
    core = section(page, "demo/_core.py")
    expect(core.locator("mark")).to_have_text(["one", "two", "40", "41"])
    page.get_by_text("Side by side").click()
    page.reload()
    expect(core.locator(".wl-sides", has_text="value one")).to_contain_text("value two")


def test_white_space_can_be_seen_and_hidden(page):
    spaces = section(page, "demo/spaces.py")
    assert "→" in spaces.locator(".a i.t").evaluate("(tab) => getComputedStyle(tab, '::before').content")
    expect(spaces.locator(".a i.w")).to_have_count(1)
    page.get_by_text("Hide white space").click()
    expect(section(page, "demo/spaces.py")).to_contain_text("Only white space changed")
    expect(section(page, "demo/中文.txt").locator("u")).to_have_text([r"\r", r"\u202e"])


def test_context_expands_up_to_the_whole_file(page):
    core = section(page, "demo/_core.py")
    expect(core.locator(".h span").nth(1)).to_have_text("@@ -41,7 +41,9 @@ line_36 = 36")
    core.get_by_text("↑ 20").first.click()
    expect(core.locator("[data-n='21']")).to_have_text("line_17 = 17")
    expect(core.locator("[data-n='20']")).to_have_count(0)
    core.get_by_text("Whole file").click()
    expect(core.locator("[data-n]")).to_have_count(86)
    expect(core.locator("[data-n='86']")).to_have_attribute("data-o", "84")


def test_a_link_to_a_range_survives_a_reload_and_opens_a_folded_file(page):
    made = page.locator(f"#{file_anchor('demo/made_pb2.py')}")
    expect(made.locator("details")).not_to_have_attribute("open", "")
    made.get_by_text("folded: generated").click()
    expect(made.locator(".h span")).to_be_visible()
    made.locator("[data-n='2']").click(position={"x": 70, "y": 8})
    made.locator("[data-n='4']").click(position={"x": 70, "y": 8}, modifiers=["Shift"])
    assert page.url.endswith("-R2-R4")
    page.reload()
    expect(made.locator(".wl-chosen ins")).to_have_text(["made_2 = 2", "made_3 = 3", "made_4 = 4"])
    expect(made.locator(".wl-chosen").first).to_be_in_viewport()


def test_a_link_to_a_line_outside_the_hunks(url, visit):
    chosen = visit(f"{url}#{file_anchor('demo/_core.py')}-L74").locator(".wl-chosen")
    expect(chosen).to_have_text("line_70 = 70")
    expect(chosen).to_be_in_viewport()


@pytest.mark.parametrize(
    ("path", "split", "copied"),
    [
        ("demo/中文.txt", False, "发布历史 ephemeral\r\n\u202eend"),
        ("demo/spaces.py", False, "if a:\n  b\n\tb  "),
        ("demo/spaces.py", True, "if a:\n\tb  "),
    ],
)
def test_copying_gives_the_code_alone(page, path, split, copied):
    if split:
        page.get_by_text("Side by side").click()
    code = section(page, path).locator(".wl-code")
    expect(code.locator(".wl-sides" if split else ".h span").first).to_be_visible()
    code.evaluate(SELECT_ALL)
    page.keyboard.press("Control+C")
    assert page.evaluate("navigator.clipboard.readText()") == copied


def test_a_long_line_is_shortened_and_says_so(page):
    script = section(page, "demo/app.js")
    expect(script).to_contain_text("folded: minified")
    script.get_by_text("4,000 more characters").click()
    expect(script.locator("ins")).to_have_text("var a;" * 1000)


def test_keys_and_the_file_list(page):
    current = page.locator(".wl-outline [aria-current=true]")
    for key, name in (("j", "_core.py"), ("j", "app.js"), ("k", "_core.py")):
        page.keyboard.press(key)
        expect(current).to_contain_text(name)
    page.get_by_label("Filter the files below").fill("FLIP")
    expect(page.locator(".wl-file:visible .wl-file-name")).to_have_text(["demo/flip.txt"])
    page.locator("h1").click()
    with page.expect_navigation():
        page.keyboard.press("]")
    assert page.url.endswith(("releases/1.2/", "from=1.0&to=2.0"))


def test_a_file_past_the_budget_loads_on_demand(demo, visit):
    assert (
        "large_900" not in (demo.site / "demo/releases/2.0/index.html").read_text().partition('id="diffs"')[2]
    )
    assert "+large_900 = 900" in (demo.site / "demo/releases/2.0/changes.diff").read_text()
    page = visit(f"{demo.url}releases/2.0/")
    page.route("**/unlisted/*", lambda route: route.fulfill(body="cut off"))
    large = section(page, "demo/large.py")
    expect(large.get_by_role("alert")).to_contain_text("Could not load")
    page.unroute("**/unlisted/*")
    large.get_by_text("Try again").click()
    expect(large.locator("ins")).to_have_count(900)
    large.locator("[data-n='500']").scroll_into_view_if_needed()
    expect(large.locator("summary")).to_be_in_viewport()


def test_a_summary_item_leads_to_its_line(demo, visit):
    for path in ("releases/2.0/", "compare/?from=1.0&to=2.0"):
        page = visit(demo.url + path)
        page.get_by_text("signature").click()
        expect(page.locator(".wl-signature mark")).to_have_text(["retries=3"])
        page.get_by_role("link", name="demo.fetch").click()
        expect(ready(page).locator(".wl-chosen ins")).to_have_text("def fetch(url: str):")


def test_a_shortened_line_is_copied_whole(page):
    code = section(page, "demo/app.js").locator(".wl-code")
    expect(code.locator("[data-n] b.m")).to_be_visible()
    code.evaluate(SELECT_ALL)
    page.keyboard.press("Control+C")
    page.wait_for_function(
        "async (whole) => whole === await navigator.clipboard.readText()", arg="var a;" * 1000
    )


def test_a_range_runs_from_a_removed_to_an_added_line(page):
    core = section(page, "demo/_core.py")
    core.locator(".d[data-o='3']").click(position={"x": 20, "y": 8})
    core.locator(".a[data-n='3']").click(position={"x": 20, "y": 8}, modifiers=["Shift"])
    assert page.url.endswith("-L3-R3")
    page.reload()
    expect(core.locator(".wl-chosen")).to_contain_text(["value one", "value two"])


def test_a_link_shows_a_file_that_the_filter_hides_and_the_keys_go_on_from_it(page):
    page.get_by_label("Filter the files below").fill("*.js")
    expect(page.locator(".wl-file:visible .wl-file-name")).to_have_text(["demo/app.js"])
    expect(section(page, "demo/flip.txt")).to_be_in_viewport()
    page.keyboard.press("j")
    expect(page.locator(".wl-outline [aria-current=true]")).to_contain_text("logo.png")


def test_a_phone_gets_one_column_and_a_desktop_keeps_the_toolbar(page):
    page.get_by_text("Side by side").click()
    order = section(page, "demo/order.txt")
    expect(order.locator(".wl-sides").first).to_be_in_viewport()
    expect(page.get_by_text("Side by side")).to_be_in_viewport()
    page.set_viewport_size({"width": 390, "height": 800})
    expect(section(page, "demo/order.txt").locator(".wl-code > .a").first).to_be_visible()
