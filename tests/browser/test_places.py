"""A link leads to its line, and the reader's place stays."""

from playwright.sync_api import expect

from tests.support.browser import ready
from wheelog.formats.urls import file_anchor, history_folder

CORE = file_anchor("demo/_core.py")


def test_an_open_range_is_closed_in_the_address(demo, visit):
    assert visit(f"{demo.url}compare/?from=1.0#{CORE}-R3").url.endswith(f"?from=1.0&to=2.1#{CORE}-R3")


def test_a_history_and_its_links_to_lines(demo, visit):
    page = visit(f"{demo.url}{history_folder('demo/_core.py')}?at=1.1#L837")
    expect(page.locator(".wl-blame .wl-notice")).to_contain_text("no line 837")
    page.get_by_label("Diff of 1.1").click()
    text, diff = (page.locator(f"[id='v-1.1'] td:nth-child({at})").bounding_box() for at in (3, 5))
    assert text["x"] == diff["x"] and text["y"] < diff["y"]
    credit = page.locator(".wl-blame [data-n='44'] .wl-credit")
    expect(credit).to_have_attribute("href", f"{demo.url}releases/1.1/#{CORE}-R44")
    page.goto(f"{demo.url}search/?find=faulthandler")
    expect(page.locator(".wl-answer a")).to_have_attribute("href", f"{demo.url}releases/1.1/#{CORE}-R44")


def test_expanding_keeps_the_place_and_the_focus(demo, visit):
    page = visit(f"{demo.url}releases/1.1/#{CORE}-R44")
    core = page.locator(f"#{CORE}")
    core.get_by_text("↑ 20").first.click()
    expect(core.locator("button:focus")).to_contain_text("↕")
    line = core.locator("[data-n='44']")
    line.evaluate("(line) => scrollBy(0, line.getBoundingClientRect().top - 200)")
    whole = core.get_by_text("Whole file")
    whole.dispatch_event("click")
    expect(core.locator("[data-n]")).to_have_count(86)
    expect(whole).to_have_attribute("aria-pressed", "true")
    assert abs(line.bounding_box()["y"] - 200) < 2

    start, header = line.bounding_box(), core.locator("summary").bounding_box()
    page.mouse.move(start["x"] + 400, start["y"] + 10)
    page.mouse.down()
    page.mouse.move(header["x"] + 400, header["y"] + 10, steps=4)
    page.mouse.up()
    page.keyboard.press("Control+C")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("line_3") and copied.endswith("import faulthandler") and "line_20" not in copied


def test_a_range_over_both_sides_is_the_same_in_either_layout(demo, visit):
    page = visit(f"{demo.url}releases/1.1/#{CORE}-L44-R44")
    for _ in ("unified", "side by side"):
        expect(page.locator(".wl-chosen :is(ins, del)")).to_have_count(2)
        assert sorted(page.locator(".wl-chosen").all_inner_texts()) == ["import faulthandler", "line_40 = 40"]
        page.get_by_text("Side by side").click()
        page.reload()
        ready(page)


def test_the_filter_takes_a_name_without_its_version_and_a_phone_keeps_the_links_together(demo, visit):
    page = visit(f"{demo.url}releases/1.1/", width=320)
    page.get_by_label("Filter the files below").fill("demo.dist-info/METADATA")
    expect(page.locator(".wl-file:visible")).to_have_count(1)
    assert len({link.bounding_box()["y"] for link in page.locator(".wl-nav a").all()[2:]}) == 1
