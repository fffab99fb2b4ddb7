"""The timeline's shape, and the links of a final release's summary."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import ready, served
from tests.support.index import Index
from tests.support.running import Wheelog
from tests.support.trees import write_prereleased

OPEN = ["2.1a1", "2.0", "1.3", "1.2", "1.1", "1.0"]
ALL = [*OPEN[:2], "2.0rc1", "2.0a1", *OPEN[2:]]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    wheelog = Wheelog(tmp_path_factory.mktemp("prereleased") / "work")
    with Index(tmp_path_factory.mktemp("dist")) as index:
        write_prereleased(index)
        wheelog("build", "demo", "--index-url", index.url)
    with served(wheelog.folder / "site") as url:
        yield f"{url}demo/"


def expect_rows(page, versions):
    expect(page.locator(".wl-rows tr:visible td:first-child")).to_have_text(versions)


def test_pre_releases_fold_under_their_final(url, visit):
    page = visit(url)
    expect_rows(page, OPEN)
    expect(page.locator("[id='v-2.0']")).to_contain_text("Since 1.1: removes")
    for versions in (ALL, OPEN):
        page.get_by_role("button", name="2 pre-releases").click()
        expect_rows(page, versions)
    page.check("[value=breaking]")
    expect_rows(page, ["2.0", "2.0a1"])
    expect_rows(visit(f"{url}#v-2.0a1"), ALL)
    expect_rows(visit(url, scripts=False), ALL)


def test_a_line_is_shown_alone_at_its_own_address(url, visit):
    page = visit(url, width=390)
    expect(page.locator("[id='v-1.2']")).to_contain_text("1.x line, from 1.1")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("link", name="1.x line").first.click()
    expect_rows(page, ["1.3", "1.2"])
    assert page.url == f"{url}?line=1.x"
    ready(page).get_by_label("Line of releases").select_option("main")
    page.check("[value=added]")
    assert page.url == f"{url}?with=added&line=main"
    expect_rows(visit(page.url), ["2.0", "2.0rc1"])
    expect_rows(visit(f"{url}?line=1.2"), ["1.3", "1.2"])
    page = visit(f"{url}?line=7.x")
    expect_rows(page, OPEN)
    expect(page.locator(".wl-topics output")).to_contain_text("No line is named 7.x")


@pytest.mark.parametrize("name", ["demo.old", "demo.fresh", "_gone"])
def test_a_final_s_summary_links_to_the_lines_of_its_range(url, visit, name):
    page = visit(f"{url}releases/2.0/")
    page.locator(".wl-summary").get_by_role("link", name=name, exact=True).first.click()
    expect(page.locator(".wl-chosen")).to_contain_text(f"def {name.removeprefix('demo.')}()")
