"""Each row against the review of that one upgrade, and the releases that are offered."""

import random

import pytest

import wheelog
from tests.support.archives import wheel
from tests.support.upgrades import NEW, OLD, outdated, review, uv_lock, write_files
from wheelog.reviews.outdated import rows
from wheelog.reviews.outdated.report import remarks
from wheelog.reviews.outdated.results import Bound, CurrentPackage

NAMES = "alpha", "beta", "gamma"
FORMS = (
    *["def {}(a, b=1): ..."] * 8,
    "def {}(a): ...",
    "",
    "import warnings\n@warnings.deprecated('no')\ndef {}(a, b=1): ...",
)
BROKEN = {"app.py": "from lib import goes\n"}


def lib(dist, version, code=OLD, headers="", name="lib"):
    return wheel(dist, version, {f"{name}/__init__.py": code}, name=name, headers=headers)


def random_calls(chance, names):
    lines = ("import {0}\n{0}.{1}(1, b=2)", "from {0} import {1}", "import {0}\nx = {0}.{1}(1)")
    return "".join(
        chance.choice(lines).format(name, chance.choice("fgh")) + "\n"
        for name in names
        if chance.random() < 0.8
    )


def random_releases(chance, dist):
    """Packages that call those before them, hand on their names, and may hold them back."""
    versions = {}
    for at, name in enumerate(NAMES):
        versions[name] = [f"1.{minor}" for minor in range(chance.randint(2, 5))]
        calls = random_calls(chance, NAMES[:at]) + f"from {NAMES[at - 1]} import f as handed\n" * bool(at)
        headers = "".join(f"Requires-Dist: {one}{chance.choice(['', '<1.2'])}\n" for one in NAMES[:at])
        for version in versions[name]:
            forms = (chance.choice(FORMS[:1] if version == "1.0" else FORMS).format(one) for one in "fgh")
            notes = f"# {version}\n\n- Fix CVE-2025-{chance.randint(1000, 9999)}\n" * (chance.random() < 0.4)
            files = {f"{name}/__init__.py": calls + "\n".join(forms), f"{name}/CHANGELOG.md": notes}
            wheel(dist, version, files, name=name, headers=headers)
    return versions


@pytest.mark.parametrize("seed", range(5))
def test_each_row_is_the_review_of_that_upgrade_and_clear_to_that_of_each_release(tmp_path, dist, seed):
    chance = random.Random(seed)
    versions = random_releases(chance, dist)
    own = {"app.py": random_calls(chance, NAMES) + "import gamma\ngamma.handed(1, b=2)\n"}
    marker = chance.choice(["", " ; sys_platform == 'win32'"])

    def lock(**moved):
        return "".join(f"{name}=={moved.get(name, '1.0')}{marker * (name == 'alpha')}\n" for name in NAMES)

    found = outdated(tmp_path, lock(), own)
    assert {row.package for row in found.packages} == set(NAMES)
    assert any(row.impacts for row in found.packages)
    for row in found.packages:
        newer = versions[row.package][1:]
        reviews = [review(tmp_path, lock(), lock(**{row.package: version})) for version in newer]
        [change] = reviews[-1].changes
        assert (row.latest, row.behind) == (newer[-1], len(newer))
        assert (row.impacts, row.findings) == (reviews[-1].impacts, reviews[-1].findings)
        assert (row.advisories, row.headline) == (change.advisories, change.headline)
        assert (row.direct, row.required_by) == (change.direct, change.required_by)
        breaks = [any(one.category == "breaking" for one in each.impacts) for each in reviews]
        first = [*breaks, True].index(True)
        assert (row.clear_to, row.breaks_at) == (["1.0", *newer][first], [*newer, None][first])
    assert outdated(tmp_path, lock(), own) == found


