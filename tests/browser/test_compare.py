"""Any two releases, computed in the browser."""

import gzip
import hashlib
import itertools
import json
import random
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.support.archives import numbered_lines, wheel
from tests.support.browser import browser_diffs, in_modules, ready, served
from tests.support.oracles import git_hunks, shipped_renames
from tests.support.ranges import GitHistory, changed_lines
from wheelog.formats.urls import file_anchor, history_folder


def section(path):
    return f"#{file_anchor(path)}"


def test_every_range_has_gits_files_hunks_and_credits(generated, visit):
    page = visit(generated.url)
    history = GitHistory(generated.wheels, shipped_renames(generated.site / "demo"))
    kinds = Counter()
    for old, new in itertools.combinations(generated.wheels, 2):
        kinds += history.check(old, new, browser_diffs(page, old, new))
    assert kinds["own"] > 1000
    assert kinds["rename"] > 0  # a path went to another file


def test_lines_are_matched_as_git_does(demo, visit):
    rng = random.Random(1)

    def lines(length, common):
        """Some lines are frequent, and the others occur once."""
        return [str(rng.randrange(common) if rng.random() < 0.5 else rng.random()) for _ in range(length)]

    cases = [[rng.choices("abcd", k=rng.randint(0, 25)) for _ in range(2)] for _ in range(60)]
    cases += [[lines(rng.randint(20, 400), common) for _ in range(2)] for common in (1, 2, 3, 30) * 10]
    cases += [[lines(length, 50), lines(3000, 50)] for length in (300, 2000, 4000)]  # past the search's limit
    script = "return JSON.parse(x).map((pair) => m.matchEqual(...pair).join(' '))"
    results = in_modules(visit(demo.url), "diff/myers", script, json.dumps(cases))
    for sides, matches in zip(cases, results, strict=True):
        hunks = git_hunks(*("".join(f"{line}\n" for line in side).encode() for side in sides))
        changed = {(sign, number - 1) for sign, number, _ in changed_lines(hunks)}
        kept = [
            [at for at in range(len(side)) if (sign, at) not in changed]
            for side, sign in zip(sides, (b"-", b"+"), strict=True)
        ]
        assert matches.split() == [f"{x},{y}" for x, y in zip(*kept, strict=True)]


@pytest.mark.parametrize(
    ("static", "query"), [("compare/1.0...2.0/", "1.0&to=2.0"), ("releases/2.1/", "2.0&to=2.1")]
)
def test_a_computed_page_reads_like_the_static_one(demo, visit, static, query):
    def read(page, selector):
        return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]

    expected, computed = visit(demo.url + static), visit(f"{demo.url}compare/?from={query}")
    expect(computed.locator("tfoot")).not_to_contain_text("≥")
    for selector in ("h1", ".wl-record td", ".wl-why:not(:empty)"):
        assert read(computed, selector) == read(expected, selector)
    assert {*read(expected, ".wl-summary h2")} - {"Changed definitions"} == {
        *read(computed, ".wl-summary h2")
    }


def test_lines_are_credited_and_the_range_is_netted(demo, visit):
    page = visit(f"{demo.url}compare/?from=1&to=2")
    expect(page.locator(".wl-spanned a")).to_have_text(["1.1", "1.2", "2.0"])
    expect(page.locator(".wl-record")).not_to_contain_text("flip.txt")
    expect(page.locator(".wl-record")).to_contain_text("demo/old_name.py → demo/new_name.py")
    expect(page.locator(".wl-record tr", has_text="order.txt")).to_contain_text(
        "+1−0"
    )  # moved and moved back
    page.locator(".wl-record a", has_text="_core.py").click()
    expect(page.locator(".a", has_text="import faulthandler").get_by_role("link")).to_have_text("1.1")
    page.locator(".d", has_text="line_70").get_by_role("link", name="2.0").click()
    expect(page.locator(".wl-chosen")).to_have_text("line_70 = 70")
    assert page.url.endswith("-L76")


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ("from=2.0&to=1.0", "2.0 is the newer release"),
        ("from=1.1&to=1.1.0", "nothing differs"),
        ("from=1.7&to=2.0", "no release 1.7 of demo.Did you mean 1.1 → 2.0?"),
        ("from=0.5&to=2.0", "Did you mean 1.0 → 2.0?"),
        ("from=0.5&to=1.0", "Did you mean 1.0 → 1.1?"),
        ("from=9&to=2.1", "Did you mean 2.0 → 2.1?"),
        ("from=1.2&to=2.0", "1.2 is skipped"),
        ("from=<b>&to=2.0", "no release <b>"),
        ("from=1.0&to=latest", "demo 1.0__py3-none-any.whl → 2.1.tar.gz"),
        ("from=1.0&to=2.0", "through the renames in between (1 file here). wheelog diff sees only"),
        ("", "demo 2.0__py3-none-any.whl → 2.1.tar.gz"),
    ],
)
def test_odd_ranges(demo, visit, query, told):
    expect(visit(f"{demo.url}compare/?{query}").locator("wheelog-page")).to_contain_text(told)


