"""Histories that fork, in the browser: against git, and in the words of one that is written by hand."""

import itertools
import random
from collections import Counter
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.browser import browser_diffs, browser_hits, in_modules, served
from tests.support.index import Index
from tests.support.oracles import git_hunks
from tests.support.ranges import changed_lines
from tests.support.running import Wheelog
from tests.support.trees import Project, Repository, write_backported
from wheelog.formats.urls import file_anchor, history_folder


@pytest.fixture(scope="module")
def backported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backported")
    wheelog = Wheelog(folder / "work")
    with Index(tmp_path_factory.mktemp("dist")) as index:
        write_backported(index)
        wheelog("build", "demo", "--index-url", index.url)
        wheelog("build", "demo", "--index-url", index.url, "--last", "5", "--out", "last")
    with served(wheelog.folder / "site") as url, served(wheelog.folder / "last") as last:
        yield SimpleNamespace(url=f"{url}demo/", last=f"{last}demo/")


@pytest.mark.parametrize("seed", [1, 2])
def test_credits_blame_and_words_are_gits(seed, index, wheelog, visit, tmp_path):
    project = Project(seed, length=16)
    repository = Repository(tmp_path / "git", project, project.upload(index))
    wheelog("build", "demo")
    with served(wheelog.folder / "site") as url:
        page = visit(f"{url}demo/")
        kinds = Counter()
        for ends in itertools.combinations(project.versions, 2):
            kinds += check_range(repository, project, ends, browser_diffs(page, *ends)[0])
        assert min(kinds[sign, undone] for sign in (b"+", b"-") for undone in (False, True)) > 0

        held = [(version, path) for version in project.versions for path in project.files[version]]
        script = """const paths = await site.paths();
            return Promise.all(x.map(async ([version, name]) => {
              const {id} = paths.find(({path}) => path === name);
              const {track, lines} = await m.loadFile(site, id, version);
              return lines.map(({life}) => track.steps[life.added.step].version);
            }));"""
        blamed = in_modules(page, "diff/weave", script, list(map(list, held)))
        assert blamed == [repository.blame(*one) for one in held]

        words = repository.changed_words()
        for word, hits in browser_hits(page, words).items():
            assert hits.keys() == {(version, path) for version, *_, path in repository.changes(f"-S{word}")}
        for word in random.Random(seed).sample(words, 6):
            page.goto(f"{url}demo/search/?find={word}")
            said = wheelog("log", "demo", "-S", word).out.splitlines()[0]
            expect(page.locator(".wl-answer")).to_contain_text(said)


def check_range(repository, project, ends, files):
    """Assert that each changed line has git's credit, and count them by sign and direction."""
    kinds = Counter()
    undone = repository.log(f"{ends[1]}..{ends[0]}")
    shipped = [{path: "".join(lines).encode() for path, lines in project.files[end].items()} for end in ends]
    files = [file for file in files if (file.get("path") or file["old_path"]).startswith("demo/")]
    for side, key in enumerate(("old_path", "path")):
        differing = {path for path, data in shipped[side].items() if shipped[1 - side].get(path) != data}
        assert {file.get(key) for file in files} - {None} == differing
    for file in files:
        paths = file.get("old_path"), file.get("path")
        texts = [side.get(path, b"") for side, path in zip(shipped, paths, strict=True)]
        assert [file["old"], file["new"]] == texts
        changed = list(changed_lines(git_hunks(*texts)))
        assert file.get("known") in (None, {name: file[name] for name in ("added", "removed")})
        for (sign, number, _), credit, line in zip(
            changed, file["credits"], file["credited_lines"], strict=True
        ):
            side = sign == b"+"
            assert credit == repository.credit(ends[side], ends[not side], paths[side], number), (ends, paths)
            assert bool(line) == (credit in undone)
            kinds[sign, bool(line)] += 1
    return kinds


def test_a_range_across_lines_says_so(backported, visit):
    page = visit(f"{backported.url}compare/?from=1.3&to=2.0")
    expect(page.locator(".wl-notice:visible")).to_contain_text(
        "2.0 does not follow 1.3: their lines parted after 1.1."
    )
    expect(page.locator(".wl-spanned a")).to_have_text(["1.2", "1.3", "2.0a1", "2.0"])
    page.locator(f"#{file_anchor('demo/__init__.py')}").scroll_into_view_if_needed()
    expect(page.locator(".d", has_text="check_length").locator(".wl-credit")).to_have_text("1.2 (1.x)")
    expect(page.locator(".a", has_text="LIMIT = 2").locator(".wl-credit")).to_have_text("2.0a1")
    shim = page.locator(".wl-summary li", has_text="shim").get_by_role("link").first
    assert "releases/1.2/" in shim.get_attribute("href")


def test_a_range_on_one_line_leaves_the_other_out(backported, visit):
    page = visit(f"{backported.url}compare/?to=2.0a1")
    expect(page.locator("select[name=from]")).to_have_value("1.1")
    expect(page.locator(".wl-spanned a")).to_have_text(["2.0a1"])
    expect(page.locator(".wl-notice:visible")).to_have_count(0)
    page = visit(f"{backported.url}compare/?from=1.0&to=2.0a1")
    expect(page.locator(".wl-bar a[rel]")).to_have_text(["← End at 1.1", "End at 2.0 →"])
    page = visit(f"{backported.url}compare/?from=2.0&to=3.0")
    expect(page.locator(".wl-summary")).to_contain_text("deprecated since 2.0a1")


def test_no_line_is_credited_to_a_first_release(backported, visit):
    page = visit(f"{backported.last}compare/?from=1.3&to=2.0")
    expect(page.locator(".wl-notice:visible")).to_contain_text("parted before the first release shown")
    files, _ = browser_diffs(page, "1.3", "2.0")
    assert {credit for file in files for credit in file["credits"]} == {None, "2.0a1", "2.0"}


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("check_length", "check_length: first added in 2.1; on the 1.x line, first added in 1.2"),
        (
            "check_length+url",
            "check_length + url: the first change to one file that holds them all "
            "is in 2.1, and in 1.2 on the 1.x line",
        ),
        ("only_here", "only_here: not on the main line; on the 1.x line, first added in 1.2"),
        ("demo.shim", "demo.shim: not on the main line; on the 1.x line, first added in 1.2"),
        ("demo.old", "demo.old: present since the first release shown, 1.0; gone since 3.0"),
    ],
)
def test_a_search_answers_for_each_line(backported, visit, query, answer):
    expect(visit(f"{backported.url}search/?find={query}").locator(".wl-answer")).to_have_text(answer)


def test_a_pin_that_two_lines_raised_is_listed_for_both(backported, visit):
    page = visit(f"{backported.url}search/?find=idna")
    expect(page.locator(".wl-timeline a")).to_have_text(["2.1", "1.2"])


def test_a_definition_and_a_file_are_compared_with_their_previous_release(backported, visit):
    page = visit(f"{backported.url}symbols/?name=old")
    expect(page.locator("[id='v-2.0a1'] .wl-churn")).to_have_text("+1 −0")
    expect(page.locator("[id='v-1.2']")).to_contain_text("on the 1.x line")
    page = visit(f"{backported.url}{history_folder('demo/compat.py')}?at=2.0")
    expect(page.locator(".wl-blame")).to_contain_text("Release 2.0 does not hold this file.")
    expect(page.locator(".wl-meta .wl-label")).to_have_text("not on the main line")
