"""When a file changed, and when a word came or went."""

import json
from pathlib import Path

import pytest

from tests.support.archives import gzipped, numbered_lines, small_history, wheel
from wheelog.history.words import query_terms, words_in

CASES = json.loads((Path(__file__).parents[1] / "history/word_cases.json").read_text("utf-8"))


@pytest.fixture
def log(dist, wheelog):
    body = numbered_lines(20)
    steady = {"demo/util.py": "always = 1\n", "demo/sub/util.py": "", "demo/app.js": "minified;" * 100}
    wheel(dist, "1.0", steady | {"demo/old.py": body})
    wheel(dist, "1.1", steady | {"demo/old.py": body + "os.fleeting()\n"})
    wheel(dist, "1.2", steady | {"demo/New.py": body + "os.fleeting()\n"})
    wheel(dist, "1.3", steady | {"demo/New.py": body})
    wheelog.env.pop("PIP_INDEX_URL")
    (wheelog.folder / "mkdocs.yml").write_text(f"extra: {{wheelog: {{find_links: {dist}}}}}")
    return wheelog


@pytest.mark.parametrize("case", CASES, ids=lambda case: ascii(case["text"]))
def test_words(case):
    assert sorted(words_in(case["text"])) == sorted(case["words"])
    assert query_terms(case["text"]) == case["terms"]


@pytest.mark.parametrize(
    "typed", ["demo/New.py", "old.py", "DEMO\\new.PY", "./demo/New.py", "demo-1.2/demo/Ne"]
)
def test_a_files_history_follows_its_rename(log, typed):
    events = log.json("log", "Demo", typed)["events"]
    assert [(event["version"], event["path"], event["status"]) for event in events] == [
        ("1.0", "demo/old.py", "added"),
        ("1.1", "demo/old.py", "modified"),
        ("1.2", "demo/New.py", "renamed"),
        ("1.3", "demo/New.py", "modified"),
    ]


def test_loose_paths(log):
    assert log.json("log", "demo", "demo-1.1.dist-info/metadata")["path"] == "demo.dist-info/METADATA"
    assert "  demo/sub/util.py\n  demo/util.py" in log.error("log", "demo", "util.py")
    assert "Did you mean util.py?" in log.error("log", "demo", "utlis.py")
    assert "give --symbol" in log.error("log", "demo", "fleeting")
    assert "give --versions" in log.error("log", "demo", "1.1..1.3")
    assert "\n+os.fleeting()\n" in log("log", "demo", "old.py", "--patch").out


def test_a_word_comes_and_goes_but_a_move_adds_nothing(log):
    assert log.json("log", "demo", "-S", "OS.Fleeting")["events"] == [
        {"version": "1.1", "path": "demo/old.py", "status": "modified", "added": 1, "removed": 0},
        {"version": "1.3", "path": "demo/New.py", "status": "modified", "added": 0, "removed": 1},
    ]
    assert log("log", "demo", "-S", "fleeting").out.startswith(
        "fleeting: first added in 1.1; gone since 1.3\n"
    )
    assert [event["version"] for event in log.json("log", "demo", "New.py", "-S", "fleeting")["events"]] == [
        "1.3"
    ]


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("always", "present since the first release shown, 1.0"),
        ("fleet", "is not a whole word here"),
        ("sha256", "is not a whole word here"),
        ("minified", "present since the first release shown, 1.0"),
        ("fleeting os", "holds them all is in 1.1"),
        ("fleeting always", "no change holds all"),
    ],
)
def test_answers(log, query, answer):
    assert answer in log("log", "demo", "-S", query).out.splitlines()[0]


def test_part_of_a_word_gives_the_names_that_contain_it(log):
    assert log("log", "demo", "-S", "LEET").out.splitlines()[1:] == ["Names that contain it: fleeting."]
    assert log("log", "demo", "-S", "absent").out == "absent is not a whole word here\n"


def test_a_search_for_several_words_says_whose_lines_it_counts(log):
    assert "lines that hold fleeting." in log("log", "demo", "-S", "fleeting os").out
    assert "lines that hold" not in log("log", "demo", "-S", "fleeting").out


def test_headlines(dist, index, wheelog):
    small_history(dist, ["1.0", "2.0"])
    (dist / "demo-1.5-py3-none-any.whl").write_bytes(b"broken")
    releases = wheelog.json("log", "demo")["releases"]
    assert [list(release) for release in releases] == [
        ["version", "previous", "since", "headline", "advisories"]
    ] * 3
    assert [release["version"] for release in releases] == ["1.0", "1.5", "2.0"]
    assert releases[1]["headline"].startswith("Skipped: ")
    assert releases[2]["headline"] == wheelog.json("diff", "demo", "1", "2")["headline"]
    assert "`run` loses `since_1_0`" in wheelog("log", "demo").out.splitlines()[2]


def test_a_word_inside_a_gzip_member(dist, index, wheelog):
    for stamp, (version, text) in enumerate(
        [("1", "a\n"), ("2", "a\n"), ("3", "a\nConflict\n"), ("4", "a\nConflict\n")]
    ):
        wheel(dist, version, {"demo/data.json.gz": gzipped(text, stamp)})
    assert [event["version"] for event in wheelog.json("log", "demo", "-S", "conflict")["events"]] == ["3"]
    assert "\n+Conflict\n" in wheelog("log", "demo", "-S", "conflict", "-p").out
    assert [event["version"] for event in wheelog.json("log", "demo", "data.json.gz")["events"]] == ["1", "3"]


def test_never_is_said_only_when_all_was_searched(dist, index, wheelog):
    wheel(dist, "1.0", {"demo/a.bin": b"\0hidden"})
    lines = wheelog("log", "demo", "-S", "hidden").out.splitlines()
    assert lines == ["hidden is not found as a whole word", "Not searched: binary content in 1 file."]


def test_a_words_patch_has_only_the_hunks_that_change_a_line_with_it(dist, index, wheelog):
    apart = "pass\n" * 9
    wheel(dist, "1", {"demo/a.py": f"a = 1\n{apart}flag = 1\nb = 1\n{apart}flags = 1\n"})
    wheel(dist, "2", {"demo/a.py": f"a = Flag\n{apart}flag = 1\nb = 2\n{apart}flags = 2\n"})
    whole, patch = (one["patch"] for one in wheelog.json("log", "demo", "-S", "flag", "-p")["events"])
    assert whole == "@@ -0,0 +8,7 @@\n" + "+pass\n" * 3 + "+flag = 1\n+b = 1\n" + "+pass\n" * 2
    assert patch == "@@ -1,4 +1,4 @@\n-a = 1\n+a = Flag\n" + " pass\n" * 3
    assert wheelog("log", "demo", "-S", "flag", "-p").out.endswith(f"\n\n{patch}\n")
