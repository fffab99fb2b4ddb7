"""The Pythons and systems for which a lock is judged."""

import pytest

from tests.support.archives import wheel
from tests.support.upgrades import places, review, small_upgrade, uv_lock
from wheelog.model.pythons import ANY_PYTHON, pythons_of_poetry_range
from wheelog.reviews.locks.markers import targets_of

USE = "from lib import goes\n"
BREAK = [(None, "app.py", 1, "lib.goes")]


@pytest.mark.parametrize(
    ("text", "minors"),
    [
        *(
            (text, {11})
            for text in ("~3.11", "~3.11.4", "3.11.*", "3.11", "3.11.4", "~=3.11.2", ">=3.11.2,<3.11.9")
        ),
        ("^3.9 || ^3.12", range(9, 25)),
        ("~2.7 || ~3.9 | 3.12.*", {9, 12}),
        (">= 3.9 < 3.12, != 3.10.*", {9, 11}),
        ("*", ()),
    ],
)
def test_poetry_s_ranges(text, minors):
    assert pythons_of_poetry_range(text) == (set(minors) or None)


@pytest.mark.parametrize(
    "other",
    ["extra == 'x'", "'dev' in dependency_groups", "'x' not in extras", "platform_machine == 'sparc'"],
)
def test_what_a_lock_leaves_open_may_hold(other):
    def minors(joint):
        return {minor for _, minor in targets_of([f"python_version < '3.8' {joint} {other}"])}

    assert (minors("and"), minors("or")) == ({6, 7}, ANY_PYTHON)


def fork(version, marker):
    return "lib", version, f'resolution-markers = ["{marker}"]'


def poetry_lock(*packages):
    tables = (
        f'[[package]]\nname = "{name}"\nversion = "{version}"\n{more}\n' for name, version, more in packages
    )
    return "".join(tables) + '[metadata]\nlock-version = "2.1"\npython-versions = "^3.10"'


@pytest.mark.parametrize("tool", ["uv", "poetry"])
def test_a_backport_does_not_narrow_the_lock_s_pythons(tmp_path, dist, tool):
    small_upgrade(dist)
    wheel(dist, "1.0", {"backport.py": USE}, name="backport", headers="Requires-Python: <3.11\n")
    early, late = "python_full_version < '3.11'", "python_full_version >= '3.11'"

    def lock(version):
        if tool == "poetry":
            forks = ("lib", "0.9", f'markers = "{early}"'), ("lib", version, f'markers = "{late}"')
            return poetry_lock(("backport", "1.0", ""), *forks)
        edges = f'dependencies = [{{ name = "backport", marker = "{early}" }}, {{ name = "lib" }}]'
        root = "app", "1", 'source = { virtual = "." }', edges
        return uv_lock(root, ("backport", "1.0"), fork("0.9", early), fork(version, late), python=">=3.10")

    wheel(dist, "0.9", {"lib.py": "def goes(): ..."}, name="lib")
    assert places(review(tmp_path, lock("1.0"), lock("2.0"), {"app.py": USE})) == BREAK


def test_a_fork_that_moves_is_an_upgrade(tmp_path, dist):
    small_upgrade(dist)
    old, new = (
        uv_lock(fork("1.0", f"python_version < '{at}'"), fork("2.0", f"python_version >= '{at}'"))
        for at in ("3.12", "3.11")
    )
    assert places(review(tmp_path, old, new, {"app.py": USE})) == BREAK


@pytest.mark.parametrize(("test", "count"), [("== 'linux'", 0), ("== 'win32'", 1), ("", 1)])
def test_an_upgrade_for_one_system_meets_only_the_code_of_that_system(tmp_path, dist, test, count):
    small_upgrade(dist)
    user = "user==1.0; sys_platform == 'linux'\n"
    new = "lib==1.0; sys_platform != 'win32'\nlib==2.0; sys_platform == 'win32'"
    result = review(
        tmp_path, user + "lib==1.0", user + new, {"app.py": f"import sys\nif sys.platform {test}: {USE}"}
    )
    assert [(one.category, one.message) for one in result.impacts] == [
        ("breaking", "is gone, on Windows")
    ] * count


def test_a_package_of_another_system_meets_an_upgrade_for_all(tmp_path, dist):
    small_upgrade(dist)
    locks = (f"lib=={version}\nuser==1.0; os_name == 'nt'" for version in ("1.0", "2.0"))
    assert [one.user for one in review(tmp_path, *locks).impacts] == ["user"]
