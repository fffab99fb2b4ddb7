"""What changed beneath a definition or a traceback: the browser's list is the terminal's."""

import itertools
import json
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

import wheelog as library
from tests.support.browser import in_modules, served
from tests.support.calls import TRACEBACK, VERSIONS, write_client
from tests.support.running import REPOSITORY, Wheelog
from wheelog.wording.beneath import NOT_FOLLOWED

ENTRIES = """sections => sections.map((one) => [one.dataset.name, one.dataset.label,
  [...one.querySelectorAll(".wl-via code")].map(({ title }) => title),
  one.querySelector(".wl-churn").textContent])"""


@pytest.fixture(scope="module")
def client(tmp_path_factory, browser):
    folder = tmp_path_factory.mktemp("client")
    write_client(folder / "dist")
    wheelog = Wheelog(folder / "work")
    wheelog("build", "demo", "--find-links", folder / "dist")

    def in_terminal(*ends, **asked):
        answer = library.diff("demo", *ends, find_links=folder / "dist", cache_dir=wheelog.cache, **asked)
        return [
            [
                one.name,
                one.status,
                list(one.via) if one.via[1:] else [],
                [one.patch.count(f"\n{sign}") for sign in "+-"],
            ]
            for one in answer.definitions
        ]

    with served(wheelog.folder / "site") as url:
        yield SimpleNamespace(url=f"{url}demo/", in_terminal=in_terminal)


def in_browser(page):
    expect(page.locator(".wl-answer")).to_contain_text("in or beneath")
    for section in page.locator(".wl-event").all():
        section.scroll_into_view_if_needed()
        expect(section.locator(".wl-churn")).not_to_be_empty()
    entries = page.locator(".wl-event").evaluate_all(ENTRIES)
    return [[*entry, list(map(int, re.findall(r"\d+", churn)))] for *entry, churn in entries]


@pytest.mark.parametrize("name", ["demo.get", "demo.Client", "tidy"])
def test_the_list_beneath_a_definition_is_the_terminals(client, visit, name):
    page, found = visit(client.url), 0
    for old, new in [*itertools.combinations(VERSIONS, 2), ("2.0", "1.1")]:
        page.goto(f"{client.url}symbols/?name={name}&from={old}&to={new}")
        entries = in_browser(page)
        assert entries == client.in_terminal(old, new, symbol=name)
        found += len(entries)
    assert found > 3
    expect(page.get_by_text(NOT_FOLLOWED)).to_be_visible()


def test_a_pasted_traceback_leads_to_the_terminals_list_and_is_never_sent(client, visit):
    page, sent = visit(f"{client.url}search/?from=1.0&to=1.1"), []
    page.context.on("request", lambda request: sent.append(request.url.partition("#")[0]))
    page.locator("input[name=find]").fill(TRACEBACK)
    link = page.get_by_role("link", name="What changed beneath these frames")
    expect(link).to_be_visible()
    assert not [url for url in sent if "calls-" in url]
    link.click()
    assert in_browser(page) == client.in_terminal("1.0", "1.1", traceback=TRACEBACK) != []
    page.get_by_label("Newer release").select_option("1.2")
    page.get_by_role("button", name="What changed beneath it").click()
    expect(page.locator(".wl-answer")).to_contain_text("from 1.0 to 1.2")
    assert in_browser(page) == client.in_terminal("1.0", "1.2", traceback=TRACEBACK)
    assert not [url for url in sent if "?" in url] and "hunter2" not in page.url


def test_a_history_leads_to_a_range_and_an_unknown_release_is_named(client, visit):
    page = visit(f"{client.url}symbols/?name=Client.get")
    page.get_by_role("button", name="What changed beneath it").click()
    expect(page.locator(".wl-answer")).to_have_text("1 definition changed in or beneath it from 1.2 to 2.0.")
    page.goto(f"{client.url}symbols/?name=Client.get&from=7")
    expect(page.get_by_text("This site cannot compare a release 7 of demo.")).to_be_visible()


def test_frames_are_read_as_in_the_terminal(client, visit):
    texts, frames = zip(
        *json.loads((REPOSITORY / "tests/calls/traceback_cases.json").read_bytes()), strict=True
    )
    read = "return x.map((text) => m.framesOf(text).map(Object.values))"
    assert in_modules(visit(client.url), "lib/frames", read, texts) == list(frames)
