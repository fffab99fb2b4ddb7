"""The search box and the search page."""

import gzip
import json
from contextlib import nullcontext

import pytest
from playwright.sync_api import expect

from tests.support.archives import wheel
from tests.support.browser import browser_hits, in_modules, ready, served
from tests.support.histories import WORDS
from tests.support.oracles import scan_words, shipped_renames
from tests.support.ranges import archive_files
from tests.support.running import REPOSITORY, Wheelog
from wheelog.history.events import match_paths
from wheelog.history.words import LONGEST_LINE, query_terms, words_in
from wheelog.model.errors import WheelogError
from wheelog.sources.versions import find_version


def table(name):
    return json.loads((REPOSITORY / f"tests/history/{name}_cases.json").read_text("utf-8"))


def search(page, query):
    """Type the query into a loaded search page, and return the results."""
    page.fill(".wl-search input", query)
    expect(page.locator(".wl-results")).to_have_attribute("aria-busy", "false")
    return page.locator(".wl-results")


def test_words_split_as_in_python(demo, visit):
    padding = "é" * (LONGEST_LINE - 8)
    bound = [
        {"text": f"{padding} in {end}", "words": words}
        for end, words in (("last", ["in", "last"]), ("halved", ["in"]))
    ]
    cases = table("word") + bound
    script = "return x.map(({text}) => [[...m.wordsIn(text)], m.queryTerms(text)])"
    for case, (words, terms) in zip(
        cases, in_modules(visit(demo.url), "lib/words", script, cases), strict=True
    ):
        assert sorted(words) == sorted(words_in(case["text"])) == sorted(case["words"])
        assert terms == query_terms(case["text"]) == case.get("terms", terms)


def test_paths_match_as_in_python(demo, visit):
    given = table("path")
    script = """return Object.keys(x.cases).map((typed) => {
          const found = m.matchPaths(typed, x.paths.map((path) => ({path})), x);
          return found.filter(({tier}) => tier === found[0].tier).map(({file}) => file.path).sort();
        })"""
    found = in_modules(visit(demo.url), "lib/paths", script, given)
    assert dict(zip(given["cases"], found, strict=True)) == given["cases"]
    assert {typed: match_paths(typed, given["paths"], given["package"]) for typed in given["cases"]} == given[
        "cases"
    ]


def test_versions_match_as_in_python(demo, visit):
    given = table("version")
    script = (
        "return Object.keys(x.cases).map((typed) => x.versions[m.findVersion(typed, x.versions)] ?? null)"
    )
    assert in_modules(visit(demo.url), "lib/versions", script, given) == list(given["cases"].values())
    for typed, version in given["cases"].items():
        with nullcontext() if version else pytest.raises(WheelogError):
            assert find_version("demo", typed, given["versions"]) == version


def test_hits_equal_an_independent_scan(generated, visit):
    words = [word.lower() for word in WORDS] + ["return", "def", "absent"]
    releases = [(version, archive_files(path)) for version, path in generated.wheels.items()]
    previous = dict(zip(generated.wheels, [None, *generated.wheels], strict=False))
    expected = scan_words(releases, shipped_renames(generated.site / "demo"), words, previous)
    assert browser_hits(visit(generated.url), words) == expected
    dist = generated.wheels["1.1"].parent
    for word in sorted(words, key=lambda word: len(expected[word]))[-3:]:
        events = generated.wheelog.json("log", "demo", "-S", word, "--find-links", dist)["events"]
        assert {(e["version"], e["path"]): (e["added"], e["removed"]) for e in events} == expected[word]


