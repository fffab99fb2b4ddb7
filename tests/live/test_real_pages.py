"""Search and compare on the real histories of four packages, where an earlier wheelog was wrong."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.browser import served
from tests.support.running import Wheelog
from wheelog.config.settings import Settings
from wheelog.formats.urls import file_anchor

pytestmark = pytest.mark.live


@pytest.fixture
def site_of(tmp_path):
    @contextmanager
    def build(package, versions):
        Wheelog(tmp_path, Settings().cache, live=True)("build", package, "--versions", versions)
        with served(tmp_path / "site") as url:
            yield f"{url}{package}/"

    return build


def test_clicks_totals_are_the_terminals(site_of, visit):
    with site_of("click", ">=8.1.0,<=8.1.7") as url:
        totals = visit(f"{url}compare/?from=8.1.0&to=8.1.7").locator("tfoot :is(.wl-plus, .wl-minus)")
        expect(totals).to_have_text(["+515", "−301"])


def test_a_move_in_markupsafe_takes_no_credit(site_of, visit):
    with site_of("markupsafe", "<=2.0.0") as url:
        page = visit(f"{url}compare/?from=0.23&to=2.0.0#{file_anchor('markupsafe/_compat.py')}-L1")
        expect(page.locator(".wl-chosen .wl-credit")).to_have_text("2.0.0a1")


def test_httpx(site_of, visit):
    with site_of("httpx", "<=0.28.1") as url:
        page = visit(f"{url}compare/?from=0.19.0&to=0.28.1")
        items = page.locator(".wl-summary li", has_text=re.compile("loses? allow_redirects"))
        links = items.locator("a[href*='/releases/']").all()
        assert {link.get_attribute("href").split("/")[-2] for link in links} == {"0.20.0"}
        page.goto(f"{url}search/?find=httpx.Client")
        expect(page.locator(".wl-timeline li").first).to_contain_text("class Client(")
        expect(page.locator(".wl-answer")).not_to_contain_text("gone since")


def test_requests(site_of, visit):
    with site_of("requests", ">=2.5,<=2.28.0") as url:
        page = visit(f"{url}search/?find=idna")
        expect(page.locator(".wl-timeline li").first).to_have_text("2.28.0idna<4,>=2.5")
        page.fill(".wl-search input", "run_requires")
        expect(page.locator(".wl-answer")).to_contain_text("run_requires: ")
