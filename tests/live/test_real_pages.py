"""Search and compare on the real histories of four packages, where an earlier wheelog was wrong."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import served
from tests.support.running import Wheelog
from wheelog.config.settings import Settings
from wheelog.render.urls import file_anchor

pytestmark = pytest.mark.live
PACKAGES = ("click>=8.1.0,<=8.1.7", "markupsafe<=2.0.0", "httpx<=0.28.1", "requests>=2.5,<=2.28.0")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    wheelog = Wheelog(tmp_path_factory.mktemp("real"), Settings().cache, live=True)
    wheelog("build", *PACKAGES)
    with served(wheelog.folder / "site") as url:
        yield url


def test_totals_are_the_terminals(url, visit):
    totals = visit(f"{url}click/compare/?from=8.1.0&to=8.1.7").locator("tfoot :is(.wl-plus, .wl-minus)")
    expect(totals).to_have_text(["+515", "−301"])


def test_credit_goes_to_the_release_that_made_the_change(url, visit):
    page = visit(f"{url}markupsafe/compare/?from=0.23&to=2.0.0#{file_anchor('markupsafe/_compat.py')}-L1")
    expect(page.locator(".wl-chosen .wl-credit")).to_have_text("2.0.0a1")
    page = visit(f"{url}httpx/compare/?from=0.19.0&to=0.28.1")
    links = page.locator(".wl-summary li", has_text="loses allow_redirects").locator("a[href*='/releases/']")
    assert {link.get_attribute("href").split("/")[-2] for link in links.all()} == {"0.20.0"}


def test_search(url, visit):
    page = visit(f"{url}httpx/search/?find=httpx.Client")
    expect(page.locator(".wl-answer")).not_to_contain_text("gone")
    expect(page.locator(".wl-timeline li").first).to_contain_text("class Client(")
    page = visit(f"{url}requests/search/?find=idna")
    pins = page.locator("section", has_text="Dependency history").inner_text()
    assert pins.index("idna<4,>=2.5") < pins.index("extra security")
    page.fill(".wl-search input", "run_requires")
    expect(page.locator(".wl-answer")).to_contain_text("run_requires: ")
    page.goto(f"{url}?find=getaddrinfo")
    expect(page.locator(".wl-results > h2")).to_contain_text("of 4 packages")
