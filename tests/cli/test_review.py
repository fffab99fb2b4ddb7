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
        "In your code:\n"
        "  [breaking] lib.goes is gone (lib 1.0 → 2.0)\n"
        "    src/app.py:3 (your code)\n      lib.goes()\n\n"
        "In locked packages:\n  user has 1 breaking impact\n"
        "    [breaking] lib.goes is gone (lib 1.0 → 2.0)\n"
        "      user/__init__.py:2 (user)\n        from lib import goes\n"
        "    → No newer release of user was found that has none of these and accepts the lock.\n"
        "    → Hold lib at 1.0: it causes no breaking impact.\n\n"
        "Packages:\n  lib 1.0 → 2.0"
    )
    assert "Not seen" in text and "safe" not in text
    assert (
        re.sub(r"\x1b\[[\d;]+m", "", coloured := wheelog("review", *FILES, "--color", "always").out)
        == text
        != coloured
    )


def test_a_package_with_many_breaks_is_one_entry_and_the_rest_is_counted(wheelog, dist, project):
    names = [f"name{n}" for n in range(40)]
    wheel(dist, "1.0", {"lib/__init__.py": " = ".join(names) + " = goes = 1"}, name="lib")
    uses = {"user/__init__.py": "".join(f"from lib import {name}\n" for name in names)}
    wheel(dist, "1.0", uses, name="user", headers="Requires-Dist: lib<2")
    wheel(dist, "1.1", {"user/__init__.py": ""}, name="user")
    text = wheelog("review", *FILES).out
    order = "src/app.py:3", "user has 40 breaking", "[unmet-requirement]", "lib.name0", "Upgrade user to 1.1"
    places = [text.index(words) for words in (*order, "Or hold lib at 1.0", "37 other impacts")]
    assert places == sorted(places) and text.count("user/__init__.py") == 3
    assert wheelog("review", *FILES, "--all").out.count("user/__init__.py") == 40
    folded = wheelog("review", *FILES, "--format", "markdown").out.partition("<details>")[2]
    assert folded.partition("</details>")[0].count("user/__init__.py") == 37
    result = wheelog.json("review", *FILES)
    assert len(result["impacts"]) == 41
    assert result["remedies"][0] == {"action": "upgrade", "package": "user", "version": "1.1"}
    assert "::Upgrade user to 1.1" in wheelog("review", *FILES, "--format", "github").out
    wheelog("review", *FILES, "--fail-on", "unmet-requirement", status=3)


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
