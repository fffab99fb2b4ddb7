"""The search box and the search page."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import browser_hits, in_modules, ready
from tests.support.histories import WORDS
from tests.support.oracles import scan_words, shipped_renames, wheel_files
from tests.support.running import REPOSITORY
from wheelog.history.events import match_paths


def test_words_split_as_in_python(demo, visit):
    cases = json.loads((REPOSITORY / "tests/history/word_cases.json").read_text("utf-8"))
    script = "return x.map(({text}) => [[...m.wordsIn(text)], m.queryTerms(text)])"
    for case, (words, terms) in zip(
        cases, in_modules(visit(demo.url), "lib/words", script, cases), strict=True
    ):
        assert (sorted(words), terms) == (sorted(case["words"]), case["terms"])


@pytest.mark.parametrize(
    "typed", ["_CORE.py", "demo\\_core", "Demo-1.1.dist-info/record", "demo-2.1/setup.py", "name"]
)
def test_paths_match_as_in_python(demo, visit, typed):
    script = """const paths = await site.paths(), found = m.matchPaths(x, paths, "demo");
        const best = found.filter(({tier}) => tier === found[0].tier);
        return [paths.map(({path}) => path), best.map(({file}) => file.path)]"""
    paths, best = in_modules(visit(demo.url), "lib/paths", script, typed)
    assert sorted(best) == match_paths(typed, paths, "demo") != []


def test_hits_equal_an_independent_scan(generated, visit):
    words = [word.lower() for word in WORDS] + ["return", "def", "absent"]
    releases = [(version, wheel_files(path)) for version, path in generated.wheels.items()]
    expected = scan_words(releases, shipped_renames(generated.site / "demo"), words)
    assert browser_hits(visit(generated.url), words) == expected
    dist = generated.wheels["1.0"].parent
    for word in sorted(words, key=lambda word: len(expected[word]))[-3:]:
        events = generated.wheelog.json("log", "demo", "-S", word, "--find-links", dist)["events"]
        assert {(e["version"], e["path"]): (e["added"], e["removed"]) for e in events} == expected[word]


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("FaultHandler", "first added in 1.1"),
        ("ephemeral", "first added in 1.1; gone since 2.0"),
        ("历史", "first added in 1.1; gone since 2.0"),
        ("moved_7", "present since the first release shown, 1.0"),
        ("import faulthandler", "holds them all is in 1.1"),
        ("demo.fetch", "demo.fetch: present since the first release shown"),
        ("_core.py", "demo/_core.py3 changes"),
        ("faulthandlerxyz", "never occurred"),
        ("faulthandler ephemeral", "no change holds all"),
        ("v2.0.0", "Release 2.0"),
    ],
)
def test_the_answer_leads(demo, visit, query, answer):
    expect(visit(f"{demo.url}search/?q={query}").locator(".wl-results > :first-child")).to_contain_text(
        answer
    )


def test_from_any_page_to_the_exact_line_by_keyboard(demo, visit):
    page = visit(f"{demo.url}releases/2.0/")
    page.keyboard.press("/")
    page.keyboard.type("faulth")
    expect(page.get_by_role("listbox").get_by_role("option").last).to_contain_text("faulthandler")
    page.keyboard.press("ArrowUp")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(ready(page).locator(".wl-excerpt mark")).to_have_text("faulthandler")
    for key in ("/", "ArrowDown", "Escape", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".wl-chosen")).to_have_text("import faulthandler")


def test_a_file_is_found_from_the_home_page(demo, visit):
    page = visit(f"{demo.url}../")
    page.keyboard.press("/")
    page.keyboard.type("_COR")
    expect(page.get_by_role("option").first).to_have_text("demo/_core.py3 changes, last in 2.0")
    page.keyboard.press("Escape")
    expect(page.get_by_role("listbox")).to_be_hidden()
    page.keyboard.type("e")
    page.get_by_role("option").first.click()
    expect(page.locator("h1")).to_have_text("demo/_core.py")


def test_filters_live_in_the_url(demo, visit):
    page = visit(f"{demo.url}search/?q=first")
    hits = page.locator(".wl-hit")
    expect(hits).to_have_count(3)
    page.select_option("[name=only]", "added")
    expect(hits).to_have_count(2)
    page.select_option("[name=from]", "1.1")
    page.reload()
    expect(hits).to_have_attribute("data-version", "2.0")
    page.fill("[name=path]", "core")
    expect(page.locator(".wl-results")).to_contain_text("the filters hide 3")
    assert page.url.endswith("?q=first&path=core&only=added&from=1.1")


@pytest.mark.parametrize(
    ("query", "history"),
    [
        ("demo.fetch", ["1.0fetch(url: str, retries=3)", "2.0fetch(url: str)"]),
        ("IDNA", ["1.0idna>=2", "2.0idna>=3"]),
    ],
)
def test_the_history_of_a_signature_or_a_pin(demo, visit, query, history):
    expect(visit(f"{demo.url}search/?q={query}").locator(".wl-timeline li")).to_have_text(history)


def test_a_failed_fetch_never_looks_like_no_results(demo, visit):
    page = visit(f"{demo.url}search/")
    page.route("**/words/*", lambda route: route.fulfill(status=503))
    page.fill(".wl-search input", "faulthandler")
    expect(page.get_by_role("alert")).to_contain_text("HTTP 503")
    assert "never" not in page.inner_text(".wl-results")
    page.unroute("**/words/*")
    page.get_by_text("Try again").click()
    expect(page.locator(".wl-answer")).to_contain_text("first added in 1.1")
    visit.problems[:] = [problem for problem in visit.problems if "503" not in problem]
