"""A review uses the standard library of the lock's Pythons, whichever one runs wheelog."""

import pytest

from tests.support.archives import wheel
from tests.support.upgrades import review, uv_lock

FALLBACK = "try:\n    import tomllib\nexcept ImportError:\n    import tomli as tomllib\n"
BY_VERSION = "import sys\nif sys.version_info < (3, 13):\n    import cgi\n"


def impacts_of_removal(folder, module, code, python):
    """Return what it means for the code that the one package with this module leaves the lock."""
    wheel(
        folder / "dist",
        "1.0",
        {f"{module}/__init__.py": "", f"{module}/core.py": "setup = 1"},
        name="backport",
    )
    wheel(folder / "dist", "1.0", {"other.py": ""}, name="other")
    locks = "backport==1.0\nother==1.0", "other==1.0"
    if python:
        other = "other", "1.0"
        locks = uv_lock(("backport", "1.0"), other, python=python), uv_lock(other, python=python)
    result = review(folder, *locks, {"app.py": code})
    return [f"{one.category} {one.symbol} {one.message}" for one in result.impacts]


@pytest.mark.parametrize(
    "module, code, python, first_broken",
    [
        ("cgi", "import cgi", "==3.13.*", "3.13"),
        ("cgi", "import cgi", "==3.11.*", None),
        ("cgi", "import cgi", ">=3.11", "3.13"),
        ("cgi", "import cgi", ">=3.11,<3.13", None),
        ("cgi", BY_VERSION, ">=3.11", None),
        ("distutils", "from distutils.core import setup", "==3.12.*", "3.12"),
        ("distutils", "from distutils.core import setup", "==3.11.*", None),
        ("dataclasses", "import dataclasses", ">=3.6", "3.6"),
        ("dataclasses", "import dataclasses", ">=3.7", None),
        ("annotationlib", "import annotationlib", ">=3.14", None),
    ],
)
def test_a_backport_is_missed_where_python_lacks_it(tmp_path, module, code, python, first_broken):
    message = f"breaking {module} is gone, and is not in the standard library of Python {first_broken}"
    assert impacts_of_removal(tmp_path, module, code, python) == [message] * bool(first_broken)


@pytest.mark.parametrize("python, expected", [(">=3.10", ["breaking tomli is gone"]), (">=3.11", [])])
def test_a_fallback_runs_where_python_lacks_the_first_choice(tmp_path, python, expected):
    assert impacts_of_removal(tmp_path, "tomli", FALLBACK, python) == expected


def test_a_lock_that_names_no_python_leaves_it_unsure(tmp_path):
    assert impacts_of_removal(tmp_path, "cgi", "import cgi", None) == [
        "unsure cgi is gone, and is not in the standard library of Python 3.13; "
        "the lock does not say which Pythons it is for"
    ]


@pytest.mark.parametrize("python, expected", [("==3.11.*", ["lib.Path.walk"]), ("==3.12.*", [])])
def test_a_class_inherits_what_the_pythons_of_the_lock_have(tmp_path, dist, python, expected):
    bare = "import pathlib\nclass Path(pathlib.Path):\n x = 1\n"
    wheel(dist, "1.0", {"lib.py": f"{bare} def walk(self): ..."}, name="lib")
    wheel(dist, "2.0", {"lib.py": bare}, name="lib")
    locks = (uv_lock(("lib", version), python=python) for version in ("1.0", "2.0"))
    result = review(tmp_path, *locks, {"app.py": "import lib\nlib.Path().walk()"})
    assert [one.symbol for one in result.impacts if one.category == "breaking"] == expected