def test_side_by_side_without_white_space_keeps_the_old_text(demo, visit):
    page = visit(f"{demo.url}releases/1.1/")
    page.get_by_role("button", name="Side by side").click()
    page.get_by_role("button", name="Hide white space").click()
    file = page.locator(section("demo/spaces.py"))
    file.get_by_role("button", name="Whole file").click()
    for side, text in (("o", "  b"), ("n", "\tb  ")):
        assert file.locator(f".wl-sides > [data-{side}='2']").text_content() == text


def test_a_reload_keeps_the_place_and_the_folds(demo, visit):
    page = visit(f"{demo.url}compare/?from=1.0&to=2.0#diffs")
    expect(page.locator("#diffs")).to_be_in_viewport()
    page.locator(section("CHANGES.md")).locator("summary").click()
    line = page.locator(".a", has_text="large_500")
    page.locator(section("demo/large.py")).scroll_into_view_if_needed()
    line.scroll_into_view_if_needed()
    page.reload()
    expect(ready(page).locator(section("CHANGES.md")).locator("details[open]")).to_have_count(0)
    expect(line).to_be_in_viewport()


@pytest.mark.parametrize(
    ("path", "version", "told"),
    [
        ("old_name.py", "2.0", "was renamed to demo/new_name.py in 2.0. In 2.0 it is demo/new_name.py."),
        ("new_name.py", "1.0", "became demo/new_name.py in 2.0. In 1.0 it is demo/old_name.py."),
        ("_core.py", "1.2", "1.2 is skipped: "),
        ("_core.py", "7", "There is no release 7 here."),
        ("large.py", "1.0", "Release 1.0 does not hold this file."),
    ],
)
def test_a_file_view_says_what_it_shows(demo, visit, path, version, told):
    page = visit(f"{demo.url}{history_folder(f'demo/{path}')}?at={version}")
    expect(page.locator(".wl-blame .wl-notice")).to_contain_text(told)
    expect(page.locator(".wl-blame .wl-code")).to_have_count(int("it is" in told))


def test_recompressed_members_make_no_event_and_no_false_hash(dist, wheelog, visit):
    for number, text in enumerate([b"one\n", b"one\n", b"two\n", b"two\n"]):
        files = {"demo/a.json.gz": gzip.compress(text, mtime=number)}
        wheel(dist, f"1.{number}", files | {"demo/b.json.gz": gzip.compress(b"same\n", mtime=number)})
    wheelog("build", "demo", "--find-links", dist)
    with served(wheelog.folder / "site", "/") as url:
        page = visit(f"{url}demo/search/?find=json.gz")
        expect(page.locator(".wl-found span")).to_have_text(
            ["2 changes, last in 1.2", "1 change, last in 1.0"]
        )
        page = visit(f"{url}demo/compare/?from=1.0&to=1.3")
        expect(page.locator(".wl-comparison")).to_contain_text("only recompressed count as unchanged")
        first = hashlib.sha256(gzip.compress(b"one\n", mtime=0)).hexdigest()[:8]
        expect(page.locator(".wl-record tr", has_text=".gz").locator(".wl-hash")).to_have_text([first, "–"])
        page.locator(".wl-record a", has_text="a.json.gz").click()
        expect(page.locator(".a", has_text="two").get_by_role("link")).to_have_text("1.2")


def test_a_row_of_a_history_opens_its_own_file_when_the_path_is_reused(dist, wheelog, visit):
    first = numbered_lines(20, "first")
    wheel(dist, "1", {"demo/a.py": first})
    wheel(dist, "2", {"demo/b.py": first})
    wheel(dist, "3", {"demo/b.py": first + "more = 1\n", "demo/a.py": "another = 1\n"})
    wheelog("build", "demo", "--find-links", dist, "--jobs", "1")
    with served(wheelog.folder / "site") as url:
        page = visit(f"{url}demo/{history_folder('demo/a.py')}")
        page.get_by_label("Diff of 2").click()
        expect(page.locator(".wl-remark")).to_have_text("Same content under a new name.")
        page.locator("tr", has_text="modified").get_by_label("File at 3").click()
        expect(page.locator(".wl-blame .wl-file-name")).to_have_text("demo/b.py at 3")
        expect(page.locator(".wl-credit")).to_have_text(["1", "3"])
