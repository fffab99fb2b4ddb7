"""What to upgrade or hold, and requirements that the lock does not meet."""

import pytest

from tests.support.archives import wheel
from tests.support.upgrades import NEW, OLD, review, small_upgrade, uv_lock
from wheelog.reviews import remedies
from wheelog.reviews.results import Remedy

BROKEN, MENDED = "from lib import goes\n", "from lib import stays\n"
HOLD = Remedy("hold", "lib", "1.0")


@pytest.fixture
def locks(dist):
    return list(small_upgrade(dist).values())


def user(dist, version, code=MENDED, headers=""):
    return wheel(dist, version, {"user/__init__.py": code}, name="user", headers=headers)


def lib(dist, version, code=OLD, headers=""):
    return wheel(dist, version, {"lib/__init__.py": code}, name="lib", headers=headers)


def notes(result):
    return " ".join(one.message for one in result.remedy_notes)


def test_the_first_release_that_clears_and_the_newest_that_breaks_nothing(tmp_path, dist, index, locks):
    user(dist, "1.1", BROKEN)
    user(dist, "1.2", headers="Requires-Dist: lib<2")
    user(dist, "1.3", headers="Requires-Python: >=3.12")
    user(dist, "1.5rc1")
    for version in ("1.5", "1.6"):
        user(dist, version)
    for version, code in {"1.1": OLD, "1.2": OLD, "1.4rc1": OLD, "1.5": NEW, "3.0": OLD}.items():
        lib(dist, version, code)
    lib(dist, "1.6", NEW + "def __getattr__(name): return find(name)\n")
    index.details = {path.name: {"yanked": "bad"} for path in (user(dist, "1.4"), lib(dist, "1.3"))}
    old, new = (uv_lock(("lib", version), ("user", "1.0")) for version in ("1.0", "2.0"))
    result = review(tmp_path, old, new, index_url=index.url)
    assert result.remedies == (Remedy("upgrade", "user", "1.5"), Remedy("hold", "lib", "1.2"))
    assert not notes(result)
    assert not {"user-1.4", "user-1.6", "lib-1.1"} & {name.split("-py3")[0] for name in index.downloads}


@pytest.mark.parametrize(("code", "ignore"), [(MENDED, []), (BROKEN, ["lib.goes"])])
def test_without_a_break_in_a_locked_package_no_other_release_is_read(
    tmp_path, dist, index, locks, code, ignore
):
    user(dist, "1.0", code)
    user(dist, "1.1")
    lib(dist, "1.5")
    result = review(tmp_path, *locks, {"app.py": BROKEN}, index_url=index.url, ignore=ignore)
    assert (result.remedies, result.remedy_notes, len(index.downloads)) == ((), (), 3)


def test_a_pre_release_is_offered_for_a_pin_that_is_one(tmp_path, dist, locks):
    user(dist, "2.0a1", BROKEN)
    user(dist, "2.0a2")
    result = review(tmp_path, *(lock.replace("user==1.0", "user==2.0a1") for lock in locks))
    assert result.remedies == (Remedy("upgrade", "user", "2.0a2"), HOLD)


def test_the_bound_is_kept_and_stated(tmp_path, dist, index, locks, monkeypatch):
    monkeypatch.setattr(remedies, "MOST_TRIED", 2)
    for minor in range(1, 5):
        user(dist, f"1.{minor}", MENDED if minor == 4 else BROKEN)
    result = review(tmp_path, *locks, index_url=index.url)
    assert result.remedies == (HOLD,) and len(index.downloads) == 5
    assert "bound of 2. Not tried: 2 more releases of user, from 1.3 on" in notes(result)


def test_a_release_that_cannot_be_read_is_named_and_never_offered(tmp_path, dist, locks):
    user(dist, "1.1").write_bytes(b"no archive")
    user(dist, "1.2", "from lib import goes, (")
    user(dist, "1.3")
    result = review(tmp_path, *locks)
    assert result.remedies == (Remedy("upgrade", "user", "1.3"), HOLD)
    assert "user 1.1, 1.2 could not be tried" in notes(result) and result.not_reviewed == ()


def test_the_other_pins_have_their_say(tmp_path, dist, locks):
    user(dist, "1.1", headers="Requires-Dist: other>=2")
    wheel(
        dist, "1.0", {"other.py": ""}, name="other", headers="Requires-Dist: user<1.2\nRequires-Dist: lib>=2"
    )
    locks = [lock + "other==1.0\n" for lock in locks]
    result = review(tmp_path, *locks)
    assert result.remedies == ()
    assert "user 1.1 has no breaking impact, but requires `other>=2`" in notes(result)
    assert "No version of lib to hold at was found: other 1.0 requires `lib>=2`" in notes(result)

    user(dist, "1.2")
    result = review(tmp_path, *locks)
    assert result.remedies == (Remedy("upgrade", "user", "1.2"),)
    assert "other 1.0 requires `user<1.2`, so it would have to move too" in notes(result)


def test_a_private_package_s_releases_come_from_its_own_index(tmp_path, dist, index, locks, monkeypatch):
    user(dist, "1.1")
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", index.url)
    public = tmp_path / "public"
    public.mkdir()
    for file in dist.glob("lib-*"):
        file.rename(public / file.name)
    user(public, "1.0.1")
    private = "user", "1.0", f'source = {{ registry = "{index.url}" }}'
    with type(index)(public) as other:
        old, new = (uv_lock(("lib", version), private) for version in ("1.0", "2.0"))
        result = review(tmp_path, old, new, index_url=other.url)
        assert not [path for path, _ in other.requests if "user" in path]
    assert result.remedies == (Remedy("upgrade", "user", "1.1"), HOLD)


@pytest.mark.parametrize(
    ("requirement", "python", "is_unmet"),
    [
        ("Lib (>=1,<2)", ">=3.9", True),
        ("lib>=2.0rc1", ">=3.9", False),
        ("lib<2; extra == 'more'", ">=3.9", False),
        ("lib<2; python_version < '3.10'", ">=3.9", True),
        ("lib<2; python_version < '3.10'", ">=3.10", False),
        ("lib<2; python_version < '3.10'", "", False),
        ("lib<2; python_version < '3'", ">=3.9", False),
        ("lib<2; sys_platform == 'win32'", ">=3.9", False),
        ("lib<2; platform_python_implementation == 'PyPy'", ">=3.9", False),
        ("lib<<2", ">=3.9", False),
    ],
)
def test_a_requirement_that_surely_applies_is_held_against_the_pin(
    tmp_path, dist, locks, requirement, python, is_unmet
):
    user(dist, "1.0", headers=f"Requires-Dist: {requirement}")
    if python:
        locks = [uv_lock(("lib", version), ("user", "1.0"), python=python) for version in ("1.0", "2.0")]
    found = [
        (one.package, one.kind, one.message)
        for one in review(tmp_path, *locks, platform="linux_x86_64").findings
    ]
    assert found == [("user", "unmet-requirement", "it requires `lib<2`, and the lock has 2.0")] * is_unmet
