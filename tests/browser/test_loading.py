"""What a browser fetches, and what it makes of the files of an earlier build."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.archives import numbered_lines, wheel
from tests.support.browser import ready, served
from wheelog.formats.urls import file_anchor


def publish(dist, *numbers):
    """Release 1.N adds a file with N lines, which sorts before all others."""
    for number in numbers:
        files = {f"demo/{'zyxwvutsrq'[at]}.py": numbered_lines(at, f"of{at}") for at in range(1, number + 1)}
        wheel(dist, f"1.{number}", files | {"demo/long.py": f"{numbered_lines(50)}version_{number} = 1\n"})


def test_a_browser_that_holds_an_earlier_build_never_mixes_the_two(dist, wheelog, visit):
    def deploy(*numbers):
        publish(dist, *numbers)
        wheelog("build", "demo", "--find-links", dist, "--last", "4", "--jobs", "1")

    def expect_comparison(old, new, *added):
        page.goto(f"{url}demo/compare/?from={old}&to={new}")
        expect(page.locator(".wl-record tr", has=page.locator("[data-is=added]")).locator("a")).to_have_text(
            added
        )

    def cached(handler):
        handler.send_header("Cache-Control", "max-age=600")
        requested.append(handler.path)

    requested = []
    deploy(1, 2, 3, 5)
    with served(wheelog.folder / "site", before_reply=cached) as url:
        page = visit(f"{url}demo/releases/1.2/")
        for _ in range(2):
            expect_comparison("1.2", "1.3", "demo/w.py")
        assert sum("/data/paths." in path for path in requested) == 1  # so the browser does cache
        page.goto(f"{url}demo/search/?find=of3_1")
        expect(page.locator(".wl-excerpt mark")).to_have_text("of3_1")
        open_tab = page.context.new_page()
        open_tab.goto(f"{url}demo/releases/1.5/")
        ready(open_tab)

        for path in ("", "demo/"):
            page.goto(url + path)
            ready(page)
        page.locator(".wl-search input").fill("typed")

        deploy(6)  # and 1.1 leaves
        loads = iter([False, True])  # the page finds its data stale, and reloads once more by itself
        with page.expect_event("domcontentloaded", lambda _: next(loads)):
            page.reload()
        expect(page.locator(".wl-search input")).to_have_value("typed")
        page.goto(url)
        expect(page.locator(".wl-rows tbody tr").first).to_contain_text("1.6")
        expect_comparison("1.2", "1.3", "demo/w.py")
        expect_comparison("1.5", "1.6", "demo/t.py")
        page.goto(f"{url}demo/releases/1.2/")  # its old page, which compares it with 1.1
        expect(page.locator(".wl-file")).to_have_count(0)
        page.goto(f"{url}demo/search/?find=of5_1")
        expect(page.locator(".wl-answer")).to_contain_text("first added in 1.5")

        deploy(4)  # a late backport, and 1.2 leaves
        page.goto(f"{url}demo/search/?find=of4_1")
        expect(page.locator(".wl-answer")).to_contain_text("first added in 1.4")
        expect_comparison("1.4", "1.5", "demo/u.py")
        # The weave that this tab knows of is gone from the server. A page above may have had the time to
        # put it into the browser's cache, so it must go from there too.
        page.evaluate(
            "async (all) => { for (const path of all) await (await fetch(path, {cache: 'reload'})).blob() }",
            [path for path in requested if "/unlisted/" in path],
        )
        with open_tab.expect_navigation():
            open_tab.locator(f"#{file_anchor('demo/long.py')}").get_by_text("Whole file").click()
        expect(open_tab.locator("h1")).to_contain_text("1.4")
    visit.problems[:] = [problem for problem in visit.problems if "404" not in problem]


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("search/?find=faulthandler", ".wl-excerpt mark"),
        ("search/?find=fetch&path=__init__", ".wl-excerpt mark"),  # a file that never changed
        ("compare/?from=1.0&to=2.0", "wheelog-page:has(.wl-summary) tfoot:not([data-counting])"),
    ],
)
def test_after_the_page_and_its_script_come_one_round_of_data_and_one_of_weaves(demo, visit, path, shown):
    page, held = visit(f"{demo.url}../"), []
    page.route("**/*.json.gz", lambda route: held.append(route))
    page.goto(demo.url + path)
    while not held:
        page.wait_for_timeout(10)
    for _ in ("data", "weaves"):
        page.wait_for_timeout(200)  # one task asks for a whole round
        released, held[:] = held[:], []
        for route in released:
            route.continue_()
        while not held and not page.locator(shown).count():
            page.wait_for_timeout(10)
    expect(page.locator(shown).first).to_be_visible()


def modules_asked_for(page, url, let_through):
    """The modules that a page asks for while none of them arrives, and those that it has in the end."""
    held = []
    page.route(
        "**/demo/assets/**/*.js",
        lambda route: route.continue_() if let_through(route.request.url) else held.append(route),
    )
    page.goto(url, wait_until="commit")
    while not held:
        page.wait_for_timeout(10)
    page.wait_for_selector("link[rel=modulepreload]", state="attached")
    page.wait_for_timeout(500)
    at_once = {route.request.url for route in held}
    page.unroute("**/demo/assets/**/*.js")
    loaded = ready(page).evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    return at_once, {name for name in loaded if re.search(r"/demo/assets/.*\.js$", name)}


@pytest.mark.parametrize("path", ["search/?find=faulthandler", "compare/?from=1.0&to=2.0", "symbols/"])
def test_a_page_that_scripts_fill_asks_for_all_its_modules_at_once(demo, visit, path):
    at_once, loaded = modules_asked_for(visit(f"{demo.url}../"), demo.url + path, lambda url: False)
    assert at_once == loaded


@pytest.mark.parametrize("path", ["", "releases/2.0/", "files/"])
def test_any_other_page_asks_for_them_right_after_its_starter(demo, visit, path):
    page = visit(f"{demo.url}../")
    at_once, loaded = modules_asked_for(page, demo.url + path, lambda url: "/scripts/" not in url)
    assert at_once == {name for name in loaded if "/scripts/" in name}


def test_a_replaced_script_may_be_any_module(dist, wheelog, visit):
    publish(dist, 1, 2)
    scripts = wheelog.folder / "own/scripts"
    (scripts / "pages").mkdir(parents=True)
    (scripts / "mine.js").write_text('\ufeffexport default "/** " + "kept" + " */";', "utf-8")
    (scripts / "pages/files.js").write_text(
        """import * as mine from "../mine.js"; // not from "./absent.js"
        const start = ({ element }) => { element.querySelector("h1").textContent = mine.default };
        export { start };"""
    )
    wheelog("build", "demo", "--find-links", dist, "--templates-dir", "own", "--jobs", "1")
    with served(wheelog.folder / "site") as url:
        expect(visit(f"{url}demo/files/").locator("h1")).to_have_text("/** kept */")