def test_a_break_that_is_mended_later_still_ends_the_clear_run(tmp_path, dist):
    for version, code in {"1.0": OLD, "1.1": OLD, "1.2": NEW, "1.3": OLD}.items():
        lib(dist, version, code)
    [row] = outdated(tmp_path, "lib==1.0", BROKEN).packages
    assert (row.clear_to, row.breaks_at, row.latest, row.impacts) == ("1.1", "1.2", "1.3", ())
    [row] = outdated(tmp_path, "lib==1.0", ignore=["lib.goes"]).packages
    assert row.clear_to == "1.3"


@pytest.mark.parametrize("is_listed", [True, False])
def test_what_is_offered(tmp_path, dist, index, is_listed):
    for version in ("1.0", "1.1rc1", "1.2", "3.0a1"):
        lib(dist, version)
    index.details = {lib(dist, version, NEW).name: {"yanked": "bad"} for version in ("1.1", "1.3")}
    index.details[lib(dist, "1.0").name] = {"yanked": "a leak"}
    newest = lib(dist, "2.0", NEW, "Requires-Python: >=3.12")
    index.details[newest.name] = {"requires-python": ">=3.12"} if is_listed else {}
    index.status = {"status": "archived"}

    def ask(version, python=">=3.9", **settings):
        return outdated(
            tmp_path, uv_lock(("lib", version), python=python), BROKEN, index_url=index.url, **settings
        )

    found = ask("1.0")
    [row] = found.packages
    assert (row.latest, row.behind, row.clear_to, row.newest) == ("1.2", 1, "1.2", "2.0")
    assert [one.kind for one in found.findings] == ["yanked", "project-status"]
    assert (newest.name in index.downloads) != is_listed
    assert ask("1.2").current == (CurrentPackage("lib", "1.2", "2.0"),)
    assert ask("1.2", ">=3.12").packages[0].latest == "2.0"
    assert ask("1.1rc1").packages[0].latest == "3.0a1"
    assert ask("1.0", ">=3.12", versions="<2").packages[0].latest == "1.2"


def test_the_project_s_pythons_stand_in_for_those_of_a_lock_that_names_none(tmp_path, dist):
    lib(dist, "1.0")
    lib(dist, "1.1", headers="Requires-Python: >=3.9,<3.20")
    lib(dist, "2.0", headers="Requires-Python: >=3.12")
    assert outdated(tmp_path, "lib==1.0").packages[0].latest == "2.0"
    found = outdated(tmp_path, "lib==1.0", {"pyproject.toml": '[project]\nrequires-python = ">=3.10"'})
    assert (found.packages[0].latest, found.python) == ("1.1", "3.10")


def test_a_bound_is_named_and_advisories_and_direct_dependencies_come_first(tmp_path, dist):
    for name in ("a", "lib", "user", "z"):
        lib(dist, "1.0", name=name, headers="Requires-Dist: lib>=1,<2\n" * (name == "user"))
        lib(dist, "2.0", name=name, headers="Requires-Dist: lib>=2\nRequires-Dist: z>=2\n" * (name == "a"))
    wheel(dist, "2.0", {"z/__init__.py": "", "z/CHANGES.md": "# 2.0\n\n- Fix CVE-2025-1234\n"}, name="z")
    files = {"pyproject.toml": '[project]\ndependencies = ["user"]'}
    found = outdated(tmp_path, "a==1.0\nlib==1.0\nuser==1.0\nz==1.0", files)
    assert [row.package for row in found.packages] == ["z", "user", "a", "lib"]
    assert found.packages[-1].held_back_by == (Bound("user", "1.0", "lib<2"),)
    assert list(remarks(found.packages[2])) == ["it cannot move alone: 2.0 requires `lib>=2`, `z>=2`"]


