"""`wheelog outdated`: its formats and exit statuses."""

import pytest

from tests.support.archives import wheel
from tests.support.upgrades import small_upgrade, uv_lock, write_files


@pytest.fixture
def project(wheelog, dist, index):
    lock = small_upgrade(dist)["old.txt"]
    write_files(wheelog.folder, {"requirements.txt": lock, "app.py": "from lib import goes  # \x1b[2J <b>\n"})


def test_each_format_tells_the_same_row(wheelog, project):
    [row] = wheelog.json("outdated")["packages"]
    assert list(row)[:7] == ["package", "pinned", "latest", "behind", "clear_to", "advisories", "impacts"]
    assert [one["user"] for one in row["impacts"]] == [None, "user"]
    impacts = "1 breaking in your code; 1 breaking in locked packages"
    text, unfolded = wheelog("outdated").out, wheelog("outdated", "--all").out
    assert f"lib      1.0     2.0     1       1.0       {impacts}\n" in text
    assert "app.py:1" in text and "user/__init__.py:2" not in text and "user/__init__.py:2" in unfolded
    markdown = wheelog("outdated", "--format", "markdown").out
    assert f"| lib | 1.0 | 2.0 | 1 | 1.0 | {impacts} |" in markdown
    github = wheelog("outdated", "--format", "github").out
    assert "::error file=app.py,line=1," in github and "title=outdated%3A lib 1.0 → 2.0::" in github
    for output in (text, unfolded, markdown, github):
        assert "safe" not in output.lower() and "\x1b" not in output


def test_exit_statuses(wheelog, project):
    wheelog("outdated", "--fail-on", "deprecated,findings")
    assert "2 breaking" in wheelog("outdated", "--fail-on", "breaking", status=3).err
    write_files(wheelog.folder, {"more.txt": "lib==1.0\nmissing==1.0"})
    failed = wheelog("outdated", "more.txt", status=1)
    assert "missing could not be read" in failed.err and "\nlib " in failed.out
    assert "Check its path" in wheelog.error("outdated", "absent.lock")
    assert "not a folder" in wheelog.error("outdated", "--source", "absent", status=2)


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_many_packages_are_judged_side_by_side_and_fitted(wheelog, dist, index, form):
    names = [f"package_{number}_{'x' * 40}" for number in range(21)]
    for name, version in ((name, version) for name in names for version in ("1.0", "2.0")):
        wheel(dist, version, {f"{name}.py": ""}, name=name)
    write_files(wheelog.folder, {"uv.lock": uv_lock(*((name, "1.0") for name in names))})
    short = wheelog("outdated", "--format", form, "--max-chars", "700", "--jobs", "2").out
    shown = short.count("none seen")
    assert len(short) <= 700 and "Behind: 21 of 21" in short and 0 < shown < 21
    assert f"characters: {21 - shown} packages" in short


@pytest.mark.parametrize("name", ["uv.lock", "copy.txt"])
@pytest.mark.parametrize("content", [uv_lock(("lib", "1.0")), '{\n "_meta": {}\n}', "# made\n[[package]]\n"])
def test_a_lock_file_given_as_requirements_is_pointed_to_its_flag(wheelog, name, content):
    write_files(wheelog.folder, {name: content})
    assert f"--lock {name}" in wheelog.error("build", "-r", name)


@pytest.mark.parametrize(("query", "listings"), [("", 1), ("?token=1", 2)])
def test_the_index_is_asked_again_only_for_signed_addresses(wheelog, dist, index, query, listings):
    for version in ("1.0", "2.0"):
        name = wheel(dist, version, {"lib.py": ""}, name="lib").name
        index.details[name] = {"url": f"/files/{name}{query}"}
    write_files(wheelog.folder, {"requirements.txt": "lib==1.0"})
    assert wheelog.json("outdated", "--no-sdist-notes")["packages"][0]["latest"] == "2.0"
    paths = [path for path, _ in index.requests]
    assert [path.endswith(f".whl{query}") for path in paths if "/files/" in path] == [True, True]
    assert paths.index(next(path for path in paths if "lib-2.0" in path)) == listings + 1
