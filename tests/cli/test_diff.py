"""The forms and flags of `diff`."""

import re

import pytest

from tests.support.archives import gzipped, numbered_lines, sdist, small_history, wheel
from tests.support.running import git
from wheelog.queries.operands import parse_operands

BODY = numbered_lines(30)
OLD = {
    "demo/__init__.py": "LIMIT = 1\ndef gone(): ...\n",
    "demo/sub/a.py": BODY,
    "demo/subway.py": "def ride():\n  return 1\n",
    "demo/same.txt": "",
    "demo/data.gz": gzipped("data\n", 1),
}
NEW = OLD | {
    "demo/__init__.py": "LIMIT = 2\n",
    "demo/sub/a.py": BODY.replace("= 15", "= 15  # edited").replace("= 25", "=  25"),
    "demo/subway.py": "def ride():\n    return 1\n",
    "demo/data.gz": gzipped("data\n", 2),
    "hello.pth": "demo\n",
}


@pytest.fixture
def diff(dist, wheelog):
    pair = wheel(dist, "1.0", OLD), wheel(dist, "2.0", NEW)
    return lambda *arguments, **options: wheelog("diff", *pair, *arguments, **options)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("demo 1.0 2.0 a b", "demo 1.0 2.0 a b"),
        ("demo 1.0..2.0 a", "demo 1.0 2.0 a"),
        ("demo 1.0...latest", "demo 1.0 latest"),
        ("demo 1.0..", "demo 1.0 latest"),
        ("demo latest..dist/x.whl", "demo latest dist/x.whl"),
        ("demo ../../x.whl 1.0", "demo ../../x.whl 1.0"),
        ("demo.zip 1 2", "demo.zip 1 2"),
        ("a.whl ../b.tar.gz a", "None a.whl ../b.tar.gz a"),
    ],
)
def test_operands(typed, expected):
    *sides, paths = parse_operands(typed.split())
    assert [str(word).replace("\\", "/") for word in (*sides, *paths)] == expected.split()


def test_a_check_before_publishing(dist, index, wheelog):
    small_history(dist, ["1.0"])
    index.details = {"demo-1.0-py3-none-any.whl": {"provenance": f"{index.url}provenance"}}
    local = wheel(
        wheelog.folder / "dist", "1.1", {"demo/__init__.py": "def run(since_1_0=None, more=0): ...\n"}
    )
    check = "diff", "demo", "latest", local, "--fail-on", "breaking,findings"
    assert wheelog(*check, status=3).err.endswith("--fail-on: 1 breaking\n")
    assert "hidden by the ignore setting: 1" in wheelog(*check, "--ignore", "demo.steady*").out
    back = wheelog.json("diff", "demo", local, "1.0")
    assert (back["old"]["version"], back["new"]["version"]) == ("1.1", "1.0")
    assert wheelog.json("diff", "demo", "latest", "dist/*.whl")["new"]["filename"] == local.name
    other = sdist(wheelog.folder / "dist", "1.1", {})
    assert "one archive too many" in wheelog.error("diff", "demo", "latest", local, other, status=2)
    assert "fits 2 files" in wheelog.error("diff", "demo", "latest", "dist/*", status=2)
    assert "not of other" in wheelog.error("diff", "other", "latest", local)
    assert "name its package" in wheelog.error("diff", local, "latest", status=2)


def test_archives_of_two_projects(dist, wheelog):
    result = wheelog("diff", wheel(dist, "1.0", {}), wheel(dist, "2.0", {}, name="fork"))
    assert result.err == "warning: the older archive is of demo, and the newer of fork\n"


def test_a_local_archive_meets_its_like(dist, index, wheelog):
    tags = ["cp311-cp311-win_amd64", "cp312-cp312-win_amd64", "cp312-cp312-manylinux_2_17_x86_64"]
    published = [sdist(dist, "1.0", {}), *(wheel(dist, "1.0", {}, tag=tag) for tag in tags)]
    built = [sdist(wheelog.folder, "1.1", {}), *(wheel(wheelog.folder, "1.1", {}, tag=tag) for tag in tags)]
    for old, new in zip(published, built, strict=True):
        record = wheelog.json("diff", "demo", "latest", new, "--fail-on", "findings")
        assert record["old"]["filename"] == old.name


