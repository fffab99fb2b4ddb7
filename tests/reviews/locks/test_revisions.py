"""`review --base`: which locks it takes, with whose code, in which clones."""

import os
import re

import pytest

from tests.support.running import commit_everything, git
from tests.support.upgrades import small_upgrade, uv_lock, write_files

USE = "from lib import goes\n"
OLD, NEW = "lib==1.0\n", "lib==2.0\n"


@pytest.fixture
def branch(wheelog, dist, index):
    """Commit some files, change others or with None delete them, and review that."""
    small_upgrade(dist)

    def reviewed(before, after, *flags, status=0):
        commit_everything(write_files(wheelog.folder, before))
        write_files(wheelog.folder, {name: text for name, text in after.items() if text is not None})
        for name in (name for name, text in after.items() if text is None):
            (wheelog.folder / name).unlink()
        return wheelog.json("review", "--base", "main", *flags, status=status)

    return reviewed


def broken(result):
    source = result["searched"]["source"]
    return [os.path.normpath(f"{source}/{one['path']}") for one in result["impacts"] if not one["user"]]


def unreviewed(result):
    return [(one["package"], one["failed"]) for one in result["not_reviewed"]]


def test_every_changed_lock_is_reviewed(branch):
    dev, prod = "requirements/dev.txt", "requirements/prod.txt"
    result = branch({dev: "", prod: OLD, "app/a.py": USE}, {dev: "user==1.0", prod: NEW})
    assert (broken(result), result["new"]) == (["app/a.py"], f"{dev}, {prod}")
    assert [one["package"] for one in result["changes"]] == ["user", "lib"]


def test_annotations_of_several_projects_name_real_files(branch, wheelog):
    locks = "api/requirements.txt", "jobs/requirements.txt"
    before = dict.fromkeys(locks, OLD + "user==1.0") | {"api/a.py": USE, "jobs/b.py": USE + "def ("}
    branch(before, dict.fromkeys(locks, NEW + "user==1.0"))
    text = wheelog("review", "--base", "main", "--format", "github").out
    assert set(re.findall("file=(.*?),line", text)) == {"jobs/b.py", "api/a.py", locks[0]}


def test_an_export_repeats_nothing(branch):
    before, after = ({"uv.lock": uv_lock(("lib", one)), "requirements.txt": f"lib=={one}"} for one in "12")
    result = branch(before | {"a.py": USE}, after)
    assert (broken(result), len(result["changes"]), result["searched"]["own_files"]) == (["a.py"], 1, 1)


@pytest.mark.parametrize("flags", [(), ("--source", ".")])
@pytest.mark.parametrize("changed", [["api"], ["api", "jobs"]])
def test_each_project_of_a_repository_meets_its_own_lock(branch, changed, flags):
    files = {"requirements.txt": OLD, "a.py": USE}
    before = {f"{folder}/{name}": files[name] for folder in ("api", "jobs", "web") for name in files}
    result = branch(before, {f"{folder}/requirements.txt": NEW for folder in changed}, *flags)
    assert broken(result) == [f"{folder}/a.py" for folder in changed]


@pytest.mark.parametrize(
    ("before", "after", "flags"),
    [
        ({"requirements.txt": OLD}, {"requirements.txt": NEW}, ("--source", "src")),
        ({"deploy/requirements.txt": OLD}, {"deploy/requirements.txt": NEW}, ()),
        ({"requirements/a.txt": OLD}, {"requirements/a.txt": NEW}, ("requirements/a.txt",)),
        ({"requirements.txt": OLD}, {"requirements.txt": None, "requirements/prod.txt": NEW}, ()),
        ({"requirements.txt": OLD}, {"requirements.txt": None, "uv.lock": uv_lock(("lib", "2.0"))}, ()),
        ({"pins.txt": OLD}, {"pins.txt": None, "frozen.txt": NEW}, ("frozen.txt",)),
        ({"requirements.txt": "-r pins.txt", "pins.txt": OLD}, {"pins.txt": NEW}, ()),
    ],
)
def test_the_upgrade_meets_the_project_s_code(branch, before, after, flags):
    result = branch(before | {"src/a.py": USE}, after, *flags)
    assert (broken(result), result["not_reviewed"]) == (["src/a.py"], [])
    assert [one["status"] for one in result["changes"]] == ["upgraded"]


