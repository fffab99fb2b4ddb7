"""Histories that fork: against git, and in the words of one that is written by hand."""

import random
import re

import pytest

import wheelog as library
from tests.support.links import broken_links
from tests.support.running import Wheelog, tree
from tests.support.trees import Project, Repository, publish, write_backported
from wheelog.formats.urls import history_folder


@pytest.fixture
def settings(index, tmp_path):
    return {"index_url": index.url, "cache_dir": tmp_path / "cache"}


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_pairs_files_and_words_are_gits(seed, index, settings, tmp_path):
    project = Project(seed)
    repository = Repository(tmp_path / "git", project, project.upload(index))
    assert len(repository.tips) > 1
    assert {one.version: one.previous for one in library.log("demo", **settings).releases} == {
        version: None if version in project.gaps else project.previous(version) for version in project.files
    }
    settings |= {"offline": True}

    changes = repository.changes("--", "demo/")
    for path in {path for *_, path in changes}:
        events = library.log("demo", path, **settings).events
        names = {name for event in events for name in (event.path, event.old_path) if name}
        told = {
            (one.version, one.status[0].upper(), one.old_path, one.path)
            for one in events
            if one.status != "removed"
        }
        told |= {(one.version, "D", None, one.path) for one in events if one.status == "removed"}
        assert told == {change for change in changes if names & set(change[2:])}
        for tip in (tip for tip in repository.tips if path in project.files[tip]):
            on_the_way = [one.version for one in events if one.version in repository.log(tip)]
            assert on_the_way[::-1] == repository.log("--follow", tip, "--", path)

    changed = repository.changed_words()
    backported = [word for word in changed if len(repository.log("--all", "-M", f"-S{word}")) > 1]
    on_side_lines = 0
    for word in {*random.Random(seed).sample(changed, 15), *backported[-15:]}:
        found = library.log("demo", word=word, **settings)
        assert {(one.version, one.path) for one in found.events} == {
            (version, path) for version, *_, path in repository.changes(f"-S{word}")
        }
        *sides, main = [
            repository.coming_and_going(word, tip, "--not", *repository.tips[at + 1 :])
            for at, tip in enumerate(repository.tips)
        ]
        sides = [side for side in reversed(sides) if any(side)]
        assert [(one.first_added, one.gone_since) for one in found.side_lines or ()] == sides
        assert (found.first_added, found.gone_since) == (main if any(main) else (sides[0][0], None))
        on_side_lines += bool(sides)
    assert on_side_lines


def test_a_backport_changes_no_diff_and_an_update_is_a_cold_build(index, wheelog, tmp_path):
    project, diffs = Project(1), {}
    for until in (7, 12, 13, 16, None):  # the 13th and the 16th release are backports
        project.upload(index, until)
        wheelog("generate", "demo")
        now = {name: data for name, data in tree(wheelog.folder).items() if "/changes." in name}
        assert diffs.items() < now.items() or (until == 13 and diffs == now)
        diffs = now
    cold = Wheelog(tmp_path / "cold")
    cold("generate", "demo", "--index-url", index.url)
    assert tree(cold.folder) == tree(wheelog.folder)


def test_an_update_that_makes_another_line_the_main_one_is_a_cold_build(index, wheelog, tmp_path):
    write_backported(index)
    wheelog("generate", "demo", "--versions", "<2")
    wheelog("generate", "demo")
    cold = Wheelog(tmp_path / "cold")
    cold("generate", "demo", "--index-url", index.url)
    assert tree(cold.folder) == tree(wheelog.folder)


@pytest.mark.parametrize(
    ("word", "answer"),
    [
        ("check_length", "first added in 2.1; on the 1.x line, first added in 1.2"),
        (
            "check_length url",
            "the first change to one file that holds them all is in 2.1, and in 1.2 on the 1.x line",
        ),
        ("def run", "the first change to one file that holds them all is in 1.0"),
        ("only_here", "not on the main line; on the 1.x line, first added in 1.2"),
        ("old", "present since the first release shown, 1.0; gone since 3.0"),
    ],
)
def test_a_word_is_told_line_by_line(index, wheelog, word, answer):
    write_backported(index)
    assert wheelog("log", "demo", "-S", word).out.splitlines()[0] == f"{word}: {answer}"


def test_a_change_off_the_main_line_is_labelled(index, wheelog):
    write_backported(index)
    for query in (["__init__.py"], ["-S", "deprecated"]):
        rows = wheelog("log", "demo", *query).out.splitlines()
        assert [row.split()[0] for row in rows if row.endswith("  on the 1.x line")] == ["1.2"]