def test_latest_is_the_newest_selected(dist, index, wheelog):
    small_history(dist, ["1.0", "1.1", "2.0a1"])
    for flags, version in ([], "2.0a1"), (["--no-pre"], "1.1"), (["--versions", "<2"], "1.1"):
        assert wheelog.json("diff", "demo", "1.0..latest", *flags)["new"]["version"] == version


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("--fail-on breaking", 3),
        ("--fail-on behavior --format json", 3),
        ("--fail-on deprecated --fail-on new-pth --name-only", 3),
        ("--fail-on unsure,deprecated,changed-pth", 0),
        ("--fail-on breaking,findings --ignore demo.gone", 3),
        ("--fail-on breaking,findings --ignore demo.g*,new-pth", 0),
    ],
)
def test_fail_on(diff, flags, status):
    result = diff(*flags.split(), status=status)
    assert "demo/__init__.py" in result.out
    assert ("--fail-on: 1 " in result.err) == bool(status)


def test_views(diff):
    marks = ("[breaking] demo.gone", "\nmodified  +2 -2  demo/sub/a.py\n", "\n@@ ")
    for flags, expected in ("", "101"), ("--summary", "100"), ("--stat", "010"), ("--stat --summary", "110"):
        text = diff(*flags.split()).out
        assert "".join(f"{mark in text:d}" for mark in marks) == expected
        assert "1 only recompressed" in text
        assert "data.gz\n" not in text
    names = diff("--name-only")
    assert names.out.split()[:3] == ["demo/__init__.py", "demo/sub/a.py", "demo/subway.py"]
    assert "Not listed: 1 gzip file" in names.err


def test_paths(diff):
    for typed, expected in [
        ("demo/sub", "demo/sub/a.py"),
        ("./demo/sub/ hello.pth", "demo/sub/a.py hello.pth"),
        ("SUBWAY", "demo/subway.py"),
        ("*.pth", "hello.pth"),
        ("same.txt", ""),
        ("-- hello.pth", "hello.pth"),
    ]:
        assert diff("--name-only", *typed.split()).out.split() == expected.split()
    text = diff("hello.pth").out
    assert ("[new-pth]" in text, "[breaking]" in text, "1 of 7 changed files" in text) == (True, False, True)
    assert "Did you mean subway.py?" in diff("subwya.py", status=1).err


@pytest.mark.parametrize("flags", ["-U0", "-U7", "-w", "-w --unified=1"])
def test_hunks_are_those_of_git(diff, tmp_path, flags):
    for name, files in ("old", OLD), ("new", NEW):
        (tmp_path / name).write_text(files["demo/sub/a.py"], newline="")
    expected = git(tmp_path, "diff", "--no-index", *flags.split(), "old", "new", status=(1,)).decode()
    for style in ("text", "patch"):
        text = diff("a.py", *flags.split(), "--format", style).out
        assert text[text.index("\n@@") :] == expected[expected.index("\n@@") :]


def test_white_space_is_not_counted_and_not_dropped_silently(diff):
    text = diff("-w", "--stat").out
    assert "+1 -1  demo/sub/a.py" in text
    assert "subway" not in text
    assert "hidden, and 1 file with no other" in text


def test_max_chars_keeps_what_matters_most(dist, wheelog):
    added = {f"demo/m{number}.py": numbered_lines(40, f"m{number}") for number in range(30)}
    pair = wheel(dist, "1.0", OLD), wheel(dist, "2.0", NEW | added)
    whole = wheelog("diff", *pair).out
    assert wheelog("diff", *pair, "--max-chars", len(whole)).out == whole
    diffs = len(re.findall(r"\n\n\S.*\n\n@@", whole))
    for limit in (700, 5000, len(whole) - 1):
        text = wheelog("diff", *pair, "--max-chars", limit).out
        assert limit * 0.7 < len(text) <= limit
        assert all(item in text for item in ("[new-pth]", "[breaking] demo.gone", "[behaviour] demo.LIMIT"))
        left_out = re.search(rf"Left out to fit {limit:,} characters:.* (\d+) diffs?\.\n$", text)
        assert int(left_out[1]) + len(re.findall(r"\n\n\S.*\n\n@@", text)) == diffs


def test_a_group_names_its_members_and_a_finding_its_line(dist, wheelog):
    old = "".join(f"def f{number}(proxies=None): ...\n" for number in range(4))
    new = old.replace("proxies=None", "") + "import os\nos.system('true')\n"
    pair = [wheel(dist, version, {"demo/__init__.py": text}) for version, text in (("1", old), ("2", new))]
    text = wheelog("diff", *pair, "--summary").out
    assert "4 signatures lose proxies:\n      demo.f0, demo.f1, demo.f2, demo.f3\n" in text
    assert "[import-time-effect] demo/__init__.py:6 " in text