def test_no_version_is_claimed_past_the_bound_or_past_one_that_cannot_be_read(tmp_path, dist, monkeypatch):
    paths = [lib(dist, f"1.{minor}") for minor in range(5)]
    monkeypatch.setattr(rows, "MOST_CHECKED", 2)
    [row] = outdated(tmp_path, "lib==1.0", BROKEN).packages
    assert (row.clear_to, row.behind, row.breaks_at) == ("1.2", 4, None)
    assert "first 2 releases" in row.unchecked
    paths[2].write_bytes(b"no archive")
    found = outdated(tmp_path, "lib==1.0")
    assert found.packages[0].clear_to == "1.1" and "1.2 could not be checked" in found.packages[0].unchecked
    assert found.not_reviewed[0].failed


def test_a_stored_row_is_used_until_anything_that_it_depends_on_changes(tmp_path, dist, index, monkeypatch):
    lib(dist, "1.0")
    lib(dist, "1.1")
    lib(dist, "1.0", "from lib import stays\n", name="user")
    read = []
    fetch = rows._Judge._fetch_release
    monkeypatch.setattr(rows._Judge, "_fetch_release", lambda *given: read.append(given[2]) or fetch(*given))

    def ask(lock="lib==1.0", files=None, **settings):
        read.clear()
        [row] = outdated(tmp_path, lock, files, index_url=index.url, **settings).packages
        return row.latest, row.clear_to, sorted(set(read))

    assert ask() == ("1.1", "1.1", ["1.1"])
    assert ask() == ("1.1", "1.1", [])
    newest = lib(dist, "2.0", "")
    assert ask() == ("2.0", "2.0", ["2.0"])
    assert ask("lib==1.0\nuser==1.0")[:2] == ask(files=BROKEN)[:2] == ("2.0", "1.1")
    assert ask(ignore=["lib.goes"])[:2] == ("2.0", "2.0")
    index.details[newest.name] = {"yanked": True}
    assert ask(ignore=["lib.goes"])[:2] == ("1.1", "1.1")


def test_a_failure_is_tried_again_and_stops_no_other_package(tmp_path, dist, index):
    for name, version in ((name, version) for name in ("lib", "other") for version in ("1.0", "1.1", "1.2")):
        lib(dist, version, name=name)
    index.faults = {"lib-1.1": [404]}
    lock = "lib==1.0\nmissing==1.0\nother==1.0\nloose @ git+https://example.org/loose.git"
    for clear_to, failed in (("1.0", ["lib", "missing"]), ("1.2", ["missing"])):
        found = outdated(tmp_path, lock, index_url=index.url)
        assert [row.clear_to for row in found.packages] == [clear_to, "1.2"]
        assert [one.package for one in found.not_reviewed] == [*failed, "loose"]


def test_the_lock_chooses_neither_an_index_nor_other_bytes(tmp_path, dist, index):
    for name in ("lib", "inner"):
        lib(dist, "1.0", name=name)
        lib(dist, "2.0", name=name)
    wrong = 'wheels = [{ filename = "lib-1.0-py3-none-any.whl", hash = "sha256:' + "0" * 64 + '" }]'
    foreign = f'source = {{ registry = "{index.origin}/other/" }}'
    found = outdated(tmp_path, uv_lock(("lib", "1.0", wrong), ("inner", "1.0", foreign)), index_url=index.url)
    inner, own = (one.reason for one in found.not_reviewed)
    assert not found.packages and "not configured" in inner and "does not match" in own
    assert not [path for path, _ in index.requests if "inner" in path]


def test_without_a_name_the_lock_of_this_folder_is_read(tmp_path, dist, monkeypatch):
    lib(dist, "1.0")
    monkeypatch.chdir(write_files(tmp_path / "project", {"requirements.txt": "lib"}))
    with pytest.raises(wheelog.WheelogError, match="holds no lock file"):
        wheelog.outdated(find_links=dist, cache_dir=tmp_path / "cache")
    write_files(tmp_path / "project", {"uv.lock": uv_lock(("lib", "1.0"))})
    assert wheelog.outdated(find_links=dist, cache_dir=tmp_path / "cache").lock == "uv.lock"