def test_definitions_follow_their_ancestors(index, settings):
    write_backported(index)
    shim, run, old = (library.log("demo", symbol=name, **settings) for name in ("shim", "run", "old"))
    assert shim.details == ("Not on the main line, but on the 1.x line.",)
    assert [(event.version, event.status) for event in shim.events] == [("1.2", "added")]
    assert [(event.version, event.details) for event in run.events] == [
        ("1.0", ()),
        ("1.2", ("on the 1.x line",)),
        ("2.1", ()),
    ]
    assert old.details == ("Gone since 3.0.",)
    [since] = library.log("demo", symbol="old", versions="<3", **settings).details
    assert re.findall(r"\d\.\w+", since) == ["2.0a1"]


def test_what_a_side_line_removes_or_renames_stays_on_the_main_line(index, settings):
    body = "(a):\n    first = a + 1\n    second = first * 2\n    return first, second\n"
    publish(index, "1.0", 0, f"def kept{body}def other(): ...\n")
    publish(index, "2.0", 10, f"def kept{body}def other(): ...\n")
    publish(index, "1.1", 20, f"def renamed{body}")
    for name, right in (("renamed", "demo.kept"), ("kept", "demo.kept"), ("other", "demo.other")):
        history = library.log("demo", symbol=name, **settings)
        assert (history.symbol, history.details) == (right, ())


def test_the_pages_follow_the_tree(index, wheelog):
    write_backported(index)
    wheelog("build", "demo")
    site = wheelog.folder / "site"
    assert broken_links(site) == []

    def page(name):
        return (site / "demo" / name / "index.html").read_text()

    def steps(version):
        return re.findall(r">(← \S+|\S+ →)</a>", page(f"releases/{version}"))

    def forks(version):
        found = re.findall(r'wl-fork">(.*?)</p>', page(f"releases/{version}"), re.DOTALL)
        return [" ".join(re.sub("<.*?>", "", text).split()) for text in found]

    assert [steps(version) for version in ("1.1", "1.2", "1.3", "2.0a1")] == [
        ["← 1.0", "2.0a1 →"],
        ["← 1.1", "1.3 →"],
        ["← 1.2"],
        ["← 1.1", "2.0 →"],
    ]
    went_on = "After 1.1, the 1.x line went on with 1.2, up to 1.3."
    assert [forks(version) for version in ("1.1", "2.0a1", "1.2", "2.0")] == [
        [f"{went_on} Compare 1.1 → 1.3"],
        [f"{went_on} Compare 1.3 → 2.0a1"],
        ["After 1.1, the main line went on with 2.0a1. Compare 1.2 → latest"],
        [],
    ]
    assert "compare/?from=1.3&amp;to=2.0a1" in page("releases/2.0a1")
    assert "shim" not in page("releases/2.0a1")
    assert "deprecated since 2.0a1" in page("releases/3.0")
    assert re.search("compat.py.*>not on the main line<", page("files"))
    assert "no upload dates" not in page("")
    rows = page(history_folder("demo/__init__.py"))
    assert re.findall(r'id="v-([^"]+)".* · on the 1.x line', rows) == ["1.2"]


def test_a_page_says_what_the_dates_cannot_tell(index, wheelog):
    publish(index, "1.0", 10)
    publish(index, "2.0", 0)
    wheelog("build", "demo")
    assert "compared with a younger one" in (wheelog.folder / "site/demo/releases/2.0/index.html").read_text()
    wheelog("build", "demo", "--find-links", index.folder)
    assert "younger" not in (wheelog.folder / "site/demo/releases/2.0/index.html").read_text()
    assert "no upload dates" in (wheelog.folder / "site/demo/index.html").read_text()


def test_a_pair_never_runs_backwards_for_the_sake_of_a_selection(index, wheelog):
    write_backported(index)
    wheelog("build", "demo", "--last", "5")
    assert sorted(name.split("-")[1] for name in index.downloads) == [
        "1.1",
        "1.3",
        "2.0",
        "2.0a1",
        "2.1",
        "3.0",
    ]
    site = wheelog.folder / "site"
    assert broken_links(site) == []
    assert "The settings leave this release out" in (site / "demo/releases/1.1/index.html").read_text()
    assert 'id="v-1.1"' not in (site / "demo/index.html").read_text()
    assert "demo:1.1<" not in (site / "demo/feed.xml").read_text()
    for command in ("releases", "log"):
        listed = wheelog.json(command, "demo", "--last", "5")["releases"]
        assert [(one["version"], one["previous"]) for one in listed[:2]] == [("1.3", None), ("2.0a1", "1.1")]
