"""What counts as naming a change, and `--fail-on unmentioned`."""

import pytest

from tests.support.archives import sdist, wheel
from tests.support.running import compare

RUN, CLIENT = "def run(a, proxies=1): ...", "class Client:\n  def __init__(self{}): ...\n  def {}(self): ..."
DEPRECATED = "import warnings\n@warnings.deprecated('no')\n"


def pair(dist, old, new, notes):
    if notes:
        sdist(dist, "2.0", {"NEWS.md": f"## 2.0\n{notes}\n## 1.0\n- `run`, `Client.send`, `proxies`"})
    return [
        wheel(dist, version, {"demo/__init__.py": "", "demo/api.py": code})
        for version, code in (("1.0", old), ("2.0", new))
    ]


@pytest.mark.parametrize(
    ("old", "new", "notes", "expected"),
    [
        (RUN, "", "- Removed `demo.api.run()`", True),
        (RUN, "", "- Removed `rerun` and `run_all`", False),
        (RUN, "", "- See https://example.org/run", False),
        (RUN, "", None, None),
        (RUN, "", "- Remove previously deprecated code.", False),
        (DEPRECATED + RUN, "", "- Remove previously deprecated code.", True),
        (RUN, "", "- The `api` module is removed.", True),
        (RUN, "", "- Removed `api.other`.", False),
        (RUN, "", "- Removed a bug. The api is faster.", False),
        (RUN, "def run(a): ...", "- No more `proxies`", True),
        (RUN, "def run(b): ...", "- No more `proxies`", False),
        ("def run(): ...", "def run(ctx): ...", "- `ctx.exit` closes", False),
        ("def run(): ...", "def run(ctx): ...", "- All take a `ctx` argument", True),
        ("def get_a(): ...", "", "- The `get_*` functions are gone", True),
        ("def SECT409R1(): ...", "", "- The ``SECT*`` curves are gone", True),
        (CLIENT.format(", app", "send"), CLIENT.format("", "send"), "- Clients are simpler", True),
        (CLIENT.format("", "send"), CLIENT.format("", "_send"), "- `Client` is faster", False),
    ],
)
def test_whether_the_notes_name_a_change(dist, old, new, notes, expected):
    [change] = compare(*pair(dist, old, new, notes))["api"]
    assert change["in_notes"] is expected


def test_marks_count_and_gate(dist, wheelog):
    old = "".join(f"def f{number}(): ...\n" for number in range(7))
    archives = pair(dist, old, "", "- f0, f1 and f2 are gone")
    result = wheelog("diff", *archives, "--summary", "--fail-on", "unmentioned", status=3)
    assert "Not named in the notes: 4 of 7 changes" in result.out and "4 unmentioned" in result.err
    assert "4 names are removed from demo.api (not named in the notes):\n      f3, f4, f5, f6" in result.out
    assert "3 names are removed from demo.api:\n      f0, f1, f2" in result.out
    wheelog("diff", *archives, "--fail-on", "unmentioned", "--ignore", "*.f[3-6]")
    assert (
        "No notes were found for 2.0"
        in wheelog("diff", *archives, "--fail-on", "unmentioned", "--no-sdist-notes", status=3).err
    )


def test_a_local_wheel_against_the_index_has_the_sdist_beside_it(dist, index, wheelog, tmp_path):
    wheel(dist, "1.0", {"demo/__init__.py": RUN})
    built = wheel(tmp_path / "built", "2.0", {"demo/__init__.py": ""})
    sdist(tmp_path / "built", "2.0", {"NEWS": "2.0\n- run is gone"})
    wheelog("diff", "demo", "latest", built, "--fail-on", "unmentioned")