@pytest.mark.parametrize("text", ["pytest\n", "-r requirements.txt\npytest\n"])
def test_a_new_file_without_pins_leaves_nothing_to_review(branch, index, text):
    result = branch({"requirements.txt": OLD}, {"requirements-dev.txt": text}, "--fail-on", "breaking")
    assert (result["changes"], len(result["not_reviewed"]), index.requests) == ([], 1, [])


@pytest.mark.parametrize(("text", "status"), [("<<<<<<< HEAD\n", 1), ("lib\n", 0), (None, 0)])
def test_a_changed_lock_that_is_not_reviewed_is_named(branch, text, status):
    before = {"requirements.txt": OLD, "requirements-dev.txt": OLD, "a.py": USE}
    result = branch(before, {"requirements.txt": NEW, "requirements-dev.txt": text}, status=status)
    assert (broken(result), unreviewed(result)) == (["a.py"], [("requirements-dev.txt", bool(status))])


def test_a_damaged_lock_does_not_pass_for_an_unpinned_one(branch, wheelog):
    result = branch({"uv.lock": uv_lock(("lib", "1.0"))}, {"uv.lock": "Not a lock at all"}, status=1)
    assert unreviewed(result) == [("uv.lock", True)]
    assert "changed in what was read" in wheelog("review", "--base", "main", status=1).out


def test_a_changed_lock_beside_the_named_one_is_named(branch):
    result = branch({"requirements.txt": OLD, "pins.txt": OLD}, {"requirements.txt": NEW}, "pins.txt")
    assert (result["same"], unreviewed(result)) == (False, [("requirements.txt", False)])


@pytest.mark.parametrize(
    "option", ["--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"]
)
def test_a_blobless_clone_of_any_format(wheelog, dist, index, tmp_path, option):
    small_upgrade(dist)
    origin = write_files(tmp_path / "origin", {"requirements.txt": OLD, "a.py": USE})
    git(origin, "init", "-qb", "main", option, status=(0, 129))
    if not (origin / ".git").exists():
        pytest.skip(f"this git has no {option}")
    commit_everything(origin)
    git(write_files(origin, {"requirements.txt": NEW}), "commit", "-qam", "Upgrade")
    git(origin, "config", "uploadpack.allowFilter", "true")
    refs = [option] if "ref-" in option else []
    git(wheelog.folder, "clone", "-q", "--filter=blob:none", *refs, origin.as_uri(), ".")
    assert b"?" in git(wheelog.folder, "rev-list", "--objects", "--missing=print", "HEAD")
    assert broken(wheelog.json("review", "--base", "HEAD^1", env={"GIT_NO_LAZY_FETCH": "0"})) == ["a.py"]


def test_another_user_s_checkout_is_read_if_git_trusts_it(branch, wheelog, tmp_path):
    branch({"requirements.txt": OLD, "a.py": USE}, {"requirements.txt": NEW})
    settings = tmp_path / "gitconfig"
    env = {
        "GIT_TEST_ASSUME_DIFFERENT_OWNER": "1",
        "GIT_CONFIG_GLOBAL": str(settings),
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    assert "safe.directory" in wheelog.error("review", "--base", "main", env=env)
    settings.write_text("[safe]\ndirectory = *\n")
    assert broken(wheelog.json("review", "--base", "main", env=env)) == ["a.py"]


def test_a_lock_that_links_out_of_the_repository_is_not_quoted(branch, wheelog, tmp_path):
    branch({"requirements.txt": OLD}, {})
    (wheelog.folder / "requirements-dev.txt").symlink_to(write_files(tmp_path, {"key": "hunter2 =="}) / "key")
    result = wheelog.json("review", "--base", "main", status=1)
    assert unreviewed(result) == [("requirements-dev.txt", True)] and "hunter2" not in str(result)
