"""Any two releases, computed in the browser."""

import itertools
import random

import pytest
from playwright.sync_api import expect

from tests.support.browser import browser_diffs, in_modules
from tests.support.oracles import applied, text_files, wheel_files
from tests.support.running import compare


def test_any_two_releases_are_rebuilt_exactly_and_their_diff_applies(generated, visit):
    page = visit(generated.url)
    releases = [(version, wheel_files(path)) for version, path in generated.wheels.items()]
    for (start, (old, before)), (end, (new, after)) in itertools.combinations(enumerate(releases), 2):
        files = browser_diffs(page, old, new)
        differing = {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}
        assert {file.get(side) for file in files for side in ("old_path", "path")} - {None} == differing
        patch, olds, news = b"", {}, {}
        for number, file in enumerate(files):
            olds[str(number)] = text_files(before).get(file.get("old_path"), b"")
            news[str(number)] = text_files(after).get(file.get("path"), b"")
            assert (file["old"], file["new"]) == (olds[str(number)], news[str(number)])
            assert all(start < credit <= end for credit in file["credits"])
            assert file.get("known") in (None, {"added": file["added"], "removed": file["removed"]})
            patch += b"--- a/%d\n+++ b/%d\n%s" % (number, number, file["hunks"]) if file["hunks"] else b""
        assert applied(patch, olds) == news


def test_the_netted_summary_equals_pythons(generated, visit):
    page = visit(generated.url)
    paths = list(generated.wheels.values())
    for start, end in random.Random(1).sample(list(itertools.combinations(range(len(paths)), 2)), 40):
        netted = in_modules(page, "diff/ledger", "return m.netSummary(site, ...x)", [start, end])
        expected = compare(paths[start], paths[end])
        for part in ("metadata", "api", "findings"):
            found = [{key: value for key, value in item.items() if key != "url"} for item in netted[part]]
            assert found == expected[part]


def test_myers_finds_a_longest_common_subsequence(demo, visit):
    def longest(one, other):
        row = [0] * (len(other) + 1)
        for item in one:
            previous = row[:]
            for at, theirs in enumerate(other):
                row[at + 1] = previous[at] + 1 if item == theirs else max(row[at], previous[at + 1])
        return row[-1]

    rng = random.Random(1)
    cases = [[rng.choices("abcd", k=rng.randint(0, 25)) for _ in range(2)] for _ in range(300)]
    costly = [rng.choices(range(50), k=4000) for _ in range(2)]  # past the search's limit
    results = in_modules(
        visit(demo.url), "diff/myers", "return x.map((pair) => m.matchEqual(...pair))", [*cases, costly]
    )
    for (one, other), matches in zip([*cases, costly], results, strict=True):
        assert all(one[i] == other[j] for i, j in matches)
        assert all(a[0] < b[0] and a[1] < b[1] for a, b in itertools.pairwise(matches))
        assert len(matches) == longest(one, other) if len(one) < 100 else len(matches) > 800


@pytest.mark.parametrize(
    ("static", "query"), [("compare/1.0...2.0/", "1.0&to=2.0"), ("releases/2.1/", "2.0&to=2.1")]
)
def test_a_computed_page_reads_like_the_static_one(demo, visit, static, query):
    def read(page, selector):
        return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]

    expected, computed = visit(demo.url + static), visit(f"{demo.url}compare/?from={query}")
    expect(computed.locator("tfoot")).not_to_contain_text("≥")
    for selector in ("h1", ".wl-record td", ".wl-summary h2", ".wl-items > li > *", ".wl-why:not(:empty)"):
        assert read(computed, selector) == read(expected, selector)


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
        ("from=1.2&to=2.0", "1.2 is skipped"),
        ("from=<b>&to=2.0", "no release <b>"),
        ("", "demo 2.0__py3-none-any.whl → 2.1.tar.gz"),
    ],
)
def test_odd_ranges(demo, visit, query, told):
    expect(visit(f"{demo.url}compare/?{query}").locator("wheelog-page")).to_contain_text(told)
