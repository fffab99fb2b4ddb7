import re

import pytest

from tests.support.archives import wheel
from tests.support.running import commit_everything
from tests.support.upgrades import small_upgrade, uv_lock, write_files

FILES = "old.txt", "new.txt"


@pytest.fixture
def project(wheelog, dist, index):
    return write_files(wheelog.folder, small_upgrade(dist) | {"src/app.py": "import lib\n\nlib.goes()\n"})


def test_the_report_opens_with_what_needs_action(wheelog, project):
    text = wheelog("review", *FILES).out
    assert text.startswith(
        "Review of old.txt → new.txt\n"
        "Packages: 1 upgraded. Impacts: 2 breaking.\n\n"
        "Impacts:\n"
        "  [breaking] lib.goes is gone (lib 1.0 → 2.0)\n"
        "    src/app.py:3 (your code)\n      lib.goes()\n"
        "    user/__init__.py:2 (user)\n      from lib import goes\n\n"
        "Packages:\n  lib 1.0 → 2.0"
    )
    assert "Not seen" in text and "safe" not in text
    assert (
        re.sub(r"\x1b\[[\d;]+m", "", coloured := wheelog("review", *FILES, "--color", "always").out)
        == text
        != coloured
    )


def test_json_has_the_published_keys(wheelog, project):
    result = wheelog.json("review", *FILES, "--source", "src")
    assert (result["format"], result["findings"], result["not_reviewed"]) == (1, [], [])
    assert result["changes"][0].keys() >= {"package", "old", "new", "status", "headline"}
    keys = "package", "symbol", "category", "user", "path", "line"
    assert [[one[key] for key in keys] for one in result["impacts"]] == [
        ["lib", "lib.goes", "breaking", None, "app.py", 3],
        ["lib", "lib.goes", "breaking", "user", "user/__init__.py", 2],
    ]


def test_workers_give_the_same_answer(wheelog, dist, project):
    for number in range(8):
        wheel(dist, "1.0", {f"more{number}.py": "from lib import goes"}, name=f"more{number}")
        for name in FILES:
            (project / name).write_text((project / name).read_text() + f"more{number}==1.0\n")
    spread = wheelog.json("review", *FILES, "--jobs", "2")
    assert len(spread["impacts"]) == 10 and spread == wheelog.json("review", *FILES, "--jobs", "1")


def test_fail_on(wheelog, project):
    assert "2 breaking" in wheelog("review", *FILES, "--fail-on", "breaking", status=3).err
    wheelog("review", *FILES, "--fail-on", "unsure,findings")
    write_files(
        project,
        {name: f"lib==1.0 --hash=sha256:{digit * 64}" for name, digit in zip(FILES, "ab", strict=True)},
    )
    wheelog("review", *FILES, "--fail-on", "findings", status=3)


@pytest.mark.parametrize("format", ["text", "markdown", "github"])
def test_nothing_changed_is_one_line_and_no_request(wheelog, project, index, format):
    text = wheelog("review", "old.txt", "old.txt", "--format", format).out
    assert text.count("\n") == 1 and text.startswith("No locked package changed")
    assert index.requests == []


def test_base_finds_the_lock_that_changed(wheelog, project):
    write_files(project, {"uv.lock": uv_lock(("lib", "1.0")), "requirements.txt": "lib==1.0"})
    commit_everything(project)
    assert wheelog.json("review", "--base", "main")["same"]
    write_files(project, {"requirements.txt": "lib==2.0", "sub/pins.txt": "lib==2.0"})
    result = wheelog.json("review", "--base", "HEAD")
    assert (result["old"], result["new"], len(result["impacts"])) == (
        "HEAD:requirements.txt",
        "requirements.txt",
        1,
    )
    assert [one["status"] for one in wheelog.json("review", "--base", "HEAD", "sub/pins.txt")["changes"]] == [
        "added"
    ]
    assert "fetch it first" in wheelog.error("review", "--base", "origin/main")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ("old.txt", 2, "two lock files"),
        ("old.txt absent.txt", 1, "cannot read the lock file absent.txt"),
        ("old.txt src", 1, "cannot read the lock file src"),
        ("old.txt src/app.py", 1, "cannot be read as a lock file"),
        ("old.txt new.txt --source absent", 2, "is not a folder"),
        ("old.txt new.txt --format json --max-chars 900", 2, "--max-chars goes with"),
        ("--base main", 1, "needs a git work tree"),
    ],
)
def test_bad_input(wheelog, project, arguments, status, said):
    assert said in wheelog.error("review", *arguments.split(), status=status)