def test_the_answer_leads(demo, visit):
    page = visit(f"{demo.url}search/")
    for query, answer in [
        ("FaultHandler", "first added in 1.1"),
        ("ephemeral", "first added in 1.1; gone since 2.0. Not indexed: binary content in 1 file, 1 skipped"),
        ("历史", "first added in 1.1; gone since 2.0"),
        ("first", "the first release shown, 1.0; gone in 1.1, and back since 2.0"),
        ("moved_7", "present since the first release shown, 1.0"),
        ("import faulthandler", "holds them all is in 1.1"),
        ("demo.fetch", "demo.fetch: present since the first release shown"),
        ("_core.py", "demo/_core.py3 changes"),
        ("…/site-packages/demo/_core.py", "1 filedemo/_core.py3 changes"),
        ("old_name.py", "renamed to demo/new_name.py in 2.0"),
        (
            "faulthandlerxyz",
            "was not found as a whole word. Not indexed: binary content in 1 file, 1 skipped release.",
        ),
        ("faulthandler ephemeral", "no change holds all"),
        ("v2.0.0", "Release 2.0"),
    ]:
        expect(search(page, query).locator("> :first-child")).to_contain_text(answer)
    search(page, "src/demo/_core.py:44").get_by_role("link", name="demo/_core.py:44").click()
    expect(page.locator(".wl-chosen > span")).to_have_text("import faulthandler")


@pytest.fixture(scope="module")
def several(tmp_path_factory, browser):
    """A site whose `demo` is indexed whole, and whose `other` is not."""
    folder = tmp_path_factory.mktemp("several")
    client = "class Client:\n    def __init__(self, {}): ...\n"
    for number in range(12):
        files = {
            "demo/__init__.py": f"from .{'client' if number < 2 else '_client'} import Client\n",
            "demo/client.py" if number < 2 else "demo/_client.py": client.format(f"p{number}=1"),
            "demo/data.json.gz": gzip.compress(b"inflated\n" * (number > 4), mtime=number),
            "demo/wide.json": "word, " * 500 + "run_requires" * (number > 2),
            "demo/flip.py": "import signal\n" * (number % 2)
            + f"import m{number}\n"
            + "signal\n" * (number > 6),
            "demo/nameless.txt": "",
        }
        files |= {f"demo/many_{at}.txt": "common\n" * (7 + number % 2) for at in range(5)}
        pins = f"Requires-Dist: idna>=0; extra == 'a-security'\nRequires-Dist: idna>={number}"
        wheel(folder / "dist", f"1.{number}", files, headers=pins)
    for version, text in (("1", "common\n"), ("2", "x " * LONGEST_LINE + "unseen\n")):
        wheel(folder / "dist", version, {"other/a.txt": text}, name="other")
    wheelog = Wheelog(folder / "work")
    wheelog("build", "demo", "other", "--find-links", folder / "dist", "--jobs", "1")
    with served(wheelog.folder / "site") as url:
        yield url


def test_absence_is_claimed_only_when_all_is_indexed(several, visit):
    page = visit(f"{several}demo/search/")
    expect(search(page, "unseen")).to_contain_text("unseen is not a whole word here.")
    expect(search(page, "LIEN")).to_contain_text(
        "LIEN is not a whole word here. Names that contain it: client."
    )
    expect(search(page, "inflated")).to_contain_text("first added in 1.5")
    expect(search(page, "run_requires")).to_contain_text("first added in 1.3")
    expect(page.locator(".wl-excerpt mark")).to_have_text("run_requires")
    page.goto(f"{several}other/search/?find=unseen")
    expect(page.locator(".wl-answer")).to_have_text(
        "unseen was not found as a whole word. "
        "Not indexed: lines past their first 20,000 characters in 1 file."
    )


def test_names_lead_with_the_exact_spelling_the_main_pin_and_the_newest(several, visit):
    page = visit(f"{several}demo/search/")
    results = search(page, "demo.Client")
    expect(results.locator("> :first-child")).to_have_text(
        "demo.Client: present since the first release shown, 1.0"
    )
    expect(results.locator(".wl-timeline li").first).to_have_text("1.11class Client(p11=1)")
    expect(search(page, "demo.client").locator("> :first-child")).to_contain_text("gone since 1.2")
    main = search(page, "idna").locator("h2 + div > div > :first-child li")
    expect(main).to_have_text([f"1.{number}idna>={number}" for number in range(11, 1, -1)])


def test_the_order_of_words_makes_no_difference(several, visit):
    page = visit(f"{several}demo/search/?only=removed&path=*.py")
    for query in ("import signal", "signal import"):
        expect(search(page, query).locator("section > div > div > h3")).to_have_text(
            ["1.2", "1.4", "1.6", "1.8", "1.10"]
        )


def test_arrows_pass_a_closed_fold_and_a_reload_keeps_the_place(several, visit):
    page = visit(f"{several}demo/search/?find=common")
    page.locator(".wl-excerpt summary").first.focus()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".wl-hit header a").nth(1)).to_be_focused()
    page.get_by_text("Show more (20 left)").click()
    hit = page.locator(".wl-hit").nth(45)
    hit.evaluate("(hit) => hit.scrollIntoView()")
    expect(hit.locator(".wl-excerpt a").first).to_be_in_viewport()
    page.reload()
    expect(hit).to_be_in_viewport()


def test_the_home_page_searches_every_package_and_loads_little(several, visit):
    page = visit(several)
    page.fill(".wl-search input", "common")
    page.keyboard.press("Enter")
    answers = page.locator(".wl-package-answer")
    expect(answers.locator(".wl-answer")).to_contain_text(["present since", "gone since 2"])
    assert page.url == f"{several}?find=common"
    for query, answer in [("nameless", "demo/nameless.txt"), ("run_requires", "first added in 1.3")]:
        page = visit(f"{several}?find={query}")
        expect(answers := page.locator(".wl-package-answer")).to_contain_text([answer])
        expect(page.locator(".wl-results > h2")).to_have_text("Found in 1 of 2 packages")
        fetched = page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
        of_other = {name.partition("/other/data/")[2][:5] for name in fetched}
        assert of_other - {"names"} == {"", "manif", "words"}
        assert not [name for name in fetched if "/unlisted/" in name or "/summary" in name]
    answers.get_by_text("Show 1 change").click()
    expect(page.locator(".wl-hit")).to_have_count(1)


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
    page = visit(f"{demo.url}search/?find=first")
    hits = page.locator(".wl-hit")
    expect(hits).to_have_count(3)
    page.select_option("[name=only]", "added")
    expect(hits).to_have_count(2)
    page.select_option("[name=from]", "1.1")
    page.reload()
    expect(hits).to_have_attribute("data-version", "2.0")
    page.fill("[name=path]", "core")
    expect(page.locator(".wl-results")).to_contain_text("the filters hide 3")
    assert page.url.endswith("?find=first&path=core&only=added&from=1.1")


def test_the_history_of_a_signature_or_a_pin(demo, visit):
    page = visit(f"{demo.url}search/")
    for query, history in [
        ("demo.fetch", ["2.0fetch(url: str)", "1.0fetch(url: str, retries=3)"]),
        ("IDNA", ["2.0idna>=3", "1.0idna>=2"]),
    ]:
        expect(search(page, query).locator(".wl-timeline li")).to_have_text(history)


def test_a_failed_fetch_never_looks_like_no_results(demo, visit):
    page = visit(f"{demo.url}search/")
    page.route("**/words-*/*", lambda route: route.fulfill(status=503))
    page.fill(".wl-search input", "faulthandler")
    expect(page.get_by_role("alert")).to_contain_text("HTTP 503")
    assert "whole word" not in page.inner_text(".wl-results")
    page.unroute("**/words-*/*")
    page.get_by_text("Try again").click()
    expect(page.locator(".wl-answer")).to_contain_text("first added in 1.1")
    visit.problems[:] = [problem for problem in visit.problems if "503" not in problem]


def test_a_filter_by_an_unknown_release_is_pointed_out(demo, visit):
    page = visit(f"{demo.url}search/?find=first&from=9.9")
    expect(page.locator(".wl-notice:visible")).to_contain_text("no release 9.9")
    expect(page.locator(".wl-hit")).to_have_count(3)
